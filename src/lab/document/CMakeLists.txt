carom_module(document USES carom_session carom_text)
