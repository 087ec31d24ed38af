#include "view/handles.hpp"

#include "edit/bodies.hpp"
#include "view/camera.hpp"

namespace carom {
namespace {

// Drags a handle with the mouse from over one point of the world to over another.
BodyDef dragged(const std::string& name, const BodyDef& body, const CameraPose& camera, const Vec3& from,
                const Vec3& to, const Snapping& snapping = {}) {
    const Lens lens = lens_of(camera, {900, 600});
    for (const HandleTool tool : {HandleTool::move, HandleTool::turn, HandleTool::resize}) {
        for (const Handle& handle : handles_of(tool, {&body, 1}, lens)) {
            if (handle.name != name) continue;
            return drag_handle(handle, {&body, 1}, lens, project(lens, from).value_or(Vec2(0)),
                               project(lens, to).value_or(Vec2(0)), snapping)
                .bodies.front();
        }
    }
    ADD_FAILURE() << "no handle " << name;
    return body;
}

const CameraPose side_camera{.yaw = 0, .pitch = 0, .side_view = true};

TEST(Handles, AMovedBodyFollowsTheMouseAlongItsAxisFromAnyCamera) {
    for (const CameraPose& camera : {CameraPose{}, side_camera, CameraPose{.yaw = 200, .pitch = 60}}) {
        const BodyDef moved = dragged("move x", ball_at({1, 2, 0}), camera, {1.5, 2, 0}, {2.734, 2, 0});
        EXPECT_TRUE(is_near(moved.state.position, {2.234, 2, 0}, 1e-9));
    }
}

TEST(Handles, SnappingGivesTheNumbersThatOneWouldType) {
    const BodyDef moved = dragged("move y", ball_at({0, 0.137, 0}), {}, {0, 1, 0}, {0, 1.18, 0}, {.length = 0.1});
    EXPECT_EQ(moved.state.position, Vec3(0, 0.3, 0));
    EXPECT_EQ(snapped_to(0.69, 0.1), 0.7);
    EXPECT_FALSE(std::signbit(snapped_to(-0.01, 0.1)));
    EXPECT_EQ(round_step_below(0.08), 0.05);
    EXPECT_EQ(round_step_below(30), 10);
    EXPECT_EQ(tidied(1.0 / 3), 1.0 / 3);
}

TEST(Handles, ARingTurnsByTheAngleSwept) {
    const BodyDef turned =
        dragged("turn z", block_at({}), {}, {1, 0, 0}, {std::cos(0.51), std::sin(0.51), 0}, {.degrees = 5});
    EXPECT_TRUE(is_near(turned.state.orientation * Vec3(1, 0, 0), {std::sqrt(0.75), 0.5, 0}));
    const BodyDef slope =
        dragged("turn z", plane_facing({0, 1, 0}), side_camera, {1, 0, 0}, {1, -1, 0}, {.degrees = 5});
    EXPECT_TRUE(is_near(slope.model.shape.normal, {std::sqrt(0.5), std::sqrt(0.5), 0}));
}

TEST(Handles, ARingSeenNearlyEdgeOnTurnsWithItsNearSide) {
    const BodyDef turned = dragged("turn y", block_at({0, 1, 0}), {.yaw = 0, .pitch = 8}, {0, 1, 1}, {0.3, 1, 1});
    EXPECT_GT((turned.state.orientation * Vec3(0, 0, 1)).x, 0.1);
}

TEST(Handles, ResizingKeepsTheOppositeFaceAndNeverTurnsABoxInsideOut) {
    const BodyDef taller = dragged("resize +y", block_at({0, 0.5, 0}), {}, {0, 1, 0}, {0, 2.02, 0}, {.length = 0.1});
    EXPECT_EQ(taller.model.shape.size(), Vec3(1, 2, 1));
    EXPECT_EQ(taller.state.position, Vec3(0, 1, 0));
    const BodyDef flat = dragged("resize +y", block_at({0, 0.5, 0}), {}, {0, 1, 0}, {0, -2, 0}, {.length = 0.1});
    EXPECT_EQ(flat.model.shape.size(), Vec3(1, 0.1, 1));
    EXPECT_EQ(dragged("resize -x", ball_at({}), {}, {-0.5, 0, 0}, {-0.8, 0, 0}, {.length = 0.1}).model.shape,
              Shape::sphere(0.8));
}

TEST(Handles, AWedgeIsResizedByItsTopAndItsToe) {
    const BodyDef wedge{{}, {Shape::fitting(ShapeKind::wedge, {3, 3, 1})}};
    const Lens lens = lens_of(side_camera, {900, 600});
    const std::vector<Handle> handles = handles_of(HandleTool::resize, {&wedge, 1}, lens);
    for (const auto& [name, corner] : {std::pair("resize +x", Vec3(2, -1, 0)), {"resize +y", Vec3(-1, 2, 0)}}) {
        const Handle* found = handle_at(handles, project(lens, corner).value_or(Vec2(0)));
        EXPECT_EQ(found != nullptr ? found->name : "", name);
    }
}

TEST(Handles, TheSideViewOffersOnlyThoseThatStayInItsPlane) {
    const BodyDef body = block_at({0, 1, 0});
    const Lens lens = lens_of(side_camera, {900, 600});
    const std::vector<Handle> arrows = handles_of(HandleTool::move, {&body, 1}, lens);
    ASSERT_EQ(arrows.size(), 2U);
    EXPECT_EQ(handles_of(HandleTool::turn, {&body, 1}, lens).size(), 1U);
    EXPECT_EQ(handle_at(arrows, {450 + 60, 303}), &arrows.front());
    EXPECT_EQ(handle_at(arrows, {450, 300}), nullptr);
}

TEST(Handles, ABodyIsNotDraggedThroughTheFloor) {
    const std::vector<BodyDef> before{ball_at({0, 2, 0})};
    std::vector<BodyDef> after{ball_at({0, -3, 0})};
    keep_before_planes(after, before, std::vector{as_obstacle(plane_facing({0, 1, 0}))});
    EXPECT_EQ(after.front().state.position, Vec3(0, 0.5, 0));
}

}  // namespace
}  // namespace carom
