// The pages for a lesson's text, questions and readouts.
#include "scene/expression/facts.hpp"
#include "scene/expression/tokens.hpp"
#include "scene/placeholders.hpp"
#include "text/numbers.hpp"
#include "text/words.hpp"
#include "ui/editor/editor_widgets.hpp"
#include "ui/lesson/cards.hpp"
#include "ui/lesson/editor_pages.hpp"
#include "ui/lesson/wrapped_field.hpp"
#include "ui/status.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace carom {
namespace {

void lead_field(std::string_view caption) {
    const float column = ImGui::GetCursorPosX() + px(96);
    ImGui::AlignTextToFramePadding();
    label(caption, ui_colors().muted);
    ImGui::SameLine();
    ImGui::SetCursorPosX(column);
}

std::string numbered(std::string_view name, std::size_t index) { return fmt::format("{} {}", name, index + 1); }

// With what is wrong in its placeholders, or else how it will read.
void draw_prose(std::string_view caption, std::string_view name, std::string& text, const std::string* filled,
                const Scene& draft, int least_lines = 1) {
    lead_field(caption);
    ImGui::BeginGroup();
    wrapped_field(name, text, least_lines);
    bool is_sound = true;
    for (const std::string_view expression : placeholders_in(text)) {
        const Problem problem = facts_of(expression, draft, {}).problem;
        if (problem) paragraph(fmt::format("{{{}}}: {}", expression, *problem), ui_colors().error, Font::small);
        is_sound = is_sound && !problem;
    }
    if (is_sound && filled != nullptr && *filled != text) note("Reads: " + *filled);
    ImGui::EndGroup();
}

// With what is wrong in it, or else its value.
void draw_expression(std::string_view caption, const std::string& name, std::string& expression, std::string_view hint,
                     std::optional<double> value, const Scene& draft, const LiveLesson& live) {
    lead_field(caption);
    ImGui::BeginGroup();
    text_field(name, expression, hint);
    if (!trim_spaces(expression).empty()) {
        if (const Problem problem = facts_of(expression, draft, {}).problem) {
            paragraph(*problem, ui_colors().error, Font::small);
            name_control(name + " problem");
        } else if (value) {
            label("= " + lesson_number(*value, 6), ui_colors().good, Font::small);
        } else if (live.is_current()) {
            paragraph(fmt::format("It has no value within the lesson's {} s.", rounded_text(lesson_seconds(draft))),
                      ui_colors().warning, Font::small);
        } else {
            note("Running the scene…");
        }
    }
    ImGui::EndGroup();
}

template <class Item>
const Item* item_at(const std::vector<Item>& items, std::size_t index) {
    return index < items.size() ? &items[index] : nullptr;
}

// A line of text that can be taken out of its list.
void draw_lines(std::string_view caption, const std::string& name, std::vector<std::string>& lines,
                const std::vector<std::string>& filled, const Scene& draft) {
    for (std::size_t i = 0; i < lines.size(); ++i) {
        const std::string own = name + std::to_string(i + 1);
        const float left = ImGui::GetCursorPosX();
        ImGui::SetCursorPosX(left + px(66));
        const bool is_removed = icon_button(Icon::trash, "Remove " + own, "Take this out");
        ImGui::SameLine();
        ImGui::SetCursorPosX(left);
        draw_prose(numbered(caption, i), own, lines[i], item_at(filled, i), draft);
        if (is_removed) lines.erase(lines.begin() + static_cast<std::ptrdiff_t>(i--));
    }
}

enum class ListChange : std::uint8_t { none, raise, remove };

ListChange draw_item_heading(const std::string& title, bool is_first) {
    const float buttons =
        ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - 2 * ImGui::GetFrameHeight() - px(2);
    ImGui::AlignTextToFramePadding();
    label(title, 0, Font::bold);
    ImGui::SameLine();
    ImGui::SetCursorPosX(buttons);
    ImGui::BeginDisabled(is_first);
    const bool raises = icon_button(Icon::up, "Raise " + title, "Move it up");
    ImGui::EndDisabled();
    ImGui::SameLine(0, px(2));
    if (icon_button(Icon::trash, "Remove " + title, "Take it out")) return ListChange::remove;
    return raises ? ListChange::raise : ListChange::none;
}

template <class Item>
void change_list(std::vector<Item>& items, std::size_t index, ListChange change) {
    if (change == ListChange::raise) std::swap(items[index], items[index - 1]);
    if (change == ListChange::remove) items.erase(items.begin() + static_cast<std::ptrdiff_t>(index));
}

// The readouts that wait for a question go on waiting for that one.
void follow_questions(Lesson& lesson, std::size_t index, ListChange change) {
    const auto number = static_cast<double>(index + 1);
    for (Readout& readout : lesson.readouts) {
        std::optional<double>& after = readout.after_question;
        if (!after || change == ListChange::none) continue;
        if (change == ListChange::raise) {
            after = *after == number ? number - 1 : *after == number - 1 ? number : *after;
        } else if (*after >= number) {
            after = *after == number ? std::nullopt : std::optional(*after - 1);
        }
    }
}

template <class Item>
void draw_add_button(std::string_view text, std::string_view tip, std::vector<Item>& items) {
    ImGui::BeginDisabled(items.size() >= limits::readouts);
    if (button(text, tip)) items.emplace_back();
    ImGui::EndDisabled();
}

void draw_tolerance(LessonQuestion& question, std::size_t index) {
    lead_field("Unit");
    text_field(numbered("Answer unit", index), question.unit, "kg", px(90));
    ImGui::SameLine(0, px(14));
    label("Right within", ui_colors().muted);
    ImGui::SameLine();
    const std::string name = numbered("Within", index);
    if (question.tolerance) {
        number_box({name, "", "How far off an answer may be", 0, 1e40}, *question.tolerance, px(70));
    } else {
        number_box({name, "", "How far off an answer may be", 0, 100}, question.percent, px(70));
    }
    ImGui::SameLine();
    int kind = question.tolerance ? 1 : 0;
    if (segments("Kind of tolerance", kind, {"%", "units"}, px(110)))
        question.tolerance = kind == 1 ? std::optional(0.1) : std::nullopt;
}

void draw_right_choice(LessonQuestion& question, std::size_t index) {
    std::vector<std::string> titles{"None is marked"};
    for (std::size_t i = 0; i < question.choices.size(); ++i) titles.push_back(numbered("Choice", i));
    int chosen = 0;
    for (int i = 1; i < std::ssize(titles); ++i) chosen = parse_number(question.answer) == i ? i : chosen;
    lead_field("Right one");
    if (dropdown(numbered("Right choice", index), chosen, std::vector<std::string_view>(titles.begin(), titles.end()),
                 px(170)))
        question.answer = chosen == 0 ? "" : std::to_string(chosen);
}

void draw_question_fields(Scene& draft, std::size_t index, const LiveLesson& live) {
    LessonQuestion& question = draft.lesson.questions[index];
    const LessonQuestion* worked = item_at(live.worked().lesson.questions, index);
    const LessonQuestion filled = worked != nullptr ? *worked : question;
    draw_prose("Ask", numbered("Question", index), question.text, &filled.text, draft, 2);
    const std::size_t choices = question.choices.size();
    draw_lines("Choice", numbered("Choice", index) + ".", question.choices, filled.choices, draft);
    lead_field("");
    draw_add_button("Add a choice", "With choices, students pick one and type nothing", question.choices);
    name_control(numbered("Add a choice to", index));
    // Its number would now mean another choice, or a number to type.
    if (question.choices.size() < choices && parse_number(question.answer)) question.answer.clear();

    if (!question.choices.empty() && (question.answer.empty() || parse_number(question.answer))) {
        draw_right_choice(question, index);
    } else {
        draw_expression("Answer", numbered("Right answer", index), question.answer,
                        "A number or an expression; none for a question to think about",
                        worked != nullptr ? live.worked().answers[index] : std::nullopt, draft, live);
    }
    if (question.choices.empty()) draw_tolerance(question, index);
    draw_prose("Explanation", numbered("Explanation", index), question.explanation, &filled.explanation, draft);
}

void draw_readout_fields(Scene& draft, std::size_t index, const LiveLesson& live) {
    Readout& readout = draft.lesson.readouts[index];
    const Readout* filled = item_at(live.worked().lesson.readouts, index);
    const ReadoutValue value = index < live.readouts().size() ? live.readouts()[index] : ReadoutValue();
    draw_prose("Label", numbered("Label", index), readout.label, filled != nullptr ? &filled->label : nullptr, draft);
    draw_expression("Measured", numbered("Measured", index), readout.measured, "What the run gives", value.measured,
                    draft, live);
    draw_expression("Formula", numbered("Formula", index), readout.formula, "What theory gives, if you wish",
                    value.formula, draft, live);
    draw_prose("Equation", numbered("Equation", index), readout.equation,
               filled != nullptr ? &filled->equation : nullptr, draft);
    lead_field("Unit");
    text_field(numbered("Unit", index), readout.unit, "m/s", px(90));
    std::vector<std::string> titles{"Shown from the start"};
    for (std::size_t i = 0; i < draft.lesson.questions.size(); ++i)
        titles.push_back(numbered("Shown after question", i));
    auto after = static_cast<int>(std::min(readout.after_question.value_or(0), static_cast<double>(titles.size() - 1)));
    ImGui::SameLine(0, px(14));
    if (dropdown(numbered("Shown", index), after, std::vector<std::string_view>(titles.begin(), titles.end())))
        readout.after_question = after == 0 ? std::nullopt : std::optional<double>(after);
}

}  // namespace

