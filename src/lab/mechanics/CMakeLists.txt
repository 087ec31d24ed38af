carom_module(mechanics LIGHT USES carom_scene)
