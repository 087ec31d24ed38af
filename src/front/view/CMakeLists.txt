find_package(fmt REQUIRED)
carom_module(view USES carom_render carom_edit carom_mechanics carom_text PRIVATE fmt::fmt)
