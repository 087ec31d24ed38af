// The working of jerks, sticking, bursts, pivots and tensions, against the textbook's results.
#include "dynamics/found_values.hpp"
#include "explain/boards.hpp"
#include "explain/joint_force.hpp"
#include "explain/law_comparison.hpp"
#include "explain/school_working.hpp"
#include "scene/scene_file.hpp"
#include "world/world.hpp"

namespace carom {
namespace {

World rigged_world(const std::string& members) {
    const Scene scene = parse_scene("{" + members + "}", "rig");
    return {scene.settings, scene.bodies, scene.mechanism};
}

double printed(const Working& working, const std::string& symbol) {
    expect_to_add_up(working);
    return Calculator::evaluate(math_text(line_for(working, symbol).result)).at(0);
}

// The full level must add up too, and arrive at the recorded velocities.
Working first_impact(const std::string& members) {
    World world = rigged_world(R"("gravity": [0, 0, 0], )" + members);
    while (world.impacts().empty() && world.time() < 5) world.step();
    if (world.impacts().empty()) throw std::runtime_error("no impact");
    const ImpactRecord& impact = world.impacts().front();
    expect_to_add_up(work_out(impact, world.labels()));
    EXPECT_TRUE(school_level_suffices(impact));
    return school_working(impact, world.labels());
}

Working first_joint(const std::string& members) {
    World world = rigged_world(R"("gravity": [0, -10, 0], "time_step": 0.0001, )" + members);
    world.step();
    return work_out(world, 0);
}

TEST(JointWorking, ARopesJerkIsAHitAlongTheRope) {
    const Working working =
        first_impact(R"("bodies": [{"name": "bob", "shape": "sphere", "mass": 2, "velocity": [3, 0, 0]}],
        "joints": [{"kind": "rope", "a": "bob", "at_b": [-1, 0, 0], "length": 2, "e": 0.5}])");
    EXPECT_EQ(working.title, "bob is jerked by its rope");
    EXPECT_NEAR(printed(working, "J"), -2 * 1.5 * 3, 1e-3);
}

TEST(JointWorking, APulleyGivesBothSidesOneImpulse) {
    const Working working =
        first_impact(R"("bodies": [{"name": "a", "shape": "sphere", "mass": 3, "velocity": [0, -2, 0]},
        {"name": "b", "shape": "sphere", "position": [2, 0, 0]}],
        "joints": [{"kind": "pulley", "a": "a", "b": "b", "over_a": [0, 3, 0], "over_b": [2, 3, 0], "length": 6.5}])");
    EXPECT_NEAR(printed(working, "J"), 1.5, 1e-3);
    EXPECT_NEAR(printed(working, "v_2"), -1.5, 1e-3);
}

TEST(JointWorking, ABurstAddsItsEnergyToBodiesThatAlreadyPart) {
    const Working working = first_impact(R"("bodies": [{"name": "a", "shape": "sphere", "mass": 2},
        {"name": "b", "shape": "sphere", "mass": 2, "position": [2, 0, 0], "velocity": [3, 0, 0]}],
        "bursts": [{"a": "a", "b": "b", "time": 0.1, "energy": 8}])");
    EXPECT_NEAR(printed(working, "J"), 2, 1e-3);  // from 0 and 3 m/s to −1 and 4, so from 9 J to 17
}

TEST(JointWorking, AClutchKeepsTheAngularMomentum) {
    const Working working = first_impact(R"("bodies": [{"name": "a", "shape": "sphere", "angular_velocity": [8, 0, 0]},
        {"name": "b", "shape": "sphere", "mass": 3, "position": [2, 0, 0]}],
        "joints": [{"kind": "weld", "a": "a", "b": "b", "from": 0.1}])");
    EXPECT_NEAR(printed(working, "ω"), 2, 1e-3);
}

// The door has I = 4.0025 kg·m² about its hinge, and is hit 1.5 m from it.
TEST(JointWorking, ADoorTurnsByItsInertiaAboutTheHingeWhichPushesBack) {
    const Working working = first_impact(R"("contact": {"e": 0.5, "mu": 0}, "bodies": [
        {"name": "door", "shape": "box", "size": [0.1, 2, 1], "mass": 3},
        {"name": "ball", "shape": "sphere", "radius": 0.1, "position": [-1, -0.5, 0], "velocity": [4, 0, 0]}],
        "joints": [{"kind": "hinge", "a": "door", "at": [0, 1, 0], "axis": [0, 0, 1]}])");
    const double impulse = 1.5 * 4 / (1 + 1.5 * 1.5 / 4.0025);
    EXPECT_NEAR(printed(working, "J"), impulse, 1e-3);
    EXPECT_NEAR(printed(working, "R"), 3 * impulse * 1.5 / 4.0025 - impulse, 1e-3);
}

