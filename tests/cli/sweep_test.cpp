#include "cli/shell.hpp"
#include "text/json.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>

namespace carom {
namespace {

TEST_F(CommandLine, ASweepOfEOverADroppedBallGivesESquared) {
    const ShellResult result =
        shell("carom sweep drop.json --vary contact.e=0:1:21 --result 'share=(peak(ball,1)-1)/5'");
    EXPECT_EQ(result.err, "");
    const auto rows = split_text(result.out, '\n');
    ASSERT_EQ(rows.size(), 22U);
    EXPECT_EQ(rows[0], "contact.e,share");
    for (int i = 0; i <= 20; ++i) {
        const double e = i / 20.0;
        EXPECT_EQ(cell_number(rows[i + 1], 0), e);
        EXPECT_NEAR(cell_number(rows[i + 1], 1), e * e, 1e-6) << e;
    }
}

TEST_F(CommandLine, ASweepMakesEveryCombinationInAFixedOrder) {
    const std::string sweep =
        "carom sweep drop.json --vary mu=0.1:0.3:3,unlimited --vary 'ball.velocity=[1,0,0],[2,0,0]' --steps 0 "
        "--result ball.vx --result 'after(1,j_n)' --threads ";
    const std::string table = shell(sweep + "1").out;
    EXPECT_EQ(table, R"csv(mu,ball.velocity,ball.vx,"after(1,j_n)"
0.1,"[1,0,0]",1,
0.1,"[2,0,0]",2,
0.2,"[1,0,0]",1,
0.2,"[2,0,0]",2,
0.3,"[1,0,0]",1,
0.3,"[2,0,0]",2,
unlimited,"[1,0,0]",1,
unlimited,"[2,0,0]",2,
)csv");
    EXPECT_EQ(shell(sweep + "5").out, table);
}

TEST_F(CommandLine, EachRowOfASweepEqualsARunWithSet) {
    const std::string common = " drop.json --seconds 3 --set ball.velocity.x=4 ";
    shell("carom sweep" + common + "--vary contact.e=0.3:0.9:4 --vary time_step=0.01,0.007 --csv table.csv");
    const auto rows = split_text(get("table.csv"), '\n');
    ASSERT_EQ(rows.size(), 9U);
    const auto header = split_text(rows[0], ',');
    for (std::size_t i = 1; i < rows.size(); ++i) {
        const auto cells = split_text(rows[i], ',');
        const auto cell = [&](const std::string& name) {
            return cell_number(rows[i], std::find(header.begin(), header.end(), name) - header.begin());
        };
        const std::string alone = "--json --set contact.e=" + cells[0] + " --set time_step=" + cells[1];
        const JsonDocument run =
            JsonDocument::parse(shell(std::string("carom run").append(common).append(alone)).out, "run");
        const Json ball = *run.root().at("bodies").begin();
        EXPECT_EQ(ball.at("position").vec3(), Vec3(cell("ball.x"), cell("ball.y"), cell("ball.z")));
        EXPECT_EQ(ball.at("angular_velocity").vec3().z, cell("ball.wz"));
        EXPECT_EQ(run.root().at("impact_count").number(), cell("impact_count"));
        EXPECT_EQ(run.root().at("energy").at("lost_to_friction").number(), cell("lost_to_friction"));
    }
}

TEST_F(CommandLine, ASweepRefusesSlipsBeforeItStarts) {
    EXPECT_TRUE(refuses("carom sweep drop.json", {"--vary"}));
    EXPECT_TRUE(refuses("carom sweep drop.json --vary contact.e=0:2:5", {"contact.e=0:2:5", "not 1.5"}));
    EXPECT_TRUE(refuses("carom sweep drop.json --vary contact.e=0:1:0.1", {"not the step"}));
    EXPECT_TRUE(refuses("carom sweep drop.json --vary contact.e=0:1", {"FIRST:LAST:COUNT"}));
    EXPECT_TRUE(refuses("carom sweep drop.json --vary e=0 --vary contact.e=1", {"twice"}));
    EXPECT_TRUE(refuses("carom sweep drop.json --vary e=0:1:4000 --vary f=0:1:4000", {"limit"}));
    EXPECT_TRUE(refuses("carom sweep drop.json --vary e=0 --result bal.y", {"--result bal.y", "\"ball\""}));
}

TEST_F(CommandLine, ASweepShowsAProgressBarOnATerminal) {
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    if (terminal < 0 || grantpt(terminal) != 0 || unlockpt(terminal) != 0) GTEST_SKIP() << "no terminal can be made";
    const ShellResult result = shell(std::string("carom sweep drop.json --vary e=0:1:3 2>") + ptsname(terminal));
    std::array<char, 256> shown{};
    EXPECT_GT(read(terminal, shown.data(), shown.size() - 1), 0);
    close(terminal);
    EXPECT_TRUE(mentions(shown.data(), {"\r[", "%", "of 3 runs"}));
    EXPECT_EQ(split_text(result.out, '\n').size(), 4U);
}

}  // namespace
}  // namespace carom
