#include "ui/files/question.hpp"

#include "ui/imgui_compat.hpp"
#include "ui/widgets.hpp"

#include <algorithm>

namespace carom {

void QuestionDialog::ask(Question question) {
    question_ = std::move(question);
    is_open_ = true;
    frames_shown_ = 0;
}

void QuestionDialog::draw() {
    if (!begin_dialog(question_.title, is_open_, {520, 0})) return;
    paragraph(question_.text);
    ImGui::Dummy({1, px(8)});

    const auto width_of = [](const Answer& answer) {
        return std::max(px(84), text_size(answer.text, Font::bold).x + px(24));
    };
    float width = -ImGui::GetStyle().ItemSpacing.x;
    for (const Answer& answer : question_.answers) width += width_of(answer) + ImGui::GetStyle().ItemSpacing.x;
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(0.0F, ImGui::GetContentRegionAvail().x - width));

    // The Enter that led to the question must not answer it too.
    const bool entered = ++frames_shown_ > 2 && ImGui::IsWindowFocused() && key_pressed(Key::enter);
    std::function<void()> then;
    for (const Answer& answer : question_.answers) {
        const bool is_last = &answer == &question_.answers.back();
        if (is_last ? primary_button(answer.text, answer.tip, width_of(answer)) || entered
                    : button(answer.text, answer.tip, width_of(answer))) {
            then = answer.then;
            is_open_ = false;
        }
        if (!is_last) ImGui::SameLine();
    }
    end_dialog();
    if (then) then();
}

}  // namespace carom
