carom_module(session USES carom_scene carom_platform)
