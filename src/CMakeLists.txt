# Each wing uses only those before it.
add_subdirectory(physics)
if(CAROM_APP)
    add_subdirectory(platform)
    add_subdirectory(lab)
    add_subdirectory(front)
endif()
