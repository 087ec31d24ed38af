find_package(fmt REQUIRED)
carom_module(explain USES carom_scene PRIVATE fmt::fmt)
