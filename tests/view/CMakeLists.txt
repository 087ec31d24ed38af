if(CAROM_APP)
    carom_tests(view USES carom_view carom_cli PkgConfig::STB)
endif()
