carom_module(collision USES carom_core)
carom_wide_sources(carom_collision)
