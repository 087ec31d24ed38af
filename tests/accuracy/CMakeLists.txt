carom_tests(accuracy USES carom_world)
