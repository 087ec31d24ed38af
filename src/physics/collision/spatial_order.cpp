#include "collision/spatial_order.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

namespace carom {
namespace {

constexpr int curve_bits = 10;  // for each axis
constexpr std::uint32_t curve_cells = 1U << curve_bits;
constexpr std::size_t least_for_radix_sort = 100;  // for fewer keys, its counting tables cost more than they save
constexpr std::size_t least_for_a_thread = 256;    // points
constexpr int deepest_sort = 6;                    // how many times a crowded cell is sorted again on a finer grid

// The grid starts this share of its unit off a whole number, to keep its walls off the round numbers where bodies tend
// to stand. It is about 1/π.
constexpr float grid_shift = 0.3183F;

// The grid's unit is a power of two. This factor moves the width at which it doubles off the round numbers too.
constexpr float width_shift = 1.03F;

// Each number with two zeros put after each of its bits. Three of these interleave to make a Morton code.
constexpr auto spread_bits = [] {
    std::array<std::uint32_t, curve_cells> table{};
    for (std::uint32_t value = 0; value < curve_cells; ++value) {
        for (int bit = 0; bit < curve_bits; ++bit) table[value] |= (value >> bit & 1) << (3 * bit);
    }
    return table;
}();

bool share_cell(std::uint64_t key, std::uint64_t other) { return key >> 32 == other >> 32; }

// Leaves the sorted keys in `sorted`, and spoils `keys`.
void radix_sort(std::span<std::uint64_t> keys, std::span<std::uint64_t> sorted) {
    const auto digit = [](std::uint64_t key, int place) {
        return key >> (32 + curve_bits * place) & (curve_cells - 1);
    };
    std::array<std::array<std::uint32_t, curve_cells>, 3> starts{};
    for (const std::uint64_t key : keys) {
        for (int place = 0; place < 3; ++place) ++starts[place][digit(key, place)];
    }
    for (int place = 0; place < 3; ++place) {
        std::uint32_t sum = 0;
        for (std::uint32_t& start : starts[place]) sum += std::exchange(start, sum);
        for (const std::uint64_t key : keys) sorted[starts[place][digit(key, place)]++] = key;
        if (place < 2) std::swap(keys, sorted);
    }
    for (auto next = sorted.begin(); (next = std::adjacent_find(next, sorted.end(), share_cell)) != sorted.end();) {
        const auto first = next;
        next = std::find_if_not(first, sorted.end(), [&](std::uint64_t key) { return share_cell(key, *first); });
        std::sort(first, next);
    }
}

Float3 lesser(const Float3& a, const Float3& b) { return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)}; }
Float3 greater(const Float3& a, const Float3& b) {
    return {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)};
}

}  // namespace

std::span<const std::uint32_t> SpatialOrder::sort_all(std::size_t count, ThreadPool* pool, const ReadPoints& read) {
    if (order_.size() != count) {
        order_.resize(count);
        std::iota(order_.begin(), order_.end(), 0);
        points_.resize(count);
        for (std::vector<std::uint64_t>* keys : {&keys_, &strays_, &spare_}) keys->resize(count);
    }
    if (count > pack_size) sort_run({0, static_cast<std::uint32_t>(count)}, 0, pool, read);
    return order_;
}

// Takes out both keys wherever two are out of order, which leaves the rest sorted. The strays are then merged back in.
void SpatialOrder::sort_keys(std::span<std::uint64_t> keys) {
    std::size_t kept = 0;
    std::size_t strays = 0;
    for (const std::uint64_t key : keys) {
        if (kept == 0 || keys[kept - 1] < key) {
            keys[kept++] = key;
        } else {
            strays_[strays++] = keys[--kept];
            strays_[strays++] = key;
        }
    }
    if (strays < least_for_radix_sort) {
        std::sort(strays_.data(), strays_.data() + strays);
    } else {
        radix_sort({strays_.data(), strays}, {spare_.data(), strays});
        strays_.swap(spare_);
    }
    while (strays > 0) {
        const std::uint64_t stray = strays_[strays - 1];
        for (; kept > 0 && keys[kept - 1] > stray; --kept) keys[kept + strays - 1] = keys[kept - 1];
        keys[kept + --strays] = stray;
    }
}

void SpatialOrder::sort_run(IndexRange run, int depth, ThreadPool* pool, const ReadPoints& read) {
    const std::size_t count = run.end - run.first;
    const std::size_t parts =
        pool == nullptr ? 1 : std::clamp<std::size_t>(count / least_for_a_thread, 1, pool->size());
    const auto for_parts = [&](const auto& work) {
        const auto start = [&](std::uint64_t part) {
            return run.first + static_cast<std::uint32_t>(count * part / parts);
        };
        if (parts == 1) return work(run, 0);
        pool->run(parts, [&](std::size_t part, std::size_t) { work(IndexRange{start(part), start(part + 1)}, part); });
    };
    extents_.resize(parts);
    for_parts([&](IndexRange places, std::size_t part) {
        read(places);
        Extent extent{points_[places.first], points_[places.first]};
        for (std::uint32_t place = places.first; place < places.end; ++place)
            extent = {lesser(extent.lower, points_[place]), greater(extent.upper, points_[place])};
        extents_[part] = extent;
    });
    Float3 lower = extents_[0].lower;
    Float3 upper = extents_[0].upper;
    for (const Extent& extent : extents_) {
        lower = lesser(lower, extent.lower);
        upper = greater(upper, extent.upper);
    }
    const float width = std::max({upper.x - lower.x, upper.y - lower.y, upper.z - lower.z});
    if (!(width > 1 / largest_coordinate * curve_cells && width < largest_coordinate))
        return std::sort(order_.data() + run.first, order_.data() + run.end);

    // The cells stay put while the points tremble, so that a pile at rest keeps its order.
    const float unit = std::ldexp(1.0F, std::ilogb(width * width_shift));
    const auto snapped = [&](float x) { return std::min((std::floor(x / unit - grid_shift) + grid_shift) * unit, x); };
    const Float3 corner{snapped(lower.x), snapped(lower.y), snapped(lower.z)};
    const float scale = curve_cells / (4 * unit);
    const auto cell = [&](float offset) { return spread_bits[static_cast<int>(offset * scale) & (curve_cells - 1)]; };
    for_parts([&](IndexRange places, std::size_t) {
        for (std::uint32_t place = places.first; place < places.end; ++place) {
            const Float3& p = points_[place];
            const std::uint64_t code = cell(p.x - corner.x) << 2 | cell(p.z - corner.z) << 1 | cell(p.y - corner.y);
            keys_[place] = code << 32 | order_[place];
        }
    });
    sort_keys({&keys_[run.first], count});
    for (std::size_t place = run.first; place < run.end; ++place)
        order_[place] = static_cast<std::uint32_t>(keys_[place]);

    // One body far away leaves all the others in one cell, which then gets a curve of its own.
    for (std::uint32_t first = run.first; first + pack_size < run.end && depth < deepest_sort; ++first) {
        if (!share_cell(keys_[first], keys_[first + pack_size])) continue;
        std::uint32_t last = first + pack_size;
        while (last + 1 < run.end && share_cell(keys_[first], keys_[last + 1])) ++last;
        sort_run({first, last + 1}, depth + 1, pool, read);
        first = last;
    }
}

}  // namespace carom
