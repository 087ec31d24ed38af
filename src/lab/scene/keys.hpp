// The keys of a scene file. Each enum lists its array's words in the same order, which is the order of reading:
// a preset or a material comes before the values that refine it.
#pragma once

#include "scene/scene.hpp"

#include <array>
#include <cstdint>
#include <string_view>

namespace carom {

template <class... Words>
constexpr std::array<std::string_view, sizeof...(Words)> word_list(Words... words) {
    return {words...};
}

// clang-format off
enum class SceneKey : std::uint8_t {
    version, name, description, preset, gravity, rotation, contact, time_step, rest_speed, sleep, camera, show, lesson,
    bodies };
inline constexpr auto scene_keys = word_list(
    "version", "name", "description", "preset", "gravity", "rotation", "contact", "time_step", "rest_speed", "sleep",
    "camera", "show", "lesson", "bodies");

enum class ContactKey : std::uint8_t { e, f, mu, mu_static, rolling };
inline constexpr auto contact_keys = word_list("e", "f", "mu", "mu_static", "rolling");

enum class BodyKey : std::uint8_t {
    name, shape, radius, size, normal, is_static, material, mass, inertia, position, velocity, angular_velocity,
    orientation, e, f, mu, mu_static, rolling, color, repeat };
inline constexpr auto body_keys = word_list(
    "name", "shape", "radius", "size", "normal", "static", "material", "mass", "inertia", "position", "velocity",
    "angular_velocity", "orientation", "e", "f", "mu", "mu_static", "rolling", "color", "repeat");

enum class RepeatKey : std::uint8_t { count, step, jitter };
inline constexpr auto repeat_keys = word_list("count", "step", "jitter");

enum class CameraKey : std::uint8_t { target, yaw, pitch, distance, side_view, up };
inline constexpr auto camera_keys = word_list("target", "yaw", "pitch", "distance", "side_view", "up");

enum class LessonKey : std::uint8_t { number, topic, things_to_try, seconds, picture_seconds, readouts };
inline constexpr auto lesson_keys = word_list("number", "topic", "try", "seconds", "picture_seconds", "readouts");

enum class ReadoutKey : std::uint8_t { label, unit, equation, formula, measured, tolerance };
inline constexpr auto readout_keys = word_list("label", "unit", "equation", "formula", "measured", "tolerance");

// The switches, then the scales.
inline constexpr auto show_keys = word_list(
    "contact_points", "normals", "tangents", "normal_impulse", "tangential_impulse", "total_impulse", "forces",
    "velocity", "spin", "trails", "impulse_scale", "force_scale", "velocity_scale", "spin_scale", "direction_scale");
inline constexpr std::array show_switches{
    &Shown::contact_points, &Shown::normals, &Shown::tangents, &Shown::normal_impulse, &Shown::tangential_impulse,
    &Shown::total_impulse, &Shown::forces, &Shown::velocity, &Shown::spin, &Shown::trails};
inline constexpr std::array show_scales{
    &Shown::impulse_scale, &Shown::force_scale, &Shown::velocity_scale, &Shown::spin_scale, &Shown::direction_scale};
// clang-format on

inline constexpr auto shape_names = word_list("sphere", "box", "plane");

}  // namespace carom
