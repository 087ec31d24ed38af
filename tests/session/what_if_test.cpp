#include "session/runs.hpp"
#include "session/sample_csv.hpp"

#include <algorithm>

namespace carom::runs {
namespace {

// Plays through the prediction, and wants every position at the end of a step on the path, bit for bit and in order.
void expect_prediction_comes_true(Session& session) {
    session.finish();
    const Prediction prediction = session.what_if().prediction();
    ASSERT_FALSE(prediction.paths.empty());
    const double until = session.time() + prediction.seconds;
    std::vector<std::vector<Vec3>::const_iterator> reached;
    for (const BodyPath& path : prediction.paths) {
        EXPECT_EQ(path.points.front(), session.states()[path.body].position);
        reached.push_back(path.points.begin());
    }
    while (session.time() < until - 1e-9) {
        session.transport().step_forward();
        for (std::size_t i = 0; i < reached.size(); ++i) {
            const BodyPath& path = prediction.paths[i];
            reached[i] = std::find(reached[i], path.points.end(), session.states()[path.body].position);
            ASSERT_NE(reached[i], path.points.end()) << "body " << path.body << " at " << session.time();
        }
    }
    for (const BodyPath& path : prediction.paths) EXPECT_EQ(path.points.back(), session.states()[path.body].position);
}

}  // namespace

TEST(WhatIf, APredictedPathIsThePathThenTaken) {
    Session session(yard());
    next_impact(session);
    set_e(session, 0.6);
    expect_prediction_comes_true(session);
}

TEST(WhatIf, AnAimedThrowGoesWhereItsPathSaid) {
    Session session(yard());
    play_until(session, 0.2);
    {
        const Drag drag(session);
        for (int i = 1; i <= 20; ++i) {
            BodyState state = session.states()[1];
            state.velocity = {0.3 * i, 2, 0};
            session.editor().set_state(1, state, Target::moment, "Aim");
            session.update(0.01);
        }
    }
    expect_prediction_comes_true(session);
}

TEST(WhatIf, ThePathFromThePastIncludesRecordedThrows) {
    Session session(yard());
    play_until(session, 0.3);
    throw_body(session, 2, {0, 6, 3});
    seek(session, 0.105);
    expect_prediction_comes_true(session);
}

TEST(WhatIf, ThePathBendsWithEAndThenNothingRuns) {
    Session session(drop(2, 0.5));
    for (const double e : {0.5, 0.8}) {
        set_e(session, e);
        EXPECT_FALSE(session.needs_update());
        const std::vector<Vec3>& points = session.what_if().prediction().paths.at(0).points;
        const auto landing = std::ranges::find_if(points, [](const Vec3& p) { return p.y < radius + 1e-6; });
        ASSERT_NE(landing, points.end());
        const double top = std::ranges::max_element(landing, points.end(), {}, [](const Vec3& p) { return p.y; })->y;
        EXPECT_NEAR(top - radius, e * e * 2, g * tick * tick / 8);
    }
    session.transport().play();
    EXPECT_TRUE(session.what_if().prediction().paths.empty());
}

TEST(WhatIf, TheGhostKeepsTheOldValuesAndTheCursorsTime) {
    Quiet session(drop(2, 0.5));
    play_until(session, 0.3);
    session.what_if().pin_ghost();
    set_e(session, 0.9);
    session.what_if().replay();
    play_until(session, 1.2);
    const double landing = std::sqrt(2 * 2 / g);
    for (const double t : {1.2, 0.71, 0.9}) {
        seek(session, t);
        const auto height = [&](double e) {
            return radius + e * g * landing * (t - landing) - g * square(t - landing) / 2;
        };
        EXPECT_NEAR(session.what_if().ghost()->states[1].position.y, height(0.5), 1e-6);
        EXPECT_NEAR(session.states()[1].position.y, height(0.9), 1e-6);
    }
    session.load(cradle());
    EXPECT_FALSE(session.what_if().ghost());
}

TEST(WhatIf, ReplayRepeatsTheGhostsThrowsThoughTheValueWasChangedBeforeThem) {
    Quiet session(drop(2, 0.5));
    play_until(session, 0.2);
    session.editor().set_state(1, {.position = {0, 3, 0}, .velocity = {2, 0, 0}}, Target::moment, "Aim");
    session.what_if().pin_ghost();
    seek(session, 0.1);
    set_e(session, 0.9);
    session.what_if().replay();
    play_until(session, 0.7);
    EXPECT_EQ(session.settings().contact.e, 0.9);
    EXPECT_NEAR(session.states()[1].position.x, 2 * 0.5, 1e-9);
}

TEST(WhatIf, AGhostMayComeFromAnotherScene) {
    Quiet session(drop(2, 0.5));
    session.what_if().set_ghost(cradle(), "Their outcome");
    play_until(session, 0.25);
    EXPECT_EQ(session.what_if().ghost()->label, "Their outcome");
    EXPECT_NEAR(session.what_if().ghost()->states[0].position.x, -2 * radius - 1.01 + 0.5, 1e-9);
}

TEST(WhatIf, ATrailTouchesTheFloorAndEndsAtTheCursorAfterASeek) {
    Quiet session(drop(2, 0.5));
    play_until(session, 2);
    seek(session, 0.805);
    const std::vector<Vec3> points = session.record().trails(0.5).at(0).points;
    EXPECT_NEAR(points.front().y, radius + 2 - g * square(19 * tick) / 2, 1e-9);
    EXPECT_NEAR(std::ranges::min_element(points, {}, [](const Vec3& p) { return p.y; })->y, radius, 1e-6);
    EXPECT_EQ(points.back(), session.states()[1].position);
}

TEST(Plots, SamplesHoldTheLedgerAndExportAsText) {
    Quiet session(drop(2, 0.5));
    play_until(session, 1);
    ASSERT_EQ(session.record().samples().size(), 61U);
    EXPECT_NEAR(session.record().samples()[30].totals.momentum.y, -g / 2, 1e-9);
    EXPECT_NEAR(session.record().samples()[60].totals.energy.lost_to_restitution, 0.75 * g * 2, 1e-5);

    const std::string csv = samples_csv(session.record().samples(), 1, "=a,b");
    EXPECT_TRUE(csv.starts_with("t,kinetic,potential,"));
    EXPECT_EQ(std::ranges::count(csv, '\n'), 62);
    EXPECT_NE(csv.find(",\"'=a,b\",0,2.25,0,"), std::string::npos);
}

}  // namespace carom::runs
