carom_tests(explain USES carom_explain)
