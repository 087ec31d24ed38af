# The target "packages": the folder that Carom runs from on Windows, a ZIP of it, and an installer.

set(port ${CMAKE_CURRENT_LIST_DIR})
set(made ${PROJECT_BINARY_DIR}/ports)

get_property(physics_targets GLOBAL PROPERTY CAROM_PHYSICS_TARGETS)
foreach(target IN LISTS physics_targets)
    target_compile_options(${target} PRIVATE -O3)
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
endforeach()
set_source_files_properties(${PROJECT_SOURCE_DIR}/src/front/render/data_files.cpp TARGET_DIRECTORY carom_render
    PROPERTIES COMPILE_DEFINITIONS [[CAROM_CHECKOUT="data";CAROM_DATA_FROM_PROGRAM="data"]])

find_program(CAROM_RSVG rsvg-convert REQUIRED)
find_program(CAROM_ICOTOOL icotool REQUIRED)
find_program(CAROM_MAKENSIS makensis REQUIRED)

set(svg ${PROJECT_SOURCE_DIR}/assets/carom.svg)
foreach(side 16 20 24 32 40 48 64 256)
    list(APPEND draw_icons COMMAND ${CAROM_RSVG} --width ${side} --output ${made}/icon-${side}.png ${svg})
    list(APPEND icons --raw=${made}/icon-${side}.png)
endforeach()
add_custom_command(OUTPUT ${made}/carom.ico ${draw_icons}
    COMMAND ${CAROM_ICOTOOL} --create --output=${made}/carom.ico ${icons} DEPENDS ${svg} VERBATIM)
configure_file(${port}/carom.rc ${made}/carom.rc @ONLY)
set_source_files_properties(${made}/carom.rc PROPERTIES OBJECT_DEPENDS "${made}/carom.ico;${port}/carom.manifest")
enable_language(RC)
add_library(carom_resources OBJECT ${made}/carom.rc ${made}/carom.ico)

# The stack is as large as on Linux, for which the limits on nested input were chosen.
target_sources(carom PRIVATE $<TARGET_OBJECTS:carom_resources>)
target_link_options(carom PRIVATE -mwindows -municode LINKER:--stack,8388608)

add_executable(carom_console ${port}/console.cpp)
set_target_properties(carom_console PROPERTIES OUTPUT_NAME carom SUFFIX .com)
target_link_libraries(carom_console PRIVATE shlwapi)
target_link_options(carom_console PRIVATE -municode)
carom_compile_options(carom_console)

port_notices(${made}/third-party-notices.txt
    "The run-time library and the threads of MinGW-w64" /usr/share/doc/mingw-w64-common/copyright
    "The installer is made with NSIS" /usr/share/doc/nsis/copyright)

set(name carom-${PROJECT_VERSION}-windows)
add_custom_target(packages
    COMMAND ${CMAKE_COMMAND} -Dname=${name} -Dversion=${PROJECT_VERSION} -Dsource=${PROJECT_SOURCE_DIR}
        "-Dfonts=${port_fonts}" -Dmakensis=${CAROM_MAKENSIS} -P ${port}/pack.cmake
    WORKING_DIRECTORY ${PROJECT_BINARY_DIR} DEPENDS carom carom_console VERBATIM)
