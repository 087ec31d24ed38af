#include "view/stage.hpp"

#include <gtest/gtest.h>

#include <random>

namespace carom {
namespace {

constexpr Vec2 camera_view(800, 500);

CameraPose random_pose(std::mt19937& random) {
    std::uniform_real_distribution<double> any(-1, 1);
    return {1e4 * Vec3{any(random), any(random), any(random)}, 180 * any(random), 90 * any(random),
            std::pow(10, 2 * any(random)), any(random) > 0};
}

TEST(Camera, TheRayThroughAPlaceIsSeenAtThatPlace) {
    std::mt19937 random(1);
    for (int trial = 0; trial < 100; ++trial) {
        const Lens lens = lens_of(random_pose(random), camera_view);
        const Vec2 place(8.0 * trial, 500 - 3.0 * trial);
        const Ray ray = ray_through(lens, place);
        EXPECT_LT(glm::distance(project(lens, ray.origin + ray.direction * lens.distance).value(), place), 1e-5);
    }
}

TEST(Camera, PanningAndZoomingKeepWhatIsUnderThePointer) {
    std::mt19937 random(2);
    for (int trial = 0; trial < 100; ++trial) {
        CameraPose pose = random_pose(random);
        const Vec3 held = unproject(lens_of(pose, camera_view), {100, 400}, pose.distance);
        zoom(pose, 3, {100, 400}, camera_view);
        pan(pose, {30, -20}, camera_view);
        EXPECT_LT(glm::distance(project(lens_of(pose, camera_view), held).value(), Vec2(130, 380)), 1e-5);
    }
}

TEST(Camera, FramedBoundsAreInViewAndFillMuchOfIt) {
    std::mt19937 random(3);
    for (int trial = 0; trial < 100; ++trial) {
        CameraPose pose = random_pose(random);
        const Bounds bounds{pose.target, pose.target + pose.distance * Vec3(3, 1, 0.5)};
        const Vec2 view = trial % 2 == 0 ? camera_view : Vec2(300, 900);
        frame_bounds(pose, bounds, view);
        double furthest = 0;
        for (int corner = 0; corner < 8; ++corner) {
            const Vec3 point = glm::mix(bounds.lower, bounds.upper, glm::bvec3(corner & 1, corner & 2, corner & 4));
            const Vec2 share = glm::abs(2.0 * project(lens_of(pose, view), point).value() / view - 1.0);
            furthest = std::max({furthest, share.x, share.y});
        }
        EXPECT_GT(furthest, 0.6);
        EXPECT_LT(furthest, 0.9);
    }
}

TEST(Camera, TheSideViewLooksExactlyAlongAnAxisWithNoPerspective) {
    const Lens lens = lens_of({.side_view = true}, camera_view);
    EXPECT_EQ(lens.forward, Vec3(0, 0, -1));
    EXPECT_EQ(project(lens, {1, 2, 30}), project(lens, {1, 2, -30}));
}

TEST(Camera, ThingsFallDownTheViewWhicheverAxisGravityIsAlong) {
    for (int axis = 0; axis < 6; ++axis) {
        Vec3 up(0);
        up[axis / 2] = axis % 2 == 0 ? 1 : -1;
        Scene scene;
        scene.settings.gravity = -9.81 * up;
        scene.bodies = {{.model = {Shape::plane(up)}}, {.model = {Shape::sphere(0.5)}, .state = {5.0 * up}}};
        CameraPose pose = fit_scene(scene, camera_view).camera;
        EXPECT_GT(glm::dot(lens_of(pose, camera_view).eye(), up), 0) << "the eye is over the floor";
        pose.side_view = true;
        EXPECT_EQ(lens_of(pose, camera_view).up, up);
        orbit(pose, {123, 40});
        const Lens lens = lens_of(pose, camera_view);
        EXPECT_NEAR(glm::dot(lens.right, up), 0, 1e-12) << "the horizon stays level";
        EXPECT_GT(glm::dot(lens.up, up), 0.9);
    }
}

TEST(Camera, GravityTiltedOverALevelFloorLeavesTheFloorLevelUnlessTheSceneSaysOtherwise) {
    Scene scene{.bodies = {{.model = {Shape::plane({0, 1, 0})}}}};
    scene.settings.gravity = {8, -5, 0};
    EXPECT_EQ(zenith_of(fit_scene(scene).camera), Vec3(0, 1, 0));
    scene.camera = CameraPose{.up = Vec3(0.1, 0, 3)};
    EXPECT_EQ(zenith_of(fit_scene(scene).camera), Vec3(0, 0, 1));
}

TEST(Camera, TheFittedViewHoldsADropFromItsStartToTheFloor) {
    for (const double size : {0.0025, 0.5, 50.0}) {
        const Vec3 origin(1e4, 0, -1e4);
        Scene scene;
        scene.bodies = {{.model = {Shape::plane({0, 1, 0})}},
                        {.model = {Shape::sphere(size)}, .state = {origin + Vec3(0, 20 * size, 0)}}};
        const Lens lens = lens_of(fit_scene(scene, camera_view).camera, camera_view);
        const double top = project(lens, scene.bodies[1].state.position).value().y;
        const double bottom = project(lens, origin).value().y;
        EXPECT_GT(top, 0);
        EXPECT_LT(bottom, camera_view.y);
        EXPECT_GT(bottom - top, camera_view.y / 2);
        EXPECT_EQ(fit_scene(scene, camera_view).scales.impulse, fit_scene(scene, {200, 900}).scales.impulse);
    }
}

}  // namespace
}  // namespace carom
