#include "edit/edits.hpp"

#include "edit/bodies.hpp"
#include "edit/body_rows.hpp"
#include "scene/limits.hpp"
#include "support/errors.hpp"

#include <random>

namespace carom {
namespace {

class Editing : public testing::Test {
protected:
    Editing() {
        session.what_if().set_prediction_seconds(0);
        session.load({.bodies = {plane_facing({0, 1, 0}), ball_at({0, 5, 0})}});
    }

    void run_steps(int count) {
        for (int i = 0; i < count; ++i) session.transport().step_forward();
        session.finish();
    }

    void select(BodyId id) { selection.assign({&id, 1}); }

    const std::vector<BodyDef>& start() const { return session.scene().bodies; }

    Session session;
    Selection selection{session};
    Viewpoint view;
};

TEST_F(Editing, WhereZIsUpAStackRisesAlongZAndBodiesAreSetDownAlongIt) {
    Scene scene{.bodies = {plane_facing({0, 0, 1})}};
    scene.settings.gravity = {0, 0, -9.81};
    session.load(scene);
    view = {.target = {0, 0, 1}, .zenith = {0, 0, 1}};
    const BodyDef brick{{"brick"}, {.shape = Shape::box({1, 2, 0.5})}};
    ASSERT_EQ(
        add_group(session, selection, view, {.arrangement = Arrangement::stack, .count = 2, .body = brick}).refusal,
        std::nullopt);
    EXPECT_EQ(start()[1].state.position, Vec3(0, 0, 0.25));
    EXPECT_EQ(start()[2].state.position, Vec3(0, 0, 0.75));
    select(2);
    change_selected(session, selection, "Move", [](BodyDef& body) { body.state.position = {5, 3, 4}; });
    set_selected_down(session, selection, view.zenith);
    EXPECT_EQ(start()[2].state.position, Vec3(5, 3, 0.25));
}

TEST_F(Editing, TheFirstWallFacesTheEyeAndTheSecondFacesTheFirst) {
    view.forward = {-0.6, 0, -0.8};
    add_body(session, selection, view, ShapeKind::plane);
    add_body(session, selection, view, ShapeKind::plane);
    EXPECT_EQ(start().at(2).model.shape.normal, Vec3(1, 0, 0));
    EXPECT_EQ(start().at(3).model.shape.normal, Vec3(-1, 0, 0));
    EXPECT_LT(start().at(2).state.position.x, start().at(3).state.position.x);
}

TEST_F(Editing, WhateverIsAddedOverlapsNothingAndAllOfItCanBeUndoneAndRedone) {
    const Scene first = session.scene();
    std::mt19937 random(1);
    constexpr int edits = 24;
    for (int i = 0; i < edits; ++i) {
        const BodyDef body = new_body(view, random() % 2 == 0 ? ShapeKind::box : ShapeKind::sphere);
        if (i % 3 == 2) {
            duplicate_selected(session, selection, view);
        } else {
            add_group(session, selection, view, {static_cast<Arrangement>(random() % 4), 1 + random() % 9, 0, body});
        }
    }
    const Scene last = session.scene();
    EXPECT_TRUE(are_apart(last.bodies));
    EXPECT_EQ(problem_with(last), std::nullopt);
    for (int i = 0; i < edits; ++i) session.editor().undo();
    EXPECT_TRUE(session.scene() == first);
    for (int i = 0; i < edits; ++i) session.editor().redo();
    EXPECT_TRUE(session.scene() == last);
}

TEST_F(Editing, ANewBodyLiesOnTheFloorAndIsSelected) {
    add_body(session, selection, view, ShapeKind::box);
    EXPECT_EQ(selection.ids(), std::vector<BodyId>{2});
    EXPECT_EQ(start()[2].state.position.y, start()[2].model.shape.half.y);
}

TEST_F(Editing, AHeapIsMadeNarrowEnoughForItsBin) {
    session.load({.bodies = {plane_facing({0, 1, 0}), plane_facing({1, 0, 0}, {-1, 0, 0}, "left"),
                             plane_facing({-1, 0, 0}, {1, 0, 0}, "right")}});
    ASSERT_EQ(add_group(session, selection, view, {Arrangement::heap, 200, 0, ball_at({}, 0.25)}).refusal,
              std::nullopt);
    EXPECT_TRUE(are_apart(start()));
    EXPECT_TRUE(add_group(session, selection, view, {Arrangement::row, 20, 0, ball_at({}, 0.25)}).refusal);
    EXPECT_EQ(start().size(), 203U);
}

TEST_F(Editing, AtTimeZeroTheStartChangesAndLaterOnlyTheMoment) {
    select(1);
    change_selected(session, selection, "Change mass", [](BodyDef& body) { body.model.mass = 2; });
    run_steps(3);
    change_selected(session, selection, "Change mass", [](BodyDef& body) { body.model.mass = 3; });
    EXPECT_EQ(start()[1].model.mass, 2);
    EXPECT_EQ(session.body(1).model.mass, 3);
}

TEST_F(Editing, AMomentBecomesTheStartWithItsAddedAndWithoutItsDeletedBodies) {
    add_body(session, selection, view, ShapeKind::box);
    run_steps(30);
    delete_selected(session, selection);
    add_body(session, selection, view, ShapeKind::sphere);
    make_moment_the_start(session);
    EXPECT_TRUE(session.transport().at_start());
    ASSERT_EQ(start().size(), 3U);
    EXPECT_NEAR(start()[1].state.position.y, 5 - 9.81 * 0.25 / 2, 1e-9);
    EXPECT_EQ(start()[2].label.name, "ball2");
}

TEST_F(Editing, BadValuesAndNamesAreRefusedWithTheCause) {
    const Scene before = session.scene();
    select(1);
    const auto negative = [](BodyDef& body) { body.model.mass = -1; };
    EXPECT_TRUE(mentions(change_selected(session, selection, "Change mass", negative).refusal.value_or(""), {"mass"}));
    EXPECT_TRUE(mentions(rename_body(session, 1, "floor").refusal.value_or(""), {"another body"}));
    EXPECT_TRUE(rename_body(session, 1, "").refusal);
    EXPECT_TRUE(add_group(session, selection, view, {.count = limits::bodies, .body = ball_at({})}).refusal);
    EXPECT_TRUE(session.scene() == before);
    EXPECT_EQ(session.editor().undo_label(), "");
}

TEST_F(Editing, AHollowBallStaysHollow) {
    select(1);
    change_selected(session, selection, "Hollow",
                    [](BodyDef& body) { body.model.own_inertia = shell_inertia(body.model.shape, 1); });
    change_selected(session, selection, "Resize", [](BodyDef& body) {
        body.model.mass = 6;
        body.model.shape = Shape::sphere(2);
    });
    EXPECT_TRUE(is_near(start()[1].model.inertia().moments, Vec3(2.0 / 3 * 6 * 4)));
    // A hollow cube has 5/18 m a².
    EXPECT_TRUE(is_near(shell_inertia(Shape::box(Vec3(3)), 2), Vec3(5)));
}

TEST_F(Editing, TheListFollowsEditsTimeAndTheSearch) {
    BodyRows list;
    const auto rows = [&](const std::string& filter) {
        const std::span<const BodyId> found = list.matching(session, filter);
        return std::vector(found.begin(), found.end());
    };
    EXPECT_EQ(rows("BAL"), std::vector<BodyId>{1});
    rename_body(session, 1, "%s##x");
    EXPECT_TRUE(rows("BAL").empty());
    run_steps(5);
    select(1);
    delete_selected(session, selection);
    EXPECT_EQ(rows(""), std::vector<BodyId>{0});
    session.transport().seek(0);
    session.finish();
    EXPECT_EQ(rows(""), (std::vector<BodyId>{0, 1}));
}

TEST_F(Editing, TheSelectionStaysWithItsBodyWhenAnEarlierOneComesAndGoes) {
    add_body(session, selection, view, ShapeKind::box);
    const BodyEdit removal{1, {}};
    session.editor().edit_bodies({&removal, 1}, Target::start, "Delete");
    EXPECT_EQ(selection.ids(), std::vector<BodyId>{1});
    session.editor().undo();
    EXPECT_EQ(selection.ids(), std::vector<BodyId>{2});
    session.editor().undo();
    EXPECT_TRUE(selection.empty());
    selection.forget_missing();
    session.editor().redo();
    EXPECT_TRUE(selection.empty());
}

TEST_F(Editing, ABodyAddedToTheMomentIsStillSelectedWhenThatBecomesTheStart) {
    run_steps(3);
    select(1);
    delete_selected(session, selection);
    add_body(session, selection, view, ShapeKind::box);
    EXPECT_EQ(selection.back(), 2U);
    make_moment_the_start(session);
    EXPECT_EQ(selection.ids(), std::vector<BodyId>{1});
    EXPECT_EQ(start()[1].label.name, "box");
}

TEST(BodyRows, ARangeHoldsOnlyListedRowsAndEndsAtTheClick) {
    const std::vector<BodyId> rows{1, 4, 5, 9};
    EXPECT_EQ(rows_between(rows, 9, 4), (std::vector<BodyId>{9, 5, 4}));
    EXPECT_EQ(rows_between(rows, no_body, 4), std::vector<BodyId>{4});
}

}  // namespace
}  // namespace carom
