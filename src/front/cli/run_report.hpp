// What `carom run` prints at the end.
#pragma once

#include "scene/readouts.hpp"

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

// A line that says what was approximate in the run, or nothing if all of it was exact.
std::string approximation_note(const World& world);

std::string report_as_json(const RunReport& report);
std::string report_for_people(const RunReport& report);

}  // namespace carom
