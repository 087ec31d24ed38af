carom_tests(api USES carom::physics)
