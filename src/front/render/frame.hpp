// All that one picture shows, as plain data. Lengths are in metres; widths, and places in the view, in points.
#pragma once

#include "collision/shape.hpp"
#include "render/color.hpp"
#include "render/lens.hpp"
#include "render/sketch.hpp"

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace carom {

// A body as the graphics card takes it. Its floats stay precise because they count from the lens's target.
struct Solid {
    std::array<float, 3> position{};
    std::array<float, 4> orientation{0, 0, 0, 1};  // x, y, z, w
    std::array<float, 3> half{};
    Color color;
    std::uint8_t glow = 0;       // how strongly it is outlined in the accent colour
    std::uint8_t pattern = 255;  // how strongly a round body shows its pattern; at 0, a box's large faces are gridded
    std::uint16_t bore = 0;      // of a tube, as a share of its radius, out of 65535

    Quat turn() const { return {orientation[3], orientation[0], orientation[1], orientation[2]}; }

    friend bool operator==(const Solid&, const Solid&) = default;
};

inline Solid make_solid(const Lens& lens, const Vec3& position, const Quat& orientation, const Vec3& half,
                        Color color) {
    const auto single = [](double x) { return static_cast<float>(x); };
    const Vec3 offset = position - lens.target;
    return {{single(offset.x), single(offset.y), single(offset.z)},
            {single(orientation.x), single(orientation.y), single(orientation.z), single(orientation.w)},
            {single(half.x), single(half.y), single(half.z)},
            color};
}

// Solids sorted by the kind of their shape, since each kind is drawn in one call.
class Solids {
public:
    using Hulls = std::vector<std::shared_ptr<const Hull>>;

    void add(ShapeKind kind, const Solid& solid) { by_kind_[static_cast<std::size_t>(kind)].push_back(solid); }
    // Also gives the solid, which is at the centre of mass, the shape's offset, bore and hull.
    void add(const Shape& shape, Solid solid);

    const std::vector<Solid>& of(ShapeKind kind) const { return by_kind_[static_cast<std::size_t>(kind)]; }
    // One for each solid of a kind that has a hull.
    const Hulls& hulls_of(ShapeKind kind) const { return hulls_[static_cast<std::size_t>(kind)]; }

    std::size_t size() const {
        std::size_t count = 0;
        for (const std::vector<Solid>& some : by_kind_) count += some.size();
        return count;
    }
    void clear() {
        for (std::vector<Solid>& some : by_kind_) some.clear();
        for (Hulls& some : hulls_) some.clear();
    }

    friend bool operator==(const Solids&, const Solids&) = default;

private:
    std::array<std::vector<Solid>, shape_kind_count> by_kind_;
    std::array<Hulls, shape_kind_count> hulls_;
};

// Endless, gridded, and solid behind. Seen from behind, it is left out.
struct Plane {
    Vec3 point{0};
    Vec3 normal{0, 1, 0};
    Color color;

    friend bool operator==(const Plane&, const Plane&) = default;
};

// Drawn over the bodies, a later one over an earlier. Seen end on, it becomes ⊙ (towards the eye) or ⊗ (away).
struct Arrow {
    Vec3 from{0};
    Vec3 to{0};
    Color color;
    double width = 4;                  // of the shaft
    std::string label;                 // beside the head; "j_n" sets the n as a subscript, and "__" is an underscore
    bool glows = false;                // stands out from the rest
    bool is_cut = false;               // shorter than its scale asks for, and drawn with a break
    std::optional<Color> label_color;  // the arrow's own unless given

    friend bool operator==(const Arrow&, const Arrow&) = default;
};

struct Line {
    Vec3 from{0};
    Vec3 to{0};
    Color color;
    double width = 2;
    bool on_top = false;  // or hidden by bodies in front of it

    friend bool operator==(const Line&, const Line&) = default;
};

enum class DotStyle : std::uint8_t {
    solid,
    ring,       // for a point that is behind something
    quartered,  // the sign for a centre of mass
};

// Drawn over the arrows. With no radius, there is only its label, which may have two lines.
struct Dot {
    Vec3 at{0};
    Color color;
    double radius = 4;
    std::string label;
    DotStyle style = DotStyle::solid;

    friend bool operator==(const Dot&, const Dot&) = default;
};

struct LegendRow {
    Color color;
    std::string symbol;  // as an arrow's label
    std::string meaning;
    std::optional<DotStyle> dot;  // in place of an arrow
    Color symbol_color;

    friend bool operator==(const LegendRow&, const LegendRow&) = default;
};

// A bar of a stated length, such as "5 N·s".
struct LegendScale {
    double length = 0;  // points
    std::string amount;

    friend bool operator==(const LegendScale&, const LegendScale&) = default;
};

// Drawn along the bottom, unless it is empty.
struct Legend {
    std::vector<LegendRow> rows;
    std::vector<LegendScale> scales;
    std::string note;

    friend bool operator==(const Legend&, const Legend&) = default;
};

struct Backdrop {
    Color sky;
    Color grid;
    Color ink;  // text
    Color accent;
    Color panel;  // behind the legend, and around arrows and labels

    friend bool operator==(const Backdrop&, const Backdrop&) = default;
};

struct Frame {
    Lens lens;
    Backdrop backdrop;
    double grid_step = 1;  // m
    std::vector<Plane> planes;
    Solids solids;
    Solids ghosts;  // see-through by their colour's opacity; they cast no shadow
    std::vector<Line> lines;
    Sketch measures;  // axes, rulers and protractors, which lie under the arrows
    std::vector<Arrow> arrows;
    std::vector<Dot> dots;
    Legend legend;
    std::string caption;               // at the top left, as plain text
    std::vector<std::string> notices;  // under it, such as the name of the frame of reference
    std::vector<Card> cards;           // in a row at the top right
    double top_margin = 0;             // left free for the window's buttons

    friend bool operator==(const Frame&, const Frame&) = default;
};

}  // namespace carom
