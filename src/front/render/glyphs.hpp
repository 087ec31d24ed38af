// Letters, rasterised at the very size that they are drawn at and kept in one texture.
#pragma once

#include "render/gl_objects.hpp"

#include <stb_truetype.h>

#include <map>
#include <string_view>
#include <utility>
#include <vector>

namespace carom {

// In pixels.
struct AtlasGlyph {
    glm::vec4 box{0};    // left, top, right and bottom, from the pen on the baseline
    glm::vec4 chart{0};  // the same corners in the texture, from 0 to 1
    float advance = 0;
};

class GlyphAtlas {
public:
    GlyphAtlas();

    // Call before each frame: a texture that is getting full is emptied.
    void make_room();

    // Blank if there is no font.
    AtlasGlyph get(char32_t letter, double pixel_size);
    GLuint texture() const { return texture_; }

private:
    AtlasGlyph rasterise(char32_t letter, int pixel_size);

    std::vector<unsigned char> file_;
    stbtt_fontinfo font_{};
    GlObject texture_{glGenTextures, glDeleteTextures};
    std::map<std::pair<char32_t, int>, AtlasGlyph> known_;
    glm::ivec2 pen_{0};
    int row_height_ = 0;
};

// Takes the first letter off UTF-8 text, which must not be empty.
char32_t take_letter(std::string_view& text);

}  // namespace carom
