# The only code above the physics that knows the operating system.
carom_module(platform USES carom_core)

find_package(PkgConfig REQUIRED)
pkg_check_modules(fontconfig IMPORTED_TARGET GLOBAL fontconfig)
if(fontconfig_FOUND)
    target_link_libraries(carom_platform PRIVATE PkgConfig::fontconfig)
    target_compile_definitions(carom_platform PRIVATE CAROM_FONTCONFIG)
endif()
