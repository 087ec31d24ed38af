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
    }
    return {};
}

}  // namespace carom
