#include "session/runs.hpp"

#include <algorithm>

namespace carom::runs {

TEST(Time, SlowMotionFollowsTheParabolaInsideAStep) {
    Quiet session(drop(2, 0.5));
    session.transport().set_speed(0.01);
    session.transport().play();
    for (int frame = 1; frame <= 400; ++frame) {
        session.update(1.0 / 144);
        const double t = 0.01 * frame / 144;
        ASSERT_NEAR(session.time(), t, 1e-8);
        ASSERT_NEAR(session.states()[1].position.y, radius + 2 - g * t * t / 2, 1e-9);
        ASSERT_NEAR(session.states()[1].velocity.y, -g * t, 1e-7);
    }
}

TEST(Time, BothSidesOfABounceAreParabolasInsideItsStep) {
    Quiet session(drop(2, 0.5));
    play_until(session, 1);
    const double landing = std::sqrt(2 * 2 / g);
    seek(session, landing - 0.002);
    EXPECT_NEAR(session.states()[1].position.y, radius + 2 - g * square(landing - 0.002) / 2, 1e-6);
    EXPECT_EQ(session.record().impacts_passed(), 0U);
    seek(session, landing + 0.002);
    EXPECT_NEAR(session.states()[1].position.y, radius + 0.5 * g * landing * 0.002 - g * square(0.002) / 2, 1e-6);
    EXPECT_EQ(session.record().impacts_passed(), 1U);
}

TEST(Time, ASpinOfSeveralTurnsAStepIsFollowedInsideTheStep) {
    Scene scene = cradle();
    scene.bodies[0].state.angular_velocity = {0, 0, 1000};
    Quiet session(scene);
    session.transport().step_forward();
    seek(session, 0.3 * tick);
    EXPECT_NEAR(std::abs(glm::dot(session.states()[0].orientation, turn_by({0, 0, 300 * tick}))), 1, 1e-9);
}

TEST(Time, NextAndPreviousImpactStopAtTheInstantWithTheBodiesTouching) {
    Quiet session(drop(2, 0.5));
    const double landing = std::sqrt(2 * 2 / g);
    next_impact(session);
    EXPECT_EQ(session.record().impact_at_cursor(), 1U);
    EXPECT_NEAR(session.time(), landing, 1e-6);
    EXPECT_NEAR(session.states()[1].position.y, radius, 1e-6);
    EXPECT_NEAR(session.states()[1].velocity.y, 0.5 * g * landing, 1e-5);
    const std::vector<BodyState> at_first = states_of(session);

    next_impact(session);
    EXPECT_EQ(session.record().impact_at_cursor(), 2U);
    EXPECT_NEAR(session.time(), 2 * landing, 1e-6);  // it flies for 2 e times the fall
    session.transport().previous_impact();
    session.finish();
    EXPECT_EQ(session.record().impact_at_cursor(), 1U);
    EXPECT_EQ(states_of(session), at_first);
    session.transport().previous_impact();
    EXPECT_EQ(session.record().impact_at_cursor(), 1U);
    EXPECT_EQ(session.transport().status(), "No earlier impact");
}

TEST(Time, ACradleGoesImpulseByImpulseAtOneInstant) {
    Quiet session(cradle());
    const auto expect_only_mover = [&](std::uint64_t mover) {
        EXPECT_EQ(session.record().impact_at_cursor(), mover);
        EXPECT_NEAR(session.time(), 0.505, 1e-6);
        for (BodyId id = 0; id < 5; ++id) {
            EXPECT_NEAR(session.states()[id].velocity.x, id == mover ? 2 : 0, 1e-9) << mover << " " << id;
            EXPECT_NEAR(session.states()[id].position.x, 2 * radius * (id - 1.0), 1e-6);
        }
        EXPECT_EQ(session.record().recent_impacts(1).size(), mover);
    };
    for (std::uint64_t number = 1; number <= 4; ++number) {
        next_impact(session);
        expect_only_mover(number);
    }
    for (std::uint64_t number = 3; number >= 1; --number) {
        session.transport().previous_impact();
        expect_only_mover(number);
    }
}

TEST(Time, WithNoImpactAheadTheCursorStaysAndSaysSo) {
    Quiet session(cradle());
    play_until(session, 1);
    next_impact(session);
    EXPECT_NEAR(session.time(), 1, 1e-9);
    EXPECT_NEAR(session.transport().end_time(), 1, 1e-9);
    EXPECT_TRUE(session.transport().status().starts_with("No impact")) << session.transport().status();
}

TEST(Time, PauseOnImpactStopsAtEachOneAndGoesOn) {
    Quiet session(cradle());
    session.transport().set_pause_on_impact(true);
    for (std::uint64_t number = 1; number <= 4; ++number) {
        session.transport().play();
        while (session.transport().playing()) session.update(0.1);
        EXPECT_EQ(session.record().impact_at_cursor(), number);
    }
    play_until(session, 1);
    EXPECT_NEAR(session.states()[4].position.x, 6 * radius + 2 * (1 - 0.505), 1e-6);
}

TEST(Time, ChangingEOnAnImpactSolvesThatImpactAgain) {
    Quiet session(drop(2, 0.5));
    next_impact(session);
    const Drag drag(session);
    for (const double e : {0.6, 0.9, 0.2}) {
        set_e(session, e);
        EXPECT_EQ(session.record().impact_at_cursor(), 1U);
        EXPECT_NEAR(session.states()[1].velocity.y, e * std::sqrt(2 * g * 2), 1e-5);
        EXPECT_EQ(session.record().impact(1)->record.law.e, e);
    }
}

TEST(Time, RewindingARunWithThrowsAndSliderMovesGivesTheSameBits) {
    Quiet session(yard());
    play_until(session, 0.4);
    throw_body(session, 1, {5, 2, 0});
    set_e(session, 0.95);
    play_until(session, 1.5);
    throw_body(session, 3, {1, 4, 1});
    play_until(session, 2);
    const BodyEdit added{no_body, ball("late", {0, 5, 0})};
    session.editor().edit_bodies({&added, 1}, Target::moment, "Add");
    play_until(session, 3);
    const std::vector<BodyState> at_end = states_of(session);
    const double error = session.world().totals().energy.numerical_error();
    const std::vector<Sample> first_pass(session.record().samples().begin(), session.record().samples().end());

    for (const std::size_t step : {170, 3, 95, 30, 29, 31, 140, 0, 100}) {
        seek(session, first_pass[step].time);
        ASSERT_EQ(session.world().step_count(), step);
        for (const BodyMotion& then : first_pass[step].bodies)
            EXPECT_EQ(session.states()[then.body].position, then.position);
    }
    seek(session, 0);
    session.transport().set_speed(0.7);
    play_until(session, 3);
    EXPECT_EQ(states_of(session), at_end);
    EXPECT_EQ(session.world().totals().energy.numerical_error(), error);
    EXPECT_EQ(session.record().action_marks().size(), 4U);
}

TEST(Time, PlayingGivesTheBitsAndImpactNumbersOfABareWorld) {
    const Scene scene = yard();
    Quiet session(scene);
    play_until(session, 2);
    World world(scene.settings, scene.bodies);
    std::uint64_t number = 0;
    while (world.step_count() < session.world().step_count()) {
        world.step();
        for (const ImpactRecord& record : world.impacts())
            EXPECT_EQ(session.record().impact(++number)->record.solution.impulse, record.solution.impulse);
    }
    EXPECT_GT(number, 3U);
    EXPECT_TRUE(std::ranges::equal(world.states(), session.states()));
}

TEST(Time, ActingInThePastGoesOnFromThere) {
    Quiet session(drop(2, 0.5));
    play_until(session, 2);
    seek(session, 0.5);
    set_e(session, 1);
    EXPECT_NEAR(session.transport().end_time(), 0.5, 1e-9);
    EXPECT_TRUE(session.record().impacts().empty());
    next_impact(session);
    next_impact(session);
    EXPECT_NEAR(session.time(), 3 * std::sqrt(2 * 2 / g), 1e-6);
}

TEST(Time, ActingInTheMiddleOfARecordedThrowLetsGo) {
    Quiet session(yard());
    throw_body(session, 1, {0, 5, 0});
    seek(session, 5 * tick);
    ASSERT_TRUE(session.world().hand());
    set_e(session, 0.1);
    EXPECT_FALSE(session.world().hand());
}

TEST(Time, RestartKeepsTheSlidersAndReplayAlsoTheThrows) {
    Quiet session(drop(2, 0.5));
    play_until(session, 0.1);
    session.editor().set_state(1, {.position = {0, 3, 0}, .velocity = {2, 0, 0}}, Target::moment, "Aim");
    BodyEdit own{1, session.body(1)};
    own.body->model.surface.mu = 0;
    session.editor().edit_bodies({&own, 1}, Target::moment, "Change mu");
    set_e(session, 0.9);
    EXPECT_FALSE(session.editor().unsaved());
    EXPECT_TRUE(session.editor().sliders_moved());

    session.what_if().replay();
    EXPECT_TRUE(session.transport().at_start());
    EXPECT_EQ(session.world().settings().contact.e, 0.9);
    play_until(session, 0.6);
    EXPECT_NEAR(session.states()[1].position.x, 1, 1e-9);

    session.editor().restart();
    play_until(session, 0.6);
    EXPECT_EQ(session.states()[1].position.x, 0);
    EXPECT_EQ(session.settings().contact.e, 0.9);
    EXPECT_EQ(session.body(1).model.surface.mu, 0);
}

TEST(Time, ASliderShowsItsValueAtOnceInSlowMotion) {
    Quiet session(drop(2, 0.5));
    session.transport().set_speed(0.01);
    session.transport().play();
    session.update(0.02);
    set_e(session, 0.7);
    EXPECT_EQ(session.settings().contact.e, 0.7);
    EXPECT_NEAR(session.time(), 0.0002, 1e-12);
}

TEST(Time, LessonReadoutsAreRewoundWithTheRun) {
    Scene scene = drop(2, 0.5);
    scene.lesson.readouts = {{.label = "Impacts", .measured = "impacts(ball)"}};
    Quiet session(scene);
    const auto measured = [&] { return session.measurer().values(session.world())[0].measured; };
    play_until(session, 1.4);
    EXPECT_EQ(measured(), 2);
    seek(session, 1);
    EXPECT_EQ(measured(), 1);
    set_e(session, 0.9);
    EXPECT_TRUE(session.measurer().disturbed(session.world()));
    seek(session, 0.7);
    EXPECT_FALSE(session.measurer().disturbed(session.world()));
}

}  // namespace carom::runs
