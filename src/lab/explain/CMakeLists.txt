find_package(fmt REQUIRED)
carom_module(explain LIGHT USES carom_scene carom_mechanics PRIVATE fmt::fmt)
