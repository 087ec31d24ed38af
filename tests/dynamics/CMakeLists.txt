carom_tests(dynamics USES carom_dynamics)
