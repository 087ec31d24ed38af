carom_module(document LIGHT USES carom_session carom_text)
