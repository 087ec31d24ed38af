cmake_minimum_required(VERSION 3.22)
project(carom VERSION 1.1.0 DESCRIPTION "An interactive sandbox for rigid-body collisions" LANGUAGES C CXX)

option(CAROM_APP "Build the carom program; without it, only the physics library" ${PROJECT_IS_TOP_LEVEL})
option(CAROM_TESTS "Build the tests" OFF)
option(CAROM_WERROR "Treat warnings as errors" OFF)
set(CAROM_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined or thread")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(cmake/modules.cmake)
include(cmake/wide.cmake)
add_subdirectory(src)

if(PROJECT_IS_TOP_LEVEL)
    include(cmake/install.cmake)
endif()

if(CAROM_TESTS)
    enable_testing()
    add_subdirectory(tests)
    add_subdirectory(bench EXCLUDE_FROM_ALL)
endif()
