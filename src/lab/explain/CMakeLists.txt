find_package(fmt REQUIRED)
carom_module(explain USES carom_scene carom_mechanics PRIVATE fmt::fmt)
