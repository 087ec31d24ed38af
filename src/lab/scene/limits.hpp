// What a scene may hold. The reader, --set and the window's fields all ask here.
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

inline constexpr std::size_t bodies = 500'000;
inline constexpr std::size_t planes = 1000;
inline constexpr std::size_t bodies_in_one_spot = 250;
inline constexpr std::size_t pairs_sharing_a_spot = 250'000;
inline constexpr std::size_t name_bytes = 1000;
inline constexpr std::size_t text_bytes = 100'000;
inline constexpr std::size_t readouts = 100;

inline constexpr Range camera_target{"target", -1e12, 1e12, "m"};
inline constexpr Range camera_yaw{"yaw", -1e9, 1e9, "degrees"};
inline constexpr Range camera_pitch{"pitch", -90, 90, "degrees"};
inline constexpr Range camera_distance{"distance", 1e-9, 1e12, "m"};
inline constexpr Range arrow_scale{"an arrow scale", 1e-40, 1e40, ""};
inline constexpr Range seconds{"seconds", 0, 1e9, "s"};
inline constexpr Range lesson_number{"number", -1e9, 1e9, ""};
inline constexpr Range tolerance{"tolerance", 0, 1e40, ""};

}  // namespace limits

// A sentence for the user, such as "e must be from 0 to 1, not 7"; none if all is well.
using Problem = std::optional<std::string>;

Problem problem_with(double value, const Range& range);
Problem problem_with(const Vec3& value, const Range& range);
Problem problem_with(const Settings& settings);
Problem problem_with(const BodyDef& body);
Problem problem_with_name(std::string_view name);
Problem problem_with_crowding(std::span<const BodyDef> bodies);  // too many in all, or in one spot
Problem problem_with(const Scene& scene);                        // all of the above, and repeated names

}  // namespace carom
