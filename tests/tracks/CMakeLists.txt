carom_tests(tracks USES carom_fit)
