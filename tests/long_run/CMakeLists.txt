# It measures time and memory, so it is run by hand and is no test. docs/window-internals.md has its figures.
if(UNIX AND TARGET carom_session)
    find_package(fmt REQUIRED)
    add_executable(long_run EXCLUDE_FROM_ALL long_run.cpp)
    target_link_libraries(long_run PRIVATE carom_session fmt::fmt)
    set_target_properties(long_run PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    carom_compile_options(long_run)
endif()
