// The cards of the Lesson panel: a readout, and a question with the student's reply.
#pragma once

#include "scene/readouts.hpp"

#include <functional>
#include <optional>
#include <string>

namespace carom {

// Whatever `contents` draws, on a ground that stands out of the panel. Cards cannot be nested.
void draw_card(const std::function<void()>& contents);

void draw_readout(const Readout& readout, ReadoutValue value, bool is_early);

struct Reply {
    enum class Mark : std::uint8_t {
        none,
        waiting,  // for the right answer to be worked out
        right,
        wrong,
        unmarked,  // the question has no right answer, or the run gives none
        not_a_number,
    };

    std::string typed;
    std::optional<double> given;  // the number read, or that of the choice, from 1
    Mark mark = Mark::none;
    bool is_unfolded = false;  // the explanation, and the readouts that wait for this question
};

// In a students' copy nothing tells the answer but finding it.
struct QuestionSetting {
    std::size_t number = 1;
    std::optional<double> right;
    bool right_is_known = false;  // else it is still being worked out
    bool is_students_copy = false;
};

void draw_question(const LessonQuestion& question, const QuestionSetting& setting, Reply& reply);

}  // namespace carom
