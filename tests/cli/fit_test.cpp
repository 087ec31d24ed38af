#include "cli/shell.hpp"
#include "text/json.hpp"

namespace carom {
namespace {

// The ball of drop.json bounces with e = 0.8: in cm at 20 frames a second, and with y down.
std::string bounce_in_frames() {
    std::string text = "frame;y\n";
    for (int frame = 0; frame < 50; ++frame) {
        const double t = frame / 20.0;
        const double height = t < 1 ? 6 - 5 * t * t : 1 + 8 * (t - 1) - 5 * (t - 1) * (t - 1);
        text += std::to_string(frame) + ';' + std::to_string(-100 * height) + '\n';
    }
    return text;
}

TEST_F(CommandLine, FitAsksForWhatTheFileLacksAndSavesTheScene) {
    put("track.txt", bounce_in_frames());
    const std::string fit = "carom fit drop.json --track track.txt --free contact.e,ball.mass ";
    EXPECT_TRUE(refuses(fit, {"track.txt", "--fps"}));
    EXPECT_TRUE(refuses(fit + "--fps 20", {"\"y\"", "--unit"}));
    EXPECT_TRUE(refuses(fit + "--fps 20 --unit cm --out track.txt", {"overwritten"}));
    const ShellResult result = shell(fit + "--fps 20 --unit cm --y down --json --out fitted.json");
    ASSERT_EQ(result.status, 0) << result.err;
    const JsonDocument said = JsonDocument::parse(result.out, "");
    EXPECT_NEAR(said.root().at("values").at("contact.e").at("value").number(), 0.8, 1e-4);
    EXPECT_EQ((*said.root().at("undetermined").begin()).text(), "ball.mass");
    EXPECT_LT(said.root().at("rms").number(), 1e-3);
    EXPECT_NEAR(JsonDocument::parse(get("fitted.json"), "").root().at("contact").at("e").number(), 0.8, 1e-4);
}

TEST_F(CommandLine, FitComparesWithCaromsOwnTable) {
    const std::string compare = "carom run drop.json --seconds 3 --csv - | carom fit drop.json --track - ";
    EXPECT_TRUE(mentions(shell(compare).out, {"follows the track"}));
    EXPECT_TRUE(mentions(shell(compare + "--set e=0.9").out, {"does not fit", "part at 1.031 s"}));
}

TEST_F(CommandLine, FitDoesNotSaveAStudentsCopy) {
    ASSERT_EQ(shell("carom seal mystery-bounce --out copy.json").status, 0);
    EXPECT_TRUE(refuses("carom fit copy.json --track made-up-bounce.txt --out fitted.json", {"students' copy"}));
}

}  // namespace
}  // namespace carom
