carom_tests(labs USES carom_study carom_edit carom_explain)
