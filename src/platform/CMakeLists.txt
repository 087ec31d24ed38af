# The only code above the physics that knows the operating system. The headers here are the same everywhere, and each
# system has a folder of sources, with a CMake file for the libraries that they need.
carom_module(platform USES carom_core)

if(WIN32)
    set(system windows)
elseif(EMSCRIPTEN)
    set(system web)
else()
    set(system posix)
endif()
get_target_property(sources carom_platform SOURCES)
list(FILTER sources INCLUDE REGEX "/platform/(${system}/)?[^/]+$")
set_target_properties(carom_platform PROPERTIES SOURCES "${sources}")
include(${system}/libraries.cmake)
