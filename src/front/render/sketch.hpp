// A flat drawing as plain data: a ruler, an axis, a chart. Places are in points, with y down.
#pragma once

#include "render/color.hpp"
#include "render/lens.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace carom {

struct FlatShape {
    enum class Kind : std::uint8_t { stroke, arrow, plate };
    Kind kind = Kind::stroke;
    Vec2 from{0};  // two ends, or two corners
    Vec2 to{0};
    double width = 1;  // of a plate, the radius of its corners
    Color color;

    friend bool operator==(const FlatShape&, const FlatShape&) = default;
};

struct FlatText {
    enum class Align : std::uint8_t { left, middle, right };
    Vec2 at{0};         // level with the middle of the capitals
    std::string words;  // drawn as they stand
    Color color;
    double size = 13;
    Align align = Align::left;
    double room = infinity;  // a longer text is cut short with …

    friend bool operator==(const FlatText&, const FlatText&) = default;
};

// The texts go over the shapes.
struct Sketch {
    std::vector<FlatShape> shapes;
    std::vector<FlatText> texts;

    void stroke(const Vec2& from, const Vec2& to, double width, Color color) {
        shapes.push_back({FlatShape::Kind::stroke, from, to, width, color});
    }
    void arrow(const Vec2& from, const Vec2& to, double width, Color color) {
        shapes.push_back({FlatShape::Kind::arrow, from, to, width, color});
    }
    void plate(const Vec2& corner, const Vec2& opposite, double rounding, Color color) {
        shapes.push_back(
            {FlatShape::Kind::plate, glm::min(corner, opposite), glm::max(corner, opposite), rounding, color});
    }
    void disc(const Vec2& middle, double radius, Color color) {
        plate(middle - radius, middle + radius, radius, color);
    }

    friend bool operator==(const Sketch&, const Sketch&) = default;
};

// A sketch on a plate of its own. Its places count from the plate's top left corner.
struct Card {
    Vec2 size{0};
    Sketch sketch;

    friend bool operator==(const Card&, const Card&) = default;
};

class MarkList;

void draw_sketch(const Sketch& sketch, MarkList& marks, const Vec2& corner = Vec2(0), double scale = 1);

}  // namespace carom
