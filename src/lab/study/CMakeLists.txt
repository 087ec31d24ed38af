carom_module(study USES carom_scene)
