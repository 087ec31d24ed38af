carom_module(session USES carom_scene carom_study carom_platform)
