// The impact record as `run --impacts` and `explain --json` write it, and `check` reads it.
#pragma once

#include "dynamics/records.hpp"
#include "text/json_writer.hpp"
#include "world/body_def.hpp"

#include <span>
#include <string>
#include <string_view>

namespace carom {

// One line, with its line break. `labels` is indexed by body id.
std::string impact_line(const ImpactRecord& impact, std::span<const BodyLabel> labels);

// The same members, into an object that is already open.
void write_impact_members(JsonWriter& json, const ImpactRecord& impact, std::span<const BodyLabel> labels);

std::string_view state_name(FrictionState state);

// A body that `labels` does not hold is called by its number.
std::string body_name(std::span<const BodyLabel> labels, BodyId id);

}  // namespace carom