TEST(JointWorking, TensionsFollowTheTextbook) {
    const std::string bob = R"("bodies": [{"name": "a", "shape": "sphere", "mass": 2, "velocity": [0, 0, 3]}], )";
    EXPECT_NEAR(printed(first_joint(bob + R"("joints": [{"kind": "rope", "a": "a", "at_b": [3, 4, 0]}])"), "T"),
                2 * 10 * 0.8 + 2 * 9 / 5.0, 0.01);
    EXPECT_NEAR(
        printed(
            first_joint(
                bob + R"("joints": [{"kind": "spring", "a": "a", "at_b": [0, 4, 0], "length": 3.5, "stiffness": 30}])"),
            "T"),
        15, 0.01);
    const std::string two = R"("bodies": [{"name": "a", "shape": "sphere", "mass": 3},
        {"name": "b", "shape": "sphere", "position": [2, 0, 0]}], )";
    const Working atwood = first_joint(two + R"("joints": [{"kind": "pulley", "a": "a", "b": "b", "over_a": [0, 3, 0],
        "over_b": [2, 3, 0], "wheel_mass": 2}])");
    EXPECT_NEAR(printed(atwood, "T_1"), 3 * (10 - 4), 0.01);
    EXPECT_NEAR(printed(atwood, "T_2"), 10 + 4, 0.01);
    EXPECT_NEAR(printed(first_joint(two + R"("joints": [{"kind": "rod", "a": "a", "b": "b"}],
        "forces": [{"body": "b", "force": [8, 0, 0]}])"),
                        "T"),
                6, 0.01);
}

TEST(JointWorking, ASpringIsWorkedOutBeforeTheFirstStep) {
    const auto spring = [](const std::string& keys) {
        return work_out(rigged_world("bodies: [{name: a, shape: sphere}], joints: [{kind: spring, a: a, "
                                     "at_b: [0, 4, 0], stiffness: 30, " +
                                     keys + "}]"),
                        0);
    };
    EXPECT_EQ(printed(spring("length: 4"), "T"), 0);
    EXPECT_EQ(spring("length: 4").verdict, "slack");
    EXPECT_EQ(spring("length: 3, push_only: true").verdict, "slack");
    EXPECT_EQ(spring("length: 5, push_only: true").verdict, "pushes");
    EXPECT_NEAR(printed(spring("length: 5, push_only: true"), "T"), -30, 1e-9);
}

World at_first_impact(const std::string& members) {
    World world = rigged_world(R"("gravity": [0, 0, 0], )" + members);
    while (world.impacts().empty() && world.time() < 5) world.step();
    return world;
}

// Each column must be what the scene does under that law. Newton's keeps half of the slip that is left with f = 1.
TEST(JointComparison, GivesWhatEachLawDoesInTheScene) {
    for (const std::string joint :
         {"kind: hinge, at: [0, 1, 0], axis: [0, 0, 1]", "kind: ball, at: [0, 1, 0]", "kind: slider, axis: [1, 1, 0]",
          "kind: rod, at_a: [0, 1, 0], at_b: [-1, 2, 0]", "kind: rope, at_b: [-2, 1, 0]", "kind: weld"}) {
        const std::string parts =
            R"(bodies: [{name: spare, shape: sphere, position: [0, 9, 0]},
            {name: door, shape: box, size: [0.2, 2, 1], mass: 3, orientation: {axis: [1, 0, 0], degrees: 10}},
            {name: ball, shape: sphere, radius: 0.1, position: [-1, -0.7, 0], velocity: [4, 1, 0.5]}],
            joints: [{a: door, )" +
            joint + "}]";
        const std::string rig = parts + ", contact: {e: 0.6, f: 0.5, mu: 2}";
        const World world = at_first_impact(rig);
        const double free_slip =
            found_f(at_first_impact(parts + ", contact: {e: 0.6, f: 1}").impacts().front()).value_or(0);
        const LawComparison comparison = compare_laws(world.impacts().front(), world);
        EXPECT_NE(comparison.note.find("Only Newton's law"), std::string::npos) << joint;
        for (const LawOutcome& outcome : comparison.outcomes) {
            const World under = at_first_impact(rig + ", law: " + std::string(law_name(outcome.law)));
            EXPECT_LT(glm::distance(outcome.velocity_b, under.impacts().front().b.velocity_after), 1e-5) << joint;
            EXPECT_NEAR(outcome.f_found.value_or(9), outcome.law == LawKind::newton ? free_slip / 2 : 0, 1e-5) << joint;
        }
    }
}

TEST(JointComparison, SaysThatNoLawAppliesToABurstAJerkOrSticking) {
    const std::string pair =
        "bodies: [{name: p, shape: sphere, velocity: [2, 0, 0]}, {name: q, shape: sphere, position: [2, 0, 0]}], ";
    const std::pair<std::string, double> energies_after[] = {
        {"bursts: [{a: p, b: q, time: 0.1, energy: 5}]", 7},
        {"joints: [{kind: rope, a: p, at_b: [-1, 0, 0], length: 1.2, e: 0.5}]", 0.5},
        {"joints: [{kind: weld, a: p, b: q, from: touch}]", 1}};
    for (const auto& [part, energy] : energies_after) {
        const World world = at_first_impact(pair + part);
        const LawComparison comparison = compare_laws(world.impacts().front(), world);
        EXPECT_NE(comparison.note.find("the same under every"), std::string::npos) << part;
        for (const LawOutcome& outcome : comparison.outcomes) EXPECT_NEAR(outcome.energy_after, energy, 1e-9) << part;
    }
}

}  // namespace
}  // namespace carom
