#include "study/answers.hpp"

#include "scene/lab.hpp"
#include "study/worked_lesson.hpp"
#include "text/csv.hpp"
#include "text/errors.hpp"
#include "text/numbers.hpp"
#include "text/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace carom {
namespace {

void replace_every(std::string& text, std::string_view old_part, std::string_view new_part) {
    for (std::size_t at = text.find(old_part); at != std::string::npos; at = text.find(old_part, at + new_part.size()))
        text.replace(at, old_part.size(), new_part);
}

bool has_answer(const LessonQuestion& question) { return !trim_spaces(question.answer).empty(); }

}  // namespace

std::optional<double> typed_answer(std::string_view typed, std::string_view unit) {
    typed = trim_spaces(typed);
    if (typed.ends_with(unit)) typed.remove_suffix(unit.size());
    std::string text(typed);
    replace_every(text, ",", ".");
    replace_every(text, "−", "-");
    for (const std::string_view times : {"×", "x", "*", "·"}) {
        replace_every(text, fmt::format(" {} ", times), times);
        replace_every(text, fmt::format("{}10^", times), "e");
    }
    const std::size_t slash = text.find('/');
    const std::optional<double> above = parse_number(text.substr(0, slash));
    const std::optional<double> below = slash == std::string::npos ? 1 : parse_number(text.substr(slash + 1));
    if (!above || !below || !std::isfinite(*above / *below)) return std::nullopt;
    return *above / *below;
}

double answer_tolerance(const LessonQuestion& question, double right) {
    if (!question.choices.empty()) return 0;
    return question.tolerance.value_or(std::abs(right) * question.percent / 100);
}

bool is_right_answer(const LessonQuestion& question, double right, double given) {
    constexpr double rounding = 1e-9;  // so that an answer on the very edge of the tolerance counts
    return std::abs(given - right) <= answer_tolerance(question, right) + rounding * std::abs(right);
}

std::vector<double> student_numbers(std::string_view list) {
    constexpr double most_students = 10'000;
    std::string text(list);
    replace_every(text, "–", "-");
    std::vector<double> numbers;
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t end = std::min(text.find(',', start), text.size());
        const std::string part = text.substr(start, end - start);
        const auto whole = [&](const std::string& digits) {
            const double number = parse_number(digits).value_or(-1);
            if (number != std::floor(number) || problem_with(number, limits::student))
                throw InputError(in_quotes(trim_spaces(part)) + " is not a student number, or a range such as 1-30");
            return number;
        };
        const std::size_t dash = part.find('-');
        const double first = whole(part.substr(0, dash));
        const double last = dash == std::string::npos ? first : whole(part.substr(dash + 1));
        if (last < first) throw InputError(in_quotes(trim_spaces(part)) + " runs backwards");
        if (static_cast<double>(numbers.size()) + last - first >= most_students)
            throw InputError(fmt::format("a key has at most {} students", most_students));
        for (int i = 0; i <= last - first; ++i) numbers.push_back(first + i);
        start = end + 1;
    }
    return numbers;
}

AnswerKey answer_key(const Scene& scene, const std::vector<double>& students, const std::function<bool()>& cancelled) {
    if (scene.lab.is_students_copy)
        throw InputError("this is a students' copy; the key is made from the teacher's file");
    if (const Problem problem = problem_with_lab(scene)) throw InputError(*problem);
    const std::vector<LessonQuestion>& questions = scene.lesson.questions;
    AnswerKey key{{"student"}};
    for (const VariedValue& varied : scene.lab.varied) key.headings.push_back(varied.key);
    for (std::size_t i = 0; i < questions.size(); ++i) {
        if (!has_answer(questions[i])) continue;
        const std::string unit = questions[i].unit.empty() ? "" : " (" + questions[i].unit + ")";
        const bool is_choice = !questions[i].choices.empty();
        key.headings.push_back(is_choice ? fmt::format("choice {}", i + 1) : fmt::format("answer {}{}", i + 1, unit));
        if (!is_choice) key.headings.push_back(fmt::format("tolerance {}", i + 1));
    }
    if (key.headings.size() == 1) throw InputError("no question has an answer and no value varies, so there is no key");

    for (const double student : students) {
        Scene own = scene;
        give_student_values(own, student);
        const WorkedLesson worked = worked_lesson(own, cancelled);
        if (cancelled && cancelled()) break;
        std::vector<double>& row = key.rows.emplace_back(1, student);
        for (const VariedValue& varied : scene.lab.varied) row.push_back(varied_value(varied, scene.lab.seed, student));
        for (std::size_t i = 0; i < questions.size(); ++i) {
            if (!has_answer(questions[i])) continue;
            row.push_back(worked.answers[i].value_or(NAN));
            if (questions[i].choices.empty()) row.push_back(answer_tolerance(questions[i], row.back()));
        }
    }
    return key;
}

std::string answer_key_csv(const AnswerKey& key) {
    constexpr int marking_digits = 6;
    CsvWriter csv;
    for (const std::string& heading : key.headings) csv.text(heading);
    csv.end_row();
    for (const std::vector<double>& row : key.rows) {
        csv.number(row.front());
        for (std::size_t i = 1; i < row.size(); ++i)
            csv.number(parse_number(rounded_text(row[i], marking_digits)).value_or(NAN));
        csv.end_row();
    }
    return csv.take();
}

}  // namespace carom
