carom_module(solver USES carom_dynamics)
carom_wide_sources(carom_solver)
