if(NOT CAROM_PORT)
    find_package(PkgConfig REQUIRED)
    pkg_check_modules(SDL2 REQUIRED IMPORTED_TARGET GLOBAL sdl2)
    pkg_check_modules(STB REQUIRED IMPORTED_TARGET GLOBAL stb)
endif()

carom_module(render USES carom_core carom_platform PkgConfig::SDL2 PRIVATE PkgConfig::STB)
if(NOT EMSCRIPTEN)
    include(glad.cmake)
    target_link_libraries(carom_render PUBLIC carom_glad)
endif()

include(GNUInstallDirs)
file(RELATIVE_PATH data_from_program ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/carom)
set_source_files_properties(data_files.cpp PROPERTIES COMPILE_DEFINITIONS
    "CAROM_CHECKOUT=\"${PROJECT_SOURCE_DIR}\";CAROM_DATA_FROM_PROGRAM=\"${data_from_program}\"")
