carom_tests(program USES carom_program)
