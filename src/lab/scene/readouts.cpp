#include "scene/readouts.hpp"

#include "scene/expression/program.hpp"
#include "text/errors.hpp"
#include "text/words.hpp"
#include "world/world.hpp"

#include <algorithm>

namespace carom {
namespace {

// Three digits agree, as a textbook would print them. The floor serves a formula whose value is 0.
constexpr double usual_relative_tolerance = 1e-3;
constexpr double least_usual_tolerance = 1e-6;

constexpr double usual_lesson_seconds = 5;  // enough for a drop and its bounces

}  // namespace

struct MeasuringPlan {
    struct Row {
        std::optional<TermIndex> formula;
        std::optional<TermIndex> measured;
        std::optional<double> tolerance;
        std::string problem;
    };

    Program program;
    std::vector<Row> rows;
    Settings settings;
    std::vector<BodyModel> models;
    Mechanism mechanism;
};

Measurer::Measurer(std::span<const Readout> readouts, const World& start) {
    if (readouts.empty()) return;
    const auto plan = std::make_shared<MeasuringPlan>();
    plan->settings = start.settings();
    plan->mechanism = start.mechanism();
    plan->models.assign(start.models().begin(), start.models().end());
    std::vector<std::string_view> names;
    for (const BodyLabel& label : start.labels()) names.emplace_back(label.name);
    const std::vector<NamedPart> parts = named_parts(start.mechanism());

    for (const Readout& readout : readouts) {
        MeasuringPlan::Row row{.tolerance = readout.tolerance};
        const auto compiled = [&](const std::string& expression) -> std::optional<TermIndex> {
            try {
                if (!trim_spaces(expression).empty())
                    return compile_expression(plan->program, expression, names, parts);
            } catch (const InputError& error) {
                row.problem = error.cause();
            }
            return std::nullopt;
        };
        row.measured = compiled(readout.measured);
        row.formula = compiled(readout.formula);
        plan->rows.push_back(row);
    }
    memory_ = first_memory(plan->program, start);
    plan_ = plan;
}

bool Measurer::needs_impacts() const { return plan_ && watches_impacts(plan_->program); }

void Measurer::observe(const World& world) {
    if (!plan_) return;
    disturbed_ = disturbed_ || world.hand().has_value() || world.settings() != plan_->settings;
    update_memory(plan_->program, memory_, world);
}

std::vector<ReadoutValue> Measurer::values(const World& world) const {
    std::vector<ReadoutValue> values;
    if (!plan_) return values;
    const auto value_of = [&](const std::optional<TermIndex>& term) {
        const double value = term ? term_value(plan_->program, memory_, *term, {&world}) : no_value;
        return std::isfinite(value) ? std::optional(value) : std::nullopt;
    };
    for (const MeasuringPlan::Row& row : plan_->rows) {
        ReadoutValue value{
            .formula = value_of(row.formula), .measured = value_of(row.measured), .problem = row.problem};
        if (value.formula && value.measured) {
            const double tolerance = row.tolerance.value_or(
                std::max(usual_relative_tolerance * std::abs(*value.formula), least_usual_tolerance));
            value.agrees = std::abs(*value.measured - *value.formula) <= tolerance;
        }
        values.push_back(value);
    }
    return values;
}

bool Measurer::disturbed(const World& world) const {
    if (!plan_) return false;
    const auto models = world.models();
    return disturbed_ || world.settings() != plan_->settings || world.totals().energy.added_by_user != 0 ||
           world.mechanism() != plan_->mechanism ||
           !std::equal(models.begin(), models.end(), plan_->models.begin(), plan_->models.end());
}

double lesson_seconds(const Scene& scene) { return scene.lesson.seconds.value_or(usual_lesson_seconds); }

}  // namespace carom
