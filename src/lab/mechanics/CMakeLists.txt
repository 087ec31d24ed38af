carom_module(mechanics USES carom_scene)
