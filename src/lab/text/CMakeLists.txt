find_package(fmt REQUIRED)
carom_module(text USES carom_core carom_platform fmt::fmt)
