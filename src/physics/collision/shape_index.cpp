#include "collision/shape_index.hpp"

namespace carom {

Bounds bounds_of(const PlacedShape& placed) {
    const Mat3& axes = placed.axes;
    const Vec3 half = placed.shape.kind == ShapeKind::box
                          ? Mat3(glm::abs(axes[0]), glm::abs(axes[1]), glm::abs(axes[2])) * placed.shape.half
                          : placed.shape.half;
    return {placed.position - half, placed.position + half};
}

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
    if (placed.shape.kind == ShapeKind::plane) {
        planes_.push_back({id, placed});
    } else {
        solids_.push_back({id, placed});
        boxes_.push_back(float_box(bounds_of(placed)));
    }
}

void ShapeIndex::finish() { tree_.build(boxes_); }

}  // namespace carom
