carom_tests(text USES carom_text)
