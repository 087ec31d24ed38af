carom_tests(platform USES carom_platform)
