carom_module(edit USES carom_session)
