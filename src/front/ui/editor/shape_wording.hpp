// What the editor calls each kind of shape, and the key that adds one.
#pragma once

#include "collision/shape.hpp"

#include <string_view>

namespace carom {

struct ShapeWording {
    std::string_view title;
    std::string_view plural;
    std::string_view key;  // may be empty
    std::string_view add_tip;
};

constexpr ShapeWording shape_wording(ShapeKind kind) {
    switch (kind) {
        case ShapeKind::sphere: return {"Sphere", "Spheres", "B", "Add a sphere (B)"};
        case ShapeKind::box: return {"Box", "Boxes", "Shift+B", "Add a box (Shift+B)"};
        case ShapeKind::plane:
            return {"Plane", "Planes", "", "Add a floor, or a wall if there is a floor. Tilt it to make a slope."};
        case ShapeKind::cylinder:
            return {"Cylinder", "Cylinders", "", "Add a cylinder. Make it short for a disc, or hollow for a hoop."};
        case ShapeKind::capsule: return {"Capsule", "Capsules", "", "Add a rod with round ends"};
        case ShapeKind::wedge: return {"Wedge", "Wedges", "", "Add a wedge. Make it static for a ramp."};
        case ShapeKind::hull:
            return {"Hull", "Hulls", "", "Add a stone with flat faces. A scene file can give it any corners."};
    }
    return {};
}

}  // namespace carom
