find_package(fmt REQUIRED)
carom_module(program USES carom_check carom_session carom_platform PRIVATE fmt::fmt)
