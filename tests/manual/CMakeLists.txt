carom_tests(manual USES carom_study)
target_compile_definitions(manual_tests PRIVATE CAROM_PROGRAM="$<TARGET_FILE:carom>")
add_dependencies(manual_tests carom)
