#include "render/facets.hpp"

#include "collision/hull.hpp"
#include "core/assert.hpp"

namespace carom {

void make_facets(std::span<const Solid> solids, const Solids::Hulls& hulls, std::vector<FacetVertex>& vertices) {
    CAROM_ASSERT(solids.size() == hulls.size());
    constexpr std::uint8_t far = 255;
    vertices.clear();
    std::vector<glm::vec3> corners;
    for (std::size_t index = 0; index < solids.size(); ++index) {
        const Solid& solid = solids[index];
        const Hull& hull = *hulls[index];
        const Mat3 axes = glm::mat3_cast(solid.turn());
        const Vec3 centre(solid.position[0], solid.position[1], solid.position[2]);
        corners.clear();
        for (const Vec3& corner : hull.corners) corners.emplace_back(centre + axes * corner);
        for (const Hull::Face& face : hull.faces) {
            const glm::vec3 normal(axes * face.normal);
            const std::span<const std::uint16_t> outline = hull.outline(face);
            for (std::size_t last = 2; last < outline.size(); ++last) {
                const std::uint8_t closing = last + 1 == outline.size() ? 0 : far;
                const std::uint8_t opening = last == 2 ? 0 : far;
                vertices.push_back({corners[outline[0]], normal, solid.color, {far, closing, opening}, solid.glow});
                vertices.push_back({corners[outline[last - 1]], normal, solid.color, {0, far, opening}, solid.glow});
                vertices.push_back({corners[outline[last]], normal, solid.color, {0, closing, far}, solid.glow});
            }
        }
    }
}

}  // namespace carom
