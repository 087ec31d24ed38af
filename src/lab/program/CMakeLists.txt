find_package(fmt REQUIRED)
carom_module(program LIGHT USES carom_check carom_session carom_platform PRIVATE fmt::fmt)
