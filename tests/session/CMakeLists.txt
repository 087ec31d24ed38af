carom_tests(session USES carom_session)
