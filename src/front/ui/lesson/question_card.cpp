#include "study/answers.hpp"
#include "study/worked_lesson.hpp"
#include "text/words.hpp"
#include "ui/imgui_compat.hpp"
#include "ui/lesson/cards.hpp"
#include "ui/status.hpp"
#include "ui/widget_parts.hpp"

#include <algorithm>

namespace carom {
namespace {

using Mark = Reply::Mark;

bool is_marked(const LessonQuestion& question) { return !trim_spaces(question.answer).empty(); }

std::string with_unit(double value, const std::string& unit, int digits = 4) {
    return lesson_number(value, digits) + (unit.empty() || unit == "°" ? "" : " ") + unit;
}

// The mark is given once, so it stands when a slider is moved afterwards.
void mark_reply(const LessonQuestion& question, const QuestionSetting& setting, Reply& reply) {
    if (reply.mark != Mark::waiting || !reply.given || !setting.right_is_known) return;
    reply.mark = Mark::unmarked;
    if (setting.right) reply.mark = is_right_answer(question, *setting.right, *reply.given) ? Mark::right : Mark::wrong;
    const bool may_try_again = setting.is_students_copy || question.choices.empty();
    reply.is_unfolded |= reply.mark == Mark::right || !is_marked(question) || !may_try_again;
}

bool draw_choice(const std::string& name, const std::string& text, bool is_chosen, ImU32 color,
                 std::optional<Icon> icon) {
    const UiColors& colors = ui_colors();
    const float indent = px(28);
    const std::string lines = broken_at_spaces(text, width_or_rest(-1) - indent - px(6), Font::body);
    const Control row = place_control(name, {width_or_rest(-1), text_size(lines).y + px(12)});
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const ImU32 ground = row.hovered ? colors.field_hovered : colors.field;
    list.AddRectFilled(row.from, row.to, styled(icon || is_chosen ? with_opacity(color, 0.16F) : ground), px(5));
    const ImVec2 dot{row.from.x + indent / 2, row.from.y + px(6) + font_size(Font::body) / 2};
    if (icon) {
        draw_icon(list, *icon, dot, px(16), color);
    } else {
        list.AddCircle(dot, px(6), styled(is_chosen ? color : colors.muted), 24, px(1.5F));
        if (is_chosen) list.AddCircleFilled(dot, px(3), color, 16);
    }
    draw_text(list, {row.from.x + indent, row.from.y + px(6)}, styled(0), lines);
    return row.clicked;
}

void draw_choices(const LessonQuestion& question, const QuestionSetting& setting, Reply& reply) {
    const UiColors& colors = ui_colors();
    for (std::size_t i = 1; i <= question.choices.size(); ++i) {
        const auto number = static_cast<double>(i);
        const bool is_chosen = reply.given == number;
        const bool shows_right = reply.is_unfolded && setting.right == number;
        const bool shows_wrong = is_chosen && reply.mark == Mark::wrong && !shows_right;
        const ImU32 color = shows_right ? colors.good : shows_wrong ? colors.warning : colors.accent;
        std::optional<Icon> icon;
        if (shows_right || shows_wrong) icon = shows_right ? Icon::check : Icon::close;
        const std::string name = "Choice " + std::to_string(setting.number) + "." + std::to_string(i);
        if (!draw_choice(name, question.choices[i - 1], is_chosen, color, icon)) continue;
        reply.given = number;
        reply.mark = Mark::waiting;
    }
}

void draw_answer_field(const LessonQuestion& question, const QuestionSetting& setting, Reply& reply) {
    const std::string name = "Answer " + std::to_string(setting.number);
    const float unit = std::min(px(70), text_size(question.unit).x);
    const float for_button = px(58);
    const float width = std::max(px(40), width_or_rest(-1) - for_button - unit - px(question.unit.empty() ? 6 : 12));
    if (text_field(name, reply.typed, "Your answer", width).changed) reply.mark = Mark::none;
    bool is_given = ImGui::IsItemDeactivated() && key_pressed(Key::enter);
    if (!question.unit.empty()) {
        ImGui::SameLine(0, px(6));
        label(elide(question.unit, unit), ui_colors().muted);
    }
    ImGui::SameLine(0, px(6));
    is_given |= primary_button("Check", "Is it close enough? (Enter)", for_button);
    name_control("Check " + std::to_string(setting.number));
    if (!is_given) return;
    reply.given = typed_answer(reply.typed, question.unit);
    reply.mark = reply.given ? Mark::waiting : Mark::not_a_number;
}

void draw_mark(const LessonQuestion& question, const QuestionSetting& setting, const Reply& reply) {
    constexpr int typed_digits = 8;
    const UiColors& colors = ui_colors();
    const bool is_choice = !question.choices.empty();
    const std::string given = with_unit(reply.given.value_or(0), question.unit, typed_digits);
    const std::string margin =
        question.tolerance ? with_unit(*question.tolerance, question.unit) : lesson_number(question.percent) + "%";
    switch (reply.mark) {
        case Mark::none: break;
        case Mark::waiting: note("Checking…"); break;
        case Mark::right:
            paragraph(is_choice ? "Right!" : "Right! " + given + " is within " + margin + ".", colors.good, Font::bold);
            break;
        case Mark::wrong:
            paragraph(!is_choice                 ? given + " is not within " + margin + ". Try again."
                      : setting.is_students_copy ? "Not that one. Try again."
                                                 : "Not this time.",
                      colors.warning, Font::bold);
            break;
        case Mark::unmarked:
            if (is_marked(question)) note("With the scene as it is now, this question has no answer to check against.");
            break;
        case Mark::not_a_number: paragraph("Type one number, such as 1.5 or 1,5.", colors.warning); break;
    }
}

}  // namespace

void draw_question(const LessonQuestion& question, const QuestionSetting& setting, Reply& reply) {
    ImGui::PushID(static_cast<int>(setting.number));
    draw_card([&] {
        label("Question " + std::to_string(setting.number), ui_colors().accent, Font::small);
        paragraph(question.text);
        const bool is_typed = question.choices.empty() && is_marked(question);
        if (is_typed) draw_answer_field(question, setting, reply);
        draw_choices(question, setting, reply);
        mark_reply(question, setting, reply);
        draw_mark(question, setting, reply);
        if (reply.is_unfolded) {
            if (is_typed && setting.right && !setting.is_students_copy)
                paragraph("The answer is " + with_unit(*setting.right, question.unit) + ".");
            if (!question.explanation.empty()) paragraph(question.explanation);
        } else if (!(setting.is_students_copy && is_marked(question))) {
            reply.is_unfolded = button("Show me", "Make your own prediction first");
            name_control("Show answer " + std::to_string(setting.number));
        }
    });
    ImGui::PopID();
}

}  // namespace carom
