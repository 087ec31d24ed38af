// The words of an expression that follow the name of a joint, a force or a burst, as in rope.tension.
#pragma once

#include "scene/scene.hpp"

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

namespace carom {

class World;

enum class PartSort : std::uint8_t { joint, force, burst };

struct NamedPart {
    std::string_view name;
    PartSort sort = PartSort::joint;
    std::uint32_t index = 0;  // in the list of its sort
};

std::vector<NamedPart> named_parts(const MechanismDef& parts);
std::vector<NamedPart> named_parts(const Mechanism& parts);

struct PartWord {
    std::string_view name;
    PartSort sort = PartSort::joint;
    bool is_result = false;  // it is known only at the end of a step
    std::function<double(const World&, std::uint32_t index)> value;
};

// Every key that holds a number or a switch is a word too.
std::span<const PartWord> part_words();

}  // namespace carom
