find_package(GTest REQUIRED)
find_package(glm REQUIRED)
include(GoogleTest)

# The headers that every suite needs are compiled once.
file(CONFIGURE OUTPUT test_headers.cpp CONTENT "")
add_library(test_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/test_headers.cpp)
carom_test_options(test_headers)
target_precompile_headers(test_headers PRIVATE <gtest/gtest.h> <glm/gtc/quaternion.hpp> <algorithm> <chrono>
    <filesystem> <fstream> <functional> <random> <span> <thread>)

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
    cmake_path(GET suite PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
