carom_module(collision USES carom_core)
