// What a scene may hold. The reader, --set and the window's fields all ask here.
#pragma once

#include "scene/scene.hpp"

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace carom {

struct Range {
    std::string_view name;
    double least = 0;
    double most = 0;
    std::string_view unit;
};

namespace limits {

inline constexpr std::size_t bodies = 500'000;
inline constexpr std::size_t planes = 1000;
inline constexpr std::size_t bodies_in_one_spot = 250;
inline constexpr std::size_t name_bytes = 1000;
inline constexpr std::size_t text_bytes = 100'000;
inline constexpr std::size_t readouts = 100;

// For a vector, the range of each component.
inline constexpr Range e{"e", 0, 1, ""};
inline constexpr Range f{"f", -1, 1, ""};
inline constexpr Range mu{"mu", 0, unlimited, ""};
inline constexpr Range mu_static{"mu_static", 0, unlimited, ""};
inline constexpr Range rolling{"rolling", 0, 100, ""};
inline constexpr Range gravity{"gravity", -1e6, 1e6, "m/s²"};
inline constexpr Range time_step{"time_step", 1e-7, 10, "s"};
inline constexpr Range rest_speed{"rest_speed", 0, 1e6, "m/s"};
inline constexpr Range radius{"radius", 1e-5, 1e7, "m"};
inline constexpr Range size{"size", 1e-5, 1e7, "m"};
inline constexpr Range mass{"mass", 1e-15, 1e25, "kg"};
inline constexpr Range inertia{"inertia", 1e-30, 1e40, "kg·m²"};
inline constexpr Range position{"position", -1e9, 1e9, "m"};
inline constexpr Range velocity{"velocity", -1e6, 1e6, "m/s"};
inline constexpr Range angular_velocity{"angular_velocity", -1e6, 1e6, "rad/s"};
inline constexpr Range camera_pitch{"pitch", -90, 90, "degrees"};
inline constexpr Range camera_distance{"distance", 1e-9, 1e12, "m"};
inline constexpr Range arrow_scale{"an arrow scale", 1e-40, 1e40, ""};
inline constexpr Range seconds{"seconds", 0, 1e9, "s"};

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
