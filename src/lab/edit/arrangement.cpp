#include "edit/arrangement.hpp"

#include <algorithm>
#include <numbers>
#include <random>

namespace carom {
namespace {

constexpr double heap_cell_radii = 2.3;  // a little over a diameter, so that bodies can be scattered within their cells
constexpr double heap_tallness = 1.5;    // height over width, so that it falls into a heap and not a layer

// The place of one of `count` things that stand 1 apart around 0.
double centred(std::size_t index, std::size_t count) {
    return static_cast<double>(index) - static_cast<double>(count - 1) / 2;
}

double standing_height(const Shape& shape) { return extent_along({shape}, {0, -1, 0}); }

void arrange_line(std::vector<BodyDef>& bodies, const GroupSpec& spec) {
    const double lowest = standing_height(spec.body.model.shape);
    const Vec3 pitch = spec.body.model.shape.size() + spec.gap;
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        bodies[i].state.position = spec.arrangement == Arrangement::row
                                       ? Vec3(centred(i, bodies.size()) * pitch.x, lowest, 0)
                                       : Vec3(0, lowest + static_cast<double>(i) * pitch.y, 0);
    }
}

void arrange_pyramid(std::vector<BodyDef>& bodies, const Shape& shape) {
    const bool is_square = shape.is_ball();
    std::size_t side = 0;
    for (std::size_t room = 0; room < bodies.size(); room += is_square ? side * side : side) ++side;

    const Vec3 size = shape.size();
    const double rise = is_square ? size.y / std::numbers::sqrt2 : size.y;
    std::size_t next = 0;
    for (double layer = 0; next < bodies.size(); ++layer, --side) {
        const std::size_t depth = is_square ? side : 1;
        for (std::size_t i = 0; i < side * depth && next < bodies.size(); ++i) {
            bodies[next++].state.position = {centred(i % side, side) * size.x, standing_height(shape) + layer * rise,
                                             centred(i / side, depth) * size.z};
        }
    }
}

// Each body has a cell to itself, in which it may lie anywhere and be turned any way.
void arrange_heap(std::vector<BodyDef>& bodies, const Shape& shape, double widest) {
    const double cell = shape.outer_radius() * heap_cell_radii;
    const double play = cell / 2 - shape.outer_radius();
    const double tall_and_narrow =
        std::round(portable::pow(static_cast<double>(bodies.size()) / heap_tallness, 1.0 / 3));
    const auto side = static_cast<std::size_t>(std::max(1.0, std::min(tall_and_narrow, std::floor(widest / cell))));

    // The generator's own numbers are the same everywhere; those of the standard distributions are not.
    std::mt19937 random(static_cast<unsigned>(bodies.size()));
    const auto scatter = [&] {
        Vec3 offset{0};
        for (int axis = 0; axis < 3; ++axis) offset[axis] = static_cast<double>(random() % 2001) / 1000 - 1;
        return offset;
    };
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        const std::size_t layer = i / (side * side);
        const Vec3 place(centred(i % side, side), static_cast<double>(layer) + 0.5, centred(i / side % side, side));
        bodies[i].state.position = place * cell + scatter() * play;
        if (shape.turning_moves_surface()) bodies[i].state.orientation = turn_by(scatter() * 2.0);
    }
}

}  // namespace

std::vector<BodyDef> arrange_group(const GroupSpec& spec, double widest) {
    std::vector<BodyDef> bodies(spec.count, {spec.body.label, spec.body.model, {}});
    switch (spec.arrangement) {
        case Arrangement::row:
        case Arrangement::stack: arrange_line(bodies, spec); break;
        case Arrangement::pyramid: arrange_pyramid(bodies, spec.body.model.shape); break;
        case Arrangement::heap: arrange_heap(bodies, spec.body.model.shape, widest); break;
    }
    return bodies;
}

}  // namespace carom
