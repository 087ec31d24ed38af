carom_module(platform USES carom_core)
