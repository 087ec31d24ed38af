// OpenGL 3.3 on the desktop, and WebGL 2 in a browser. The renderer keeps to what both have, but for these.
#pragma once

#ifdef __EMSCRIPTEN__
#include <GLES3/gl3.h>
#else
#include <glad/gl.h>
#endif

namespace carom {

const char* shader_preamble();  // the version, and the precisions if they must be named
bool draws_in_software();

// What is nearer or farther than the view reaches is then still drawn. In some browsers it does nothing.
void clamp_depth(bool on);

}  // namespace carom
