#include "view/stage.hpp"

#include <gtest/gtest.h>

namespace carom {
namespace {

Vec3 drawn_vector(const SceneFrame& built, Quantity quantity) {
    const auto last = std::find_if(built.sources.rbegin(), built.sources.rend(),
                                   [&](const ArrowSource& source) { return source.quantity == quantity; });
    return last == built.sources.rend() ? Vec3(0) : last->to - last->from;
}

Vec3 linear_light(Color color) {
    return glm::pow((Vec3(color.r, color.g, color.b) / 255.0 + 0.055) / 1.055, Vec3(2.4));
}

double luminance(const Vec3& light) { return glm::dot(light, Vec3(0.2126, 0.7152, 0.0722)); }

Vec3 cie_lab(const Vec3& seen) {
    const Vec3 light = glm::clamp(seen, 0.0, 1.0);
    const auto f = [](double t) { return t > 0.008856 ? std::cbrt(t) : 7.787 * t + 16.0 / 116; };
    const double x = f(glm::dot(light, Vec3(0.4124, 0.3576, 0.1805)) / 0.9505);
    const double y = f(luminance(light));
    const double z = f(glm::dot(light, Vec3(0.0193, 0.1192, 0.9505)) / 1.089);
    return {116 * y - 16, 500 * (x - y), 200 * (y - z)};
}

// Machado, Oliveira and Fernandes's matrices for full protanopia, deuteranopia and tritanopia.
const std::vector<Mat3> eyes{Mat3(1), Mat3(0.152, 1.053, -0.205, 0.115, 0.786, 0.099, -0.004, -0.048, 1.052),
                             Mat3(0.367, 0.861, -0.228, 0.280, 0.673, 0.047, -0.012, 0.043, 0.969),
                             Mat3(1.256, -0.077, -0.179, -0.078, 0.931, 0.148, 0.005, 0.691, 0.304)};

TEST(Palette, ArrowColoursStayApartWithoutAnyOneKindOfCone) {
    const std::vector<Quantity> quantities{Quantity::normal,
                                           Quantity::tangent,
                                           Quantity::normal_impulse,
                                           Quantity::tangential_impulse,
                                           Quantity::total_impulse,
                                           Quantity::velocity,
                                           Quantity::spin};
    for (const Theme theme : {Theme::dark, Theme::light}) {
        for (const Quantity a : quantities) {
            const Vec3 light = linear_light(quantity_color(a, theme));
            const double contrast =
                (luminance(light) + 0.05) / (luminance(linear_light(backdrop_of(theme).panel)) + 0.05);
            EXPECT_GT(std::max(contrast, 1 / contrast), 4.5) << quantity_name(a);
            for (const Quantity b : quantities) {
                if (a >= b) continue;
                for (const Mat3& eye : eyes) {
                    EXPECT_GT(
                        glm::distance(cie_lab(light * eye), cie_lab(linear_light(quantity_color(b, theme)) * eye)), 18)
                        << quantity_name(a) << " and " << quantity_name(b);
                }
            }
        }
    }
}

TEST(Palette, OnALightGroundTheArrowsDifferMoreThanTextCan) {
    const std::vector<Quantity> head_on{Quantity::normal,        Quantity::tangent,  Quantity::normal_impulse,
                                        Quantity::total_impulse, Quantity::velocity, Quantity::momentum};
    const auto seen = [](Quantity quantity, const Mat3& eye) {
        return cie_lab(linear_light(quantity_fill(quantity, Theme::light)) * eye);
    };
    for (const Quantity a : head_on) {
        for (const Quantity b : head_on) {
            if (a >= b) continue;
            EXPECT_GT(glm::distance(seen(a, Mat3(1)), seen(b, Mat3(1))), 45) << quantity_name(a) << quantity_name(b);
            for (const Mat3& eye : eyes)
                EXPECT_GT(glm::distance(seen(a, eye), seen(b, eye)), 18) << quantity_name(a) << quantity_name(b);
        }
    }
}

TEST(Frame, ImpulsesAreTheRecordsAtTheScaleThatTheLegendStates) {
    Stage stage;
    stage.hit({0, 0, 0}, {3, 4, 0});
    stage.look.legend = true;
    stage.look.shown.impulse_scale = 0.25;
    const SceneFrame built = stage.build();
    EXPECT_EQ(drawn_vector(built, Quantity::total_impulse), Vec3(0.75, 1, 0));
    EXPECT_EQ(drawn_vector(built, Quantity::normal_impulse), Vec3(0, 1, 0));
    EXPECT_EQ(drawn_vector(built, Quantity::tangential_impulse), Vec3(0.75, 0, 0));
    const LegendScale& bar = built.frame.legend.scales.at(0);
    EXPECT_NEAR(bar.length, std::stod(bar.amount) * 0.25 * built.frame.lens.zoom, 1e-9);
}

TEST(Frame, AgainstAFloorTheImpulsesAreThoseOnTheBodyThatMoves) {
    Stage stage;
    stage.hit({0, 0, 0}, {3, 4, 0});
    stage.impacts[0].b.is_static = true;
    stage.look.shown.impulse_scale = 0.25;
    const SceneFrame built = stage.build();
    EXPECT_EQ(drawn_vector(built, Quantity::total_impulse), Vec3(-0.75, -1, 0));
    EXPECT_EQ(drawn_vector(built, Quantity::normal_impulse), Vec3(0, -1, 0));
    EXPECT_EQ(drawn_vector(built, Quantity::tangential_impulse), Vec3(-0.75, 0, 0));
    EXPECT_LT(glm::normalize(drawn_vector(built, Quantity::normal)).y, -0.999);
    EXPECT_EQ(built.frame.arrows.front().label, "J = 5 N·s");
}

TEST(Frame, TheNormalAndTheTangentHaveAScaleOfTheirOwn) {
    Stage stage;
    stage.hit({0, 0, 0}, {3, 4, 0});
    const SceneFrame usual = stage.build();
    stage.look.shown.direction_scale = 2;
    const SceneFrame longer = stage.build();
    for (const Quantity direction : {Quantity::normal, Quantity::tangent})
        EXPECT_LT(glm::distance(drawn_vector(longer, direction), 2.0 * drawn_vector(usual, direction)), 1e-12);
    EXPECT_EQ(drawn_vector(longer, Quantity::total_impulse), drawn_vector(usual, Quantity::total_impulse));
}

TEST(Frame, EachSwitchTakesAwayItsOwnArrowAndLegendRow) {
    const std::vector<std::pair<bool Shown::*, Quantity>> switches{
        {&Shown::normals, Quantity::normal},
        {&Shown::tangents, Quantity::tangent},
        {&Shown::normal_impulse, Quantity::normal_impulse},
        {&Shown::tangential_impulse, Quantity::tangential_impulse},
        {&Shown::total_impulse, Quantity::total_impulse},
        {&Shown::velocity, Quantity::velocity},
        {&Shown::spin, Quantity::spin},
        {&Shown::forces, Quantity::force}};
    Stage stage;
    stage.add(Shape::sphere(1), {0, 0, 0});
    stage.states[0].velocity = stage.states[0].angular_velocity = {5, 0, 0};
    stage.hit({0, 0, 0}, {3, 4, 0});
    stage.look.legend = true;
    const std::vector<ContactRecord> contacts{{.a = 0, .normal = {0, -1, 0}, .force = {0, -20, 0}}};
    Sight sight = stage.sight();
    sight.contacts = contacts;
    for (const auto& off : switches) {
        for (const auto& each : switches) stage.look.shown.*each.first = each != off;
        const SceneFrame built = stage.build(sight);
        for (const auto& each : switches)
            EXPECT_EQ(drawn_vector(built, each.second) == Vec3(0), each == off) << quantity_name(each.second);
        for (const LegendRow& row : built.frame.legend.rows) EXPECT_NE(row.meaning, quantity_name(off.second));
    }
}

TEST(Frame, AnImpactLingersThenFadesUnlessItIsSelected) {
    Stage stage;
    stage.hit({0, 0, 0}, {0, 5, 0}, 1);
    Sight sight = stage.sight();
    const auto opacity_at = [&](double time) {
        sight.time = time;
        const SceneFrame built = stage.build(sight);
        return built.frame.arrows.empty() ? 0 : built.frame.arrows.back().color.a;
    };
    EXPECT_EQ(opacity_at(0.9), 0);
    EXPECT_EQ(opacity_at(1), 255);
    EXPECT_NEAR(opacity_at(1 + 0.75 * sight.linger), 128, 1);
    EXPECT_EQ(opacity_at(1 + sight.linger), 0);
    sight.selected_impact = stage.impacts.data();
    EXPECT_EQ(opacity_at(100), 255);
}

TEST(Frame, APileShowsTheStrongestAndTheSelected) {
    Stage stage;
    const std::vector<BodyId> selected{stage.add(Shape::sphere(1), {0, 0, 0})};
    for (int i = 0; i < 500; ++i) stage.hit({0.005 * i, 0, 0}, {0, 2 + 0.01 * i, 0});
    stage.impacts[7].a.id = selected[0];
    Sight sight = stage.sight();
    sight.selected = selected;
    const SceneFrame built = stage.build(sight);
    for (const ArrowSource& source : built.sources)
        EXPECT_TRUE(source.index == 7 || source.index > 500 - most_impacts_drawn);
    EXPECT_TRUE(
        std::any_of(built.sources.begin(), built.sources.end(), [](const auto& source) { return source.index == 7; }));
}

TEST(Frame, AClickFindsTheImpactOfAnArrow) {
    Stage stage;
    stage.hit({-2, 0, 0}, {0, 20, 0});
    stage.hit({2, 0, 0}, {0, 20, 0});
    const SceneFrame built = stage.build();
    EXPECT_EQ(arrow_at(built, project(built.frame.lens, {2, 1.8, 0}).value() + 3.0).value().index, 1U);
    EXPECT_FALSE(arrow_at(built, project(built.frame.lens, {0, 1.8, 0}).value()));
}

TEST(Frame, OnlyTheWallThatHidesTheSubjectTurnsToGlass) {
    Stage stage;
    stage.add(Shape::sphere(0.3), {0, 0, 0});
    const BodyId front = stage.add(Shape::box({4, 4, 0.2}), {0, 0, 2}, 0, true);
    const BodyId back = stage.add(Shape::box({4, 4, 0.2}), {0, 0, -2}, 0, true);
    EXPECT_EQ(stage.build().see_through, std::vector{front});
    stage.look.camera.yaw = 180;
    EXPECT_EQ(stage.build().see_through, std::vector{back});
}

TEST(Frames, AWallIsANetFromBehindThatEndsAtTheFloor) {
    Stage stage;
    stage.look.camera.pitch = 20;
    stage.add(Shape::plane({0, 1, 0}), {0, -1, 0}, 0x808080, true);
    EXPECT_TRUE(stage.build().frame.lines.empty());
    stage.add(Shape::plane({0, 0, -1}), {0, 0, 2}, 0x808080, true);
    const std::vector<Line> lines = stage.build().frame.lines;
    EXPECT_FALSE(lines.empty());
    for (const Line& line : lines) {
        EXPECT_NEAR(line.from.z, 2, 1e-9);
        EXPECT_GT(std::min(line.from.y, line.to.y), -1.001);
    }
}

TEST(Frames, AFlashShowsARopeThatWasCutLater) {
    Stage stage;
    stage.add(Shape::sphere(0.2), {0, -2, 0});
    const std::vector<BodyState> earlier{{.position = {1, 0, 0}}};
    const JointDef rope{"rope", {.kind = JointKind::rope, .a = 0, .until = 1}, {}, Vec3(0, 1, 0)};
    const Mechanism parts{{fixed_to_bodies(rope, {earlier[0], {}})}};
    const std::vector states{first_state(parts.joints[0], {earlier[0], {}}, 0)};
    for (const double time : {0.5, 1.5}) {
        const GhostBodies flash{.states = earlier, .parts = {&parts, states}, .time = time};
        Sight sight = stage.sight();
        sight.time = 2;
        sight.ghosts = {&flash, 1};
        EXPECT_EQ(stage.build(sight).frame.ghosts.of(ShapeKind::capsule).empty(), time > 1);
    }
}

}  // namespace
}  // namespace carom
