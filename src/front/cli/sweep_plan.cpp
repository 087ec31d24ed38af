#include "cli/sweep_plan.hpp"

#include "scene/expression/tokens.hpp"
#include "scene/limits.hpp"
#include "scene/readouts.hpp"
#include "scene/scene_file.hpp"
#include "text/numbers.hpp"
#include "text/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include "scene/expression/facts.hpp"
#include "study/worked_lesson.hpp"

namespace carom {
namespace {

constexpr std::size_t most_sweep_runs = 10'000'000;
constexpr double most_values_in_range = 100'000;

// Not inside brackets, so that a vector stays whole.
std::vector<std::string> split_outside_brackets(std::string_view text, char separator) {
    std::vector<std::string> parts(1);
    int depth = 0;
    for (const char c : text) {
        depth += c == '[' || c == '{' ? 1 : c == ']' || c == '}' ? -1 : 0;
        if (c == separator && depth == 0) {
            parts.emplace_back();
        } else {
            parts.back() += c;
        }
    }
    for (std::string& part : parts) part = std::string(trim_spaces(part));
    return parts;
}

void append_range(std::vector<std::string>& values, const std::vector<std::string>& parts) {
    std::vector<double> numbers;
    numbers.reserve(parts.size());
    for (const std::string& part : parts) numbers.push_back(parse_number(part).value_or(infinity));
    if (numbers.size() != 3 || !std::isfinite(numbers[1] - numbers[0]))
        throw InputError("a range is FIRST:LAST:COUNT, such as 0:1:21");
    const double count = numbers[2];
    if (count < 1 || count > most_values_in_range || count != std::floor(count)) {
        throw InputError(fmt::format("the third number is how many values, not the step: a whole number from 1 to {}",
                                     most_values_in_range));
    }
    const double scale = std::max(std::abs(numbers[0]), std::abs(numbers[1]));
    const auto last = static_cast<int>(count) - 1;
    values.push_back(exact_text(numbers[0]));
    for (int i = 1; i < last; ++i) {
        // Rounded, so that 0.1:0.5:5 holds 0.3, and not 0.30000000000000004.
        const double value = (numbers[0] * (last - i) + numbers[1] * i) / last;
        values.push_back(rounded_text(std::abs(value) < 1e-15 * scale ? 0 : value, 15));
    }
    if (last > 0) values.push_back(exact_text(numbers[1]));
}

// The keys of the contact may go without its name.
bool is_same_key(const std::string& a, const std::string& b) {
    return a == b || a == "contact." + b || b == "contact." + a;
}

SweepAxis axis_from(const std::string& argument) {
    const std::size_t equals = argument.rfind('=');
    if (equals == std::string::npos)
        throw InputError("expected KEY=VALUES, such as contact.e=0:1:21 or ball.mass=1,2,5");
    SweepAxis axis{std::string(trim_spaces(std::string_view(argument).substr(0, equals)))};
    for (const std::string& item : split_outside_brackets(argument.substr(equals + 1), ',')) {
        if (const auto parts = split_outside_brackets(item, ':'); parts.size() > 1) {
            append_range(axis.values, parts);
        } else {
            axis.values.push_back(item);
        }
    }
    return axis;
}

// An expression that ends in NAME = ... gives its column that name.
Readout result_from(const std::string& expression) {
    Readout result{.label = std::string(trim_spaces(expression)), .measured = expression};
    const std::vector<Token> tokens = tokens_of(expression);
    if (tokens.size() == 1) throw InputError("it is empty");
    std::size_t last_part = 0;
    for (std::size_t i = 0; i + 2 < tokens.size(); ++i) last_part = tokens[i].is(";") ? i + 1 : last_part;
    if (tokens[last_part + 1].is("=")) result.label = tokens[last_part].text;
    return result;
}

std::vector<Readout> usual_results(const Scene& scene) {
    constexpr std::ptrdiff_t most_bodies_listed = 10;
    std::vector<Readout> results;
    for (const Readout& readout : with_labels_filled(scene)) {
        if (!readout.formula.empty())
            results.push_back({.label = readout.label + " (formula)", .measured = readout.formula});
        if (!readout.measured.empty()) results.push_back({.label = readout.label, .measured = readout.measured});
    }
    for (const char* name : {"impact_count", "approximate_impact_count", "kinetic", "potential", "lost_to_restitution",
                             "lost_to_friction", "numerical_error"})
        results.push_back(result_from(name));
    const auto moves = [](const BodyDef& body) { return body.model.moves(); };
    const bool lists_bodies = std::count_if(scene.bodies.begin(), scene.bodies.end(), moves) <= most_bodies_listed;
    for (const BodyDef& body : scene.bodies) {
        if (!lists_bodies || !moves(body)) continue;
        for (const char* part : {".x", ".y", ".z", ".vx", ".vy", ".vz", ".wx", ".wy", ".wz"})
            results.push_back(
                {.label = body.label.name + part, .measured = name_in_expression(body.label.name) + part});
    }
    // New columns go last, so that scripts which count the others keep working.
    results.push_back(result_from("bulk_step_count"));
    return results;
}

template <class Work>
void blaming_option(const std::string& option, const std::string& argument, const Work& work) {
    try {
        work();
    } catch (const InputError& error) {
        throw InputError({.path = option + " " + argument}, error.cause());
    }
}

}  // namespace

SweepPlan plan_sweep(Scene scene, const std::vector<std::string>& varied, const std::vector<std::string>& results) {
    SweepPlan plan{.scene = scene};
    for (const std::string& argument : varied) {
        blaming_option("--vary", argument, [&] {
            SweepAxis axis = axis_from(argument);
            for (const SweepAxis& other : plan.axes) {
                if (is_same_key(other.key, axis.key)) throw InputError("this key is varied twice");
            }
            if (axis.values.size() > most_sweep_runs / plan.runs)
                throw InputError(fmt::format("that makes more than the limit of {} runs", most_sweep_runs));
            for (const std::string& value : axis.values) apply_override(scene, axis.key + "=" + value);
            plan.runs *= axis.values.size();
            plan.axes.push_back(std::move(axis));
        });
    }
    const Secrets secrets(scene);
    for (const std::string& expression : results) {
        blaming_option("--result", expression, [&] {
            const Readout result = result_from(expression);
            const ExpressionFacts facts = facts_of(result.measured, scene, secrets);
            if (facts.problem) throw InputError(*facts.problem);
            if (facts.reads_hidden) throw InputError("this would give away a value that the lab hides");
            plan.results.push_back(result);
        });
    }
    if (results.empty()) plan.results = usual_results(plan.scene);
    std::erase_if(plan.results, [&](const Readout& one) {
        return secrets.hides_anything() && facts_of(one.measured, scene, secrets).reads_hidden;
    });
    return plan;
}

std::vector<std::string> values_of_run(const SweepPlan& plan, std::size_t run) {
    std::vector<std::string> values(plan.axes.size());
    for (std::size_t i = plan.axes.size(); i-- > 0; run /= plan.axes[i].values.size())
        values[i] = plan.axes[i].values[run % plan.axes[i].values.size()];
    return values;
}

Scene scene_of_run(const SweepPlan& plan, std::size_t run) {
    Scene scene = plan.scene;
    const std::vector<std::string> values = values_of_run(plan, run);
    for (std::size_t i = 0; i < values.size(); ++i) apply_override(scene, plan.axes[i].key + "=" + values[i]);
    if (const Problem problem = problem_with_crowding(scene.bodies)) throw InputError(*problem);
    return scene;
}

}  // namespace carom
