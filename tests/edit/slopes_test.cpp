// New bodies and copies lie flat on whatever they are put on.
#include "edit/bodies.hpp"
#include "edit/edits.hpp"

namespace carom {
namespace {

testing::AssertionResult lies_flat(const BodyDef& box, const Vec3& normal, const Vec3& on_surface) {
    const double gap = glm::dot(box.state.position - on_surface, normal) - box.model.shape.half.y;
    if (std::abs(gap) > 1e-9) return testing::AssertionFailure() << "it is " << gap << " m over the surface";
    return is_near(box.state.orientation * Vec3(0, 1, 0), normal, 1e-9);
}

TEST(Slopes, NewBoxesAndTheirCopiesLieFlatOnAPlaneOrARamp) {
    for (const Vec3& tilt : {Vec3(0.5, 1, 0), Vec3(-0.9, 1, 0), Vec3(0.2, 1, -0.4)}) {
        const Vec3 normal = glm::normalize(tilt);
        BodyDef ramp = block_at(-0.5 * normal, {30, 1, 30});
        ramp.model.is_static = true;
        ramp.state.orientation = turn_between({0, 1, 0}, normal);
        for (const BodyDef& ground : {plane_facing(normal), ramp}) {
            Session session({.bodies = {ground}});
            Selection selection(session);
            ASSERT_FALSE(add_body(session, selection, {}, ShapeKind::box).refusal);
            for (int copy = 0; copy < 3; ++copy) ASSERT_FALSE(duplicate_selected(session, selection, {}).refusal);
            ASSERT_FALSE(add_group(session, selection, {}, {Arrangement::row, 3, 0.1, block_at({})}).refusal);
            const std::vector<BodyDef>& bodies = session.scene().bodies;
            ASSERT_EQ(bodies.size(), 8U);
            for (std::size_t i = 1; i < bodies.size(); ++i) {
                EXPECT_TRUE(lies_flat(bodies[i], normal, Vec3(0))) << i;
                for (std::size_t j = 1; j < i; ++j)
                    EXPECT_FALSE(overlaps_any(bodies[i], std::vector{as_obstacle(bodies[j])})) << i << " " << j;
            }
        }
    }
}

TEST(Slopes, ACopyDoesNotHangOverTheEdgeOfATable) {
    BodyDef table = block_at({-1, 1, 0}, {4, 2, 2});
    table.model.is_static = true;
    table.label.name = "table";
    Session session({.bodies = {plane_facing({0, 1, 0}), table, block_at({0.4, 2.5, 0})}});
    Selection selection(session);
    selection.push_back(2);
    ASSERT_FALSE(duplicate_selected(session, selection, {}).refusal);
    EXPECT_TRUE(is_near(session.scene().bodies.back().state.position, {0.4 - 1.5, 2.5, 0}));
}

}  // namespace
}  // namespace carom
