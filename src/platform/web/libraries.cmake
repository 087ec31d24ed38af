# Emscripten gives the page a POSIX file system in memory.
target_sources(carom_platform PRIVATE posix/environment.cpp posix/file_lock.cpp posix/file_system.cpp
    posix/font_lookup.cpp posix/terminal.cpp posix/user_folders.cpp)
