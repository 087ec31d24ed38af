// The school level of working, on impacts that the real solver recorded.
#include "explain/boards.hpp"
#include "explain/school_working.hpp"
#include "support/dice.hpp"
#include "world/world.hpp"

#include <regex>

namespace carom {
namespace {

struct FirstImpact {
    ImpactRecord record;
    std::vector<BodyLabel> labels;

    Working school(const Secrets& secrets = {}) const { return school_working(record, labels, secrets); }
    bool suffices() const { return school_level_suffices(record); }
};

FirstImpact first_impact(const SceneSurface& contact, const std::vector<BodyDef>& bodies) {
    World world({.contact = contact}, bodies);
    while (world.impacts().empty() && world.time() < 5) world.step();
    if (world.impacts().empty()) throw std::runtime_error("the bodies never meet");
    return {world.impacts().front(), {world.labels().begin(), world.labels().end()}};
}

BodyDef with_mass(BodyDef body, double mass) {
    body.model.mass = mass;
    return body;
}

// The right one comes first in the list, so that the record's a is not the textbook's 1.
FirstImpact two_carts(double e, double m1, double u1, double m2, double u2, double size = 1) {
    const Shape cart = Shape::box(size * Vec3(0.4, 0.2, 0.2));
    return first_impact({.e = e, .mu = 0},
                        {level_floor, with_mass(body_def("right", cart, size * Vec3(0.3, 0.1, 0), {u2, 0, 0}), m2),
                         with_mass(body_def("left", cart, size * Vec3(-0.3, 0.1, 0), {u1, 0, 0}), m1)});
}

double printed(const Math& math) { return Calculator::evaluate(math_text(math)).at(0); }

// Both sides of each equation come out the same on a calculator, to the digits that are printed.
void expect_equations_to_hold(const Working& working, double scale) {
    expect_to_add_up(working);
    for (const BoardSection& section : working.sections) {
        for (const BoardLine& line : section.lines) {
            if (line.restated.empty()) continue;
            const std::string text = math_text(line.restated.front());
            const std::size_t equals = text.find(" = ");
            EXPECT_NEAR(Calculator::evaluate(text.substr(0, equals)).at(0),
                        Calculator::evaluate(text.substr(equals + 3)).at(0), 2e-3 * scale)
                << text;
        }
    }
}

TEST(SchoolLevel, TwoCartsOnATrackReadAsInATextbook) {
    const FirstImpact hit = two_carts(0.5, 2, 3, 1, -1.5);
    ASSERT_TRUE(hit.suffices());
    const Working working = hit.school();
    EXPECT_TRUE(working.notices.empty());
    const std::string text = working_text(working, "Impact");
    for (const char* line : {"m_1 u_1 + m_2 u_2 = m_1 v_1 + m_2 v_2", "2 × 3 + 1 × (-1.5) = 2 × 0.75 + 1 × 3",
                             "4.5 = 4.5 kg·m/s", "v_2 - v_1 = e (u_1 - u_2)", "1 is left and 2 is right"})
        EXPECT_NE(text.find(line), std::string::npos) << line << "\n" << text;
    EXPECT_LT(text.find("Momentum, kg·m/s"), text.find("Momentum is conserved"));
    EXPECT_EQ(printed(line_for(working, "J").result), 4.5);
    EXPECT_NEAR(printed(line_for(working, "E_lost").result), (1 - 0.25) * (2.0 / 3) * 4.5 * 4.5 / 2, 1e-3);
    EXPECT_EQ(math_text(headline_of(hit.record, hit.labels).at(0)), "m_1 u_1 + m_2 u_2 = m_1 v_1 + m_2 v_2");
}

TEST(SchoolLevel, SufficesForCartsOfAnyMassAndSizeAndShowsNoRounding) {
    Dice dice(7);
    const std::regex tiny(R"((e-|10\^-|10⁻)\(?(0?[7-9]|[1-9][0-9]))");
    for (int trial = 0; trial < 24; ++trial) {
        const double e = trial % 3 == 0 ? 1 : trial % 3 == 1 ? 0 : dice.between(0.1, 0.9);
        const double m1 = dice.spread(0.1, 50);
        const double m2 = trial % 2 == 0 ? m1 : dice.spread(0.1, 50);
        const double u1 = dice.between(1, 4);
        const double u2 = trial % 4 == 0 ? -u1 : trial % 4 == 2 ? 0 : dice.between(-3, 0.5);
        const FirstImpact hit = two_carts(e, m1, u1, m2, u2, dice.spread(0.2, 3));
        ASSERT_TRUE(hit.suffices()) << trial;
        const Working working = hit.school();
        expect_equations_to_hold(working, (m1 + m2 + 1) * (u1 - u2));
        EXPECT_NEAR(printed(line_for(working, "v_1").result), u1 - (1 + e) * m2 * (u1 - u2) / (m1 + m2), 1e-3);
        EXPECT_NEAR(printed(line_for(working, "v_2").result), u2 + (1 + e) * m1 * (u1 - u2) / (m1 + m2), 6e-3);
        for (const Working& level : {working, work_out(hit.record, hit.labels)}) {
            const std::string text = working_text(level, "");
            EXPECT_FALSE(std::regex_search(text, tiny)) << text;
        }
    }
}

TEST(SchoolLevel, AFloorOrACrateOnItDoesNotGiveWay) {
    const BodyDef crate = body_def("crate", Shape::box(Vec3(1)), {0, 0.5, 0});
    for (const double height : {0.0, 1.0}) {
        const BodyDef ball = body_def("ball", Shape::sphere(0.1), {0, height + 0.1 + 16 / (2 * 9.81), 0});
        std::vector<BodyDef> bodies{level_floor, with_mass(ball, 2)};
        if (height > 0) bodies.insert(bodies.begin() + 1, crate);
        const FirstImpact hit = first_impact({.e = 0.75}, bodies);
        ASSERT_TRUE(hit.suffices());
        const std::string text = working_text(hit.school(), "");
        EXPECT_NE(text.find("3 = -0.75 × (-4)"), std::string::npos) << text;
        EXPECT_EQ(printed(line_for(hit.school(), "J").result), 2 * 7);
    }
}

TEST(SchoolLevel, SaysWhatItLeavesOut) {
    const Shape ball = Shape::sphere(0.1);
    const auto expect_notice = [](const FirstImpact& hit, const std::string& words) {
        EXPECT_FALSE(hit.suffices()) << words;
        const std::string text = working_text(hit.school(), "");
        EXPECT_NE(text.find(words), std::string::npos) << text;
        expect_equations_to_hold(hit.school(), 10);
        EXPECT_FALSE(headline_of(hit.record, hit.labels).empty());
    };
    expect_notice(first_impact({}, {level_floor, body_def("ball", ball, {0, 1, 0}, {2, 0, 0})}), "Friction also");
    expect_notice(first_impact({.f = 1}, {body_def("ball", ball, {-1, 0.4, 0}, {3, 0, 0}),
                                          body_def("plank", Shape::box({0.1, 1, 0.1}), Vec3(0))}),
                  "off-centre");
    expect_notice(first_impact({.f = 1}, {body_def("cue", ball, {-1, 0, 0}, {3, 0, 0}),
                                          body_def("one", ball, {0, 0, 0.11}), body_def("two", ball, {0, 0, -0.11})}),
                  "Something else pushes");
}

TEST(SchoolLevel, KeepsWithheldValuesOffTheBoard) {
    const FirstImpact hit = two_carts(0.637, 2.719, 3, 1, 0);
    const auto shown = [&](std::vector<std::string> hidden) {
        Scene scene;
        for (const BodyLabel& label : hit.labels) scene.bodies.push_back({.label = label});
        scene.lab = {.hidden = std::move(hidden), .is_students_copy = true};
        const Secrets withheld(scene);
        std::string text = working_text(hit.school(withheld), "");
        for (const Math& line : headline_of(hit.record, hit.labels, withheld)) text += math_text(line);
        return text;
    };
    EXPECT_NE(shown({}).find("0.637"), std::string::npos);
    EXPECT_EQ(shown({"contact.e"}).find("0.637"), std::string::npos);
    EXPECT_NE(shown({"contact.e"}).find("2.719"), std::string::npos);
    for (const char* telling : {"2.719", "8.157", "kg·m/s", " J"})
        EXPECT_EQ(shown({"left.mass"}).find(telling), std::string::npos) << telling;
}

}  // namespace
}  // namespace carom
