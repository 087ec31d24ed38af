carom_module(world USES carom_solver)
