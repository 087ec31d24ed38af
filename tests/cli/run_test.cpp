#include "cli/shell.hpp"
#include "text/json.hpp"

namespace carom {
namespace {

TEST_F(CommandLine, EveryCommandHasHelpWithAnExample) {
    EXPECT_TRUE(shell("carom --version").out.starts_with("carom 1."));
    const std::string overview = shell("carom --help").out;
    for (const std::string name : {"run", "sweep", "render", "explain", "check", "cases", "seal", "answers"}) {
        EXPECT_TRUE(mentions(overview, {"\n  " + name + " "}));
        const ShellResult help = shell("carom " + name + " --help");
        EXPECT_EQ(help.status, 0);
        EXPECT_TRUE(mentions(help.out, {"Examples:\n  carom " + name}));
    }
}

TEST_F(CommandLine, TheManualsNameEveryOptionOfEveryCommand) {
    put("commands.md", read_text_file(CAROM_SOURCE_DIR "/docs/commands.md"));
    put("carom.1", read_text_file(CAROM_SOURCE_DIR "/docs/carom.1"));
    const ShellResult result = shell(R"(
        for name in '' $(carom --help | sed -n 's/^  \([a-z][a-z]*\)   *[A-Z].*/\1/p'); do
            for word in $name $(carom $name --help | grep -o -e '--[a-z0-9-]*'); do
                for page in commands.md carom.1; do
                    tr -d '\\' <$page | grep -qw -e $word && echo $word || echo "$page lacks $name $word" >&2
                done
            done
        done)");
    EXPECT_EQ(result.err, "");
    EXPECT_TRUE(mentions(result.out, {"--paused", "--level", "--students"}));
}

TEST_F(CommandLine, RunReportsTheEndAsJson) {
    const ShellResult result = shell("carom run drop.json --seconds 1.5 --set contact.e=0.8 --json");
    ASSERT_EQ(result.status, 0) << result.err;
    const JsonDocument document = JsonDocument::parse(result.out, "out");
    const Json report = document.root();
    EXPECT_EQ(report.at("time").number(), 1.5);
    EXPECT_EQ(report.at("steps").number(), 48);
    EXPECT_GT(report.at("step_ms").number(), 0);
    EXPECT_GE(report.at("worst_step_ms").number(), report.at("step_ms").number());
    EXPECT_LE(report.at("worst_step_ms").number(), 48 * report.at("step_ms").number());
    EXPECT_EQ(report.at("bulk_step_count").number(), 0);
    EXPECT_EQ(report.at("impact_count").number(), 1);
    EXPECT_EQ(report.at("approximate_impact_count").number(), 0);
    ASSERT_EQ(report.at("bodies").size(), 1U);
    const Json ball = *report.at("bodies").begin();
    EXPECT_EQ(ball.at("name").text(), "ball");
    EXPECT_NEAR(ball.at("position").vec3().y, 1 + 8 * 0.5 - 5 * 0.25, 1e-6);
    EXPECT_NEAR(ball.at("velocity").vec3().y, 3, 1e-6);
    EXPECT_EQ(report.at("energy").at("initial").number(), 120);
    EXPECT_NEAR(report.at("energy").at("lost_to_restitution").number(), 36, 1e-6);
    EXPECT_NEAR(report.at("energy").at("numerical_error").number(), 0, 1e-6);
}

TEST_F(CommandLine, RunWritesStatesAndImpacts) {
    const ShellResult result = shell("carom run - --steps 40 --csv 'пути.csv' --impacts hits.jsonl < drop.json");
    EXPECT_TRUE(mentions(result.out, {"1.25 s in 40 steps", "with 1 impact\n", "ball", "lost to restitution"}));
    const auto rows = split_text(get("пути.csv"), '\n');
    ASSERT_EQ(rows.size(), 42U);
    EXPECT_EQ(rows[0], "t,body,x,y,z,qw,qx,qy,qz,vx,vy,vz,wx,wy,wz");
    EXPECT_EQ(rows[1], "0,ball,0,6,0,1,0,0,0,0,0,0,0,0,0");
    EXPECT_EQ(cell_number(rows[17], 0), 0.5);
    EXPECT_NEAR(cell_number(rows[17], 3), 4.75, 1e-12);

    const JsonDocument impact = JsonDocument::parse(get("hits.jsonl"), "hits");
    EXPECT_NEAR(impact.root().at("time").number(), 1, 1e-6);
    EXPECT_NEAR(impact.root().at("j_n").number(), 1.5 * 2 * 10, 1e-6);
}

TEST_F(CommandLine, AShippedSceneIsFoundByNameUnlessAFileHasIt) {
    EXPECT_TRUE(mentions(shell("carom run head-on").out, {"Head-on hit: 2.5 s"}));
    EXPECT_TRUE(refuses("carom run head-on.json", {"No such file"}));
    EXPECT_TRUE(refuses("carom run two-cart", {"did you mean \"two-carts\"?"}));
    EXPECT_TRUE(mentions(shell("cp drop.json head-on && carom run head-on").out, {"head-on: 5 s"}));
}

TEST_F(CommandLine, NamesStayText) {
    put("odd.json",
        R"({"bodies": [{"name": "=1+1", "shape": "box"}, {"name": "a,\"b\"", "shape": "box", "position": [3, 0, 0]},
                                   {"name": "%s##x{}", "shape": "box", "position": [6, 0, 0]}]})");
    EXPECT_TRUE(mentions(shell("carom run odd.json --steps 0 --csv -").out,
                         {"\n0,'=1+1,", "\n0,\"a,\"\"b\"\"\",", "\n0,%s##x{},"}));
    EXPECT_TRUE(mentions(shell("carom run odd.json --steps 0 --json").out, {R"("=1+1")", R"("a,\"b\"")"}));
    EXPECT_TRUE(mentions(shell("carom run odd.json --steps 0 --set '=1+1.position.y=7'").out,
                         {"\n=1+1 ", "[0, 7, 0]", "\n%s##x{} "}));
}

TEST_F(CommandLine, RunSaysWhenImpactsWereApproximateAndThreadsChangeNothing) {
    put("crowd.json",
        R"({"bodies": [{"shape": "plane"}, {"shape": "sphere", "position": [0, 0.6, 0], "velocity": [0, -3, 0],
        "repeat": {"count": [10, 6, 10], "step": [1.01, 1.01, 1.01], "jitter": 0.004}}]})");
    EXPECT_TRUE(mentions(shell("carom run crowd.json --steps 8 --threads 1 --csv one.csv").out, {"approximate"}));
    shell("carom run crowd.json --steps 8 --threads 3 --csv three.csv --impacts hits.jsonl");
    EXPECT_TRUE(get("one.csv") == get("three.csv"));
}

