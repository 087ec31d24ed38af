#include "render/frame.hpp"

#include <algorithm>
#include <limits>

namespace carom {

void Solids::add(const Shape& shape, Solid solid) {
    constexpr double widest_bore = 0.97;  // a thinner wall could not be seen end on
    if (shape.is_loaded()) {
        const Vec3 offset = solid.turn() * shape.offset;
        for (int axis = 0; axis < 3; ++axis) solid.position[axis] += static_cast<float>(offset[axis]);
    }
    if (shape.bore > 0) {
        solid.bore = static_cast<std::uint16_t>(std::min(shape.bore / shape.radius(), widest_bore) *
                                                std::numeric_limits<std::uint16_t>::max());
    }
    if (shape.hull) hulls_[static_cast<std::size_t>(shape.kind)].push_back(shape.hull);
    add(shape.kind, solid);
}

}  // namespace carom
