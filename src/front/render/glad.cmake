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
