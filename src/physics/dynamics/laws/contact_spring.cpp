#include "dynamics/laws/contact_spring.hpp"

#include <algorithm>
#include <array>
#include <numbers>

namespace carom {
namespace {

constexpr double probe_height_share = 1e-2;  // of the inner radius; far above any gap that counts as touching
constexpr double probe_spread_share = 1e-2;  // of that height
constexpr double round_tolerance = 1e-2;     // curvatures that agree within this share are those of a ball
constexpr double flat_curvature = 1e-4;      // times the inner radius; less is rounding

struct Curvature {
    double mean = 0;
    bool is_round = true;
};

// Finds how fast the normal turns a little way above the surface, in three directions, so any shape can answer.
Curvature curvature_at(const PlacedShape& body, const Vec3& point, const Vec3& outward) {
    if (body.shape.is_plane()) return {};
    if (body.shape.is_ball()) return {1 / body.shape.radius()};
    const double size = body.shape.inner_radius();
    const double sharpest = 1 / (corner_radius_share * size);
    const double spread = probe_spread_share * probe_height_share * size;
    const Vec3 above = point + probe_height_share * size * outward;
    const SurfaceDistance middle = distance_from(body, above);
    const Vec3 t = any_perpendicular(middle.outward);
    const Vec3 s = glm::cross(middle.outward, t) * (std::numbers::sqrt3 / 2);
    double least = sharpest;
    double most = 0;
    double sum = 0;
    for (const Vec3& way : std::array{t, s - t / 2.0, -s - t / 2.0}) {
        const double turning = glm::dot(distance_from(body, above + spread * way).outward, way) / spread;
        // At a height h above a surface of curvature κ, the normal turns at κ / (1 + h κ).
        if (turning >= sharpest * (1 - middle.distance * turning)) return {sharpest, false};
        const double curvature = turning * size < flat_curvature ? 0 : turning / (1 - middle.distance * turning);
        least = std::min(least, curvature);
        most = std::max(most, curvature);
        sum += curvature;
    }
    return {sum / 3, most - least <= round_tolerance * most};
}

double give_along(const Elasticity& of) { return (1 - square(of.poisson_ratio)) / of.young; }
double give_across(const Elasticity& of) { return (2 - of.poisson_ratio) * 2 * (1 + of.poisson_ratio) / of.young; }

}  // namespace

ContactSpring contact_spring(const PlacedShape& a, const Elasticity& of_a, const PlacedShape& b, const Elasticity& of_b,
                             const Vec3& point, const Vec3& normal) {
    const Curvature on_a = curvature_at(a, point, normal);
    const Curvature on_b = curvature_at(b, point, -normal);
    const bool both_flat = on_a.mean + on_b.mean == 0;
    const auto size = [](const PlacedShape& body) {
        return body.shape.is_plane() ? infinity : body.shape.inner_radius();
    };
    return {.modulus = 1 / (give_along(of_a) + give_along(of_b)),
            .shear_modulus = 1 / (give_across(of_a) + give_across(of_b)),
            .radius = both_flat ? corner_radius_share * std::min(size(a), size(b)) : 1 / (on_a.mean + on_b.mean),
            .is_stand_in = both_flat || !on_a.is_round || !on_b.is_round};
}

}  // namespace carom
