#include "world/crowds.hpp"

#include <cstring>

namespace carom {

BodyDef ball_at(const Vec3& position, double radius, const Vec3& velocity) {
    return {.model = {.shape = Shape::sphere(radius)}, .state = {.position = position, .velocity = velocity}};
}

BodyDef box_at(const Vec3& position, const Vec3& size, const Vec3& velocity) {
    return {.model = {.shape = Shape::box(size)}, .state = {.position = position, .velocity = velocity}};
}

BodyDef slab_at(const Vec3& position, const Vec3& size) {
    return {.model = {.shape = Shape::box(size), .is_static = true}, .state = {.position = position}};
}

BodyDef plane_at(const Vec3& position, const Vec3& normal) {
    return {.model = {.shape = Shape::plane(normal)}, .state = {.position = position}};
}

Settings with_law(const SceneSurface& contact, const Vec3& gravity) { return {.gravity = gravity, .contact = contact}; }

Vec3 gravity_on_slope(double tangent) { return earth_gravity * glm::normalize(Vec3(tangent, -1, 0)); }

double bin_half_width(int side, double size) { return 0.8 * size * side; }

Bodies pile_in_bin(int side, int layers, double box_share, double size, const Vec3& origin) {
    const double half = bin_half_width(side, size);
    const double thickness = size / 10;
    Bodies bodies{plane_at(origin)};
    for (const double way : {-1.0, 1.0}) {
        const double out = way * (half + thickness / 2);
        bodies.push_back(slab_at(origin + Vec3(out, 0, 0), {thickness, 4000 * size, 3 * half}));
        bodies.push_back(slab_at(origin + Vec3(0, 0, out), {3 * half, 4000 * size, thickness}));
    }
    Dice dice(side);
    for (int i = 0; i < side * side * layers; ++i) {
        const int layer = i / (side * side);
        const int row = i / side % side;
        const Vec3 place = 1.6 * size * (Vec3(i % side, layer, row) + 0.5) - Vec3(half, 0, half);
        const Vec3 position = origin + place + dice.vector(0.04 * size);
        bodies.push_back(dice.chance(box_share) ? box_at(position, size * Vec3(0.9, 0.7, 0.95))
                                                : ball_at(position, 0.6 * size));
        bodies.back().state.orientation = dice.orientation();
    }
    return bodies;
}

Bodies gas_in_box(int side, double radius, double speed) {
    Bodies bodies;
    for (int face = 0; face < 6; ++face) {
        Vec3 normal(0);
        normal[face / 2] = face % 2 == 0 ? 1 : -1;
        bodies.push_back(plane_at(-normal * (side / 2.0), normal));
    }
    Dice dice(side);
    for (int i = 0; i < side * side * side; ++i) {
        const int row = i / side % side;
        const int layer = i / (side * side);
        bodies.push_back(ball_at(Vec3(i % side, row, layer) + 0.5 - side / 2.0, radius, dice.vector(speed)));
    }
    return bodies;
}

Bodies pyramid_on_floor(int base) {
    Bodies bodies{plane_at(Vec3(0))};
    for (int row = 0; row < base; ++row) {
        for (int i = 0; i < base - row; ++i) bodies.push_back(box_at({i + row / 2.0, row + 0.5, 0}, Vec3(1)));
    }
    return bodies;
}

void add_chain(Bodies& bodies, MechanismDef& parts, const Vec3& top, double tilt, int links) {
    const Quat turn = turn_by({0, 0, tilt});
    const Vec3 step = turn * Vec3(0, -link_length, 0);
    for (int i = 0; i < links; ++i) {
        const auto id = static_cast<BodyId>(bodies.size());
        bodies.push_back(box_at(top + step * (i + 0.5), {0.04, 0.9 * link_length, 0.04}));
        bodies.back().state.orientation = turn;
        parts.joints.push_back({.model = {.kind = JointKind::ball, .a = id, .b = i == 0 ? no_body : id - 1},
                                .at = top + step * static_cast<double>(i)});
    }
}

void run_steps(World& world, int steps) {
    for (int step = 0; step < steps; ++step) world.step({.impacts = false});
}

double fastest_speed(const World& world) {
    double fastest = 0;
    for (const BodyState& state : world.states()) fastest = std::max(fastest, glm::length(state.velocity));
    return fastest;
}

bool same_bits(const World& a, const World& b) {
    const auto same = [](const auto& x, const auto& y) {
        const auto one = std::as_bytes(std::span(x));
        const auto other = std::as_bytes(std::span(y));
        return one.size() == other.size() && std::memcmp(one.data(), other.data(), one.size()) == 0;
    };
    const Totals totals_a[] = {a.totals()};
    const Totals totals_b[] = {b.totals()};
    return same(a.states(), b.states()) && same(totals_a, totals_b) && a.impact_count() == b.impact_count();
}

}  // namespace carom
