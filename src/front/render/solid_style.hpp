// The one place that says how each kind of shape is drawn.
#pragma once

#include "collision/shape.hpp"

#include <optional>
#include <string_view>

namespace carom {

struct SolidStyle {
    std::string_view shader;  // shaders/NAME.vert, NAME.frag and NAME_shadow.frag
    int quads = 1;            // that the vertex shader makes for each body
    bool is_traced = false;   // the fragment shader finds the surface by a ray, and gives its smooth rim as opacity
};

// A plane has none: it is cut to the view and drawn as triangles (planes.hpp).
constexpr std::optional<SolidStyle> solid_style(ShapeKind kind) {
    switch (kind) {
        case ShapeKind::sphere: return SolidStyle{.shader = "sphere", .quads = 1, .is_traced = true};
        case ShapeKind::box: return SolidStyle{.shader = "box", .quads = 3};  // at most three faces can be seen
        case ShapeKind::plane: break;
    }
    return std::nullopt;
}

}  // namespace carom
