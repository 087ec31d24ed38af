// From the mouse's path to a throw, and placing a body while paused.
#include "edit/placing.hpp"
#include "session/session.hpp"
#include "view/camera.hpp"
#include "view/drag_plane.hpp"
#include "view/measuring.hpp"

#include <gtest/gtest.h>

namespace carom {
namespace {

const Lens seen_from_above = lens_of({.target = {0, 1, 0}, .yaw = 30, .pitch = 25, .distance = 8}, {800, 600});

// The path of a mouse that follows a point at a steady velocity, sampled `rate` times a second.
std::vector<MouseSample> stroke(const Vec3& velocity, double seconds, double rate) {
    std::vector<MouseSample> path;
    for (int i = 0; i <= seconds * rate; ++i) {
        const double time = i / rate;
        path.push_back({time, project(seen_from_above, Vec3(0, 1, 0) + velocity * time).value_or(Vec2(0))});
    }
    return path;
}

Vec3 thrown_by(const std::vector<MouseSample>& path, double wait = 0) {
    return recent_velocity(path, path.back().time + wait, drag_plane_through(seen_from_above, {0, 1, 0}),
                           seen_from_above);
}

TEST(Drag, AThrowHasTheHandsVelocityAtAnyRateOfSampling) {
    const Vec3 velocity = 4.0 * seen_from_above.right + Vec3(0, 2, 0);
    for (const double rate : {8.0, 30.0, 125.0, 1000.0}) {
        EXPECT_LT(glm::distance(thrown_by(stroke(velocity, 0.5, rate)), velocity), 1e-9) << rate;
    }
}

TEST(Drag, AJointIsBuiltInAPlaneOfTheAxesFromAnyCamera) {
    const Vec3 end(1, 2.5, 0);
    for (const double yaw : {30, -40, 160}) {
        const Lens lens = lens_of({.target = {0, 1, 0}, .yaw = yaw, .pitch = 25, .distance = 8}, {800, 600});
        const Vec3 found =
            point_under(squared_plane_through(lens, {0, 1, 0}), lens, project(lens, end).value_or(Vec2(0)));
        EXPECT_LT(glm::distance(found, end), 1e-9) << yaw;
    }
}

TEST(Drag, AnAxisThatIsNearlyUprightIsTakenAsUpright) {
    EXPECT_EQ(squared_up({0.1, 0.9, 0}), Vec3(0, 0.9, 0));
    EXPECT_EQ(squared_up({0.3, -0.9, 0.1}), Vec3(0.3, -0.9, 0));
}

TEST(Drag, AClickJustBesideACornerStillTakesItsBody) {
    Scene scene;
    scene.bodies = {{{"floor"}, {Shape::plane({0, 1, 0}), true}}, {{"door"}, {Shape::box(Vec3(1))}, {{0, 1, 0}}}};
    const Session session(scene);
    const Lens lens = lens_of({.yaw = 0, .pitch = 0, .side_view = true}, {800, 600});
    const Vec2 corner = project(lens, {0.5, 1.5, 0}).value_or(Vec2(0));
    EXPECT_EQ(pick_near(lens, session, corner + Vec2(3, -3)).value_or(BodyHit()).body, 1U);
    EXPECT_FALSE(pick_near(lens, session, corner + Vec2(12, 0)));
}

TEST(Drag, OnlyTheEndOfTheStrokeCounts) {
    const Vec3 velocity(0, 3, 0);
    std::vector<MouseSample> path = stroke(velocity, 0.04, 100);
    path.insert(path.begin(), {-2, path.front().place - Vec2(300, 0)});
    EXPECT_LT(glm::distance(thrown_by(path), velocity), 1e-9) << "a short flick after a rest";

    path.push_back({path.back().time + 0.05, path.back().place});
    EXPECT_LT(glm::distance(thrown_by(path), velocity), 1e-9) << "the button may come up a moment late";
    EXPECT_EQ(thrown_by(path, 0.1), Vec3(0)) << "but a hand at rest throws nothing";
}

TEST(Drag, ThePointStaysUnderTheMouseAndAboveTheFloor) {
    const Lens& lens = seen_from_above;
    DragPlane plane = drag_plane_through(lens, {0, 1, 0});
    plane.floors.push_back({Shape::plane({0, 1, 0}), {0, 0.2, 0}});
    for (const double notches : {0.0, 3.0, -8.0}) {
        push_drag_plane(plane, lens, notches);
        for (const Vec2 place : {Vec2(100, 50), Vec2(400, 300), Vec2(700, 590)}) {
            const Vec3 point = point_under(plane, lens, place);
            EXPECT_LT(glm::distance(project(lens, point).value_or(Vec2(0)), place), 1e-9);
            EXPECT_GT(point.y, 0.2 - 1e-12);
        }
    }
}

TEST(Drag, ScrollingUpMovesThePointAway) {
    DragPlane plane = drag_plane_through(seen_from_above, {0, 1, 0});
    push_drag_plane(plane, seen_from_above, 2);
    EXPECT_GT(seen_from_above.depth_of(point_under(plane, seen_from_above, {400, 300})), 8.1);
}

Scene room_with(const Shape& shape) {
    Scene scene;
    scene.bodies = {{{"held"}, {shape}, {{-2, 0.5, 0}}},
                    {{"floor"}, {Shape::plane({0, 1, 0})}},
                    {{"wall"}, {Shape::box({0.001, 6, 6}), true}},
                    {{"crate"}, {Shape::box({1, 1, 1})}, {{-5, 0.5, 0}}}};
    return scene;
}

TEST(Placing, StopsAtThinWallsAndFloorsAndSlidesAlongThem) {
    for (const Shape& shape : {Shape::sphere(0.25), Shape::box({0.5, 0.5, 0.5})}) {
        const Session session(room_with(shape));
        const Vec3 placed = slide_body(session, 0, {-2, 0.5, 0}, {40, -3, 1}, Vec3(0)).position;
        EXPECT_NEAR(placed.x, -0.2505, 1e-8);
        EXPECT_NEAR(placed.y, 0.25, 1e-8);
        EXPECT_NEAR(placed.z, 1, 0.01);
    }
}

TEST(Placing, RestsAgainstAMovingBodyButCanPassIt) {
    const Session session(room_with(Shape::sphere(0.25)));
    EXPECT_LT(glm::distance(slide_body(session, 0, {-2, 0.5, 0}, {-5, 1.1, 0}, Vec3(0)).position, Vec3(-5, 1.25, 0)),
              1e-8);
    EXPECT_EQ(slide_body(session, 0, {-2, 0.5, 0}, {-8, 0.5, 0}, Vec3(0)).position, Vec3(-8, 0.5, 0));
}

}  // namespace
}  // namespace carom
