// What the heading of a column says, as trackers, sensors and people write it.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace carom {

// The first four are in the order of Coordinate. A `position` does not say along which axis.
enum class ColumnRole : std::uint8_t { x, y, z, angle, position, time, frame, none };

inline bool is_measured(ColumnRole role) { return role <= ColumnRole::position; }
inline bool is_clock(ColumnRole role) { return role == ColumnRole::time || role == ColumnRole::frame; }

enum class UnitKind : std::uint8_t { length, time, angle };

struct TrackUnit {
    std::string_view name;
    UnitKind kind = UnitKind::length;
    double size = 0;  // in metres, seconds or radians; 0 for pixels and frames, whose size must be asked for
    std::string_view other_names;  // between spaces
};

std::span<const TrackUnit> track_units();
const TrackUnit* find_track_unit(std::string_view name);  // null if it is not known

struct Heading {
    ColumnRole role = ColumnRole::none;
    std::string object;  // what was tracked, if it is named
    std::string run;     // where a file holds several
    std::string unit;    // as written
};

Heading parse_heading(std::string_view text);

}  // namespace carom
