find_package(X11 REQUIRED)
carom_tests(window USES carom_app X11::X11)
# Xlib's macros and its names, such as Window and None, must reach no other test.
set_source_files_properties(file_drag.cpp xsettings.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_definitions(window_tests PRIVATE CAROM_PROGRAM="$<TARGET_FILE:carom>")
add_dependencies(window_tests carom)
