// The flat shapes that go over the bodies: strokes, arrows, plates and letters, all drawn by one call.
#pragma once

#include "render/frame.hpp"
#include "render/glyphs.hpp"
#include "render/lens.hpp"

#include <string_view>
#include <vector>

namespace carom {

// As shaders/mark.vert takes it, in pixels.
struct ScreenMark {
    enum Kind { stroke, arrow, plate, letter };
    glm::vec4 ends{0};   // two ends, or two corners
    glm::vec4 shape{0};  // by kind; see shaders/mark.frag
    glm::vec4 more{0};   // kind, the depth at each end, flags
    Color color;
};

struct ArrowStyle {
    Color color;
    double width = 4;
    double tilt = 0;  // the cosine of its angle to the line of sight: 1 points straight away
    bool glows = false;
    bool is_cut = false;
};

struct TextStyle {
    double size = 13;
    Color color;
    bool subscripts = false;  // whether _ lowers the letters after it; __ is then an underscore
};

// Takes points, and lists marks in the order that they are drawn.
class MarkList {
public:
    explicit MarkList(GlyphAtlas& glyphs) : glyphs_(glyphs) {}

    void begin(double pixels_per_point);
    std::span<const ScreenMark> marks() const { return marks_; }

    // Depths run from −1, over everything, to 1.
    void stroke(const Vec2& from, const Vec2& to, double width, Color color, const Vec2& depths = Vec2(-1));
    void arrow(const Vec2& from, const Vec2& to, const ArrowStyle& style);
    void plate(const Vec2& corner, const Vec2& opposite, double rounding, Color color);
    void disc(const Vec2& middle, double radius, Color color, DotStyle style = DotStyle::solid);

    // `start` is the left end of the line through the middle of the capitals.
    void text(const Vec2& start, std::string_view words, const TextStyle& style);
    double text_width(std::string_view words, const TextStyle& style);
    std::string cut_to_fit(std::string_view words, const TextStyle& style, double room);  // ends in … if it was cut

private:
    template <class Visit>
    double walk_text(std::string_view words, const TextStyle& style, Visit visit);
    glm::vec4 in_pixels(const Vec2& a, const Vec2& b) const { return {a * scale_, b * scale_}; }

    GlyphAtlas& glyphs_;
    std::vector<ScreenMark> marks_;
    double scale_ = 1;
};

}  // namespace carom
