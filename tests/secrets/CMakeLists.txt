carom_tests(secrets USES carom_ui carom_cli)
target_compile_definitions(secrets_tests PRIVATE CAROM_PROGRAM="$<TARGET_FILE:carom>")
add_dependencies(secrets_tests carom)
