#include "render/marks.hpp"

#include <algorithm>

namespace carom {

void MarkList::begin(double pixels_per_point) {
    scale_ = pixels_per_point;
    marks_.clear();
    glyphs_.make_room();
}

void MarkList::stroke(const Vec2& from, const Vec2& to, double width, Color color, const Vec2& depths) {
    marks_.push_back({in_pixels(from, to), {width * scale_ / 2, 0, 0, 0}, {ScreenMark::stroke, depths, 0}, color});
}

void MarkList::arrow(const Vec2& from, const Vec2& to, const ArrowStyle& style) {
    const double seen = glm::distance(from, to);
    const double side_on = std::sqrt(std::max(1 - square(style.tilt), 0.0));
    const double full_head = 0.95 * style.width + 3.2;
    // A short arrow gets a smaller head, so that its tip still marks its length; one that is only foreshortened does
    // not.
    const double shrink = side_on < 0.05 ? 1 : std::clamp(seen / side_on / (3.4 * full_head), 0.4, 1.0);
    const double head_radius = full_head * shrink;
    const double head_length = std::min(2.4 * head_radius * side_on, seen);
    const Vec3 sizes = Vec3(style.width * shrink / 2, head_radius, head_length) * scale_;
    const int flags = (style.glows ? 1 : 0) + (style.is_cut ? 2 : 0);
    marks_.push_back({in_pixels(from, to), {sizes, style.tilt}, {ScreenMark::arrow, -1, -1, flags}, style.color});
}

void MarkList::plate(const Vec2& corner, const Vec2& opposite, double rounding, Color color) {
    marks_.push_back(
        {in_pixels(corner, opposite), {rounding * scale_, 0, 0, 0}, {ScreenMark::plate, -1, -1, 0}, color});
}

void MarkList::disc(const Vec2& middle, double radius, Color color, DotStyle style) {
    plate(middle - radius, middle + radius, radius, color);
    marks_.back().more.w = static_cast<float>(style);
}

// Visits each glyph with its offset in pixels, and returns the width in points.
template <class Visit>
double MarkList::walk_text(std::string_view words, const TextStyle& style, Visit visit) {
    const double size = style.size * scale_;
    double pen = 0;
    bool lowered = false;
    while (!words.empty()) {
        const char32_t letter = take_letter(words);
        if (style.subscripts && letter == '_') {
            lowered = !words.starts_with('_');
            if (lowered) continue;
            words.remove_prefix(1);
        }
        lowered = lowered && letter >= 'a' && letter <= 'z';
        const AtlasGlyph glyph = glyphs_.get(letter, lowered ? 0.76 * size : size);
        visit(glyph, Vec2(pen, size * (lowered ? 0.56 : 0.36)));
        pen += glyph.advance;
    }
    return pen / scale_;
}

void MarkList::text(const Vec2& start, std::string_view words, const TextStyle& style) {
    const Vec2 origin = glm::round(start * scale_);
    walk_text(words, style, [&](const AtlasGlyph& glyph, const Vec2& offset) {
        const glm::vec2 pen = origin + glm::round(offset);
        marks_.push_back({glyph.box + glm::vec4(pen, pen), glyph.chart, {ScreenMark::letter, -1, -1, 0}, style.color});
    });
}

double MarkList::text_width(std::string_view words, const TextStyle& style) {
    return walk_text(words, style, [](const AtlasGlyph&, const Vec2&) {});
}

std::string MarkList::cut_to_fit(std::string_view words, const TextStyle& style, double room) {
    if (text_width(words, style) <= room) return std::string(words);
    std::string kept;
    for (std::string_view rest = words; !rest.empty();) {
        take_letter(rest);
        std::string longer = std::string(words.substr(0, words.size() - rest.size())) + "…";
        if (text_width(longer, style) > room) break;
        kept = std::move(longer);
    }
    return kept;
}

}  // namespace carom
