#include "render/gl_objects.hpp"

#include "platform/system.hpp"
#include "render/data_files.hpp"

#include <array>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace carom {
namespace {

std::string shader_text(const std::string& name) {
    const std::filesystem::path path = shaders_folder() / name;
    std::ifstream file(path);
    if (!file) {
        throw std::runtime_error("cannot read the shader " + path.string() +
                                 (runs_on_windows
                                      ? "; unpack all of the ZIP, and keep the folder data beside carom.exe"
                                      : "; set CAROM_DATA_DIR to the folder that holds shaders/ and scenes/"));
    }
    std::ostringstream text;
    text << file.rdbuf();
    return text.str();
}

void attach_shader(GLuint program, GLenum stage, const std::string& name, const std::string& defines) {
    const std::string text = shader_preamble() + defines + (stage == GL_FRAGMENT_SHADER ? "#define FRAGMENT\n" : "") +
                             shader_text("common.glsl") + "\n#line 1\n" + shader_text(name);
    const char* source = text.c_str();
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
    GLint compiled = 0;
    std::array<char, 2048> log{};
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
    glAttachShader(program, shader);
    glDeleteShader(shader);
    if (!compiled) throw std::runtime_error("the shader " + name + " does not compile: " + log.data());
}

void require_complete_framebuffer(int width, int height) {
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE) return;
    throw std::runtime_error("OpenGL has no room to draw " + std::to_string(width) + " by " + std::to_string(height) +
                             " pixels");
}

void attach_renderbuffer(GLuint buffer, GLenum attachment, GLenum format, int width, int height, int samples) {
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, width, height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
}

}  // namespace

void define_texture(GLuint texture, GLint format, int width, int height, GLenum channels, const void* pixels) {
    glBindTexture(GL_TEXTURE_2D, texture);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTexImage2D(GL_TEXTURE_2D, 0, format, width, height, 0, channels, GL_UNSIGNED_BYTE, pixels);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 4);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

ShaderProgram::ShaderProgram(const std::string& vertex_file, const std::string& fragment_file,
                             const std::string& defines)
    : id_(glCreateProgram()) {
    attach_shader(id_, GL_VERTEX_SHADER, vertex_file, defines);
    attach_shader(id_, GL_FRAGMENT_SHADER, fragment_file, defines);
    glLinkProgram(id_);
    GLint linked = 0;
    glGetProgramiv(id_, GL_LINK_STATUS, &linked);
    if (!linked) {
        std::array<char, 2048> log{};
        glGetProgramInfoLog(id_, log.size(), nullptr, log.data());
        throw std::runtime_error(vertex_file + " and " + fragment_file + " do not link: " + log.data());
    }
    use();
    glUniformBlockBinding(id_, glGetUniformBlockIndex(id_, "View"), 0);
    glUniform1i(glGetUniformLocation(id_, "shadow_map"), shadow_texture_unit);
    glUniform1i(glGetUniformLocation(id_, "glyphs"), glyph_texture_unit);
}

VertexStream::VertexStream(Rate rate, std::size_t stride, std::initializer_list<VertexAttribute> attributes) {
    glBindVertexArray(array_);
    glBindBuffer(GL_ARRAY_BUFFER, buffer_);
    GLuint location = 0;
    for (const VertexAttribute& attribute : attributes) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer
        const auto* offset = reinterpret_cast<const void*>(attribute.offset);
        glEnableVertexAttribArray(location);
        glVertexAttribPointer(location, attribute.count, attribute.type, attribute.type != GL_FLOAT,
                              static_cast<GLsizei>(stride), offset);
        glVertexAttribDivisor(location++, rate == Rate::instance ? 1 : 0);
    }
    constexpr std::array<GLushort, 18> three_quads{0, 1, 2, 2, 1, 3, 4, 5, 6, 6, 5, 7, 8, 9, 10, 10, 9, 11};
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices_);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, sizeof three_quads, three_quads.data(), GL_STATIC_DRAW);
    glBindVertexArray(0);
}

int VertexStream::draw_triangles(const ShaderProgram& program) const {
    if (count_ == 0) return 0;
    program.use();
    glBindVertexArray(array_);
    glDrawArrays(GL_TRIANGLES, 0, count_);
    return 1;
}

int VertexStream::draw_quads(const ShaderProgram& program, int quads_each) const {
    if (count_ == 0) return 0;
    program.use();
    glBindVertexArray(array_);
    glDrawElementsInstanced(GL_TRIANGLES, 6 * quads_each, GL_UNSIGNED_SHORT, nullptr, count_);
    return 1;
}

int VertexStream::draw_strips(const ShaderProgram& program, int vertices_each) const {
    if (count_ == 0) return 0;
    program.use();
    glBindVertexArray(array_);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, vertices_each, count_);
    return 1;
}

void GlCanvas::begin(int width, int height, int samples) {
    if (width != width_ || height != height_ || samples != samples_) {
        width_ = 0;
        define_texture(texture_, GL_RGBA8, width, height, GL_RGBA, nullptr);
        glBindFramebuffer(GL_FRAMEBUFFER, resolved_);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture_, 0);
        require_complete_framebuffer(width, height);
        glBindFramebuffer(GL_FRAMEBUFFER, drawn_);
        attach_renderbuffer(color_, GL_COLOR_ATTACHMENT0, GL_RGBA8, width, height, samples);
        attach_renderbuffer(depth_, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, width, height, samples);
        require_complete_framebuffer(width, height);
        width_ = width;
        height_ = height;
        samples_ = samples;
    }
    glBindFramebuffer(GL_FRAMEBUFFER, drawn_);
    glViewport(0, 0, width, height);
}

void GlCanvas::finish() const {
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, resolved_);
    glBlitFramebuffer(0, 0, width_, height_, 0, 0, width_, height_, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, resolved_);
}

void ShadowMap::begin(int side) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    if (side != side_) {
        glBindTexture(GL_TEXTURE_2D, texture_);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT32F, side, side, 0, GL_DEPTH_COMPONENT, GL_FLOAT, nullptr);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, texture_, 0);
        constexpr GLenum no_color = GL_NONE;
        glDrawBuffers(1, &no_color);
        glReadBuffer(GL_NONE);
        require_complete_framebuffer(side, side);
        side_ = side;
    }
    glViewport(0, 0, side, side);
    glClear(GL_DEPTH_BUFFER_BIT);
}

}  // namespace carom
