carom_tests(accuracy USES carom_world)

# The scorers behind docs/accuracy.md, which reach the same cases through the real program.
find_package(Python3 COMPONENTS Interpreter)
if(Python3_FOUND AND TARGET carom)
    foreach(scorer textbook awkward laws mechanics)
        add_test(NAME Scored.${scorer}
            COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/bench/accuracy/${scorer}.py $<TARGET_FILE:carom>)
        set_tests_properties(Scored.${scorer} PROPERTIES LABELS accuracy ENVIRONMENT CAROM_ASSERTS=1)
    endforeach()
endif()
