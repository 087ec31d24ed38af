carom_module(scene USES carom_world carom_text)
