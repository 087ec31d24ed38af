// Momentum, forces and labels in the frames of whole runs.
#include "scene/scene_file.hpp"
#include "view/label_text.hpp"
#include "view/pictures.hpp"
#include "view/session_sight.hpp"
#include "view/stage.hpp"

#include <gtest/gtest.h>

namespace carom {
namespace {

// They meet at t = 1 s. Their centre of mass moves at 1 m/s.
constexpr const char* two_balls = R"({"gravity": [0, 0, 0], "contact": {"e": 0.5, "f": 1},
    "camera": {"target": [0, 0, 0], "yaw": 0, "distance": 12, "side_view": true},
    "bodies": [{"name": "heavy", "shape": "sphere", "mass": 3, "position": [-2.5, 0, 0], "velocity": [2, 0, 0]},
               {"name": "a_b", "shape": "sphere", "mass": 1, "position": [2.5, 0, 0], "velocity": [-2, 0, 0]}]})";

constexpr const char* two_crates = R"({"gravity": [0, -10, 0], "show": {"forces": true},
    "camera": {"target": [0, 1, 0], "distance": 8},
    "bodies": [{"name": "floor", "shape": "plane"},
               {"name": "lower", "shape": "box", "mass": 3, "position": [0, 0.5, 0]},
               {"name": "upper", "shape": "box", "mass": 2, "position": [0.2, 1.5, 0]}]})";

struct Viewing {
    Scene scene;
    SceneFrame built;

    explicit Viewing(const char* text) : scene(parse_scene(text, "")) {}

    void look_at(double time, std::span<const BodyId> selected = {}) {
        Session session(scene);
        session.what_if().set_prediction_seconds(0);
        while (!move_towards(session, time)) continue;
        const SceneFit fit = fit_scene(scene);
        SessionSight sights;
        build_frame(sights.gather(session, scene.shown, selected),
                    {.camera = fit.camera, .shown = scene.shown, .fitted = fit.scales}, built);
    }

    std::vector<Vec3> values(Quantity quantity) const {
        std::vector<Vec3> found;
        for (const ArrowSource& source : built.sources) {
            if (source.quantity == quantity) found.push_back(source.value);
        }
        return found;
    }

    std::string words() const {
        std::string all;
        for (const std::string& notice : built.frame.notices) all += notice + "|";
        for (const Arrow& arrow : built.frame.arrows) all += arrow.label + "|";
        for (const Dot& dot : built.frame.dots) all += dot.label + "|";
        for (const Card& card : built.frame.cards) {
            for (const FlatText& text : card.sketch.texts) all += text.words + "|";
        }
        return all;
    }

    testing::AssertionResult says(std::string_view part) const {
        return testing::AssertionResult(words().find(part) != std::string::npos) << words();
    }
};

TEST(Forces, APairHasOneArrowWithItsWholeForce) {
    Viewing view(two_crates);
    view.look_at(0.1);
    const std::vector<Vec3> forces = view.values(Quantity::force);
    ASSERT_EQ(forces.size(), 2U);
    EXPECT_LT(glm::distance(forces[0], Vec3(0, 50, 0)), 1e-4);
    EXPECT_LT(glm::distance(forces[1], Vec3(0, 20, 0)), 1e-4);
    // No torque acts on the upper crate, so its support is right under its centre.
    const auto last = std::ranges::find(view.built.sources, forces[1], &ArrowSource::value);
    EXPECT_LT(glm::distance(last->from, Vec3(0.2, 1, 0)), 1e-4);
}

TEST(Forces, InAWallOfBoxesEveryArrowIsStillWhole) {
    Viewing view(R"({"gravity": [0, -10, 0], "show": {"forces": true},
        "bodies": [{"shape": "plane"}, {"shape": "box", "mass": 2, "position": [0, 0.5, 0],
                                        "repeat": {"count": [11, 1, 11], "step": [2, 0, 2]}}]})");
    view.look_at(0.05);
    EXPECT_FALSE(view.values(Quantity::force).empty());
    for (const Vec3& force : view.values(Quantity::force)) EXPECT_NEAR(force.y, 20, 1e-3);
}

