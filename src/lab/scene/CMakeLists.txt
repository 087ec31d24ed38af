carom_module(scene LIGHT USES carom_world carom_text)
