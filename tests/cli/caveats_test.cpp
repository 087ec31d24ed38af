// The commands say when a run was approximate, and fail when it stopped being finite.
#include "cli/shell.hpp"
#include "text/json.hpp"

namespace carom {
namespace {

// A thousand boxes that rest on each other, and so have no impact.
constexpr const char* resting_block = R"({"bodies": [{"shape": "plane"}, {"name": "b", "shape": "box",
    "position": [0, 0.5, 0], "repeat": {"count": [16, 4, 16], "step": [1, 1, 1]}}]})";

// It falls ½ g t², which passes 10¹⁸ m in the step that begins at 1,414,210 s.
constexpr const char* endless_fall =
    R"({"gravity": [0, -1e6, 0], "time_step": 10, "bodies": [{"name": "stone", "shape": "sphere"}]})";

TEST_F(CommandLine, ExplainSaysWhatAJointOrABurstRulesOut) {
    EXPECT_TRUE(refuses("carom explain clay-on-a-rod --case", {"a joint takes part"}));
    EXPECT_TRUE(refuses("carom explain clay-on-a-rod --curves", {"no curves under any law"}));
    EXPECT_TRUE(refuses("carom explain carts-burst-apart --case", {"this is a burst"}));
    EXPECT_TRUE(mentions(shell("carom explain carts-burst-apart --compare").out, {"the same under every law"}));
}

// The centre of mass of all three moves at (3 × 2 + 4 × 3) / 8 = 2.25 m/s.
TEST_F(CommandLine, ExplainWorksInTheChosenFrameOrSaysThatItCannot) {
    put("three.json", R"({gravity: [0, 0, 0], show: {frame: centre_of_mass}, bodies: [
        {name: p, shape: sphere, mass: 3, velocity: [2, 0, 0]}, {name: q, shape: sphere, position: [2, 0, 0]},
        {name: r, shape: sphere, mass: 4, position: [0, 5, 0], velocity: [3, 0, 0]}]})");
    EXPECT_TRUE(mentions(shell("carom explain three.json").out, {"Frame of the centre of mass", "0.25", "2.25"}));
    EXPECT_TRUE(mentions(shell("carom explain three.json --frame r").out, {"Frame of r"}));
    EXPECT_EQ(shell("carom explain three.json --frame ground").out.find("Frame of"), std::string::npos);
    for (const std::string options : {"--frame q", "--level full"})
        EXPECT_TRUE(mentions(shell("carom explain three.json " + options).out, {"Frame of the ground"}));
    EXPECT_TRUE(refuses("carom explain three.json --frame s", {"\"s\""}));
    EXPECT_TRUE(refuses("carom explain three.json --frame r --json", {"--frame is for"}));
}

TEST_F(CommandLine, RunSaysThatBodiesWentInBulkEvenWithoutAnImpact) {
    put("block.json", resting_block);
    const JsonDocument report = JsonDocument::parse(shell("carom run block.json --steps 3 --json").out, "out");
    EXPECT_EQ(report.root().at("impact_count").number(), 0);
    EXPECT_EQ(report.root().at("bulk_step_count").number(), 3);
    EXPECT_TRUE(mentions(shell("carom run block.json --steps 3").out, {"3 steps, some bodies", "in bulk"}));
    EXPECT_TRUE(mentions(shell("carom run block.json --steps 1 --csv -").err, {"in bulk"}));
    EXPECT_EQ(shell("carom run drop.json").out.find("bulk"), std::string::npos);
}

TEST_F(CommandLine, ASweepSaysThatBodiesWentInBulk) {
    put("block.json", resting_block);
    const ShellResult result = shell("carom sweep block.json --steps 2 --vary mu=0.4,0.5");
    EXPECT_EQ(result.status, 0);
    EXPECT_TRUE(mentions(result.err, {"2 of 2 runs", "in bulk"}));
    const auto rows = split_text(result.out, '\n');
    ASSERT_EQ(rows.size(), 3U);
    EXPECT_TRUE(rows[0].starts_with("mu,impact_count,approximate_impact_count,kinetic,"));
    EXPECT_TRUE(rows[0].ends_with(",bulk_step_count") && rows[1].ends_with(",2"));
}

TEST_F(CommandLine, ExplainSaysThatItKeepsToTheGroundsFrame) {
    EXPECT_EQ(shell("carom explain drop.json 2>&1").out.find("frame"), std::string::npos);
    for (const std::string options : {"", "--level full", "--latex"}) {
        EXPECT_TRUE(
            mentions(shell("carom explain drop.json --set show.frame=ball " + options).out, {"Frame of the ground"}));
    }
    for (const std::string options : {"--json", "--compare", "--list --json"}) {
        EXPECT_TRUE(mentions(shell("carom explain drop.json --set show.frame=centre_of_mass " + options).err,
                             {"frame of the ground", "centre of mass"}));
    }
}

TEST_F(CommandLine, MotionThatStopsBeingFiniteIsAFailure) {
    put("fall.json", endless_fall);
    for (const std::string command : {"run", "explain"}) {
        const ShellResult result = shell("carom " + command + " fall.json --json --steps 150000");
        EXPECT_EQ(result.status, 70);
        EXPECT_EQ(result.out, "");
        EXPECT_TRUE(mentions(result.err, {"\"stone\"", "finite", "414"}));
    }
}

TEST_F(CommandLine, ASweepKeepsTheRunsThatStayedFinite) {
    put("fall.json", endless_fall);
    const ShellResult result = shell("carom sweep fall.json --steps 150000 --vary gravity.y=-1e6,-2 --result stone.vy");
    EXPECT_EQ(result.status, 70);
    EXPECT_TRUE(mentions(result.err, {"1 of 2 runs failed", "run 1", "\"stone\""}));
    const auto rows = split_text(result.out, '\n');
    ASSERT_EQ(rows.size(), 3U);
    EXPECT_TRUE(rows[1].ends_with(","));
    EXPECT_EQ(cell_number(rows[2], 1), -3e6);
}

}  // namespace
}  // namespace carom
