get_property(physics_targets GLOBAL PROPERTY CAROM_PHYSICS_TARGETS)
foreach(target IN LISTS physics_targets)
    target_compile_options(${target} PRIVATE -O2)
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
endforeach()
set_target_properties(carom_api PROPERTIES EXCLUDE_FROM_ALL ON)

# The program carries its data, so that it is one download.
foreach(folder shaders scenes)
    target_link_options(carom PRIVATE --embed-file=${PROJECT_SOURCE_DIR}/${folder}@/carom/${folder})
endforeach()
foreach(font IN LISTS port_fonts)
    cmake_path(GET font FILENAME name)
    target_link_options(carom PRIVATE --embed-file=${font}@/carom/assets/fonts/${name})
endforeach()
file(GLOB_RECURSE data CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/* ${PROJECT_SOURCE_DIR}/scenes/*)
set_target_properties(carom PROPERTIES LINK_DEPENDS "${data}" RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

port_notices(${PROJECT_BINARY_DIR}/notices.txt
    "Emscripten" ${EMSCRIPTEN_ROOT_PATH}/LICENSE
    "musl" ${EMSCRIPTEN_ROOT_PATH}/system/lib/libc/musl/COPYRIGHT
    "LLVM's C++ library" ${EMSCRIPTEN_ROOT_PATH}/system/lib/libcxx/LICENSE.TXT
    "fast_float" /usr/share/doc/libfast-float-dev/copyright)

add_custom_target(site ALL VERBATIM COMMAND ${CMAKE_COMMAND} -Dsource=${PROJECT_SOURCE_DIR}
    -Dbuild=${PROJECT_BINARY_DIR} -P ${CMAKE_CURRENT_LIST_DIR}/site.cmake)
add_dependencies(site carom)
