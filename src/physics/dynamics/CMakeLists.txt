carom_module(dynamics USES carom_collision)
