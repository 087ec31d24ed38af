#include "collision/broad_phase.hpp"

#include "core/assert.hpp"

#include <array>
#include <limits>
#include <utility>

namespace carom {
namespace {

// Far enough below the largest float that sums and differences of coordinates stay finite.
constexpr float largest_coordinate = 1e37F;
constexpr FloatBox empty_box{{2 * largest_coordinate, 2 * largest_coordinate, 2 * largest_coordinate},
                             {-2 * largest_coordinate, -2 * largest_coordinate, -2 * largest_coordinate}};

constexpr int curve_bits = 10;  // for each axis
constexpr std::uint32_t curve_cells = 1U << curve_bits;
constexpr std::size_t least_for_radix_sort = 200;  // for fewer keys, its counting tables cost more than they save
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

void radix_sort(std::span<std::uint64_t> keys, std::span<std::uint64_t> spare) {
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
        for (const std::uint64_t key : keys) spare[starts[place][digit(key, place)]++] = key;
        std::swap(keys, spare);
    }
    std::copy(keys.begin(), keys.end(), spare.begin());
}

FloatBox read_box(const BoxPack* packs, std::uint32_t index) {
    FloatBox box{};
    for (int axis = 0; axis < 3; ++axis) {
        box.lower[axis] = packs[index / pack_size].lower[axis][index % pack_size];
        box.upper[axis] = packs[index / pack_size].upper[axis][index % pack_size];
    }
    return box;
}

void write_box(BoxPack* packs, std::uint32_t index, const FloatBox& box) {
    for (int axis = 0; axis < 3; ++axis) {
        packs[index / pack_size].lower[axis][index % pack_size] = box.lower[axis];
        packs[index / pack_size].upper[axis][index % pack_size] = box.upper[axis];
    }
}

std::uint32_t packs_for(std::uint32_t count) { return (count + pack_size - 1) / pack_size; }

}  // namespace

FloatBox float_box(const Bounds& bounds) {
    const auto rounded = [](double x, double way) {
        const double moved = x + way * std::abs(x) * std::numeric_limits<float>::epsilon();
        return static_cast<float>(std::clamp<double>(moved, -largest_coordinate, largest_coordinate));
    };
    FloatBox box{};
    for (int axis = 0; axis < 3; ++axis) {
        box.lower[axis] = rounded(bounds.lower[axis], -1);
        box.upper[axis] = rounded(bounds.upper[axis], 1);
    }
    return box;
}

std::span<const std::uint32_t> SpatialOrder::sort(std::span<const Float3> points) {
    keys_.resize(points.size());
    spare_.resize(points.size());
    order_.resize(points.size());
    for (std::size_t i = 0; i < points.size(); ++i) order_[i] = static_cast<std::uint32_t>(i);
    if (points.size() > pack_size) sort_run(points, 0, points.size(), 0);
    return order_;
}

