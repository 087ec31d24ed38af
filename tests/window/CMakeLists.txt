carom_tests(window USES carom_app)
target_compile_definitions(window_tests PRIVATE CAROM_PROGRAM="$<TARGET_FILE:carom>")
add_dependencies(window_tests carom)
