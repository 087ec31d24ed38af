find_package(fmt REQUIRED)
carom_module(explain USES carom_world carom_text PRIVATE fmt::fmt)
