// The cells of one logged record, sorted by what their names mean. JSON paths and CSV columns are named alike.
#pragma once

#include "check/logged_impact.hpp"
#include "text/errors.hpp"

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace carom {

enum class LogField : std::uint8_t {
    point,
    normal,
    e,
    f,
    mu,
    friction,
    rotation,
    exact,
    ended_chain,
    mu_static,
    depth,
    warm_impulse,
    dt,
    gravity,
    iterations,
    threshold,
    baumgarte,
    slop,
    name,  // from here on, of a body
    is_static,
    mass,
    inverse_mass,
    inertia,
    inverse_inertia,
    world_inertia,
    inverse_world_inertia,
    shape,
    radius,
    size,
    half_size,
    position,
    orientation,
    axis,
    degrees,
    angle,
    euler,
    euler_degrees,
    euler_order,
    pitch,
    yaw,
    roll,
    velocity,
    spin,
    velocity_after,
    spin_after,
    count,
};

inline constexpr int whole_record = 2;  // an owner, beside the bodies 0 and 1
inline constexpr int first_point = 3;   // the owner of the first of a step's `points`

// The name that the docs use: a.velocity_after.
std::string field_name(int owner, LogField field);

struct LogCells {
    std::array<std::string, 9> text;  // x, y, z, w; or xx, yy, zz, xy, xz, yz; or as they were listed
    int count = 0;                    // one past the last that is filled
    int line = 0;
    bool is_listed = false;  // its parts had no names of their own
    bool has_column = false;
};

// What a name such as a.velocity.x, a_vx or velocityA[0] stands for.
struct LogKey {
    int owner = whole_record;
    std::optional<LogField> field;
    int part = -1;  // none: the cell holds the whole value
    bool is_listed = false;
    std::optional<LogField> resembles;  // the field that an unknown name may be a slip for
};

// Remembers what it has worked out, since every record has the same names.
class LogKeys {
public:
    const LogKey& find(const std::string& name);

private:
    std::map<std::string, LogKey, std::less<>> known_;
};

class LogRow {
public:
    LogRow(std::string file, int line);

    void put(const std::string& name, const LogKey& key, std::string_view text, int line);
    void reject_misspellings() const;

    const LogCells& at(int owner, LogField field) const {
        return cells_[places_[owner][static_cast<std::size_t>(field)]];
    }
    bool has(int owner, LogField field) const { return at(owner, field).count > 0; }
    int line() const { return line_; }
    int point_count() const { return point_count_; }

    [[noreturn]] void fail(int owner, LogField field, const std::string& cause) const;
    [[noreturn]] void fail(const std::string& cause) const;

private:
    std::string file_;
    int line_;
    int point_count_ = 0;
    std::vector<LogCells> cells_;  // the first is empty, and stands for all that are missing
    std::array<std::array<std::uint16_t, static_cast<std::size_t>(LogField::count)>, first_point + most_step_points>
        places_{};
    std::map<std::string, LogKey> misspelt_;
};

// Also NaN and the infinities, as C, MSVC, JavaScript, Python and spreadsheets print them.
std::optional<double> parse_logged_number(std::string_view text);

std::string lower_case(std::string_view text);

}  // namespace carom
