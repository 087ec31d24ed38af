// The triangles of solids that have a hull.
#pragma once

#include "render/frame.hpp"

#include <span>
#include <vector>

namespace carom {

struct FacetVertex {
    glm::vec3 position{0};
    glm::vec3 normal{0};
    Color color;
    std::array<std::uint8_t, 3>
        from_edges{};  // each is 0 along one side of the triangle, if that is an edge of the hull
    std::uint8_t glow = 0;
};

void make_facets(std::span<const Solid> solids, const Solids::Hulls& hulls, std::vector<FacetVertex>& vertices);

}  // namespace carom
