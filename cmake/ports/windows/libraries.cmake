# Windows aligns the stack to 16 bytes, and GCC spills AVX registers there as if it were 32 or 64 (GCC bug 54412).
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wa,-muse-unaligned-vector-move>)
set(CMAKE_C_FLAGS_RELEASE "-O1 -DNDEBUG")
set(CMAKE_CXX_FLAGS_RELEASE "-O1 -DNDEBUG") # package.cmake asks more for the physics
add_link_options(-static -s)

set(port_sdl_sources core/windows/SDL_windows.c filesystem/windows/*.c loadso/windows/*.c thread/windows/*.c
    thread/generic/SDL_syscond.c timer/windows/*.c video/windows/*.c)
set(port_sdl_libraries imm32 version winmm)
include(${CMAKE_CURRENT_LIST_DIR}/../libraries.cmake)
