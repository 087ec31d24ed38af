// What a students' copy keeps back and refuses, and how its answers are marked.
#include "edit/edits.hpp"
#include "labs/carts.hpp"
#include "scene/expression/facts.hpp"
#include "scene/expression/vocabulary.hpp"
#include "session/runs.hpp"
#include "study/answers.hpp"
#include "study/scene_run.hpp"
#include "study/worked_lesson.hpp"
#include "support/errors.hpp"

#include <fmt/format.h>

#include <set>

namespace carom {
namespace {

template <class Action>
std::string refusal_of(const Action& action) {
    try {
        action();
    } catch (const InputError& error) {
        return error.what();
    }
    return "";
}

TEST(StudentsCopy, IsSealedInItsFileAndLoadsBackWhole) {
    const Scene copy = students_copy(carts_lab());
    std::string text = scene_text(copy);
    for (const char* plain : {"3.7193", "0.6217", "blue", "mass"})
        EXPECT_EQ(text.find(plain), std::string::npos) << plain;
    EXPECT_TRUE(parse_scene(text, "") == copy);
    char& digit = text[text.size() / 2];
    digit = digit == '0' ? '1' : '0';
    EXPECT_TRUE(mentions(refusal_of([&] { parse_scene(text, "lab.json"); }), {"lab.json", "damaged"}));
}

TEST(StudentsCopy, LosesTheReadoutsThatWouldTellAndTheTeacherIsWarned) {
    Scene lab = carts_lab();
    const std::vector<Readout> readouts = students_copy(lab).lesson.readouts;
    ASSERT_EQ(readouts.size(), 1U);
    EXPECT_TRUE(readouts[0].formula.empty() && !readouts[0].measured.empty());
    EXPECT_EQ(lab_warnings(lab).size(), 2U);
    lab.description = "It has 3.7193 kg, not 10.6217.";
    EXPECT_EQ(lab_warnings(lab).size(), 3U);
}

TEST(StudentsCopy, IsNotMadeWithAKeyThatNamesNothing) {
    Scene lab = carts_lab();
    lab.lab.hidden.emplace_back("blue.mas");
    EXPECT_TRUE(mentions(refusal_of([&] { students_copy(lab); }), {"blue.mas", "no such key"}));
}

// At the start nothing has been measured yet, so a word that differs between two secrets gives them away.
TEST(StudentsCopy, NoWordOfAnExpressionDependsOnAHiddenKey) {
    const std::vector<std::pair<std::string, std::string>> changes{
        {"red.mass", "5"},          {"contact.e", "0.1"},
        {"contact.mu", "0.9"},      {"red.f", "0.3"},
        {"gravity", "0,-3,0"},      {"red.velocity", "1,2,3"},
        {"red.radius", "0.3"},      {"red.inertia", "1,2,3"},
        {"red.position", "-5,1,1"}, {"red.angular_velocity", "3,2,1"}};
    std::vector<Readout> words;
    for (const WorldWord& word : world_words()) words.push_back({.measured = std::string(word.name)});
    for (const BodyWord& word : body_words()) {
        words.push_back({.measured = "red." + std::string(word.name)});
        words.push_back({.measured = "sum(each." + std::string(word.name) + ")"});
    }
    for (const auto& [key, value] : changes) {
        Scene one = carts_lab();
        for (const char* busy : {"gravity=0,-9,0", "red.angular_velocity=1,1,1", "red.position.y=2"})
            apply_override(one, busy);
        one.lab = {.hidden = {key}};
        one.lesson = {.seconds = 0, .readouts = words};
        Scene other = one;
        apply_override(other, fmt::format("{}={}", key, value));
        const auto first = measure_lesson(one);
        const auto second = measure_lesson(other);
        const Secrets secrets(students_copy(one));
        for (std::size_t i = 0; i < words.size(); ++i) {
            EXPECT_TRUE(first[i].measured == second[i].measured ||
                        facts_of(words[i].measured, one, secrets).reads_hidden)
                << words[i].measured << " tells " << key;
        }
        EXPECT_FALSE(facts_of("after(blue, 1, blue.vx) + t", one, secrets).reads_hidden) << key;
    }
}

TEST(StudentsCopy, RefusesAnOverrideOfALockedKeyEvenWithItsOwnValue) {
    Scene copy = students_copy(carts_lab());
    const Scene untouched = copy;
    for (const char* change :
         {"blue.mass=3.7193", "bodies[1].Mass=1", "blue.inertia.x=1", "blue.material=steel", "e=0.6217",
          "restitution=1", "contact={e: 1}", "red.e=1", "red.position.x=1", "blue.name=x", "blue.static=true",
          "lab.hidden=[]", "lab={seed: 2}", "description=new", "lesson.seconds=1"}) {
        EXPECT_TRUE(mentions(refusal_of([&] { apply_override(copy, change); }), {"locked"})) << change;
        EXPECT_TRUE(copy == untouched) << change;
    }
    for (const char* change :
         {"red.mass=1", "red.velocity.x=1", "mu=0", "camera.yaw=3", "show.trails=true", "lab.student=4"})
        EXPECT_EQ(refusal_of([&] { apply_override(copy, change); }), "") << change;
}

TEST(StudentsCopy, RefusesEveryKindOfEditToWhatItLocks) {
    for (const double time : {0.0, 0.1}) {
        runs::Quiet session(students_copy(carts_lab()));
        runs::play_until(session, time);
        Selection selection(session);
        const auto refused = [&](const std::function<void()>& edit) {
            selection.assign(std::vector<BodyId>{1});
            edit();
            session.finish();
            return session.editor().take_refusal() && session.editor().undo_label().empty();
        };
        EXPECT_TRUE(refused([&] { runs::set_e(session, 1); }));
        EXPECT_TRUE(refused([&] { change_selected(session, selection, "", [](BodyDef& b) { b.model.mass = 1; }); }));
        EXPECT_TRUE(refused([&] { duplicate_selected(session, selection, {}); }));
        EXPECT_TRUE(refused([&] { delete_selected(session, selection); }));
        EXPECT_TRUE(refused([&] { add_body(session, selection, {}, ShapeKind::box); }));
        EXPECT_TRUE(refused([&] { rename_body(session, 1, "free"); }));
        EXPECT_TRUE(refused([&] { session.editor().set_state(0, {}, edit_target(session), ""); }));
        EXPECT_TRUE(refused([&] { session.editor().move_hand({0}); }));
        EXPECT_TRUE(refused([&] { session.editor().set_text({}); }));
        EXPECT_FALSE(
            refused([&] { change_selected(session, selection, "", [](BodyDef& b) { b.state.velocity.x = 1; }); }));
    }
}

TEST(Lab, KeysAndTextsFollowABodysNewName) {
    Scene lab = carts_lab();
    lab.lab.varied = {{"blue.velocity.x", 0, 1}};
    apply_override(lab, "blue.name=big one");
    EXPECT_EQ(lab.lab.hidden[0], "big one.mass");
    EXPECT_FALSE(problem_with_lab(lab));
    EXPECT_EQ(worked_lesson(lab).description, "Red has 2 kg, and blue 3.719 kg.");
}

TEST(Placeholders, PutNumbersInAndLeaveOtherBracesAlone) {
    Scene lab = carts_lab();
    lab.description =
        "{1} {a set} {{red.x}} 2 × {red.x} = {2 * red.x}, {red.x}² { {none} {red.mass * 6172.8} {red.mass / 1e7}";
    EXPECT_EQ(worked_lesson(lab).description, "{1} {a set} {−2} 2 × (−2) = −4, (−2)² { ? 12350 2×10⁻⁷");
    const WorkedLesson worked = worked_lesson(students_copy(carts_lab()));
    EXPECT_EQ(worked.description, "Red has 2 kg, and blue ? kg.");
    EXPECT_EQ(worked.lesson.questions[0].explanation, "It is ?.");
}

TEST(Answers, AreReadAsStudentsTypeThem) {
    for (const char* typed : {"1.25", " 1,25 ", "1,250", "5/4", "1.25kg", "1,25 kg", "+1.25", "125e-2", "12,5 × 10^−1"})
        EXPECT_EQ(typed_answer(typed, "kg"), 1.25) << typed;
    for (const char* typed : {"", "kg", "1,250.5", "1.25 g", "1/0", "nan", "inf", "1 2"})
        EXPECT_FALSE(typed_answer(typed, "kg")) << typed;
}

TEST(Answers, AreRightUpToTheEdgeOfTheirTolerance) {
    EXPECT_TRUE(is_right_answer({}, -5, -5.1) && is_right_answer({}, 0, 0));
    EXPECT_FALSE(is_right_answer({}, -5, -5.1001) || is_right_answer({}, -5, 5));
    EXPECT_TRUE(is_right_answer({.tolerance = 0.3}, 0, 0.3));
    EXPECT_FALSE(is_right_answer({.choices = {"a", "b"}, .percent = 100}, 2, 1));
}

TEST(AnswerKey, HasEachStudentsOwnValuesAndWhatFollowsFromThem) {
    Scene lab = carts_lab();
    lab.lab.varied = {{"blue.mass", 1, 4}};
    const AnswerKey key = answer_key(lab, student_numbers("1-20, 20260001"));
    ASSERT_EQ(key.rows.size(), 21U);
    std::set<double> masses;
    for (const std::vector<double>& row : key.rows) {
        const double mass = row[1];
        masses.insert(mass);
        EXPECT_TRUE(mass >= 1 && mass <= 4 && std::abs(mass * 100 - std::round(mass * 100)) < 1e-9) << mass;
        EXPECT_EQ(row[2], mass);
        EXPECT_NEAR(row[4], (1 + hidden_e) * 2 * 3 / (2 + mass), 1e-9);
        Scene own = parse_scene(scene_text(students_copy(lab)), "");
        apply_override(own, "lab.student=" + std::to_string(row[0]));
        EXPECT_EQ(own.bodies[1].model.mass, mass);
    }
    EXPECT_GE(masses.size(), 18U);
    EXPECT_TRUE(
        answer_key_csv(key).starts_with("student,blue.mass,answer 1 (kg),tolerance 1,answer 2,tolerance 2\n1,"));
    EXPECT_TRUE(mentions(refusal_of([&] { answer_key(students_copy(lab), {1}); }), {"students' copy"}));
    for (const char* list : {"", "3-1", "1.5", "a", "1-", "1-1000000"})
        EXPECT_NE(refusal_of([&] { student_numbers(list); }), "") << list;
}

TEST(Restart, KeepsAChangeOfMassSizeAndColourButNotOfMotion) {
    runs::Quiet session(runs::yard());
    runs::play_until(session, 0.1);
    BodyEdit crate{3, session.body(3)};
    crate.body->model.mass = 7;
    crate.body->model.shape = Shape::box({1, 3, 1});
    crate.body->label.color = 0x123456;
    crate.body->state.velocity.z = 5;
    session.editor().edit_bodies({&crate, 1}, Target::moment, "Edit");
    session.finish();
    session.editor().restart();
    session.finish();
    const BodyDef restarted = session.body(3);
    EXPECT_TRUE(restarted.model == crate.body->model && restarted.label == crate.body->label);
    EXPECT_EQ(restarted.state.velocity, Vec3(0));
    EXPECT_NEAR(restarted.state.position.y, 1.5, 1e-12) << "it still stands on the floor";
    EXPECT_TRUE(session.editor().unsaved());
}

}  // namespace
}  // namespace carom
