#include "render/glyphs.hpp"

#include "render/data_files.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <fstream>
#include <iterator>

namespace carom {
namespace {

constexpr int atlas_side = 2048;

// Larger letters are stretched from this size, so that those of any one picture fit the texture.
constexpr int largest_glyph = 160;

}  // namespace

GlyphAtlas::GlyphAtlas() {
    std::ifstream file(font_file(FontStyle::medium), std::ios::binary);
    file_.assign(std::istreambuf_iterator<char>(file), {});
    const int start = file_.empty() ? -1 : stbtt_GetFontOffsetForIndex(file_.data(), 0);
    if (start < 0 || !stbtt_InitFont(&font_, file_.data(), start)) file_.clear();
    define_texture(texture_, GL_R8, atlas_side, atlas_side, GL_RED, nullptr);
}

void GlyphAtlas::make_room() {
    if (pen_.y < atlas_side / 3) return;
    known_.clear();
    pen_ = {0, 0};
    row_height_ = 0;
}

AtlasGlyph GlyphAtlas::get(char32_t letter, double pixel_size) {
    if (file_.empty()) return {};
    const int size = std::clamp(static_cast<int>(std::lround(pixel_size)), 1, largest_glyph);
    auto [place, is_new] = known_.try_emplace({letter, size});
    if (is_new) place->second = rasterise(letter, size);
    AtlasGlyph glyph = place->second;
    if (pixel_size > largest_glyph) {
        const auto stretch = static_cast<float>(pixel_size / largest_glyph);
        glyph.box *= stretch;
        glyph.advance *= stretch;
    }
    return glyph;
}

AtlasGlyph GlyphAtlas::rasterise(char32_t letter, int pixel_size) {
    const float scale = stbtt_ScaleForMappingEmToPixels(&font_, static_cast<float>(pixel_size));
    const int index = stbtt_FindGlyphIndex(&font_, static_cast<int>(letter));
    int advance = 0;
    glm::ivec4 box(0);
    stbtt_GetGlyphHMetrics(&font_, index, &advance, nullptr);
    stbtt_GetGlyphBitmapBox(&font_, index, scale, scale, &box.x, &box.y, &box.z, &box.w);
    box += glm::ivec4(-1, -1, 1, 1);  // a blank rim keeps neighbours in the texture apart
    const glm::ivec2 size(box.z - box.x, box.w - box.y);

    if (pen_.x + size.x > atlas_side) pen_ = {0, pen_.y + std::exchange(row_height_, 0)};
    if (pen_.y + size.y > atlas_side) return {};
    std::vector<unsigned char> pixels(static_cast<std::size_t>(size.x) * size.y);
    stbtt_MakeGlyphBitmap(&font_, &pixels[size.x + 1], size.x - 2, size.y - 2, size.x, scale, scale, index);
    glBindTexture(GL_TEXTURE_2D, texture_);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTexSubImage2D(GL_TEXTURE_2D, 0, pen_.x, pen_.y, size.x, size.y, GL_RED, GL_UNSIGNED_BYTE, pixels.data());
    glPixelStorei(GL_UNPACK_ALIGNMENT, 4);

    const AtlasGlyph glyph{box, glm::vec4(pen_, pen_ + size) / float{atlas_side}, static_cast<float>(advance) * scale};
    pen_.x += size.x;
    row_height_ = std::max(row_height_, size.y);
    return glyph;
}

char32_t take_letter(std::string_view& text) {
    const auto first = static_cast<unsigned char>(text.front());
    const auto length = static_cast<std::size_t>(std::countl_one(first));
    if (length < 2 || length > 4 || length > text.size()) {
        text.remove_prefix(1);
        return length == 0 ? first : U'\ufffd';
    }
    char32_t letter = first & (0x7fU >> length);
    for (const char next : text.substr(1, length - 1))
        letter = letter << 6 | (static_cast<unsigned char>(next) & 0x3fU);
    text.remove_prefix(length);
    return letter;
}

}  // namespace carom
