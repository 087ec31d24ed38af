find_package(fmt REQUIRED)
carom_module(view USES carom_render carom_session carom_text PRIVATE fmt::fmt)
