carom_tests(scene USES carom_study)

# With Clang: cmake -DCAROM_TESTS=ON -DCAROM_SANITIZE=fuzzer-no-link,address,undefined, and see fuzz/target.cpp.
if(CAROM_SANITIZE MATCHES "fuzzer")
    add_executable(scene_fuzzer EXCLUDE_FROM_ALL fuzz/target.cpp any_bytes.cpp)
    target_include_directories(scene_fuzzer PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_link_libraries(scene_fuzzer PRIVATE carom_study -fsanitize=fuzzer)
    carom_compile_options(scene_fuzzer)
endif()
