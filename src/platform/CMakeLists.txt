carom_module(platform)
