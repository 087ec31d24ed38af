#include "collision/broad_phase.hpp"

#include "core/assert.hpp"

#include <limits>

namespace carom {
namespace {

constexpr FloatBox empty_box{{2 * largest_coordinate, 2 * largest_coordinate, 2 * largest_coordinate},
                             {-2 * largest_coordinate, -2 * largest_coordinate, -2 * largest_coordinate}};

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
    numbers_ = order_.sort(boxes.size(), [&](std::uint32_t number) {
        const auto& [lower, upper] = boxes[number];
        return Float3{(lower[0] + upper[0]) / 2, (lower[1] + upper[1]) / 2, (lower[2] + upper[2]) / 2};
    });
    tree_.resize(static_cast<std::uint32_t>(boxes.size()));
    for (std::uint32_t item = 0; item < boxes.size(); ++item) tree_.set(item, boxes[numbers_[item]]);
    tree_.finish();
}

}  // namespace carom
