set(ways find_package fetch_content)
if(TARGET carom)
    list(APPEND ways program)
endif()

foreach(way IN LISTS ways)
    add_test(NAME Install.${way} COMMAND ${CMAKE_COMMAND} -Dway=${way} -Dsource=${PROJECT_SOURCE_DIR}
        -Dbuild=${PROJECT_BINARY_DIR} -Dscratch=${CMAKE_CURRENT_BINARY_DIR}/${way} -Dcompiler=${CMAKE_CXX_COMPILER}
        "-Dgenerator=${CMAKE_GENERATOR}" -P ${CMAKE_CURRENT_SOURCE_DIR}/try.cmake)
    set_tests_properties(Install.${way} PROPERTIES LABELS install TIMEOUT 600)
endforeach()
