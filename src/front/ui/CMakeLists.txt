find_package(fmt REQUIRED)

# Debian describes ImGui to pkg-config alone, and most others to CMake alone.
find_package(imgui CONFIG QUIET)
if(NOT TARGET imgui::imgui)
    find_package(PkgConfig REQUIRED)
    pkg_check_modules(imgui REQUIRED IMPORTED_TARGET GLOBAL imgui)
    set(imgui_target PkgConfig::imgui)
else()
    set(imgui_target imgui::imgui)
endif()

carom_module(ui LIGHT USES carom_view carom_document carom_program carom_study carom_fit ${imgui_target} PRIVATE fmt::fmt ${CMAKE_DL_LIBS})
