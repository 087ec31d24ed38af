#include "render/offscreen.hpp"

#include "render/renderer.hpp"

#include <SDL_error.h>
#include <SDL_hints.h>
#include <SDL_video.h>

#include <string>

namespace carom {
namespace {

bool open_hidden_window(const char* driver) {
    if (SDL_VideoInit(driver) != 0) return false;
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_FLAGS, SDL_GL_CONTEXT_FORWARD_COMPATIBLE_FLAG);
    SDL_Window* window = SDL_CreateWindow("Carom", 0, 0, 16, 16, SDL_WINDOW_OPENGL | SDL_WINDOW_HIDDEN);
    return window != nullptr && SDL_GL_CreateContext(window) != nullptr && load_opengl();
}

void close_hidden_window() {
    if (SDL_GLContext context = SDL_GL_GetCurrentContext()) SDL_GL_DeleteContext(context);
    SDL_VideoQuit();
}

}  // namespace

OffscreenContext::OffscreenContext() {
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    if (open_hidden_window("offscreen")) return;
    const std::string cause = SDL_GetError();
    close_hidden_window();
    // Some systems have OpenGL only through their display.
    if (open_hidden_window(nullptr)) return;
    close_hidden_window();
    throw NoOpenGl("OpenGL 3.3 is not available (" + cause + ")");
}

OffscreenContext::~OffscreenContext() { close_hidden_window(); }

}  // namespace carom
