# Emscripten turns SSE2 into WebAssembly's own SIMD, with the same results.
add_compile_options(-fwasm-exceptions -msimd128 -msse2)
set(CMAKE_C_FLAGS_RELEASE "-O1 -DNDEBUG")
set(CMAKE_CXX_FLAGS_RELEASE "-O1 -DNDEBUG") # package.cmake asks more for the physics

# Above -O1 the link would run wasm-opt, which takes longer than all the rest of it. The C library is the one that
# comes ready with Emscripten, as building its other variant takes a minute.
execute_process(COMMAND ${EMSCRIPTEN_ROOT_PATH}/embuilder build libnoexit libc-debug libdlmalloc
    COMMAND_ERROR_IS_FATAL ANY)
add_link_options(-fwasm-exceptions -sASSERTIONS=0 -sAUTO_NATIVE_LIBRARIES=0 -nolibc -lnoexit -lc-debug -ldlmalloc
    -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=4MB -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web -sDYNAMIC_EXECUTION=0)

# Threads would need headers that plain web hosts do not send. This keeps CMake from looking for them.
set(CMAKE_HAVE_LIBC_PTHREAD ON)

set(port_sdl_sources filesystem/dummy/*.c loadso/dummy/*.c thread/generic/*.c timer/unix/*.c)
include(${CMAKE_CURRENT_LIST_DIR}/../libraries.cmake)
target_compile_definitions(port_imgui PRIVATE IMGUI_IMPL_OPENGL_ES3)

# Here size_t has 32 bits. The counts of 64 bits that become one are all bounded by the scene's limits.
add_compile_options("SHELL:-Xclang -Wno-shorten-64-to-32")
file(CREATE_LINK /usr/include/fast_float ${port_headers}/fast_float SYMBOLIC)
