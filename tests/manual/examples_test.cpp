// Runs the examples of every page of the manual, as they stand there. The steps that begin docs/editing.md need the
// window, and are in tests/window/lab_test.cpp.
#include "cli/shell.hpp"
#include "manual/pages.hpp"
#include "scene/lab.hpp"
#include "scene/scene_file.hpp"
#include "study/scene_run.hpp"
#include "study/worked_lesson.hpp"

#include <cctype>

namespace carom {
namespace {

struct ManualCommand {
    std::string page;
    std::size_t index = 0;

    friend std::ostream& operator<<(std::ostream& out, const ManualCommand& one) {
        return out << one.page << ' ' << one.index;
    }
};

std::vector<ManualCommand> manual_commands() {
    std::vector<ManualCommand> all;
    for (const std::string& page : manual_pages()) {
        for (std::size_t i = 0; i < examples_in(page).commands.size(); ++i) all.push_back({page, i});
    }
    return all;
}

std::vector<std::string> files_named_in(const std::string& command, std::initializer_list<std::string_view> endings) {
    std::vector<std::string> files = split_text(command, ' ');
    std::erase_if(files, [&](const std::string& word) {
        return std::ranges::none_of(endings, [&](std::string_view ending) { return word.ends_with(ending); });
    });
    return files;
}

class Manual : public CommandLine, public testing::WithParamInterface<ManualCommand> {};

TEST_P(Manual, CommandWorks) {
    const std::vector<std::string> commands = examples_in(GetParam().page).commands;
    std::string command = commands[GetParam().index];
    command.resize(std::min(command.size(), command.find(" #")));
    if (!files_named_in(command, {".mp4", ".gif"}).empty()) {
        if (shell("command -v ffmpeg").status != 0) GTEST_SKIP() << "clips need ffmpeg";
        if (command.find("--size") == std::string::npos)
            command += " --size 96x54";  // or it takes minutes without a GPU
    }
    ASSERT_EQ(shell("cp -r '" CAROM_SOURCE_DIR "/scenes' .").status, 0);
    ASSERT_EQ(shell("cp '" CAROM_SOURCE_DIR "/docs/impulse/impulse2d.py' mine.py").status, 0);
    // A file that it reads was written by an earlier example of its page, or else is the reader's own log of impacts.
    for (const std::string& file : files_named_in(command, {".json", ".jsonl"})) {
        if (file.starts_with("scenes/")) continue;
        const auto first =
            std::ranges::find_if(commands, [&](auto& one) { return one.find(" " + file) != std::string::npos; });
        if (*first != commands[GetParam().index] && !first->starts_with("carom check")) {
            ASSERT_EQ(shell(*first).status, 0) << *first;
        } else if (command.starts_with("carom check")) {
            ASSERT_EQ(shell("carom run drop.json --impacts " + file).status, 0);
        }
    }
    const ShellResult result = shell(command);
    EXPECT_EQ(result.status, 0) << command << '\n' << result.err;
    for (const std::string& file : files_named_in(command, {".csv", ".png", ".mp4", ".gif", ".jsonl"}))
        EXPECT_EQ(shell("test -s " + file).status, 0) << command << " left no " << file;
}

INSTANTIATE_TEST_SUITE_P(Pages, Manual, testing::ValuesIn(manual_commands()), [](const auto& one) {
    std::string name = one.param.page + std::to_string(one.param.index + 1);
    std::erase_if(name, [](unsigned char c) { return std::isalnum(c) == 0; });
    return name;
});

// A snippet that is only a key or two of a scene is given a ball to drop.
Scene scene_of_snippet(const std::string& json) {
    if (json.starts_with('{')) return parse_scene(json, "");
    return parse_scene("{" + json + R"(, "bodies": [{"name": "floor", "shape": "plane"},
        {"name": "ball", "shape": "sphere", "radius": 0.2, "position": [0, 2.2, 0]}]})",
                       "");
}

TEST_F(CommandLine, EveryJsonExampleIsASoundSceneOrAnImpactThatCheckReads) {
    int scenes = 0;
    for (const std::string& page : manual_pages()) {
        for (const std::string& json : examples_in(page).json) {
            SCOPED_TRACE(testing::Message() << page << '\n' << json);
            if (json.find("\"velocity_after\"") != std::string::npos) {
                put("example.jsonl", json);
                EXPECT_LE(shell("carom check example.jsonl").status, 1);
            }
            if (json.starts_with('{') && json.find("\"shape\"") == std::string::npos) continue;
            const Scene scene = scene_of_snippet(json);
            ++scenes;
            EXPECT_EQ(problem_with_lab(scene).value_or(""), "");
            for (const ReadoutValue& value : measure_lesson(scene)) EXPECT_TRUE(value.agrees) << value.problem;
            for (const LessonQuestion& question : worked_lesson(scene).lesson.questions)
                EXPECT_EQ(question.text.find('{'), std::string::npos) << question.text;
        }
    }
    EXPECT_GE(scenes, 3);
}

}  // namespace
}  // namespace carom