TEST(Forces, AFreeBodyHasOneNormalForceFromEachNeighbour) {
    Viewing view(two_crates);
    view.scene.shown.free_body = true;
    view.scene.shown.free_body_of = "lower";
    for (const double time : {0.0, 0.1, 2.0}) {  // by the last, they are asleep
        view.look_at(time);
        const std::vector<Vec3> normals = view.values(Quantity::normal_force);
        ASSERT_EQ(normals.size(), 2U) << time;
        EXPECT_LT(glm::distance(normals[0], Vec3(0, 50, 0)), 1e-3) << time;
        EXPECT_LT(glm::distance(normals[1], Vec3(0, -20, 0)), 1e-3) << time;
        EXPECT_TRUE(view.values(Quantity::friction).empty()) << time;
        EXPECT_TRUE(view.says("normal from upper = 20 N"));
        EXPECT_TRUE(view.says("net force = 0 N"));
    }
}

TEST(Forces, AHandThatHoldsABodyStillBearsItsWeight) {
    const Scene scene = parse_scene(two_crates, "");
    World world(scene.settings, scene.bodies);
    world.set_hand(Hand{.body = 2, .target = {0, 4, 0}});
    while (world.time() < 2) world.step();
    const FreeBody forces = free_body(world, 2);
    EXPECT_LT(glm::distance(forces.hand.value(), Vec3(0, 20, 0)), 1e-6);
    EXPECT_TRUE(forces.contacts.empty());
    EXPECT_EQ(forces.net, Vec3(0));
}

TEST(FreeBodyDiagram, TellsAForceThatIsZeroNowFromOneThatIsSmall) {
    const Scene scene = parse_scene(R"({gravity: [0, -10, 0], bodies: [{name: bob, shape: sphere},
        {name: p, shape: sphere, mass: 1.0002, position: [3, 0, 0]}, {name: q, shape: sphere, position: [5, 0, 0]}],
        joints: [{kind: spring, a: bob, at_b: [0, 2, 0], stiffness: 50, damping: 3},
                 {kind: pulley, a: p, b: q, over_a: [3, 2, 0], over_b: [5, 2, 0]}]})",
                                    "");
    const World world(scene.settings, scene.bodies, scene.mechanism);
    EXPECT_EQ(free_body_from_now(world, 0).joints.at(0).force, Vec3(0));
    EXPECT_NEAR(free_body_from_now(world, 2).net.y, 10 * 0.0002 / 2.0002, 1e-5);
}

TEST(Momentum, IsTakenInTheFrameThatThePictureNames) {
    Viewing view(two_balls);
    view.scene.shown.momentum = view.scene.shown.speeds = true;
    view.scene.shown.frame = "heavy";
    view.look_at(0.5);
    EXPECT_EQ(view.values(Quantity::momentum), std::vector{Vec3(-4, 0, 0)});
    EXPECT_TRUE(view.says("Frame of heavy"));
    EXPECT_TRUE(view.says("v_x = −4 m/s"));
    view.scene.shown.frame = "nobody";
    view.look_at(0.5);
    EXPECT_TRUE(view.says("no body is named nobody"));
}

TEST(Momentum, TrailsAndImpactsLieWhereTheFrameSawThem) {
    Viewing view(two_balls);
    view.scene.shown.frame = "centre_of_mass";
    view.scene.shown.trails = true;
    view.look_at(1.5);
    // The centre began at x = −1.25, and is now at 0.25. The balls touched 0.25 m to the right of it.
    const auto impulse = std::ranges::find(view.built.sources, Quantity::total_impulse, &ArrowSource::quantity);
    EXPECT_NEAR(impulse->from.x, 0.5, 1e-9);
    EXPECT_NEAR(view.built.frame.lines.at(0).from.x, 0.25 - 1.25, 0.02);
}

TEST(Momentum, BarsAllowForBodiesThatTakeNoPartInTheImpact) {
    Viewing view(two_balls);
    view.scene.settings.gravity = {-3, 0, 0};  // all fall alike, which their centre of mass does not see
    view.scene.bodies.push_back({{"far"}, {Shape::sphere(0.5), false, 4}, {{0, 3, 0}, {1, 0, 0, 0}, {-1, 0, 0}}});
    view.scene.shown.frame = "centre_of_mass";
    view.scene.shown.bars = true;
    view.look_at(1.2);
    EXPECT_TRUE(view.says("before|6|−2|4|after|1.5|2.5|4|"));
    EXPECT_TRUE(view.says("before|6|2|8|after|"));
    EXPECT_TRUE(view.says("4.5 J is lost"));
}

