// Making, handing out and answering a lab, in the real window.
#include "manual/pages.hpp"
#include "scene/scene_file.hpp"
#include "text/numbers.hpp"
#include "window/driver.hpp"

#include <gtest/gtest.h>

#include <csignal>
#include <regex>

namespace carom {
namespace {

constexpr const char* two_balls = R"({"name": "Two balls", "gravity": [0, 0, 0], "bodies": [
    {"name": "red", "shape": "sphere", "mass": 2, "position": [-2, 0, 0], "velocity": [3, 0, 0]},
    {"name": "blue", "shape": "sphere", "mass": 3}]})";

void write_lab(WindowDriver& window) {
    window.key("ctrl+e");
    window.click("Questions");
    window.click("Add a question");
    window.click("Question 1");
    window.type("Mass?");
    window.set_field("Right answer 1", "blue.mas");
    window.find("Right answer 1 problem");
    window.set_field("Right answer 1", "blue.mass");
    window.click("Readouts");
    window.click("Add a readout");
    window.set_field("Measured 1", "blue.vx");
    window.click("Hide and lock");
    window.click("Whose values");
    window.click("blue");
    window.click(window.find("Guard blue.mass") + Vec2(80, 0));  // the last of its three choices
    window.click("Vary blue.mass");
}

TEST(Labs, IsMadeHandedOutAndAnswered) {
    WindowDriver window;
    window.start({window.write_file("lab.json", two_balls), "--paused"});
    write_lab(window);
    window.click("Hand out");
    window.wait_for("key rows", "30");
    window.click("Save the key as CSV…");
    window.click("Save");
    window.key("ctrl+e");
    window.click("Save the students' copy…");
    window.click("Save");
    window.key("ctrl+s");
    window.wait_for("unsaved", "0");
    window.choose("Scene", "Quit");
    EXPECT_EQ(window.wait_for_exit(), 0);
    EXPECT_EQ(read_scene(window.folder() / "lab.json").lab.hidden, std::vector<std::string>{"blue.mass"});

    window.start({(window.folder() / "lab for students.json").string(), "--paused"});
    window.wait_for("students' copy", "1");
    window.set_field("Student number", "7");
    window.key("space");
    window.run_until("the hit", [&] { return window.has("measured 0") && window.number("measured 0") > 0; });
    window.key("space");
    // As a student would: blue gains the momentum that red loses.
    const double mass = 2 * (3 - window.vector("red.velocity").x) / window.number("measured 0");
    window.set_field("Answer 1", rounded_text(1.03 * mass, 4));
    window.wait_for("reply 1", "wrong");
    EXPECT_FALSE(window.shows("Show answer 1"));
    std::string with_comma = rounded_text(1.01 * mass, 4);
    std::ranges::replace(with_comma, '.', ',');
    window.set_field("Answer 1", with_comma);
    window.wait_for("reply 1", "right");
    const std::string key = read_text_file(window.folder() / "lab key.csv");
    EXPECT_NE(key.find("\n7," + rounded_text(mass) + "," + rounded_text(mass) + ","), std::string::npos) << key;
}

TEST(Labs, APredictionKeepsItsExplanationAndItsReadoutFoldedUntilItIsMade) {
    WindowDriver window;
    Scene scene = parse_scene(two_balls, "");
    scene.lesson.questions = {{.text = "Does blue move?", .choices = {"Yes", "No"}, .answer = "1"}};
    scene.lesson.readouts = {{.formula = "(1 + e) * 6 / 5", .after_question = 1}};
    window.start({window.write_file("lesson.json", scene_text(scene)), "--paused"});
    window.wait_for("explanation 1", "0");
    EXPECT_FALSE(window.has("formula 0"));
    window.click("Choice 1.2");
    window.wait_for("reply 1", "wrong");
    EXPECT_EQ(window.text("explanation 1"), "1");
    EXPECT_NEAR(window.number("formula 0"), 1.8, 1e-12);
}

TEST(Labs, ADescriptionWrapsAsItIsTypedButKeepsOnlyItsOwnLineBreaks) {
    WindowDriver window(800, 500);
    Scene scene = parse_scene(two_balls, "");
    for (int i = 0; i < 40; ++i) scene.description += "word ";
    const std::string file = window.write_file("lesson.json", scene_text(scene));
    window.start({file, "--paused"});
    window.key("ctrl+e");
    window.click("Description");
    window.key("ctrl+Home");
    window.type("longer one ");
    window.key("Down");
    window.key("Home");
    window.key("Return");
    window.key("Escape");
    window.key("ctrl+s");
    window.wait_for("unsaved", "0");
    std::string saved = read_scene(file).description;
    EXPECT_NE(saved.find("word \nword"), std::string::npos) << "the second line began within the text";
    EXPECT_EQ(std::erase(saved, '\n'), 1U);
    EXPECT_EQ(saved, "longer one " + scene.description);
}

TEST(Labs, WhatIsBeingWrittenOutlivesADroppedFileAndTheEndOfTheProgram) {
    WindowDriver window(800, 500);
    const std::string file = window.write_file("lesson.json", two_balls);
    window.start({file, "--paused"});
    window.key("ctrl+e");
    window.click("Description");
    window.type("Half");
    window.drop(window.write_file("other.json", two_balls));
    window.wait_for("question", "Save your changes?");
    window.click("Save");
    window.wait_for("unsaved", "0");
    EXPECT_EQ(read_scene(file).description, "Half");

    window.key("ctrl+e");
    window.set_field("Scene name", "Unfinished");
    window.send_signal(SIGTERM);
    window.wait_for_exit();
    window.start({"--paused"});
    window.click("Restore");
    window.wait_for("scene", "Unfinished");
}

TEST(Manual, TheFirstExampleOfEditingGivesTheVelocitiesThatItStates) {
    const std::string page = page_text("docs/editing.md");
    const std::size_t start = page.find("\n1. ");
    const std::string steps = page.substr(start, page.find("\n\n", start) - start);
    WindowDriver window;
    window.start({"--paused"});
    const std::regex step(
        R"(\*\*(\w+) → ([^*]+)\*\*|\*\*(\w+)\*\* panel|lick \*\*(\w+)\*\*|(?:type|,|and) ([^`,.*]+) `([^`]+)`)");
    for (std::sregex_iterator at(steps.begin(), steps.end(), step), end; at != end; ++at) {
        const std::smatch& found = *at;
        if (found[1].matched) window.choose(found[1], found[2]);
        if (found[3].matched) window.click(found[3].str() + " tab");
        if (found[4].matched) window.click(found[4]);
        if (found[5].matched)
            window.set_field(found[5].str() + (window.shows(found[5].str() + " value") ? " value" : ""), found[6]);
    }
    window.key("n");
    window.wait_for("impacts", "1");
    std::smatch stated;
    ASSERT_TRUE(std::regex_search(
        page, stated,
        std::regex(R"(arrives at (\S+) m/s and leaves at (\S+) m/s, and the block leaves at (\S+) m/s)")));
    EXPECT_NEAR(window.vector("last_impact.ball.before").x, std::stod(stated[1]), 1e-9);
    EXPECT_NEAR(window.vector("last_impact.ball.after").x, std::stod(stated[2]), 1e-9);
    EXPECT_NEAR(window.vector("last_impact.box.after").x, std::stod(stated[3]), 1e-9);
}

}  // namespace
}  // namespace carom
