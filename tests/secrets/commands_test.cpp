// No command gives a hidden value away. The commands and their options are taken from the program's own list, so a new
// one is tried as soon as it is added.
#include "cli/commands.hpp"
#include "cli/shell.hpp"
#include "secrets/telltales.hpp"

#include <fmt/format.h>

#include <map>
#include <regex>

namespace carom {
namespace {

// Values to try for the options that take one. Any other FILE is an output.
std::vector<std::string> values_for(const CliOption& option) {
    if (option.value_name.empty()) return {""};
    if (option.name == "--set")
        return {"blue.mass=3",      "blue.inertia.x=1", "e=0.5",        "crate.size.y=2",
                "red.velocity.y=1", "blue.shape=box",   "lab.hidden=[]"};
    if (option.name == "--result")
        return {"blue.mass", "e", "px", "kinetic", "'after(1,j_n)'", "'sum(each.mass)'", "'start(red.speed)'", "g"};
    if (option.name == "--vary") return {"red.mass=1,2"};
    if (option.name == "--free") return {"red.mass", "blue.mass,e"};
    if (option.name == "--level") return {"school", "full"};
    if (option.name == "--frame") return {"centre_of_mass", "red"};
    if (option.name == "--free-body") return {"crate"};
    if (option.name == "--impact") return {"1"};
    return option.value_name == "FILE" && !option.required ? std::vector<std::string>{"made.txt"}
                                                           : std::vector<std::string>();
}

std::vector<std::string> lines_for(const CliCommand& command) {
    std::string start = "carom " + command.name;
    const auto takes = [&](std::string_view name) {
        return std::ranges::count(command.options, name, &CliOption::name) > 0;
    };
    if (takes("SCENE") || takes("FILE")) start += " lab.json";
    if (takes("--vary")) start += " --vary sleep=true,false";
    if (takes("--track")) start += " --track made-up-bounce.txt --map 2=red.x --map 3=none --to 0.3";
    if (takes("--size")) start += " --size 480x270 --seconds 0.2 --out made.png";
    std::vector<std::string> lines{start};
    for (const CliOption& option : command.options) {
        // Pictures are slow to make, and their switches are all on already.
        if (!option.name.starts_with("--") ||
            (takes("--size") && (option.value_name.empty() || option.name == "--set")))
            continue;
        for (const std::string& value : values_for(option))
            lines.push_back(fmt::format("{} {} {}", start, option.name, value));
    }
    return takes("SCENE") || takes("FILE") ? lines : std::vector<std::string>();
}

class EveryCommand : public CommandLine, public testing::WithParamInterface<std::string> {
protected:
    // All that each line prints and writes, but for how long it took. A picture is told by its checksum.
    std::map<std::string, std::string> outputs_for(const Scene& scene) {
        put("lab.json", scene_text(scene));
        const std::vector<CliCommand> commands = all_commands();
        static const std::regex timing(R"(step_ms": [^,]+|of \S+ ms)");
        std::map<std::string, std::string> outputs;
        for (const std::string& line : lines_for(*std::ranges::find(commands, GetParam(), &CliCommand::name))) {
            const ShellResult result =
                shell("rm -f made.*; " + line + "; echo $?; cat made.txt 2>&1; cksum made.png 2>&1");
            const std::size_t head = std::min<std::size_t>(result.out.size(), 300);
            outputs[line] =
                std::regex_replace(result.out.substr(0, head), timing, "") + result.out.substr(head) + result.err;
        }
        return outputs;
    }
};

// The squeeze and its duration follow from the masses.
TEST_F(CommandLine, ShowsNothingInsideAnImpactOfALab) {
    std::vector<std::string> outputs;
    for (const double factor : {1, 4}) {
        Scene scene = with_masses_hidden(factor);
        scene.settings.law = LawKind::elastic;
        put("lab.json", scene_text(scene));
        for (const char* option : {"--curves", "--compare"})
            EXPECT_NE(shell(std::string("carom explain lab.json ") + option).err.find("hides"), std::string::npos);
        outputs.push_back(shell("carom explain lab.json").out);
    }
    EXPECT_NE(outputs[0].find("Velocity"), std::string::npos);
    EXPECT_EQ(outputs[0], outputs[1]);
}

TEST_P(EveryCommand, GivesNoHiddenValueAway) {
    const auto heavier = outputs_for(with_masses_hidden(4));
    for (const auto& [line, output] : outputs_for(with_masses_hidden(1))) {
        EXPECT_EQ(telltale_in(output, telltale_masses_and_e), "") << line;
        EXPECT_TRUE(output == heavier.at(line)) << line << '\n' << output.substr(0, 1500);
    }

    // No word can be read in a picture's checksum. The crawl of the window reads the words that go into pictures.
    if (GetParam() == "render") return;
    for (const auto& [line, output] : outputs_for(with_other_keys_hidden()))
        EXPECT_EQ(telltale_in(output, telltale_others), "") << line;
    for (const auto& [line, output] : outputs_for(with_parts_hidden(1)))
        EXPECT_EQ(telltale_in(output, telltale_parts), "") << line;
}

std::vector<std::string> command_names() {
    std::vector<std::string> names;
    for (const CliCommand& command : all_commands()) {
        if (!lines_for(command).empty()) names.push_back(command.name);
    }
    return names;
}

INSTANTIATE_TEST_SUITE_P(Secrets, EveryCommand, testing::ValuesIn(command_names()),
                         [](const auto& one) { return one.param; });

TEST_F(CommandLine, TheTelltalesAreFoundWhereNothingIsHidden) {
    put("lab.json", scene_text(telltale_scene()));
    const std::string records = shell("carom run lab.json --impacts -").out;
    EXPECT_NE(telltale_in(records, telltale_masses_and_e), "");
    EXPECT_NE(telltale_in(records, telltale_others), "");
}

}  // namespace
}  // namespace carom
