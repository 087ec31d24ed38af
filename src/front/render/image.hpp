#pragma once

#include "render/color.hpp"

#include <cstddef>
#include <string>
#include <vector>

namespace carom {

struct Image {
    int width = 0;
    int height = 0;
    std::vector<std::uint8_t> bytes;  // red, green and blue, row by row from the top

    Image() = default;
    Image(int columns, int rows) : width(columns), height(rows), bytes(offset(0, rows)) {}

    std::size_t offset(int x, int y) const { return (static_cast<std::size_t>(y) * width + x) * 3; }
    Color at(int x, int y) const { return {bytes[offset(x, y)], bytes[offset(x, y) + 1], bytes[offset(x, y) + 2]}; }
};

// The bytes of a PNG file.
std::string encode_png(const Image& image);

// An image on the graphics card, for ImGui::Image.
class ImageTexture {
public:
    explicit ImageTexture(const Image& image);
    ImageTexture(const ImageTexture&) = delete;
    ImageTexture& operator=(const ImageTexture&) = delete;
    ~ImageTexture();

    unsigned id() const { return id_; }

private:
    unsigned id_ = 0;
};

}  // namespace carom
