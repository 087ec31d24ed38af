# What cmake --install and cpack deliver: the components "library" and "program".

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

get_property(physics_targets GLOBAL PROPERTY CAROM_PHYSICS_TARGETS)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/carom)
write_basic_package_version_file(caromConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(TARGETS ${physics_targets} EXPORT caromTargets
    ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}/carom COMPONENT library)
install(EXPORT caromTargets NAMESPACE carom:: DESTINATION ${package_folder} COMPONENT library)
install(FILES cmake/caromConfig.cmake ${PROJECT_BINARY_DIR}/caromConfigVersion.cmake
    DESTINATION ${package_folder} COMPONENT library)
install(DIRECTORY src/physics/api/include/ TYPE INCLUDE COMPONENT library)

if(NOT TARGET carom)
    return()
endif()

add_dependencies(carom carom_api)  # so that a build of the program alone can be installed
install(TARGETS carom RUNTIME COMPONENT program)
install(DIRECTORY shaders assets scenes DESTINATION ${CMAKE_INSTALL_DATADIR}/carom COMPONENT program
    PATTERN carom.desktop EXCLUDE)
install(FILES assets/carom.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications COMPONENT program)
install(FILES assets/carom.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps COMPONENT program)
install(FILES README.md TYPE DOC COMPONENT program OPTIONAL)
install(DIRECTORY docs TYPE DOC COMPONENT program PATTERN carom.1 EXCLUDE)
file(ARCHIVE_CREATE OUTPUT ${PROJECT_BINARY_DIR}/carom.1.gz PATHS ${PROJECT_SOURCE_DIR}/docs/carom.1
    FORMAT raw COMPRESSION GZip)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS docs/carom.1)
install(FILES ${PROJECT_BINARY_DIR}/carom.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT program)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Carom project")
set(CPACK_PACKAGE_DESCRIPTION [[
Throw boxes and spheres, tune restitution and friction live, and see the
normals, tangents and impulses that the solver used. It comes with a course
of lessons, and with its physics as a C++ library.]])
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION education)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These are opened at run time, so the program's list of libraries does not show them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "fonts-inter, libgl1, libegl1, libgl1-mesa-dri")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ffmpeg)
include(CPack)
