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

// The main light, and two axes across it.
inline const Vec3 to_light = glm::normalize(Vec3(-0.42, 0.84, 0.34));
inline const Vec3 light_u = any_perpendicular(to_light);
inline const Vec3 light_v = glm::cross(to_light, light_u);

// `blur` is how far a shadow's soft edge reaches, in metres.
void cut_planes(const Frame& frame, double blur, PlaneTriangles& out);

}  // namespace carom
