#include "render/opengl.hpp"

#include "platform/system.hpp"
#include "render/renderer.hpp"

#include <SDL_video.h>

#include <string_view>

namespace carom {
namespace {

constexpr GLenum depth_clamp = 0x864f;        // the same in OpenGL and in WebGL's extension
constexpr GLenum unmasked_renderer = 0x9246;  // a browser gives its own name for GL_RENDERER

bool gl_text_holds(GLenum name, std::string_view part) {
    const auto* const text = reinterpret_cast<const char*>(glGetString(name));
    return text != nullptr && std::string_view(text).find(part) != std::string_view::npos;
}

}  // namespace

#ifndef __EMSCRIPTEN__
bool load_opengl() {
    const auto find = [](const char* name) { return reinterpret_cast<GLADapiproc>(SDL_GL_GetProcAddress(name)); };
    return SDL_GL_GetCurrentContext() != nullptr && gladLoadGL(find) >= GLAD_MAKE_VERSION(3, 3);
}
#else
bool load_opengl() { return true; }
#endif

const char* shader_preamble() {
    if (!runs_in_browser) return "#version 330 core\n";
    return "#version 300 es\nprecision highp float;\nprecision highp int;\nprecision highp sampler2DShadow;\n";
}

bool draws_in_software() {
    const GLenum name = runs_in_browser ? unmasked_renderer : GL_RENDERER;
    return gl_text_holds(name, "llvmpipe") || gl_text_holds(name, "softpipe") || gl_text_holds(name, "SwiftShader");
}

void clamp_depth(bool on) {
    if (runs_in_browser && !gl_text_holds(GL_EXTENSIONS, "EXT_depth_clamp")) return;
    (on ? glEnable : glDisable)(depth_clamp);
}

}  // namespace carom
