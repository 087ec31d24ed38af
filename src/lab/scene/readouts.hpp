// Takes a lesson's measurements from a run. docs/scene-files.md describes the expressions.
#pragma once

#include "scene/scene.hpp"

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace carom {

class World;

struct ReadoutValue {
    std::optional<double> formula;   // none where it does not apply
    std::optional<double> measured;  // none until it has happened
    bool agrees = false;             // both are there, and within the tolerance
    std::string problem;             // why an expression cannot be worked out, such as a deleted body
};

struct MeasuringPlan;

// A small value. To rewind, keep a copy beside each snapshot and restore the two together.
class Measurer {
public:
    Measurer() = default;

    // `start` is the world before its first step. Never throws: a bad expression shows as its readout's problem.
    Measurer(std::span<const Readout> readouts, const World& start);

    // Whether steps must record their impacts.
    bool needs_impacts() const;

    // Call after every step.
    void observe(const World& world);

    // One for each readout. Formulas use the world's present settings, so they follow the sliders at once.
    std::vector<ReadoutValue> values(const World& world) const;

    // Whether a setting was changed, or a body pushed or edited, after the start. What was measured may then differ
    // from the formula until a restart.
    bool disturbed(const World& world) const;

private:
    std::shared_ptr<const MeasuringPlan> plan_;
    std::vector<double> memory_;
    bool disturbed_ = false;
};

// How long the lesson says it takes, or else 5 s.
double lesson_seconds(const Scene& scene);

}  // namespace carom
