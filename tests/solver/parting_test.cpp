// Overlaps, such as those that bulk leaves behind, are parted without a jolt.
#include "solver/exact/exact_solver.hpp"

#include <gtest/gtest.h>

namespace carom {
namespace {

// The support near the middle has sunk into the plank. Pushing the plank up there would lift it off the far one too.
TEST(Parting, LiftsNothingOffASupportThatBearsIt) {
    const Settings settings;
    const BodyModel support{.shape = Shape::box({0.05, 0.2, 0.4}), .is_static = true};
    const std::vector<BodyModel> models{{.shape = Shape::box({3, 0.1, 0.2})}, support, support};
    const std::vector<BodyId> members{0};
    const std::vector<BodyPair> pairs{{0, 1}, {0, 2}};
    for (const double overlap : {1e-6, 1e-5, 2e-4}) {
        std::vector<BodyState> states{
            {.position = {0, 0.15, 0}}, {.position = {-0.2, 0, 0}}, {.position = {1.4, 0, 0}}};
        ExactSolver solver;
        ExactTask task{&settings, models, states, members, pairs};
        task.work_budget = 100'000;
        const std::vector<ContactRecord> borne = solver.step(task).contacts;
        task.previous_contacts = borne;
        states[1].position.y += overlap;
        const ExactResult& result = solver.step(task);
        ASSERT_TRUE(result.finished);

        // It turns about the far support, and then rests on an edge of each.
        EXPECT_NEAR(result.states[0].position.y - 0.15, overlap * 1.4 / 1.6, 0.05 * overlap + 1e-7);
        EXPECT_LT(glm::length(result.states[0].velocity), 1e-6) << overlap;
        EXPECT_LT(result.energy.lost_to_restitution, 1e-3 * 9.81 * overlap) << overlap;
    }
}

}  // namespace
}  // namespace carom