void SpatialOrder::sort_run(std::span<const Float3> points, std::size_t first, std::size_t end, int depth) {
    Float3 lower = points[order_[first]];
    Float3 upper = lower;
    for (std::size_t i = first; i < end; ++i) {
        const Float3& p = points[order_[i]];
        lower = {std::min(lower.x, p.x), std::min(lower.y, p.y), std::min(lower.z, p.z)};
        upper = {std::max(upper.x, p.x), std::max(upper.y, p.y), std::max(upper.z, p.z)};
    }
    const float width = std::max({upper.x - lower.x, upper.y - lower.y, upper.z - lower.z});
    if (!(width > 1 / largest_coordinate * curve_cells && width < largest_coordinate)) return;

    // The cells stay put while the points tremble, so that a pile at rest keeps its order.
    const float unit = std::ldexp(1.0F, std::ilogb(width * width_shift));
    const auto snapped = [&](float x) { return std::min((std::floor(x / unit - grid_shift) + grid_shift) * unit, x); };
    lower = {snapped(lower.x), snapped(lower.y), snapped(lower.z)};
    const float scale = curve_cells / (4 * unit);
    const auto cell = [&](float offset) { return spread_bits[static_cast<int>(offset * scale) & (curve_cells - 1)]; };
    for (std::size_t i = first; i < end; ++i) {
        const Float3& p = points[order_[i]];
        const std::uint64_t place = cell(p.x - lower.x) << 2 | cell(p.z - lower.z) << 1 | cell(p.y - lower.y);
        keys_[i] = place << 32 | order_[i];
    }
    const std::span<std::uint64_t> run(&keys_[first], end - first);
    if (run.size() < least_for_radix_sort) {
        std::sort(run.begin(), run.end());
    } else {
        radix_sort(run, {&spare_[first], run.size()});
    }
    for (std::size_t i = first; i < end; ++i) order_[i] = static_cast<std::uint32_t>(keys_[i]);

    // One body far away leaves all the others in one cell, which then gets a curve of its own.
    const auto same_cell = [&](std::size_t i, std::size_t j) { return keys_[i] >> 32 == keys_[j] >> 32; };
    for (std::size_t i = first; i + pack_size < end && depth < deepest_sort; ++i) {
        if (!same_cell(i, i + pack_size)) continue;
        std::size_t last = i + pack_size;
        while (last + 1 < end && same_cell(i, last + 1)) ++last;
        sort_run(points, i, last + 1, depth + 1);
        i = last;
    }
}

void BoxTree::resize(std::uint32_t count) {
    CAROM_ASSERT(count <= 1U << lane_shift);  // an item and a lane share one number
    size_ = count;
    std::uint32_t total = packs_for(count) + 1;
    for (std::uint32_t packs = packs_for(count); packs > 1; packs = packs_for(packs)) total += packs_for(packs);
    packs_.resize(total);
}

void BoxTree::set(std::uint32_t item, const FloatBox& box) { write_box(packs_.data(), item, box); }

void BoxTree::finish() {
    kernels_ = &widest_kernels<BroadPhaseKernels>();
    levels_.count = 0;
    BoxPack* level = packs_.data();
    for (std::uint32_t boxes = size_; boxes > 0; boxes = packs_for(boxes)) {
        const std::uint32_t packs = packs_for(boxes);
        for (std::uint32_t i = boxes; i < packs * pack_size; ++i) write_box(level, i, empty_box);
        CAROM_ASSERT(levels_.count < TreeLevels::most);
        levels_.packs[levels_.count++] = level;
        if (packs == 1 && levels_.count > 1) break;
        kernels_->surround(level, {0, packs}, level + packs);
        level += packs;
    }
}

FloatBox BoxTree::box(std::uint32_t item) const { return read_box(levels_.packs[0], item); }

FloatBox BoxTree::leaf_box(std::uint32_t leaf) const { return read_box(levels_.packs[1], leaf); }

std::span<const std::uint32_t> BoxTree::search_level(std::uint32_t level, std::uint32_t first, const FloatBox& box,
                                                     SearchScratch& scratch) const {
    if (size_ == 0) return {};
    CAROM_ASSERT(level < levels_.count);  // finish() has been called
    if (scratch.found.size() < size_ + 2 * pack_size) scratch.found.resize(2 * (std::size_t{size_} + pack_size));
    return {scratch.found.data(), kernels_->search(levels_, level, first, box, scratch.found.data())};
}

void SortedBoxTree::build(std::span<const FloatBox> boxes) {
    centres_.clear();
    for (const auto& [lower, upper] : boxes) {
        centres_.push_back({(lower[0] + upper[0]) / 2, (lower[1] + upper[1]) / 2, (lower[2] + upper[2]) / 2});
    }
    numbers_ = order_.sort(centres_);
    tree_.resize(static_cast<std::uint32_t>(boxes.size()));
    for (std::uint32_t item = 0; item < boxes.size(); ++item) tree_.set(item, boxes[numbers_[item]]);
    tree_.finish();
}

}  // namespace carom
