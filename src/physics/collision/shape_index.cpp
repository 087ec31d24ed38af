#include "collision/shape_index.hpp"

namespace carom {

bool box_meets_plane(const FloatBox& box, const PlacedShape& plane) {
    double height = 0;
    for (int axis = 0; axis < 3; ++axis) {
        const double normal = plane.shape.normal[axis];
        height += ((normal > 0 ? box.lower[axis] : box.upper[axis]) - plane.position[axis]) * normal;
    }
    return height <= 0;
}

void ShapeIndex::clear() {
    planes_.clear();
    solids_.clear();
    boxes_.clear();
}

void ShapeIndex::add(BodyId id, const PlacedShape& placed) {
    if (placed.shape.is_plane()) {
        planes_.push_back({id, placed});
    } else {
        solids_.push_back({id, placed});
        boxes_.push_back(float_box(bounds_of(placed)));
    }
}

void ShapeIndex::finish() { tree_.build(boxes_); }

}  // namespace carom
