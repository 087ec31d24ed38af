find_package(fmt REQUIRED)
carom_module(text USES carom_core fmt::fmt)
