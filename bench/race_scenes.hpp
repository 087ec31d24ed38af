// The scenes of the race. Each is timed over its first 300 steps, with sleep off.
#pragma once

#include "scene/scene.hpp"

#include <functional>

namespace carom {

enum class RaceKind { pyramids, pile, gas, chains };

struct RaceScene {
    std::string name;
    RaceKind kind;
    std::function<Scene()> make;
};

std::vector<RaceScene> race_scenes();

// The same pile at two sizes.
std::vector<RaceScene> scaling_scenes();

}  // namespace carom
