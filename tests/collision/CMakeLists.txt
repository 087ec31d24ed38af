carom_tests(collision USES carom_collision)
