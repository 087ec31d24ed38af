// Marks a student's answer, and makes the teacher's key.
#pragma once

#include "scene/scene.hpp"

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace carom {

// A number as a student types it: with a decimal point or comma, as a fraction, as 2×10^3, with or without its unit.
std::optional<double> typed_answer(std::string_view typed, std::string_view unit);

double answer_tolerance(const LessonQuestion& question, double right);
bool is_right_answer(const LessonQuestion& question, double right, double given);

// From a list such as "1-30, 41". Throws InputError.
std::vector<double> student_numbers(std::string_view list);

// A row of headings, and then a row for each student: their own values, and each answer with its tolerance.
struct AnswerKey {
    std::vector<std::string> headings;
    std::vector<std::vector<double>> rows;  // NaN where the run gives no answer
};

// Throws InputError for a students' copy or a faulty lab. It stops short once `cancelled` returns true.
AnswerKey answer_key(const Scene& scene, const std::vector<double>& students,
                     const std::function<bool()>& cancelled = {});
std::string answer_key_csv(const AnswerKey& key);

}  // namespace carom