TEST_F(CommandLine, RunPrintsALessonsReadouts) {
    const std::string lesson =
        R"sh(carom run drop.json --set 'lesson.readouts=[{label: Rebound, unit: "m/s", formula: "10 * e",
                                  measured: "after(1, ball.vy)"}]')sh";
    EXPECT_TRUE(mentions(shell(lesson).out, {"Rebound   5 m/s     5 m/s      agrees"}));
    EXPECT_TRUE(
        mentions(shell(lesson + " --json --steps 1").out, {R"("formula": 5, "measured": null, "agrees": false)"}));
}

TEST_F(CommandLine, BadInputAndUsageGiveStatus2) {
    put("bad.json", "{\"bodies\": [\n{\"shape\": \"box\", \"e\": 7}]}");
    EXPECT_TRUE(refuses("carom run bad.json", {"bad.json:2: bodies[0].e: e must be from 0 to 1, not 7"}));
    EXPECT_TRUE(refuses("carom run none.json", {"none.json", "No such file"}));
    EXPECT_TRUE(refuses("carom run", {"SCENE", "carom run --help"}));
    EXPECT_TRUE(refuses("carom rnu drop.json", {"\"rnu\"", "\"run\""}));
    EXPECT_TRUE(refuses("carom run drop.json --second 1", {"\"--second\"", "\"--seconds\""}));
    EXPECT_TRUE(refuses("carom run drop.json other.json", {"other.json"}));
    EXPECT_TRUE(refuses("carom run drop.json --seconds 1 --steps 2", {"not both"}));
    EXPECT_TRUE(refuses("carom run drop.json --seconds -1", {"--seconds"}));
    EXPECT_TRUE(refuses("carom run drop.json --seconds nan", {"--seconds"}));
    EXPECT_TRUE(refuses("carom run drop.json --steps 1.5", {"whole number"}));
    EXPECT_TRUE(refuses("carom run drop.json --threads 0", {"--threads"}));
    EXPECT_TRUE(refuses("carom run drop.json --csv --json", {"--csv"}));
    EXPECT_TRUE(refuses("carom run drop.json --set ball.mas=1", {"ball.mas=1", "\"mass\""}));
}

