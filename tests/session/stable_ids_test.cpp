#include "session/runs.hpp"

#include <gtest/gtest.h>

#include <map>
#include <random>

namespace carom::runs {
namespace {

void edit_one(Session& session, const BodyEdit& edit, Target target) {
    session.editor().edit_bodies({&edit, 1}, target, "Edit");
    session.finish();
}

TEST(StableIds, AreNotGivenAgainInAnotherScene) {
    Quiet session(yard());
    const StableId first = session.stable_id(1);
    session.load(yard());
    EXPECT_EQ(session.find(first), no_body);
    EXPECT_EQ(session.find(StableId::none), no_body);
    EXPECT_EQ(session.stable_id(no_body), StableId::none);
}

TEST(StableIds, APinnedGhostKnowsItsBodiesAfterTheRunIsRenumbered) {
    Quiet session(yard());
    session.what_if().pin_ghost();
    edit_one(session, {1, {}}, Target::start);
    EXPECT_EQ(session.what_if().ghost_body(1), 2U);
    edit_one(session, {no_body, ball("new", {5, 1, 0})}, Target::start);
    EXPECT_EQ(session.what_if().ghost_body(3), no_body);
}

// Each body has a colour of its own that nothing changes, so the two must go together for ever.
TEST(StableIds, FollowTheirBodiesThroughAnyEditsUndosAndSeeks) {
    for (unsigned seed = 0; seed < 12; ++seed) {
        std::mt19937 random(seed);
        std::uint32_t colors = 0;
        const auto another = [&] {
            ++colors;
            BodyDef body = ball("b" + std::to_string(colors), {3.0 * colors, 1, 0});
            body.label.color = colors;
            return body;
        };
        Quiet session({.bodies = {another(), another(), another()}});
        std::map<StableId, std::uint32_t> color_of;
        std::map<std::uint32_t, StableId> id_of;
        for (int action = 0; action < 200; ++action) {
            const auto id = static_cast<BodyId>(random() % (session.world().body_count() + 1));
            const Target target = random() % 3 == 0 ? Target::start : Target::moment;
            switch (random() % 10) {
                case 0:
                case 1: edit_one(session, {no_body, another()}, target); break;
                case 2: edit_one(session, {id, {}}, target); break;
                case 3:
                    if (session.exists(id)) {
                        BodyDef renamed = session.body(id);
                        renamed.label.name += "x";
                        edit_one(session, {id, renamed}, target);
                    }
                    break;
                case 4: session.editor().undo(); break;
                case 5: session.editor().redo(); break;
                case 6: play_until(session, session.time() + 0.05); break;
                case 7: seek(session, session.time() / 2); break;
                case 8: session.what_if().replay(); break;
                default: session.editor().restart(); break;
            }
            session.finish();
            for (BodyId each = 0; each < session.world().body_count(); ++each) {
                if (!session.exists(each)) continue;
                const StableId stable = session.stable_id(each);
                const std::uint32_t color = session.body(each).label.color.value_or(0);
                ASSERT_EQ(session.find(stable), each);
                ASSERT_EQ(color_of.emplace(stable, color).first->second, color) << seed << ", " << action;
                ASSERT_EQ(id_of.emplace(color, stable).first->second, stable) << seed << ", " << action;
            }
        }
    }
}

}  // namespace
}  // namespace carom::runs
