// What a scene may hold. The range of each value comes from the table of keys.
#pragma once

#include "scene/scene.hpp"
#include "world/ranges.hpp"

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace carom {

namespace limits {

// Each is far above real use, and keeps a faulty file from taking all the memory or time. Every plane is tested against
// every body, and bodies heaped in one spot make a contact for each pair.
inline constexpr std::size_t bodies = 500'000;
inline constexpr std::size_t parts = 100'000;  // joints, and as many forces and bursts
inline constexpr std::size_t planes = 1000;
inline constexpr std::size_t bodies_in_one_spot = 250;
inline constexpr std::size_t pairs_sharing_a_spot = 250'000;
inline constexpr std::size_t name_bytes = 1000;
inline constexpr std::size_t text_bytes = 100'000;
inline constexpr std::size_t readouts = 100;
inline constexpr std::size_t measuring_tools = 16;  // more rulers could not be read in one picture
inline constexpr std::size_t lab_keys = 1000;

inline constexpr Range seconds{"seconds", 0, 1e9, "s"};
inline constexpr Range student{"a student number", 0, 1e15, ""};  // a double holds every whole number up to here

}  // namespace limits

// A sentence for the user, such as "e must be from 0 to 1, not 7"; none if all is well.
using Problem = std::optional<std::string>;

Problem problem_with(double value, const Range& range);
Problem problem_with(const Vec3& value, const Range& range);
Problem problem_with(const Settings& settings);
Problem problem_with(const BodyDef& body);
Problem problem_with_name(std::string_view name);
Problem problem_with_crowding(std::span<const BodyDef> bodies);  // too many in all, or in one spot
Problem problem_with_parts(const Scene& scene);                  // its joints, forces and bursts
Problem problem_with(const Scene& scene);                        // all of the above, and repeated names

}  // namespace carom
