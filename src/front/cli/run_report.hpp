// What `carom run` prints at the end.
#pragma once

#include "core/ids.hpp"
#include "scene/readouts.hpp"

#include <cmath>
#include <span>
#include <string>
#include "scene/secrets.hpp"

namespace carom {

struct RunReport {
    const World& world;
    std::string title;
    double step_ms = 0;
    double worst_step_ms = 0;
    std::span<const Readout> readouts;
    std::vector<ReadoutValue> values;  // one for each readout
    Secrets secrets;
    std::uint64_t fallback_count = 0;
};

// A line that says what was approximate in the run, and one for joints that could not hold; or nothing.
std::string approximation_note(const World& world);

std::string report_as_json(const RunReport& report);
std::string report_for_people(const RunReport& report);

// A joint as `run` writes it. A number that a lab hides is NaN.
struct JointReport {
    std::string_view name;
    std::string_view kind;
    std::string_view state;
    double distance = NAN;
    double tension = NAN;
    Vec3 force{NAN};  // these three are on a
    Vec3 torque{NAN};
    Vec3 impulse{NAN};
};

JointReport joint_report(const World& world, JointId id, const Secrets& secrets);

}  // namespace carom
