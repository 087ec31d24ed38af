#include "ui/editor/edits.hpp"

#include "editor/bodies.hpp"
#include "scene/limits.hpp"
#include "ui/editor/body_rows.hpp"

#include <random>

namespace carom {
namespace {

class Editing : public testing::Test {
protected:
    Editing() {
        session.what_if().set_prediction_seconds(0);
        open_scene(workspace, {.bodies = {plane_facing({0, 1, 0}), ball_at({0, 5, 0})}, .camera = CameraPose{}});
    }

    void run_steps(int count) {
        for (int i = 0; i < count; ++i) session.transport().step_forward();
        session.finish();
    }

    const std::vector<BodyDef>& start() const { return session.scene().bodies; }

    Session session;
    Workspace workspace{session};
};

TEST_F(Editing, WhereZIsUpAStackRisesAlongZAndBodiesAreSetDownAlongIt) {
    Scene scene{.bodies = {plane_facing({0, 0, 1})}, .camera = CameraPose{.target = {0, 0, 1}}};
    scene.settings.gravity = {0, 0, -9.81};
    open_scene(workspace, scene);
    session.transport().pause();
    const BodyDef brick{{"brick"}, {.shape = Shape::box({1, 2, 0.5})}};
    ASSERT_TRUE(add_group(workspace, {.arrangement = Arrangement::stack, .count = 2, .body = brick}));
    EXPECT_EQ(start()[1].state.position, Vec3(0, 0, 0.25));
    EXPECT_EQ(start()[2].state.position, Vec3(0, 0, 0.75));
    workspace.selection = {2};
    change_selected(workspace, "Move", [](BodyDef& body) { body.state.position = {5, 3, 4}; });
    set_selected_down(workspace);
    EXPECT_EQ(start()[2].state.position, Vec3(5, 3, 0.25));
}

TEST_F(Editing, WhateverIsAddedOverlapsNothingAndAllOfItCanBeUndoneAndRedone) {
    const Scene first = session.scene();
    std::mt19937 random(1);
    constexpr int edits = 24;
    for (int i = 0; i < edits; ++i) {
        const BodyDef body = new_body(workspace, random() % 2 == 0 ? ShapeKind::box : ShapeKind::sphere);
        if (i % 3 == 2) {
            duplicate_selected(workspace);
        } else {
            add_group(workspace, {static_cast<Arrangement>(random() % 4), 1 + random() % 9, 0, body});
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
    add_body(workspace, ShapeKind::box);
    EXPECT_EQ(workspace.selection, std::vector<BodyId>{2});
    EXPECT_EQ(start()[2].state.position.y, start()[2].model.shape.half.y);
}

TEST_F(Editing, TheCameraStepsBackOnlyForAGroupThatItCannotSee) {
    add_body(workspace, ShapeKind::box);
    EXPECT_TRUE(workspace.camera == CameraPose{});
    ASSERT_TRUE(add_group(workspace, {Arrangement::stack, 60, 0, block_at({})}));
    EXPECT_GT(project(workspace.lens(), start().back().state.position).value_or(Vec2(-1)).y, 0);
}

TEST_F(Editing, AHeapIsMadeNarrowEnoughForItsBin) {
    open_scene(workspace, {.bodies = {plane_facing({0, 1, 0}), plane_facing({1, 0, 0}, {-1, 0, 0}, "left"),
                                      plane_facing({-1, 0, 0}, {1, 0, 0}, "right")},
                           .camera = CameraPose{}});
    ASSERT_TRUE(add_group(workspace, {Arrangement::heap, 200, 0, ball_at({}, 0.25)}));
    EXPECT_TRUE(are_apart(start()));
    EXPECT_FALSE(add_group(workspace, {Arrangement::row, 20, 0, ball_at({}, 0.25)}));
    EXPECT_EQ(start().size(), 203U);
}

TEST_F(Editing, AtTimeZeroTheStartChangesAndLaterOnlyTheMoment) {
    select_body(workspace, 1);
    change_selected(workspace, "Change mass", [](BodyDef& body) { body.model.mass = 2; });
    run_steps(3);
    change_selected(workspace, "Change mass", [](BodyDef& body) { body.model.mass = 3; });
    EXPECT_EQ(start()[1].model.mass, 2);
    EXPECT_EQ(session.body(1).model.mass, 3);
}

TEST_F(Editing, AMomentBecomesTheStartWithItsAddedAndWithoutItsDeletedBodies) {
    add_body(workspace, ShapeKind::box);
    run_steps(30);
    delete_selected(workspace);
    add_body(workspace, ShapeKind::sphere);
    make_moment_the_start(workspace);
    EXPECT_TRUE(session.transport().at_start());
    ASSERT_EQ(start().size(), 3U);
    EXPECT_NEAR(start()[1].state.position.y, 5 - 9.81 * 0.25 / 2, 1e-9);
    EXPECT_EQ(start()[2].label.name, "ball2");
}

TEST_F(Editing, BadValuesAndNamesAreRefusedWithTheCause) {
    const Scene before = session.scene();
    select_body(workspace, 1);
    change_selected(workspace, "Change mass", [](BodyDef& body) { body.model.mass = -1; });
    EXPECT_NE(workspace.messages.back().title.find("mass"), std::string::npos);
    rename_body(workspace, 1, "floor");
    EXPECT_NE(workspace.messages.back().title.find("another body"), std::string::npos);
    rename_body(workspace, 1, "");
    EXPECT_FALSE(add_group(workspace, {.count = limits::bodies, .body = ball_at({})}));
    EXPECT_TRUE(session.scene() == before);
    EXPECT_EQ(session.editor().undo_label(), "");
}

TEST_F(Editing, AHollowBallStaysHollow) {
    select_body(workspace, 1);
    change_selected(workspace, "Hollow",
                    [](BodyDef& body) { body.model.own_inertia = hollow_inertia(body.model.shape, 1); });
    change_selected(workspace, "Resize", [](BodyDef& body) {
        body.model.mass = 6;
        body.model.shape = Shape::sphere(2);
    });
    EXPECT_TRUE(is_near(start()[1].model.inertia(), Vec3(2.0 / 3 * 6 * 4)));
    // A hollow cube has 5/18 m a².
    EXPECT_TRUE(is_near(hollow_inertia(Shape::box(Vec3(3)), 2), Vec3(5)));
}

TEST_F(Editing, TheListFollowsEditsTimeAndTheSearch) {
    BodyRows list;
    const auto rows = [&](const std::string& filter) {
        const std::span<const BodyId> found = list.matching(session, filter);
        return std::vector(found.begin(), found.end());
    };
    EXPECT_EQ(rows("BAL"), std::vector<BodyId>{1});
    rename_body(workspace, 1, "%s##x");
    EXPECT_TRUE(rows("BAL").empty());
    run_steps(5);
    select_body(workspace, 1);
    delete_selected(workspace);
    EXPECT_EQ(rows(""), std::vector<BodyId>{0});
    session.transport().seek(0);
    session.finish();
    EXPECT_EQ(rows(""), (std::vector<BodyId>{0, 1}));
}

TEST(BodyRows, ARangeHoldsOnlyListedRowsAndEndsAtTheClick) {
    const std::vector<BodyId> rows{1, 4, 5, 9};
    EXPECT_EQ(rows_between(rows, 9, 4), (std::vector<BodyId>{9, 5, 4}));
    EXPECT_EQ(rows_between(rows, no_body, 4), std::vector<BodyId>{4});
}

}  // namespace
}  // namespace carom
