carom_module(edit LIGHT USES carom_session)
