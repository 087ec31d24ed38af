// The values that a world takes, whether from a scene file or through the library.
#pragma once

#include "collision/shape.hpp"
#include "dynamics/surface.hpp"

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

// For a vector, the range of each component.
inline constexpr Range e{"e", 0, 1, ""};
inline constexpr Range f{"f", -1, 1, ""};
inline constexpr Range mu{"mu", 0, unlimited, ""};
inline constexpr Range mu_static{"mu_static", 0, unlimited, ""};
inline constexpr Range rolling{"rolling", 0, 100, ""};
inline constexpr Range young{"young", 1, 1e15, "Pa"};
inline constexpr Range poisson_ratio{"poisson_ratio", 0, 0.5, ""};
inline constexpr Range gravity{"gravity", -1e6, 1e6, "m/s²"};
inline constexpr Range time_step{"time_step", 1e-7, 10, "s"};
inline constexpr Range rest_speed{"rest_speed", 0, 1e6, "m/s"};
inline constexpr Range radius{"radius", 1e-5, 1e7, "m"};
inline constexpr Range size{"size", 1e-5, 1e7, "m"};
inline constexpr Range length{"length", 1e-5, 1e7, "m"};
inline constexpr Range inner_radius{"inner_radius", 0, 1e7, "m"};
inline constexpr Range points{"points", -1e7, 1e7, "m"};
inline constexpr Range shape_offset{"shape_offset", -1e7, 1e7, "m"};
inline constexpr Range mass{"mass", 1e-15, 1e25, "kg"};
inline constexpr Range inertia{"inertia", 1e-30, 1e40, "kg·m²"};
inline constexpr Range position{"position", -1e9, 1e9, "m"};
inline constexpr Range velocity{"velocity", -1e6, 1e6, "m/s"};
inline constexpr Range angular_velocity{"angular_velocity", -1e6, 1e6, "rad/s"};
inline constexpr Range joint_length{"length", 0, 1e9, "m"};
inline constexpr Range stiffness{"stiffness", 0, 1e18, "N/m"};
inline constexpr Range damping{"damping", 0, 1e18, "N·s/m"};
inline constexpr Range wheel_mass{"wheel_mass", 0, 1e25, "kg"};
inline constexpr Range force{"force", -1e18, 1e18, "N"};
inline constexpr Range torque{"torque", -1e18, 1e18, "N·m"};
inline constexpr Range burst_energy{"energy", 0, 1e18, "J"};

}  // namespace limits

// What is wrong with a shape whose values are each in range, if anything is.
std::optional<std::string> problem_with(const Shape& shape);

// The same for a hull's points, before it is made of them.
std::optional<std::string> problem_with_points(std::span<const Vec3> points);

}  // namespace carom
