find_package(fmt REQUIRED)
carom_module(check USES carom_explain PRIVATE fmt::fmt)
