set(port_sdl_sources core/windows/SDL_windows.c filesystem/windows/*.c loadso/windows/*.c thread/windows/*.c
    thread/generic/SDL_syscond.c timer/windows/*.c video/windows/*.c)
set(port_sdl_libraries imm32 version winmm)
include(${CMAKE_CURRENT_LIST_DIR}/../libraries.cmake)
