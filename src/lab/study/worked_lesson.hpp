// A lesson with the numbers put into its texts, and the right answers to its questions.
#pragma once

#include "scene/scene.hpp"

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace carom {

struct WorkedLesson {
    std::string description;
    Lesson lesson;
    std::vector<std::optional<double>> answers;  // one for each question; not for a student's eyes
    bool is_whole = true;                        // false if the run that it needed was cancelled
};

// An expression is worked out at the start, unless it watches for something later: then the scene is run for
// lesson_seconds. A placeholder that is hidden or has no value becomes "?", and one that is no expression stays as it
// is.
WorkedLesson worked_lesson(const Scene& scene, const std::function<bool()>& cancelled = {});

// Only what is known at the start, which takes no time to speak of.
WorkedLesson worked_at_start(const Scene& scene);

// The scene's readouts, with the numbers put into their labels.
std::vector<Readout> with_labels_filled(const Scene& scene);

// At most `digits` digits, a true minus sign, and a power of ten as it is printed.
std::string lesson_number(double value, int digits = 4);

}  // namespace carom
