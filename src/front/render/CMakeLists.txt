if(NOT CAROM_PORT)
    find_package(PkgConfig REQUIRED)
    pkg_check_modules(SDL2 REQUIRED IMPORTED_TARGET GLOBAL sdl2)
    pkg_check_modules(STB REQUIRED IMPORTED_TARGET GLOBAL stb)
endif()

# The OpenGL loader is generated from the specification that comes with glad, without the network.
find_program(CAROM_GLAD NAMES glad PATHS /usr/bin NO_DEFAULT_PATH)
find_program(CAROM_GLAD NAMES glad REQUIRED)
execute_process(COMMAND ${CAROM_GLAD} --help OUTPUT_VARIABLE glad_help ERROR_QUIET)
if(glad_help MATCHES "--generator")
    message(FATAL_ERROR "Carom needs glad 2, and ${CAROM_GLAD} is older. Install it with `pip install glad2`, "
        "and name it with -DCAROM_GLAD=PATH.")
endif()
set(glad ${CMAKE_CURRENT_BINARY_DIR}/glad)
add_custom_command(OUTPUT ${glad}/src/gl.c ${glad}/include/glad/gl.h
    COMMAND ${CAROM_GLAD} --quiet --reproducible --api gl:core=3.3 --extensions= --out-path ${glad} c
    COMMENT "Generating the OpenGL loader" VERBATIM)
add_custom_target(carom_generated DEPENDS ${glad}/src/gl.c)
add_library(carom_glad STATIC ${glad}/src/gl.c)
add_dependencies(carom_glad carom_generated)
target_include_directories(carom_glad SYSTEM PUBLIC ${glad}/include)

carom_module(render USES carom_core carom_platform carom_glad PkgConfig::SDL2 PRIVATE PkgConfig::STB)

include(GNUInstallDirs)
file(RELATIVE_PATH data_from_program ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/carom)
set_source_files_properties(data_files.cpp PROPERTIES COMPILE_DEFINITIONS
    "CAROM_CHECKOUT=\"${PROJECT_SOURCE_DIR}\";CAROM_DATA_FROM_PROGRAM=\"${data_from_program}\"")
