#include "session/runs.hpp"

#include <algorithm>
#include <random>

namespace carom::runs {
namespace {

void undo_all(Session& session) {
    while (!session.editor().undo_label().empty()) session.editor().undo();
    session.finish();
}

// One thing that a user might do, from a start at which nothing is held.
void act_at_random(Session& session, std::mt19937& random) {
    const auto number = [&](double low, double high) {
        return low + (high - low) * static_cast<double>(random() % 1000) / 1000;
    };
    const auto id = static_cast<BodyId>(1 + random() % 3);
    const Target target = random() % 4 == 0 ? Target::start : Target::moment;
    const Drag drag(session);
    switch (random() % 12) {
        case 0: session.transport().seek(number(0, session.transport().end_time())); break;
        case 1: session.transport().previous_impact(); break;
        case 2: session.transport().step_back(); break;
        case 3:
            if (session.exists(id)) throw_body(session, id, {number(-3, 3), number(0, 4), 0});
            break;
        case 4:
            for (int frame = 0; frame < 3; ++frame) {
                set_e(session, number(0, 1));
                session.update(0.011);
            }
            break;
        case 5:
            for (int frame = 0; frame < 3; ++frame)
                session.editor().set_state(id, {.position = {number(-9, 9), 3, number(-9, 9)}}, target, "Move");
            break;
        case 6: {
            const BodyEdit edits[] = {{id, {}}, {no_body, ball("new", {number(-9, 9), 2, number(-9, 9)})}};
            session.editor().edit_bodies(edits, target, "Replace");
            break;
        }
        case 7: random() % 2 ? session.editor().restart() : session.what_if().replay(); break;
        case 8: session.editor().undo(); break;
        case 9: session.editor().redo(); break;
        default:
            session.transport().set_speed(random() % 2 ? 1 : 0.1);
            session.transport().play();
            for (int frame = 0; frame < 5; ++frame) session.update(0.07);
            if (random() % 2) session.transport().pause();
    }
    session.finish();
}

}  // namespace

TEST(Undo, ADragOfASliderIsOneStep) {
    Quiet session(drop(2, 0.5));
    session.transport().play();
    {
        const Drag drag(session);
        for (int frame = 1; frame <= 30; ++frame) {
            session.update(0.01);
            set_e(session, 0.5 + 0.01 * frame);
        }
    }
    set_e(session, 0.1);
    session.editor().undo();
    EXPECT_DOUBLE_EQ(session.settings().contact.e, 0.8);
    EXPECT_EQ(session.editor().undo_label(), "Change e");
    session.editor().undo();
    session.finish();
    EXPECT_EQ(session.settings().contact.e, 0.5);
    EXPECT_EQ(session.editor().undo_label(), "");
}

TEST(Undo, BringsBackTheFutureThatAnActionCutOff) {
    Quiet session(yard());
    play_until(session, 0.5);
    throw_body(session, 1, {4, 3, 0});
    play_until(session, 2);
    const std::vector<BodyState> at_end = states_of(session);
    const std::size_t impacts = session.record().impacts().size();
    seek(session, 0.2);
    set_e(session, 0);
    play_until(session, 1);
    const std::vector<BodyState> other_way = states_of(session);

    session.editor().undo();
    session.finish();
    EXPECT_NEAR(session.time(), 0.2, 1e-9);
    EXPECT_EQ(session.record().impacts().size(), impacts);
    seek(session, 2);
    EXPECT_EQ(states_of(session), at_end);
    session.editor().redo();
    session.finish();
    EXPECT_EQ(states_of(session), other_way);
}

TEST(Undo, EditsOfTheStartAreUnsavedUntilUndone) {
    const Scene scene = yard();
    Quiet session(scene);
    play_until(session, 0.5);
    const StableId other = session.stable_id(2);
    const BodyEdit edits[] = {{1, {}}, {no_body, ball("new", {5, 1, 0})}};
    EXPECT_EQ(session.editor().edit_bodies(edits, Target::start, "Replace"), std::vector<BodyId>{3});
    EXPECT_TRUE(session.transport().at_start());
    EXPECT_EQ(session.find(other), 1U);
    EXPECT_EQ(session.scene().bodies[1].label.name, "other");
    EXPECT_TRUE(session.editor().unsaved());
    session.editor().mark_saved();
    session.editor().set_text({.name = "Name", .description = "Words"});
    EXPECT_TRUE(session.editor().unsaved());
    session.editor().undo();
    EXPECT_FALSE(session.editor().unsaved());
    session.editor().undo();
    session.finish();
    EXPECT_TRUE(session.editor().unsaved());
    EXPECT_EQ(session.scene(), scene);
    EXPECT_NEAR(session.time(), 0.5, 1e-9);
    session.load(scene);
    EXPECT_EQ(session.editor().redo_label(), "");
    EXPECT_FALSE(session.editor().unsaved());
}

TEST(Undo, EditsOfTheMomentLeaveTheStartAlone) {
    const Scene scene = yard();
    Quiet session(scene);
    play_until(session, 0.1);
    const BodyEdit removal{2, {}};
    session.editor().edit_bodies({&removal, 1}, Target::moment, "Delete");
    EXPECT_TRUE(session.editor().moment_edited());
    EXPECT_EQ(session.scene_at_start(), scene);
    const Scene now = session.scene_at_moment();
    ASSERT_EQ(now.bodies.size(), 3U);
    EXPECT_NEAR(now.bodies[1].state.position.x, -2 + 3 * 0.1, 1e-12);
    session.editor().undo();
    EXPECT_TRUE(session.exists(2));
    EXPECT_FALSE(session.editor().unsaved());
}

TEST(Undo, ACancelledDragLeavesNoTrace) {
    Quiet session(yard());
    play_until(session, 0.1);
    const std::vector<BodyState> before = states_of(session);
    const Drag drag(session);
    for (const double y : {2.0, 3.0}) session.editor().set_state(1, {.position = {0, y, 0}}, Target::moment, "Move");
    session.editor().cancel_gesture();
    EXPECT_EQ(states_of(session), before);
    EXPECT_EQ(session.editor().undo_label() + session.editor().redo_label(), "");
}

TEST(Undo, AnyMixOfActionsReplaysUndoesAndRedoesToTheSameBits) {
    for (unsigned seed = 1; seed <= 25; ++seed) {
        SCOPED_TRACE(seed);
        std::mt19937 random(seed);
        Quiet session(yard());
        for (int action = 0; action < 40; ++action) act_at_random(session, random);
        session.transport().step_forward();
        session.finish();
        const double time = session.time();
        const Scene moment = session.scene_at_moment();

        // A ghost plays the same commands in a world of its own.
        session.what_if().pin_ghost();
        session.finish();
        ASSERT_TRUE(std::ranges::equal(session.what_if().ghost()->states, session.states()));
        session.what_if().clear_ghost();
        seek(session, 0);
        while (session.time() < time - 1e-9) session.transport().step_forward();
        ASSERT_EQ(session.scene_at_moment(), moment);

        int undone = 0;
        for (; !session.editor().undo_label().empty(); ++undone) session.editor().undo();
        for (; undone > 0; --undone) session.editor().redo();
        session.finish();
        ASSERT_EQ(session.scene_at_moment(), moment);
        undo_all(session);
        seek(session, 0);
        ASSERT_EQ(session.scene_at_moment(), yard());
    }
}

}  // namespace carom::runs
