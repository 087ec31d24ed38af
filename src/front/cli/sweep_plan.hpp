// The runs of a sweep, and the columns of its table.
#pragma once

#include "scene/scene.hpp"

#include <string>
#include <vector>

namespace carom {

struct SweepAxis {
    std::string key;
    std::vector<std::string> values;  // as --set takes them
};

struct SweepPlan {
    Scene scene;
    std::vector<SweepAxis> axes;
    std::vector<Readout> results;  // a label and a measured expression each
    std::size_t runs = 1;
};

// Tries every value and result on the scene first, so that a slip shows at once. Throws InputError.
SweepPlan plan_sweep(Scene scene, const std::vector<std::string>& varied, const std::vector<std::string>& results);

// One for each axis. The last axis changes fastest.
std::vector<std::string> values_of_run(const SweepPlan& plan, std::size_t run);

Scene scene_of_run(const SweepPlan& plan, std::size_t run);

}  // namespace carom
