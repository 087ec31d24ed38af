// What `carom run` prints at the end.
#pragma once

#include "scene/readouts.hpp"

#include <span>
#include <string>

namespace carom {

struct RunReport {
    const World& world;
    std::string title;
    double step_ms = 0;
    std::span<const Readout> readouts;
    std::vector<ReadoutValue> values;  // one for each readout
};

std::string report_as_json(const RunReport& report);
std::string report_for_people(const RunReport& report);

}  // namespace carom
