#include "race_scenes.hpp"

#include "support/dice.hpp"

#include <fmt/format.h>

#include <numbers>

namespace carom {
namespace {

Scene empty_scene(double e, double mu) { return {.settings = {.contact = {.e = e, .mu = mu}, .sleep = false}}; }

BodyDef& add_body(Scene& scene, const Shape& shape, const Vec3& position) {
    scene.bodies.push_back({{fmt::format("b{}", scene.bodies.size())}, {.shape = shape}, {.position = position}});
    return scene.bodies.back();
}

// Walls of one-metre cubes, `side` × `side` of them.
Scene pyramids(int side, int base) {
    Scene scene = empty_scene(0, 0.6);
    add_body(scene, Shape::plane({0, 1, 0}), Vec3(0));
    for (int x = 0; x < side; ++x) {
        for (int z = 0; z < side; ++z) {
            const Vec3 corner((base + 2) * (x - side / 2.0), 0.5, 4 * (z - side / 2.0));
            for (int row = 0; row < base; ++row) {
                for (int i = 0; i < base - row; ++i)
                    add_body(scene, Shape::box(Vec3(1)), corner + Vec3(i + row / 2.0, row, 0));
            }
        }
    }
    return scene;
}

// Bodies of about half a metre, falling in 25 layers into a bin whose floor grows with their number.
Scene pile(int count, double box_share, double e) {
    Scene scene = empty_scene(e, 0.5);
    const auto side = static_cast<int>(std::lround(std::sqrt(count / 25.0)));
    const double half = 0.45 * side;
    add_body(scene, Shape::plane({0, 1, 0}), Vec3(0));
    for (const double out : {half + 0.5, -half - 0.5}) {
        add_body(scene, Shape::box({1, 60, 2 * half + 2}), {out, 30, 0}).model.is_static = true;
        add_body(scene, Shape::box({2 * half + 2, 60, 1}), {0, 30, out}).model.is_static = true;
    }
    Dice dice(count);
    for (int i = 0; i < count; ++i) {
        const int layer = i / (side * side);
        const int row = i / side % side;
        const Vec3 place = 0.9 * Vec3(i % side, layer, row) + Vec3(0.45 - half, 0.6, 0.45 - half) + dice.vector(0.01);
        if (dice.chance(box_share)) {
            add_body(scene, Shape::box({0.5, 0.4, 0.55}), place).state.orientation = dice.orientation();
        } else {
            add_body(scene, Shape::sphere(0.3), place);
        }
    }
    return scene;
}

// The same bin, with as many cans and capsules as stones. Those are icosahedra of several proportions.
Scene pile_of_shapes(int count) {
    Dice dice(count);
    std::vector<Vec3> corners;
    for (int i = 0; i < 12; ++i) {
        Vec3& corner = corners.emplace_back(0);
        corner[i % 3] = i < 6 ? 1 : -1;
        corner[(i + 1) % 3] = i % 6 < 3 ? std::numbers::phi : -std::numbers::phi;
    }
    std::vector<Shape> stones(8);
    for (Shape& stone : stones) {
        std::vector<Vec3> points = corners;
        const Vec3 scale = Vec3(0.16) + dice.vector(0.04);
        for (Vec3& point : points) point *= scale;
        stone = Shape::hull_of(points);
    }
    Scene scene = pile(count, 1, 0);
    for (BodyDef& body : scene.bodies) {
        if (!body.model.moves()) continue;
        const int kind = dice.below(3);
        body.model.shape = kind == 0   ? Shape::cylinder(0.25, 0.5)
                           : kind == 1 ? Shape::capsule(0.2, 0.4)
                                       : stones[dice.below(8)];
        body.model.own_inertia = body.model.inertia().moments;  // for the adapters
    }
    return scene;
}

Scene gas(int side) {
    Scene scene = empty_scene(1, 0);
    scene.settings.gravity = Vec3(0);
    scene.settings.rest_speed = 0;
    for (int face = 0; face < 6; ++face) {
        Vec3 normal(0);
        normal[face / 2] = face % 2 == 0 ? 1 : -1;
        add_body(scene, Shape::plane(normal), normal * (-side / 2.0));
    }
    Dice dice(side);
    for (int i = 0; i < side * side * side; ++i) {
        const int row = i / side % side;
        const int layer = i / (side * side);
        add_body(scene, Shape::sphere(0.25), Vec3(i % side, row, layer) + 0.5 - side / 2.0).state.velocity =
            dice.vector(3.5);
    }
    return scene;
}

// Rows of chains on ball joints, each let go straight from a slant of its own.
Scene chains(int count, int links) {
    constexpr double length = 0.25;
    constexpr int in_a_row = 20;
    Scene scene = empty_scene(0, 0.5);
    Dice dice(count);
    for (int chain = 0; chain < count; ++chain) {
        const int row = chain / in_a_row;
        const Vec3 top(12 * row, 6, chain % in_a_row);
        const Quat slant = turn_by({0, 0, 0.7 + dice.vector(0.4).x});
        const Vec3 step = slant * Vec3(0, -length, 0);
        for (int i = 0; i < links; ++i) {
            const auto id = static_cast<BodyId>(scene.bodies.size());
            add_body(scene, Shape::box({0.06, length, 0.06}), top + step * (i + 0.5)).state.orientation = slant;
            scene.mechanism.joints.push_back(
                {.name = fmt::format("j{}", id),
                 .model = {.kind = JointKind::ball, .a = id, .b = i > 0 ? id - 1 : no_body},
                 .at = top + step * static_cast<double>(i)});
        }
    }
    return scene;
}

}  // namespace

std::vector<RaceScene> race_scenes() {
    return {{"many_pyramids", RaceKind::pyramids, [] { return pyramids(10, 10); }},
            {"large_pyramid", RaceKind::pyramids, [] { return pyramids(1, 60); }},
            {"box_pile", RaceKind::pile, [] { return pile(10'000, 1, 0); }},
            {"ball_pit", RaceKind::pile, [] { return pile(10'000, 0, 0); }},
            {"bouncy_mix", RaceKind::pile, [] { return pile(10'000, 0.5, 0.5); }},
            {"small_mix", RaceKind::pile, [] { return pile(900, 0.5, 0.5); }},
            {"shape_pile", RaceKind::pile, [] { return pile_of_shapes(5000); }},
            {"gas", RaceKind::gas, [] { return gas(20); }},
            {"chains", RaceKind::chains, [] { return chains(200, 20); }}};
}

std::vector<RaceScene> scaling_scenes() {
    return {{"10000", RaceKind::pile, [] { return pile(10'000, 0.5, 0.5); }},
            {"100000", RaceKind::pile, [] { return pile(100'000, 0.5, 0.5); }}};
}

}  // namespace carom
