#include "world/neighbourhoods.hpp"

#include "core/assert.hpp"

#include <algorithm>
#include <bit>

namespace carom {
namespace {

// A cell is 8 to 16 outer radii wide. So like bodies within 4 diameters of each other are always neighbours, and those
// more than 16 diameters apart along an axis are so only through others.
constexpr int levels_above_radius = 4;
constexpr int enclosing_levels = 2;

// For a mechanism, those distances are halved. One of a few bodies costs little, and is left to their own cells.
constexpr int levels_above_mechanism = 3;
constexpr std::uint32_t least_mechanism = 5;
constexpr int mechanism_levels = 1024;  // added to its level, to keep the two grids apart

constexpr std::uint32_t no_cell = 0xffffffff;
constexpr std::size_t least_table_size = 64;
constexpr std::size_t entries_per_cell = 4;  // most searches are for an empty cell, and so end at once

// These three run for every body in every step, and std::ilogb, std::ldexp and std::floor would each be a call.
int exponent_of(float value) {
    constexpr int fraction_bits = 23;
    constexpr int bias = 127;
    return static_cast<int>(std::bit_cast<std::uint32_t>(value) >> fraction_bits) - bias;
}

double power_of_two(int exponent) {
    constexpr int fraction_bits = 52;
    constexpr int bias = 1023;
    return std::bit_cast<double>(static_cast<std::uint64_t>(exponent + bias) << fraction_bits);
}

std::int32_t cell_coordinate(double widths) {
    constexpr double farthest = 1e18;  // what 64 bits hold
    const auto whole = static_cast<std::int64_t>(std::clamp(widths, -farthest, farthest));
    return static_cast<std::int32_t>(whole - (widths < 0 ? 1 : 0));
}

std::int32_t moved_by(std::int32_t coordinate, int cells) {
    return static_cast<std::int32_t>(std::int64_t{coordinate} + cells);
}

std::uint64_t level_bit(int level) { return std::uint64_t{1} << (level & 63); }

}  // namespace

inline Neighbourhoods::Cell Neighbourhoods::cell_at(const Vec3& centre, int level) {
    const Vec3 widths = centre * power_of_two(-level);
    return {cell_coordinate(widths.x), cell_coordinate(widths.y), cell_coordinate(widths.z), level};
}

void Neighbourhoods::place(std::uint32_t slot, const Vec3& centre, float outer_radius) {
    places_[slot] = cell_at(centre, exponent_of(outer_radius) + levels_above_radius);
}

// The entry that holds the cell, or the empty one where it belongs.
inline std::uint32_t& Neighbourhoods::entry_for(const Cell& cell) {
    // Any large odd numbers would do.
    const auto spread = [](std::int32_t value, std::uint64_t factor) {
        return static_cast<std::uint32_t>(value) * factor;
    };
    const std::uint64_t hash = spread(cell.x, 0x9e3779b97f4a7c15) + spread(cell.y, 0xc2b2ae3d27d4eb4f) +
                               spread(cell.z, 0x165667b19e3779f9) + spread(cell.level, 0xd6e8feb86659fd93);
    for (std::size_t i = hash >> 32;; ++i) {
        std::uint32_t& entry = table_[i & (table_.size() - 1)];
        if (entry == no_cell || cells_[entry] == cell) return entry;
    }
}

void Neighbourhoods::grow_table() {
    table_.assign(2 * table_.size(), no_cell);
    for (std::uint32_t index = 0; index < cells_.size(); ++index) entry_for(cells_[index]) = index;
}

// Adds the cell if it is new.
std::uint32_t Neighbourhoods::number_for(const Cell& cell) {
    std::uint32_t& entry = entry_for(cell);
    if (entry != no_cell) return entry;
    const std::uint32_t number = entry = static_cast<std::uint32_t>(cells_.size());
    cells_.push_back(cell);
    counts_.push_back(0);
    parents_.push_back(number);
    levels_ |= level_bit(cell.level);
    if (entries_per_cell * cells_.size() > table_.size()) grow_table();
    return number;
}

void Neighbourhoods::connect() {
    table_.assign(std::max(least_table_size, std::bit_ceil(entries_per_cell * cells_.size())), no_cell);
    cells_.clear();
    counts_.clear();
    parents_.clear();
    levels_ = 0;
    cell_of_.resize(places_.size());
    // Most slots have the cell of the one before, but a branch on that would cost more than looking each one up.
    for (std::size_t slot = 0; slot < places_.size(); ++slot) {
        const std::uint32_t known = entry_for(places_[slot]);
        const std::uint32_t number = cell_of_[slot] = known != no_cell ? known : number_for(places_[slot]);
        ++counts_[number];
    }
    for (std::uint32_t index = 0; cells_.size() > 1 && index < cells_.size(); ++index) join_around(index);
    add_up();
}

void Neighbourhoods::join_around(std::uint32_t index) {
    const auto join = [&](const Cell& other) {
        if (const std::uint32_t found = entry_for(other); found != no_cell) join_roots(parents_.data(), index, found);
    };
    // Of the 27 cells in a block, the 13 after the middle one. The others look this way themselves.
    const auto [x, y, z, level] = cells_[index];
    for (int i = 14; i < 27; ++i)
        join({moved_by(x, i / 9 - 1), moved_by(y, i / 3 % 3 - 1), moved_by(z, i % 3 - 1), level});

    // The larger cells that overlap that block: at most two along each axis.
    for (int up = 1; up <= enclosing_levels; ++up) {
        if ((levels_ & level_bit(level + up)) == 0) continue;
        for (int corner = 0; corner < 8; ++corner) {
            const auto larger = [&](std::int32_t own, int axis) {
                return moved_by(own, 2 * (corner >> axis & 1) - 1) >> up;
            };
            join({larger(x, 0), larger(y, 1), larger(z, 2), level + up});
        }
    }
}

void Neighbourhoods::join_along(const Islands& islands) {
    const std::span<const std::uint32_t> roots = islands.roots();
    CAROM_ASSERT(roots.size() == cell_of_.size());
    if (size(of(0)) == roots.size()) return;
    for (std::uint32_t slot = 0; slot < roots.size(); ++slot) {
        if (of(slot) != of(roots[slot])) join_roots(parents_.data(), cell_of_[slot], cell_of_[roots[slot]]);
    }
    add_up();
}

void Neighbourhoods::join_mechanisms(const Islands& islands, const ActiveSet& active,
                                     std::span<const std::uint8_t> rigged) {
    if (rigged.empty() || size(of(0)) == active.size()) return;
    extents_.resize(active.size());
    for (const std::uint32_t root : islands.touching()) extents_[root].bodies = 0;
    for (std::uint32_t slot = 0; slot < active.size(); ++slot) {
        if (rigged[slot] == 0) continue;
        const PlaceRow<float>& place = active.colliders[slot].place;
        const glm::vec3 centre(place.position.x, place.position.y, place.position.z);
        Extent& extent = extents_[islands.roots()[slot]];
        if (extent.bodies++ == 0) extent.lower = extent.upper = centre;
        extent.lower = glm::min(extent.lower, centre - place.outer_radius);
        extent.upper = glm::max(extent.upper, centre + place.outer_radius);
    }
    const auto first_new = static_cast<std::uint32_t>(cells_.size());
    for (const std::uint32_t root : islands.touching()) {
        const auto& [lower, upper, bodies] = extents_[root];
        if (bodies < least_mechanism) continue;
        const int level = exponent_of(glm::distance(lower, upper) / 2) + levels_above_mechanism;
        Cell cell = cell_at((Vec3(lower) + Vec3(upper)) / 2.0, level);
        cell.level += mechanism_levels;
        const std::uint32_t number = number_for(cell);
        join_roots(parents_.data(), number, cell_of_[root]);
    }
    for (std::uint32_t index = first_new; index < cells_.size(); ++index) join_around(index);
    add_up();
}

// A parent comes before its children, so one pass points each cell straight at its root.
void Neighbourhoods::add_up() {
    sizes_.assign(cells_.size(), 0);
    for (std::size_t index = 0; index < cells_.size(); ++index) {
        parents_[index] = parents_[parents_[index]];
        sizes_[parents_[index]] += counts_[index];
    }
}

}  // namespace carom
