# Compiles each wide_*.cpp of a target once more for AVX2 and for AVX-512. The program picks one as it starts.
function(carom_wide_sources target)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS wide_*.cpp)
    set_source_files_properties(${sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|amd64|AMD64)$" OR NOT CMAKE_SIZEOF_VOID_P EQUAL 8)
        return()
    endif()
    target_compile_definitions(${target} PUBLIC $<BUILD_INTERFACE:CAROM_X86_KERNELS>)

    # The tuning adds no instructions. Without it GCC copies structs of vectors in halves, and each load of a whole one
    # then waits for both stores, which costs a tenth of the step.
    set(flags_8 -mavx2 -mtune=skylake-avx512)
    set(flags_16 -mavx512f -mavx512dq -mavx512vl)
    foreach(source IN LISTS sources)
        cmake_path(GET source STEM name)
        cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR}/src/physics)
        foreach(lanes 8 16)
            set(copy ${CMAKE_CURRENT_BINARY_DIR}/${name}_${lanes}.cpp)
            file(CONFIGURE OUTPUT ${copy} @ONLY CONTENT
                "#define CAROM_LANES @lanes@\n#define CAROM_WIDE lanes@lanes@\n#include \"@source@\"\n")
            target_sources(${target} PRIVATE ${copy})
            set_source_files_properties(${copy} PROPERTIES COMPILE_OPTIONS "${flags_${lanes}}" SKIP_UNITY_BUILD_INCLUSION ON)
        endforeach()
    endforeach()
endfunction()