TEST_F(CommandLine, NoOutputOverwritesTheSceneOrAnother) {
    const std::string scene = get("drop.json");
    put("kept.csv", "kept");
    EXPECT_TRUE(refuses("carom run drop.json --csv ./drop.json", {"overwritten"}));
    EXPECT_TRUE(refuses("carom run - --csv drop.json < drop.json", {"overwritten"}));
    EXPECT_TRUE(refuses("ln -s drop.json link && carom run drop.json --impacts link", {"overwritten"}));
    EXPECT_TRUE(refuses("carom sweep drop.json --vary e=0,1 --csv drop.json", {"overwritten"}));
    EXPECT_TRUE(refuses("carom run drop.json --csv a --impacts ./a", {"two outputs"}));
    EXPECT_TRUE(refuses("carom run drop.json --csv - --json", {"two outputs"}));
    EXPECT_TRUE(refuses("carom run drop.json --csv kept.csv --set e=7", {"e must be"}));
    EXPECT_TRUE(refuses("carom run drop.json --csv kept.csv --impacts none/hits", {"none/hits"}));
    EXPECT_EQ(get("drop.json"), scene);
    EXPECT_EQ(get("kept.csv"), "kept");
}

TEST_F(CommandLine, OutputThatCannotBeWrittenIsReported) {
    for (const std::string command : {"carom run drop.json", "carom sweep drop.json --vary e=0:1:99"}) {
        EXPECT_TRUE(refuses(command + " --csv none/a.csv", {"cannot write none/a.csv", "No such file"}));
        EXPECT_TRUE(refuses("ulimit -f 1; " + command + " --csv a.csv", {"cannot write a.csv", "too large"}));
        if (!std::filesystem::exists("/dev/full")) continue;
        EXPECT_TRUE(refuses(command + " --steps 1 --csv /dev/full", {"No space left"}));
        EXPECT_TRUE(refuses(command + " >/dev/full", {"standard output", "No space left"}));
    }
}

TEST_F(CommandLine, AClosedPipeEndsTheRun) {
    for (const std::string command :
         {"run drop.json --steps 1e12 --csv -", "sweep drop.json --vary e=0:1:999 --vary f=0:1:999"}) {
        const ShellResult result = shell("{ carom " + command + "; echo \"status $?\" >&2; } | head -n 1");
        EXPECT_TRUE(mentions(result.err, {"Broken pipe", "status 141"}));
    }
}

TEST_F(CommandLine, CtrlCEndsTheRunAndLeavesWholeRows) {
    for (const std::string command : {"run drop.json", "sweep drop.json --vary e=0,1"}) {
        const ShellResult result =
            shell("rm -f a.csv; \"$CAROM\" " + command +
                  " --steps 1e12 --csv a.csv &\n"
                  "while [ ! -s a.csv ] && kill -0 $!; do sleep 0.02; done; kill -INT $!; wait $!");
        EXPECT_EQ(result.status, 130);
        EXPECT_EQ(result.err, "carom: interrupted\n");
        EXPECT_TRUE(get("a.csv").ends_with('\n'));
    }
}

}  // namespace
}  // namespace carom
