carom_tests(editor USES carom_ui)
