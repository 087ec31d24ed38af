# How a folder of src/ or tests/ becomes a target.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
# Most of the time goes on headers, so few large batches are quickest.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 40 CACHE STRING "How many sources a unity build compiles as one")

function(carom_compile_options target)
    if(MSVC)
        target_compile_options(${target} PRIVATE /W4 /utf-8 /fp:precise)
        return()
    endif()
    # A fused multiply-add rounds differently, so letting the compiler choose would change results between machines.
    target_compile_options(${target} PRIVATE -ffp-contract=off -fno-math-errno
        -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wold-style-cast -Wformat=2
        -Wnon-virtual-dtor -Wimplicit-fallthrough -Wno-missing-field-initializers $<$<BOOL:${CAROM_WERROR}>:-Werror>)
    # GCC 12 sees an overlap in "literal" + std::string that is not there.
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict>)
    if(CMAKE_UNITY_BUILD AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
        # It takes every source of a unity build for a header.
        target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-Wno-subobject-linkage>)
    endif()
    if(CAROM_SANITIZE)
        target_compile_definitions(${target} PRIVATE CAROM_ALWAYS_ASSERT)
        target_compile_options(${target} PRIVATE -fsanitize=${CAROM_SANITIZE} -fno-sanitize-recover=all)
        target_link_options(${target} PUBLIC -fsanitize=${CAROM_SANITIZE})
    endif()
endfunction()

# Makes carom_NAME of every source in the current folder. Headers are named from the folder's parent, as in
# "core/math.hpp", so a header of a wing that the module does not use cannot be found. A LIGHT module has no inner
# loops that matter, and is optimised less so that it builds sooner.
function(carom_module name)
    cmake_parse_arguments(PARSE_ARGV 1 module "LIGHT" "" "USES;PRIVATE")
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.hpp)
    add_library(carom_${name} STATIC ${sources})
    set_target_properties(carom_${name} PROPERTIES LINKER_LANGUAGE CXX)
    cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH wing)
    target_include_directories(carom_${name} PUBLIC $<BUILD_INTERFACE:${wing}>)
    target_link_libraries(carom_${name} PUBLIC ${module_USES} PRIVATE ${module_PRIVATE})
    carom_compile_options(carom_${name})
    if(module_LIGHT AND NOT MSVC)
        target_compile_options(carom_${name} PRIVATE $<$<CONFIG:Release>:-O1>)
    endif()
endfunction()

function(carom_test_options target)
    target_link_libraries(${target} PRIVATE GTest::gtest_main glm::glm)
    carom_compile_options(${target})
    if(NOT MSVC)
        # The time goes in the code under test; optimising the tests would only slow their build.
        # SDL asks for -pthread, and the precompiled headers serve only if every test is compiled alike.
        target_compile_options(${target} PRIVATE -O0 -pthread)
    endif()
endfunction()

# Makes NAME_tests of every source in the current folder, and gives CTest each of its cases under the label NAME.
function(carom_tests name)
    cmake_parse_arguments(PARSE_ARGV 1 tests "" "" "USES")
    file(GLOB sources CONFIGURE_DEPENDS *.cpp)
    add_executable(${name}_tests ${sources})
    target_include_directories(${name}_tests PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_compile_definitions(${name}_tests PRIVATE CAROM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    target_link_libraries(${name}_tests PRIVATE ${tests_USES})
    carom_test_options(${name}_tests)
    target_precompile_headers(${name}_tests REUSE_FROM test_headers)
    gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
        PROPERTIES LABELS ${name} TIMEOUT 300 ENVIRONMENT CAROM_ASSERTS=1)
endfunction()
