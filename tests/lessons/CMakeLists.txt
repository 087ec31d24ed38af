carom_tests(lessons USES carom_scene)
