// Measured motion, in the scene's terms: seconds, metres and radians.
#pragma once

#include "core/ids.hpp"

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

namespace carom {

enum class Coordinate : std::uint8_t { x, y, z, angle };  // the angle is about z, and may wrap

inline constexpr std::array<std::string_view, 4> coordinate_names{"x", "y", "z", "angle"};

// One coordinate of one body. It has at least one point, and its times never fall.
struct Series {
    BodyId body = no_body;
    Coordinate coordinate = Coordinate::x;
    std::vector<double> times;
    std::vector<double> values;

    bool is_angle() const { return coordinate == Coordinate::angle; }
    int axis() const { return is_angle() ? 2 : static_cast<int>(coordinate); }
    std::string_view name() const { return coordinate_names[static_cast<std::size_t>(coordinate)]; }
    double value_near(double time) const;  // of the first point at or after that time, or else of the last

    friend bool operator==(const Series&, const Series&) = default;
};

struct Track {
    std::vector<Series> series;
    double clock = 0;  // what the file's clock read at time 0, which is the earliest point

    double duration() const;
    const Series* find(BodyId body, Coordinate coordinate) const;

    // The points from one time to another, with time 0 at the earliest of them.
    Track between(double from, double to) const;

    friend bool operator==(const Track&, const Track&) = default;
};

}  // namespace carom
