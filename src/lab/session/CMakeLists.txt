carom_module(session USES carom_scene)
