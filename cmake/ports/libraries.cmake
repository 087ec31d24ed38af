# The libraries of a cross build, made from what sources.sh put in CAROM_PORT_CACHE. The targets have the names that
# the libraries' own packages give them, so src/ is the same for every platform.
#
# The port's own file sets these first:
#   port_sdl_sources    patterns of SDL's sources for its system, from SDL's src/
#   port_sdl_libraries  what they link with

set(port_sources ${CAROM_PORT_CACHE}/src)
set(port_headers ${CAROM_PORT_CACHE}/include)

# Makes TARGET, and lets find_package(PACKAGE) succeed without looking at this machine's own libraries.
function(port_library package target)
    cmake_parse_arguments(PARSE_ARGV 2 library "" "" "SOURCES;HEADERS")
    add_library(${target} INTERFACE IMPORTED GLOBAL)
    target_include_directories(${target} INTERFACE ${library_HEADERS})
    if(library_SOURCES)
        add_library(port_${package} STATIC ${library_SOURCES})
        target_include_directories(port_${package} PRIVATE ${library_HEADERS})
        target_compile_options(port_${package} PRIVATE -w -O1)
        target_link_libraries(${target} INTERFACE port_${package})
    endif()
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/ports/${package}Config.cmake CONTENT "")
    set(${package}_DIR ${PROJECT_BINARY_DIR}/ports PARENT_SCOPE)
endfunction()

port_library(glm glm::glm HEADERS ${port_headers})
port_library(CLI11 CLI11::CLI11 HEADERS ${port_headers})
port_library(Eigen3 Eigen3::Eigen HEADERS ${port_headers})
port_library(fmt fmt::fmt HEADERS ${port_sources}/fmtlib/include SOURCES ${port_sources}/fmtlib/src/format.cc)
port_library(pugixml pugixml::pugixml HEADERS ${port_sources}/pugixml/src SOURCES ${port_sources}/pugixml/src/pugixml.cpp)
target_compile_definitions(port_pugixml PRIVATE PUGIXML_NO_XPATH)

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/ports/stb.c CONTENT [[
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_RECT_PACK_IMPLEMENTATION
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb_image_write.h>
#include <stb_rect_pack.h>
#include <stb_truetype.h>
]])
port_library(stb PkgConfig::STB HEADERS ${port_headers}/stb SOURCES ${PROJECT_BINARY_DIR}/ports/stb.c)

# SDL's own CMake project takes minutes, most of them on parts that Carom does not use.
set(sdl ${port_sources}/libsdl2)
set(sdl_patterns *.c atomic/*.c cpuinfo/*.c file/*.c render/SDL_render.c stdlib/*.c thread/*.c timer/*.c video/*.c
    events/SDL_*events.c events/SDL_gesture.c events/SDL_keyboard.c events/SDL_mouse.c events/SDL_quit.c
    events/SDL_touch.c video/dummy/*.c ${port_sdl_sources})
list(TRANSFORM sdl_patterns PREPEND ${sdl}/src/)
file(GLOB sdl_sources ${sdl_patterns})
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/ports/no_game_controllers.c CONTENT [[
/* ImGui's back end names these, and calls them only in a program that asks for game controllers. */
#include <SDL_gamecontroller.h>
SDL_GameController* SDL_GameControllerOpen(int index) { return NULL; }
Uint8 SDL_GameControllerGetButton(SDL_GameController* controller, SDL_GameControllerButton button) { return 0; }
Sint16 SDL_GameControllerGetAxis(SDL_GameController* controller, SDL_GameControllerAxis axis) { return 0; }
]])
port_library(SDL2 PkgConfig::SDL2 HEADERS ${sdl}/include
    SOURCES ${sdl_sources} ${PROJECT_BINARY_DIR}/ports/no_game_controllers.c)
target_compile_options(port_SDL2 PRIVATE -fno-strict-aliasing -include ${CMAKE_CURRENT_LIST_DIR}/sdl_config.h)
target_compile_definitions(PkgConfig::SDL2 INTERFACE SDL_MAIN_HANDLED)
target_link_libraries(port_SDL2 PRIVATE ${port_sdl_libraries})
set_target_properties(port_SDL2 PROPERTIES UNITY_BUILD OFF)

# As in Debian's build, it shares stb with Carom.
set(imgui ${port_sources}/imgui)
port_library(imgui imgui::imgui HEADERS ${imgui} SOURCES ${imgui}/imgui.cpp ${imgui}/imgui_draw.cpp
    ${imgui}/imgui_tables.cpp ${imgui}/imgui_widgets.cpp ${imgui}/backends/imgui_impl_sdl.cpp
    ${imgui}/backends/imgui_impl_opengl3.cpp)
target_compile_definitions(port_imgui PRIVATE
    IMGUI_DISABLE_STB_RECT_PACK_IMPLEMENTATION IMGUI_STB_RECT_PACK_FILENAME=<stb_rect_pack.h>
    IMGUI_DISABLE_STB_TRUETYPE_IMPLEMENTATION IMGUI_STB_TRUETYPE_FILENAME=<stb_truetype.h>)
target_link_libraries(port_imgui PRIVATE PkgConfig::SDL2 PkgConfig::STB)

# Carom's own type, which a port carries with it.
set(port_fonts Inter-Regular.otf Inter-Medium.otf Inter-SemiBold.otf Inter-Italic.otf)
list(TRANSFORM port_fonts PREPEND /usr/share/fonts/opentype/inter/)

include(${CMAKE_CURRENT_LIST_DIR}/notices.cmake)