void draw_text_page(Scene& draft, const LiveLesson& live) {
    lead_field("Name");
    text_field("Scene name", draft.name, "What the gallery and the title call this scene");
    draw_prose("Description", "Description", draft.description, &live.worked().description, draft, 5);
    draw_lines("Try", "Try ", draft.lesson.things_to_try, live.worked().lesson.things_to_try, draft);
    lead_field("");
    draw_add_button("Add a thing to try", "A sentence or two, listed under Try this", draft.lesson.things_to_try);
    lead_field("It takes");
    double seconds = lesson_seconds(draft);
    if (number_box(field_within(limits::seconds, "Lesson seconds", "By when everything has been measured"), seconds,
                   px(90)))
        draft.lesson.seconds = seconds;
}

void draw_questions_page(Scene& draft, const LiveLesson& live) {
    std::vector<LessonQuestion>& questions = draft.lesson.questions;
    if (questions.empty()) paragraph("Ask for a prediction, or for a number that students work out and check.");
    for (std::size_t i = 0; i < questions.size(); ++i) {
        ListChange change = ListChange::none;
        ImGui::PushID(static_cast<int>(i));
        draw_card([&] {
            change = draw_item_heading(numbered("Question", i), i == 0);
            draw_question_fields(draft, i, live);
        });
        ImGui::PopID();
        follow_questions(draft.lesson, i, change);
        change_list(questions, i, change);
    }
    draw_add_button("Add a question", "It is shown in the Lesson panel", questions);
}

