// Endless planes as triangles. They are cut in double precision, so they hold still far from the origin.
#pragma once

#include "render/frame.hpp"

#include <glm/vec4.hpp>

namespace carom {

struct PlaneVertex {
    glm::vec3 position{0};  // from the lens's target
    glm::vec3 normal{0};
    glm::vec4 chart{0};  // a face: grid cells, then distance into the haze; a section: points along and into it
    Color color;
};

struct PlaneTriangles {
    std::vector<PlaneVertex> shaded;    // the parts of faces on which a shadow may fall
    std::vector<PlaneVertex> faces;     // each plane up to where it meets the others
    std::vector<PlaneVertex> sections;  // the solid behind each plane that the side view sees edge on
};

// The direction to the main light, and two axes across it.
struct Light {
    Vec3 toward{0};
    Vec3 u{0};
    Vec3 v{0};
};

// High above the floor, whichever way that faces.
Light light_for(const Frame& frame);

// `blur` is how far a shadow's soft edge reaches, in metres.
void cut_planes(const Frame& frame, const Light& light, double blur, PlaneTriangles& out);

}  // namespace carom
