#include "render/image.hpp"

#include "render/gl_objects.hpp"

#include <stb_image_write.h>

#include <new>

namespace carom {

std::string encode_png(const Image& image) {
    std::string file;
    const auto append = [](void* out, void* data, int size) {
        static_cast<std::string*>(out)->append(static_cast<const char*>(data), static_cast<std::size_t>(size));
    };
    if (!stbi_write_png_to_func(append, &file, image.width, image.height, 3, image.bytes.data(), image.width * 3)) {
        throw std::bad_alloc();
    }
    return file;
}

ImageTexture::ImageTexture(const Image& image) {
    glGenTextures(1, &id_);
    define_texture(id_, GL_RGB8, image.width, image.height, GL_RGB, image.bytes.data());
}

ImageTexture::~ImageTexture() { glDeleteTextures(1, &id_); }

}  // namespace carom
