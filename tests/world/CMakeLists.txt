carom_tests(world USES carom_world)
