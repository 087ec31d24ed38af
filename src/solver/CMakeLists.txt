carom_module(solver USES carom_dynamics)
