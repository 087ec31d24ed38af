// Read before each of SDL's sources. It takes SDL's own settings for the system, and turns off what Carom does not use.

#define _GNU_SOURCE
#define SDL_LEAN_AND_MEAN 1
#ifdef _WIN32
#define HAVE_LIBC 1
#define DYNAPI_NEEDS_DLOPEN  // turns off the table of all functions, through which a DLL could replace them
#endif

#include <SDL_config.h>

#define SDL_AUDIO_DISABLED 1
#define SDL_HAPTIC_DISABLED 1
#define SDL_HIDAPI_DISABLED 1
#define SDL_JOYSTICK_DISABLED 1
#define SDL_POWER_DISABLED 1
#define SDL_RENDER_DISABLED 1
#define SDL_SENSOR_DISABLED 1
#define SDL_DISABLE_IMMINTRIN_H 1  // slow to read, and only for SDL's own drawing

#undef SDL_VIDEO_VULKAN
#ifdef __EMSCRIPTEN__
// SDL's driver for browsers has no event times, clipboard or on-screen keyboard, so the page does that work itself.
#undef SDL_VIDEO_DRIVER_EMSCRIPTEN
#undef SDL_VIDEO_OPENGL_EGL
#undef SDL_VIDEO_OPENGL_ES2
#undef SDL_VIDEO_RENDER_OGL_ES2
#undef SDL_FILESYSTEM_EMSCRIPTEN
#undef SDL_LOADSO_DLOPEN
#define SDL_VIDEO_DRIVER_DUMMY 1
#define SDL_FILESYSTEM_DUMMY 1
#define SDL_LOADSO_DUMMY 1
#endif
#ifdef _WIN32
#undef SDL_JOYSTICK_RAWINPUT
#undef SDL_VIDEO_OPENGL_EGL
#undef SDL_VIDEO_OPENGL_ES2
#endif
