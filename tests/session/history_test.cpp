#include "session/runs.hpp"

#include <algorithm>

namespace carom::runs {

TEST(History, ThinsOutAndStillFindsEveryImpact) {
    constexpr std::size_t limit = 300'000;
    Quiet session(drop(0.2, 1), {.history_bytes = limit});
    const double fall = std::sqrt(2 * 0.2 / g);
    play_until(session, 20);
    const std::vector<BodyState> early = states_of(session);
    for (int minute = 1; minute <= 10; ++minute) {
        play_until(session, 60.0 * minute);
        ASSERT_LE(session.history_bytes(), limit);
    }
    EXPECT_LT(session.record().samples().size(), 36'000U / 10);
    EXPECT_EQ(session.record().samples().front().time, 0);
    const auto gap = [](const Sample& a, const Sample& b) { return b.time - a.time > 600 / 50.0; };
    EXPECT_EQ(std::ranges::adjacent_find(session.record().samples(), gap), session.record().samples().end());

    ASSERT_EQ(session.record().impact(101), nullptr);
    session.transport().seek_impact(101);
    session.finish();
    EXPECT_NEAR(session.time(), fall * 201, 1e-3);
    ASSERT_NE(session.record().impact(101), nullptr);
    seek(session, 20);
    EXPECT_EQ(states_of(session), early);
}

TEST(History, WhenCommandsOutgrowItTheOldestPartOfTheRunGoes) {
    constexpr std::size_t limit = 400'000;
    Quiet session(drop(2, 0.5), {.history_bytes = limit});
    session.transport().play();
    for (int frame = 0; frame < 3000; ++frame) {
        session.editor().move_hand({1, Vec3(0), {std::sin(frame * 0.1), 2, 0}, Vec3(0)});
        session.update(tick);
        ASSERT_LE(session.history_bytes(), limit);
    }
    session.editor().release_hand();
    play_until(session, 50.5);
    const std::vector<BodyState> at_end = states_of(session);
    EXPECT_GT(session.transport().begin_time(), 40);
    seek(session, 0);
    EXPECT_EQ(session.time(), session.transport().begin_time());
    seek(session, 50.5);
    EXPECT_EQ(states_of(session), at_end);
    session.editor().restart();
    EXPECT_TRUE(session.transport().at_start());
}

TEST(History, AChangeAskedForDuringALongSeekIsMadeWhereTheSeekEnds) {
    Quiet session(drop(0.2, 1), {.history_bytes = 0});  // with no keyframes, every seek starts from the beginning
    for (double end = 100; !session.transport().seeking(); end *= 2) {
        play_until(session, end);
        session.transport().seek(end - 1);
    }
    const double wanted = session.transport().end_time() - 1;
    EXPECT_NE(session.transport().status(), "");
    Settings settings = session.settings();
    settings.contact.e = 0.3;
    session.editor().set_settings(settings);
    EXPECT_EQ(session.settings().contact.e, 0.3);
    session.finish();
    EXPECT_NEAR(session.time(), wanted, 1e-6);
    EXPECT_EQ(session.world().settings().contact.e, 0.3);
    EXPECT_NEAR(session.transport().end_time(), wanted, 1.01 * tick);
}

TEST(History, ASceneTooHeavyForRealTimeSlowsDownAndSaysSo) {
    Scene scene = yard();
    scene.settings.time_step = 1e-9;  // no machine keeps up with this
    Quiet session(scene, {.history_bytes = 1'000'000});
    session.transport().play();
    for (int frame = 0; frame < 6; ++frame) session.update(0.25);
    EXPECT_GT(session.time(), 0);
    EXPECT_LT(session.transport().slowed_to().value_or(1), 0.5);
    EXPECT_NE(session.transport().status().find("slowed"), std::string::npos);
}

TEST(History, ALargeSceneKeepsTheStrongestImpactsAndTheWatchedBody) {
    Scene scene{.bodies = {floor()}};
    for (int i = 0; i < 200; ++i) {
        scene.bodies.push_back(ball("ball" + std::to_string(i), {i, radius + 0.05, 0}));
        scene.bodies.back().model.mass = 1 + i;
    }
    Quiet session(scene);
    session.watch(7);
    next_impact(session);
    ASSERT_TRUE(session.record().impact_at_cursor());
    EXPECT_LT(session.record().impacts().size(), 50U);
    for (const NumberedImpact& impact : session.record().impacts()) EXPECT_GT(impact.record.a.mass, 150);
    EXPECT_NE(session.record().samples().back().find(7), nullptr);
    EXPECT_LT(session.record().samples().back().bodies.size(), 50U);

    const std::optional<std::uint64_t> first = session.record().impact_at_cursor();
    next_impact(session);
    session.transport().previous_impact();
    session.finish();
    EXPECT_EQ(session.record().impact_at_cursor(), first);
}

}  // namespace carom::runs
