// Owners of OpenGL objects.
#pragma once

#include "render/opengl.hpp"

#include <glm/mat4x4.hpp>

#include <cstddef>
#include <initializer_list>
#include <span>
#include <string>

namespace carom {

// One object that glGen… makes and glDelete… frees.
class GlObject {
public:
    GlObject(PFNGLGENBUFFERSPROC make, PFNGLDELETEBUFFERSPROC free) : free_(free) { make(1, &id_); }
    GlObject(const GlObject&) = delete;
    GlObject& operator=(const GlObject&) = delete;
    ~GlObject() { free_(1, &id_); }

    operator GLuint() const { return id_; }

private:
    GLuint id_ = 0;
    PFNGLDELETEBUFFERSPROC free_;
};

// Binds the texture and gives it bytes, or room if `pixels` is null. It is filtered linearly and does not repeat.
void define_texture(GLuint texture, GLint format, int width, int height, GLenum channels, const void* pixels);

// Two files of shaders/, each with the defines and common.glsl put before it.
class ShaderProgram {
public:
    ShaderProgram(const std::string& vertex_file, const std::string& fragment_file, const std::string& defines = "");
    ShaderProgram(const ShaderProgram&) = delete;
    ShaderProgram& operator=(const ShaderProgram&) = delete;
    ~ShaderProgram() { glDeleteProgram(id_); }

    void use() const { glUseProgram(id_); }
    void set(const char* uniform, int value) const {
        use();
        glUniform1i(glGetUniformLocation(id_, uniform), value);
    }

private:
    GLuint id_ = 0;
};

inline constexpr int shadow_texture_unit = 0;
inline constexpr int glyph_texture_unit = 1;

// The block `View` of shaders/common.glsl. Positions count from the lens's target.
struct ViewBlock {
    glm::mat4 to_clip{1};
    glm::mat4 to_shadow{1};
    glm::vec4 eye{0};  // w = 0: the direction to an eye that is infinitely far
    glm::vec4 to_light{0};
    glm::vec4 zenith{0};
    glm::vec4 sky{0};
    glm::vec4 grid{0};
    glm::vec4 accent{0};
    glm::vec4 panel{0};
    glm::vec4 pixels_to_clip{0};  // scale and offset
    float pixels_per_point = 1;
    float shadow_lift = 0;  // m
    float shadow_blur = 0;  // as a share of the shadow map
    float grid_step = 1;    // m
};

struct VertexAttribute {
    int count = 0;
    GLenum type = GL_FLOAT;  // whole numbers are read as 0 to 1
    std::size_t offset = 0;
};

// An array of one struct, sent anew for each frame, with an element for each vertex or for each instance.
class VertexStream {
public:
    enum class Rate { vertex, instance };
    VertexStream(Rate rate, std::size_t stride, std::initializer_list<VertexAttribute> attributes);

    template <class Element>
    void send(std::span<const Element> elements) {
        count_ = static_cast<GLsizei>(elements.size());
        glBindBuffer(GL_ARRAY_BUFFER, buffer_);
        glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(elements.size_bytes()), elements.data(), GL_STREAM_DRAW);
    }

    // Each returns the number of draw calls made. The vertex shader makes an instance's quads or strip from
    // gl_VertexID.
    int draw_triangles(const ShaderProgram& program) const;
    int draw_quads(const ShaderProgram& program, int quads_each) const;
    int draw_strips(const ShaderProgram& program, int vertices_each) const;

    bool empty() const { return count_ == 0; }

private:
    GlObject array_{glGenVertexArrays, glDeleteVertexArrays};
    GlObject buffer_{glGenBuffers, glDeleteBuffers};
    GlObject indices_{glGenBuffers, glDeleteBuffers};
    GLsizei count_ = 0;
};

// Somewhere to draw with anti-aliasing, and the texture that the result goes to.
class GlCanvas {
public:
    void begin(int width, int height, int samples);
    void finish() const;  // leaves the result bound for reading
    GLuint texture() const { return texture_; }

private:
    GlObject drawn_{glGenFramebuffers, glDeleteFramebuffers};
    GlObject color_{glGenRenderbuffers, glDeleteRenderbuffers};
    GlObject depth_{glGenRenderbuffers, glDeleteRenderbuffers};
    GlObject resolved_{glGenFramebuffers, glDeleteFramebuffers};
    GlObject texture_{glGenTextures, glDeleteTextures};
    int width_ = 0;
    int height_ = 0;
    int samples_ = 0;
};

class ShadowMap {
public:
    void begin(int side);
    GLuint texture() const { return texture_; }

private:
    GlObject framebuffer_{glGenFramebuffers, glDeleteFramebuffers};
    GlObject texture_{glGenTextures, glDeleteTextures};
    int side_ = 0;
};

}  // namespace carom
