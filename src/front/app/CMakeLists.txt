# All but main is a library, so that tests can run the real application in their own process.
carom_module(app LIGHT USES carom_ui carom_cli)
get_target_property(sources carom_app SOURCES)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
set_target_properties(carom_app PROPERTIES SOURCES "${sources}")

# X11's headers define macros such as Status and Font.
set_source_files_properties(native_desktop.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(UNIX AND NOT APPLE AND NOT EMSCRIPTEN)
    find_package(X11)
endif()
if(X11_FOUND)
    target_link_libraries(carom_app PRIVATE X11::X11)
    set_source_files_properties(native_desktop.cpp PROPERTIES COMPILE_DEFINITIONS CAROM_XLIB)
endif()

add_executable(carom main.cpp)
target_link_libraries(carom PRIVATE carom_app)
set_target_properties(carom PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
carom_compile_options(carom)
