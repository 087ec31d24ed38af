# The commands without the window, which is much quicker to build.
add_executable(carom_commands EXCLUDE_FROM_ALL headless/main.cpp)
target_link_libraries(carom_commands PRIVATE carom_cli)
set_target_properties(carom_commands PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
carom_compile_options(carom_commands)

carom_tests(cli USES carom_text)
target_compile_definitions(cli_tests PRIVATE CAROM_PROGRAM="$<TARGET_FILE:carom>")
add_dependencies(cli_tests carom)
