// Names for bodies, each different from the rest.
#pragma once

#include "scene/scene.hpp"

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>

namespace carom {

class UniqueNames {
public:
    UniqueNames() = default;
    explicit UniqueNames(std::span<const BodyDef> bodies);
    explicit UniqueNames(std::span<const BodyLabel> labels);

    bool claim(const std::string& name);  // false if it is taken

    // Claims `wanted` if it is free, and otherwise the like with the next free number: ball, ball2, ball3.
    std::string make(const std::string& wanted);

private:
    std::unordered_set<std::string> taken_;
    std::unordered_map<std::string, std::size_t> last_number_;
};

// The body with this name, or else the only one that has it in another letter case. Throws InputError with the nearest.
std::size_t body_named(std::span<const BodyDef> bodies, std::string_view name);
std::size_t index_of_name(std::span<const std::string_view> names, std::string_view name);

// Makes the lesson's expressions, the lab's keys, the sliders and the view follow a body's new name.
void rename_in_lesson(Scene& scene, std::string_view old_name, std::string_view new_name);
void rename_part_in_lesson(Scene& scene, std::string_view old_name, std::string_view new_name);  // or a part's

struct NameChange {
    std::string from;
    std::string to;
    bool is_of_part = false;
};

// The same for several at once, where one's new name may be another's old one.
void rename_in_lesson(Scene& scene, std::span<const NameChange> changes);

}  // namespace carom
