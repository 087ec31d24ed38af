carom_tests(lessons USES carom_study)
