find_package(CLI11 REQUIRED)
carom_module(cli LIGHT USES carom_view carom_program carom_study carom_fit PRIVATE CLI11::CLI11)
target_compile_definitions(carom_cli PRIVATE CAROM_VERSION="${PROJECT_VERSION}")
if(NOT MSVC)
    # CLI11 is slow to optimise, and runs once.
    set_source_files_properties(parse_arguments.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_UNITY_BUILD_INCLUSION ON)
endif()
