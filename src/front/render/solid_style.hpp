// The one place that says how each kind of shape is drawn.
#pragma once

#include "collision/shape.hpp"

#include <optional>
#include <string_view>

namespace carom {

enum class SolidMaking : std::uint8_t {
    quads,   // the vertex shader makes a few quads for each body
    traced,  // the same, and the fragment shader finds the surface by a ray, and gives its smooth rim as opacity
    lathe,   // the vertex shader turns an outline about the body's axis, too finely for a facet to show
    facets,  // its hull's triangles are sent as they are
};

struct SolidStyle {
    std::string_view shader;  // shaders/NAME.vert and NAME.frag
    SolidMaking making = SolidMaking::quads;
    int quads = 1;
    std::string_view shadow = "plain_shadow.frag";

    // The others make only what faces the eye.
    bool has_back() const { return making == SolidMaking::lathe || making == SolidMaking::facets; }
};

// A plane has none: it is cut to the view and drawn as triangles (planes.hpp).
constexpr std::optional<SolidStyle> solid_style(ShapeKind kind) {
    switch (kind) {
        case ShapeKind::sphere: return SolidStyle{"sphere", SolidMaking::traced, 1, "sphere_shadow.frag"};
        case ShapeKind::box: return SolidStyle{"box", SolidMaking::quads, 3};  // at most three faces can be seen
        case ShapeKind::cylinder:
        case ShapeKind::capsule: return SolidStyle{"lathe", SolidMaking::lathe};
        case ShapeKind::wedge:
        case ShapeKind::hull: return SolidStyle{"facet", SolidMaking::facets};
        case ShapeKind::plane: break;
    }
    return std::nullopt;
}

}  // namespace carom
