carom_tests(check USES carom_check)

# The engine of docs/finding-a-bug.md, with its bug and without.
foreach(engine IN ITEMS example_engine mended_engine)
    add_executable(${engine} ${PROJECT_SOURCE_DIR}/docs/engine-example/engine.cpp)
    carom_compile_options(${engine})
    add_custom_command(OUTPUT ${engine}.jsonl COMMAND ${engine} > ${engine}.jsonl DEPENDS ${engine})
    target_sources(check_tests PRIVATE ${engine}.jsonl)
endforeach()
target_compile_definitions(mended_engine PRIVATE MENDED)
target_compile_definitions(check_tests PRIVATE ENGINE_LOGS="${CMAKE_CURRENT_BINARY_DIR}")
