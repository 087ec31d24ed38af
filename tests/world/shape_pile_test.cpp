// Heaps of cylinders, capsules, wedges and hulls, in bulk.
#include "collision/contact_points.hpp"
#include "world/crowds.hpp"

#include <array>
#include <span>

namespace carom {
namespace {

Bodies shapes_in_bin(int side, int layers) {
    const std::array shapes{Shape::cylinder(0.2, 0.4), Shape::capsule(0.15, 0.35), Shape::wedge({0.45, 0.3, 0.4}),
                            Shape::fitting(ShapeKind::hull, {0.5, 0.45, 0.4}), Shape::cylinder(0.3, 0.1)};
    Bodies bodies = pile_in_bin(side, layers, 0.5);
    Dice dice(2);
    for (BodyDef& body : std::span(bodies).subspan(bin_parts)) {
        if (dice.chance(0.85)) body.model.shape = shapes[dice.below(shapes.size())];
        if (dice.chance(0.1)) body.model.shape.offset = 0.03 * dice.direction();
    }
    return bodies;
}

TEST(ShapePile, StaysInItsBinAndGoesToSleep) {
    const Bodies bodies = shapes_in_bin(5, 10);
    World world(with_law({.e = 0.2, .rolling = 0.02}), bodies);
    run_steps(world, 100);
    EXPECT_GT(world.profile().bulk_bodies, bodies.size() / 2);
    for (int second = 0; second < 20 && fastest_speed(world) > 0; ++second) run_steps(world, 60);
    EXPECT_EQ(fastest_speed(world), 0);

    ContactPoints points;
    const auto placed = [&](BodyId id) { return MovingShape{place(bodies[id].model.shape, world.states()[id])}; };
    for (BodyId a = bin_parts; a < bodies.size(); ++a) {
        const Vec3& position = world.states()[a].position;
        EXPECT_LT(std::max(std::abs(position.x), std::abs(position.z)), bin_half_width(5));
        for (BodyId b = 0; b < a; ++b) {
            if (b >= bin_parts && glm::distance(position, world.states()[b].position) > 1) continue;
            EXPECT_GT(find_contact_points(placed(a), placed(b), 0, points), -0.01) << a << " and " << b;
        }
    }
}

TEST(ShapePile, ThreadsChangeNoBit) {
    const Bodies bodies = shapes_in_bin(9, 8);
    World one(with_law({}), bodies, 1);
    World three(with_law({}), bodies, 3);
    run_steps(one, 60);
    run_steps(three, 60);
    EXPECT_TRUE(same_bits(one, three));
}

}  // namespace
}  // namespace carom
