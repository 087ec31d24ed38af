find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)

# Debian describes ImGui to pkg-config alone, and most others to CMake alone.
find_package(imgui CONFIG QUIET)
if(NOT TARGET imgui::imgui)
    pkg_check_modules(imgui REQUIRED IMPORTED_TARGET GLOBAL imgui)
    set(imgui_target PkgConfig::imgui)
else()
    set(imgui_target imgui::imgui)
endif()

carom_module(ui USES carom_view carom_check carom_study ${imgui_target} PRIVATE fmt::fmt ${CMAKE_DL_LIBS})

pkg_check_modules(fontconfig IMPORTED_TARGET GLOBAL fontconfig)
if(fontconfig_FOUND)
    target_link_libraries(carom_ui PRIVATE PkgConfig::fontconfig)
    target_compile_definitions(carom_ui PRIVATE CAROM_FONTCONFIG)
endif()
