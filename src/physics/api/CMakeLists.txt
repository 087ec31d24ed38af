carom_module(api PRIVATE carom_world)
add_library(carom::physics ALIAS carom_api)

# Its users see one header, and none of src/.
include(GNUInstallDirs)
target_include_directories(carom_api PRIVATE include)
set_target_properties(carom_api PROPERTIES EXPORT_NAME physics INTERFACE_COMPILE_FEATURES cxx_std_17
    INTERFACE_INCLUDE_DIRECTORIES
    "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>;$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")

# So that it can go into a shared library, such as a game's plug-in.
list(TRANSFORM physics_modules PREPEND carom_ OUTPUT_VARIABLE physics_targets)
set_target_properties(${physics_targets} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
set_property(GLOBAL PROPERTY CAROM_PHYSICS_TARGETS ${physics_targets})
