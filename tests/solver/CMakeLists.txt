carom_tests(solver USES carom_solver)
