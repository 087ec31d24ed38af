// Whole worlds in which spheres and boxes have no kernels of their own, as a new shape would have none.
#include "collision/contact_points.hpp"
#include "world/crowds.hpp"
#include "world/edits.hpp"
#include "world/reports.hpp"
#include "world/world_stepper.hpp"

namespace carom {
namespace {

ColliderKind no_kernels(const Shape&) { return ColliderKind::general; }
ColliderKind no_box_kernels(const Shape& shape) {
    return shape.kind == ShapeKind::box ? ColliderKind::general : collider_kind(shape);
}
ColliderKind no_ball_kernels(const Shape& shape) {
    return shape.is_ball() ? ColliderKind::general : collider_kind(shape);
}

std::unique_ptr<WorldState> stepped(WorldState::ColliderChoice choice, Settings settings, const Bodies& bodies,
                                    int steps, int threads = 1) {
    auto made = std::make_unique<WorldState>(choice);
    WorldState& world = *made;
    settings.sleep = false;
    world.now.settings = settings;
    for (const BodyDef& body : bodies) change_body(world, world.add_empty_place(), body.model, body.state, true);
    WorldStepper stepper(threads);
    for (int step = 0; step < steps; ++step) stepper.step(world, {.impacts = false});
    EXPECT_GT(stepper.profile().bulk_bodies, bodies.size() / 2);
    return made;
}

double deepest_overlap(const WorldState& world) {
    double deepest = 0;
    ContactPoints points;
    for (BodyId a = bin_parts; a < world.now.states.size(); ++a) {
        for (BodyId b = 0; b < a; ++b) {
            if (world.moves(b) && glm::distance(world.now.states[a].position, world.now.states[b].position) > 1)
                continue;
            deepest = std::max(deepest, -find_contact_points({world.placed(a)}, {world.placed(b)}, 0, points));
        }
    }
    return deepest;
}

class GeneralPile : public testing::TestWithParam<WorldState::ColliderChoice> {};
INSTANTIATE_TEST_SUITE_P(Shapes, GeneralPile, testing::Values(no_kernels, no_box_kernels, no_ball_kernels),
                         [](const auto& run) {
                             return (std::array{"All", "Boxes", "Balls"}[run.index]);
                         });

TEST_P(GeneralPile, SettlesInItsBinWhichBearsItsWeight) {
    const Bodies bodies = pile_in_bin(5, 9, 0.5);
    const auto made = stepped(GetParam(), with_law({.e = 0.2}), bodies, 300);
    const WorldState& world = *made;
    const auto count = static_cast<double>(bodies.size() - bin_parts);
    double speeds_squared = 0;
    for (BodyId id = bin_parts; id < bodies.size(); ++id) {
        speeds_squared += length_squared(world.now.states[id].velocity);
        const Vec3& position = world.now.states[id].position;
        EXPECT_LT(std::max(std::abs(position.x), std::abs(position.z)), bin_half_width(5));
    }
    EXPECT_LT(deepest_overlap(world), 0.01);
    EXPECT_LT(std::sqrt(speeds_squared / count), 0.03 * std::sqrt(earth_gravity * 0.5));  // as for the kernels' piles

    double carried = 0;
    for (BodyId wall = 0; wall < bin_parts; ++wall) {
        for (const ContactRecord& contact : find_contacts_of(world, wall))
            carried += contact.b == wall ? -contact.force.y : contact.force.y;
    }
    EXPECT_NEAR(carried, count * earth_gravity, 0.02 * count * earth_gravity);
}

TEST(GeneralPath, PyramidStands) {
    const Bodies bodies = pyramid_on_floor(20);
    const auto made = stepped(no_kernels, with_law({.e = 0}), bodies, 120);
    const WorldState& world = *made;
    for (BodyId id = 0; id < bodies.size(); ++id)
        EXPECT_LT(glm::distance(world.now.states[id].position, bodies[id].state.position), 0.02) << id;
}

TEST(GeneralPath, ThreadsChangeNoBit) {
    const Bodies bodies = pile_in_bin(8, 10, 0.5);
    EXPECT_TRUE(stepped(no_kernels, with_law({}), bodies, 70, 1)->now.states ==
                stepped(no_kernels, with_law({}), bodies, 70, 3)->now.states);
}

}  // namespace
}  // namespace carom
