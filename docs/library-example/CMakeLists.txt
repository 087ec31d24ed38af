cmake_minimum_required(VERSION 3.22)
project(bounce LANGUAGES CXX)

set(CAROM_GIT_URL "" CACHE STRING "Where to fetch Carom from; if empty, an installed one is used")
set(CAROM_GIT_TAG main CACHE STRING "The branch, tag or commit to fetch")

if(CAROM_GIT_URL)
    include(FetchContent)
    FetchContent_Declare(carom GIT_REPOSITORY ${CAROM_GIT_URL} GIT_TAG ${CAROM_GIT_TAG})
    FetchContent_MakeAvailable(carom)
else()
    find_package(carom 1.0 REQUIRED)
endif()

add_executable(bounce bounce.cpp)
target_link_libraries(bounce PRIVATE carom::physics)
