#include "study/worked_lesson.hpp"

#include "scene/expression/facts.hpp"
#include "scene/placeholders.hpp"
#include "study/scene_run.hpp"
#include "text/numbers.hpp"
#include "text/words.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

namespace carom {
namespace {

struct WorkedExpression {
    ExpressionFacts facts;
    std::optional<double> value;
};

using WorkedExpressions = std::map<std::string, WorkedExpression, std::less<>>;

// Works out those that need a run, or else those that do not. False if it was cancelled.
bool work_out(WorkedExpressions& all, const Scene& scene, bool by_running, const std::function<bool()>& cancelled) {
    constexpr double left_by_rounding = 1e-9;  // of a zero, after a run
    std::vector<Readout> readouts;
    for (const auto& [text, one] : all) {
        if (!one.facts.problem && one.facts.needs_run == by_running) readouts.push_back({.measured = text});
    }
    if (readouts.empty()) return true;
    const RunOutcome outcome = run_scene(scene.settings, scene.bodies, scene.mechanism,
                                         {.steps = by_running ? steps_in(lesson_seconds(scene), scene.settings) : 0,
                                          .readouts = readouts,
                                          .should_stop = [&](const World&) { return cancelled && cancelled(); }});
    if (outcome.stopped_early) return false;
    for (std::size_t i = 0; i < readouts.size(); ++i) {
        const std::optional<double> value = outcome.values[i].measured;
        all[readouts[i].measured].value = by_running && value && std::abs(*value) < left_by_rounding ? 0 : value;
    }
    return true;
}

// 2 × (−3) and (−3)², but v = −3.
bool needs_brackets(std::string_view before, std::string_view after) {
    constexpr auto operators = std::to_array<std::string_view>({"+", "−", "-", "×", "·", "*", "/", "÷"});
    return after.starts_with("²") || after.starts_with("³") ||
           std::ranges::any_of(operators, [&](auto sign) { return trim_spaces(before).ends_with(sign); });
}

}  // namespace

WorkedLesson worked_lesson(const Scene& scene, const std::function<bool()>& cancelled) {
    WorkedLesson worked{scene.description, scene.lesson};
    const std::vector<std::string*> texts = lesson_texts(worked.description, worked.lesson);
    const Secrets secrets(scene);
    WorkedExpressions all;
    const auto add = [&](std::string_view expression) {
        if (!all.contains(expression)) all[std::string(expression)].facts = facts_of(expression, scene, secrets);
    };
    for (const std::string* text : texts) std::ranges::for_each(placeholders_in(*text), add);
    for (const LessonQuestion& question : scene.lesson.questions) add(question.answer);
    work_out(all, scene, false, {});
    worked.is_whole = work_out(all, scene, true, cancelled);

    const auto fill = [&](std::string_view before, std::string_view expression, std::string_view after) -> std::string {
        const WorkedExpression& one = all.find(expression)->second;
        // Texts from before there were placeholders may hold braces, as in "{1}".
        if (one.facts.problem || parse_number(expression)) return "{" + std::string(expression) + "}";
        if (one.facts.reads_hidden || !one.value) return "?";
        const std::string number = lesson_number(*one.value);
        return *one.value < 0 && needs_brackets(before, after) ? "(" + number + ")" : number;
    };
    for (std::string* text : texts) *text = with_placeholders_replaced(*text, fill);
    for (const LessonQuestion& question : scene.lesson.questions) worked.answers.push_back(all[question.answer].value);
    return worked;
}

WorkedLesson worked_at_start(const Scene& scene) {
    return worked_lesson(scene, [] { return true; });
}

std::vector<Readout> with_labels_filled(const Scene& scene) {
    const auto has_placeholder = [](const Readout& readout) { return !placeholders_in(readout.label).empty(); };
    if (std::ranges::none_of(scene.lesson.readouts, has_placeholder)) return scene.lesson.readouts;
    return worked_lesson(scene).lesson.readouts;
}

std::string lesson_number(double value, int digits) {
    constexpr auto raised = std::to_array<std::string_view>({"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"});
    constexpr int most_plain_digits = 7;  // 12,350 is written out, though only four of its digits count
    const double rounded = parse_number(rounded_text(std::abs(value), digits)).value_or(0);
    const std::string plain = rounded_text(rounded, std::max(digits, most_plain_digits));
    const std::size_t e = plain.find('e');
    std::string text = (value < 0 ? "−" : "") + plain.substr(0, e);
    if (e == std::string::npos) return text;
    text += plain[e + 1] == '-' ? "×10⁻" : "×10";
    for (const char digit : plain.substr(plain.find_first_not_of('0', e + 2))) text += raised.at(digit - '0');
    return text;
}

}  // namespace carom
