carom_tests(edit USES carom_edit)