TEST(Impacts, AreDrawnAsTheSelectedBodyFeelsThem) {
    Viewing view(two_balls);
    view.look_at(1.01);
    EXPECT_EQ(view.values(Quantity::normal), std::vector{Vec3(1, 0, 0)});
    EXPECT_TRUE(view.says("J on a__b = 4.5 N·s"));
    view.look_at(1.01, std::vector<BodyId>{0});
    EXPECT_EQ(view.values(Quantity::normal), std::vector{Vec3(-1, 0, 0)});
    EXPECT_TRUE(view.says("J on heavy = 4.5 N·s"));
}

TEST(Impacts, HeadOnNoArrowCoversAnother) {
    Viewing view(two_balls);
    view.scene.shown.velocity = view.scene.shown.momentum = true;
    view.look_at(1.001);
    const Frame& frame = view.built.frame;
    ASSERT_EQ(frame.arrows.size(), 8U);  // J twice, jₙ, n, and v and p of each ball
    for (const Arrow& one : frame.arrows) {
        const Vec2 middle = project(frame.lens, (one.from + one.to) / 2.0).value();
        for (const Arrow& other : frame.arrows) {
            const Vec2 from = project(frame.lens, other.from).value();
            const double apart = distance_to_segment(middle, from, project(frame.lens, other.to).value());
            EXPECT_TRUE(&one == &other || apart > (one.width + other.width) / 2) << one.label << ", " << other.label;
        }
    }
}

TEST(ContactPoints, BehindABodyAreLeftOut) {
    Viewing view(two_crates);
    view.scene.bodies.pop_back();
    view.look_at(0.1);
    EXPECT_EQ(view.built.frame.dots.size(), 3U);
}

TEST(HiddenValues, GiveNoNumberAndNoLength) {
    Viewing view(two_balls);
    Shown& shown = view.scene.shown;
    shown.momentum = shown.momentum_sum = shown.bars = shown.centre_of_mass = shown.free_body = shown.masses = true;
    shown.velocity = shown.forces = true;
    shown.frame = "centre_of_mass";
    shown.free_body_of = "heavy";
    view.scene.lab.hidden = {"heavy.mass"};
    view.scene.lab.is_students_copy = true;
    // Until they meet, the mass changes nothing that may be seen.
    view.scene.bodies[1].state.position.y = 3;
    view.look_at(0.5);
    const Frame first = view.built.frame;
    view.scene.bodies[0].model.mass = 700;
    view.look_at(0.5);
    EXPECT_TRUE(view.built.frame == first);

    view.scene.bodies[1].state.position.y = 0;
    view.look_at(1.1);
    EXPECT_TRUE(view.values(Quantity::total_impulse).empty() && view.values(Quantity::normal_impulse).empty());
    EXPECT_EQ(view.values(Quantity::momentum).size(), 1U);
    EXPECT_TRUE(view.says("mass hidden"));
    EXPECT_FALSE(view.says("N·s"));
}

TEST(LabelText, IsWrittenAsInATextbook) {
    EXPECT_EQ(label_number(-4.254), "−4.25");
    EXPECT_EQ(label_number(12345), "12300");
    EXPECT_EQ(label_number(1.5e-6), "1.5×10⁻⁶");
    EXPECT_EQ(label_number(2e10), "2×10¹⁰");
    EXPECT_EQ(label_number(without_noise(-1e-16, 1)), "0");
}

TEST(Labels, AllFindAPlaceOffTheBodies) {
    const OffscreenContext context;
    Renderer renderer;
    Viewing view(two_balls);
    view.scene.shown.velocity = view.scene.shown.momentum = view.scene.shown.names = true;
    for (BodyDef& body : view.scene.bodies) body.label.color = 0xff0000;
    view.look_at(1.001);
    Frame frame = view.built.frame;
    const auto red_pixels = [&] { return blot_of(draw_image(renderer, frame, 640, 360), is_red).count; };
    // A colour of their own lets the labels be counted, and keeps them from passing for a body.
    const auto tint = [](Color color) { return color.g > color.r + 60 && color.g > color.b + 60; };
    for (Arrow& arrow : frame.arrows) arrow.color = arrow.label_color.emplace(rgb(0x808080));
    const int labelled = red_pixels();
    for (Arrow& arrow : frame.arrows) {
        arrow.label_color = rgb(0x00ff00);
        EXPECT_GT(blot_of(draw_image(renderer, frame, 640, 360), tint).count, 3) << arrow.label;
        arrow.label_color = arrow.color;
    }
    for (Arrow& arrow : frame.arrows) arrow.label.clear();
    frame.dots.clear();
    EXPECT_GT(labelled, 0.93 * red_pixels());  // thin leaders may cross a body
}

}  // namespace
}  // namespace carom
