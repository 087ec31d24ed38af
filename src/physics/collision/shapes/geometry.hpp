// From a shape's kind to the file that knows its geometry. Each such file has a struct with the same static members,
// which shape.hpp and ray.hpp describe. A member that is missing fails to compile in shape.cpp.
//
// `support` and `extent` work in the shape's own axes, from its centre; `distance` and `ray_entry` work in the world's.
#pragma once

#include "collision/shapes/box.hpp"
#include "collision/shapes/capsule.hpp"
#include "collision/shapes/cylinder.hpp"
#include "collision/shapes/plane.hpp"
#include "collision/shapes/polyhedron.hpp"
#include "collision/shapes/sphere.hpp"
#include "core/assert.hpp"

namespace carom {

// Returns use(geometry). A switch rather than virtual functions, so that the small functions are inlined.
template <class Use>
auto with_geometry(ShapeKind kind, const Use& use) {
    switch (kind) {
        case ShapeKind::sphere: return use(SphereGeometry());
        case ShapeKind::box: return use(BoxGeometry());
        case ShapeKind::plane: return use(PlaneGeometry());
        case ShapeKind::cylinder: return use(CylinderGeometry());
        case ShapeKind::capsule: return use(CapsuleGeometry());
        case ShapeKind::wedge: return use(WedgeGeometry());
        case ShapeKind::hull: return use(HullGeometry());
    }
    assertion_failed("the shape is of a known kind", __FILE__, __LINE__);
}

// The extent from the centre of mass.
template <class Geometry>
double extent_of(Geometry /*geometry*/, const Shape& shape, const Vec3& own_direction) {
    return Geometry::extent(shape, own_direction) + glm::dot(shape.offset, own_direction);
}

}  // namespace carom