void draw_readouts_page(Scene& draft, const LiveLesson& live) {
    std::vector<Readout>& readouts = draft.lesson.readouts;
    if (readouts.empty())
        paragraph("A readout shows something that the run measures, with a formula beside it if you wish.");
    for (std::size_t i = 0; i < readouts.size(); ++i) {
        ListChange change = ListChange::none;
        ImGui::PushID(static_cast<int>(i));
        draw_card([&] {
            change = draw_item_heading(numbered("Readout", i), i == 0);
            draw_readout_fields(draft, i, live);
        });
        ImGui::PopID();
        change_list(readouts, i, change);
    }
    draw_add_button("Add a readout", "It is shown in the Lesson panel", readouts);
}

void draw_expression_help(const Scene& draft) {
    const auto moving = std::ranges::find_if(draft.bodies, [](const BodyDef& body) { return body.model.moves(); });
    const std::string name = moving == draft.bodies.end() ? "ball" : name_in_expression(moving->label.name);
    std::vector<std::pair<std::string, std::string_view>> examples{
        {name + ".mass", "Also x, y, z, vx, vy, vz, speed, spin, kinetic, radius and e."},
        {"e, f, mu, g, t", "The scene's values, and the time."},
        {"px, kinetic", "Totals of momentum and energy."},
        {"start(" + name + ".vx)", "A value at t = 0."},
        {"after(1, " + name + ".vx)", "Just after the first impact; or before(…)."},
        {"peak(" + name + ", 1)", "The y at the top of its first rise."},
        {"when(" + name + ".x > 2, t)", "A value when a condition first holds."},
        {"+ - * / ^", "And sqrt, abs, sin, cos, tan, radians, min, max and if."},
        {"It has {" + name + ".mass} kg", "In any text, braces put the number in, so it never goes stale."}};
    if (!draft.mechanism.joints.empty()) {
        const JointDef& joint = draft.mechanism.joints.front();
        const bool has_tension = has_ends(joint.model.kind);
        examples.emplace(examples.begin() + 1, name_in_expression(joint.name) + (has_tension ? ".tension" : ".force"),
                         has_tension ? "Also length, stretch, force and impulse." : "Also torque and impulse.");
    }
    heading("Expressions");
    for (const auto& [example, meaning] : examples) {
        ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, px(1)});
        paragraph(example, ui_colors().accent);
        ImGui::PopStyleVar();
        note(meaning);
    }
}

}  // namespace carom
