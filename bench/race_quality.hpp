// Judges the state in which a scene of the race ended.
#pragma once

#include "race_scenes.hpp"

#include <filesystem>

namespace carom {

// A few figures in words. `result` is what `run --json` printed.
std::string judge_result(RaceKind kind, const Scene& scene, const std::filesystem::path& result);

}  // namespace carom
