// The broad phase: finds the axis-aligned bounding boxes that overlap, with a linear bounding volume hierarchy (LBVH;
// Lauterbach and others, "Fast BVH Construction on GPUs", 2009).
//
// Items are sorted along a curve (spatial_order.hpp), and each run of sixteen makes a leaf of a tree with sixteen
// branches to a node, so that vector instructions test a whole node at once. It is cheap enough to build afresh each
// step, so it has no history, and it has no cell size for a few huge bodies to spoil.
#pragma once

#include "collision/broad_phase_kernels.hpp"
#include "collision/spatial_order.hpp"
#include "core/instruction_set.hpp"
#include "core/math.hpp"

#include <algorithm>
#include <span>
#include <vector>

namespace carom {

inline Float3 to_floats(const Vec3& v) {
    return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}
inline Vec3 to_doubles(const Float3& v) { return {v.x, v.y, v.z}; }

// Rounded outwards.
FloatBox float_box(const Bounds& bounds);

// Working memory for searches. Use one a thread.
struct SearchScratch {
    std::vector<std::uint32_t> found;
};

class BoxTree {
public:
    // To build: resize, set each box or fill each leaf, and finish.
    void resize(std::uint32_t count);
    void set(std::uint32_t item, const FloatBox& box);
    BoxPack* leaves() { return packs_.data(); }
    void finish();

    std::uint32_t size() const { return size_; }
    std::uint32_t leaf_count() const { return (size_ + pack_size - 1) / pack_size; }
    FloatBox box(std::uint32_t item) const;
    FloatBox leaf_box(std::uint32_t leaf) const;

    // The items whose boxes meet `box`, ascending. They last until the scratch is used again.
    std::span<const std::uint32_t> search(const FloatBox& box, SearchScratch& scratch) const {
        return search_level(0, 0, box, scratch);
    }

    // Calls visit(pairs) with the items of `other` that meet those of one leaf, some at a time; lane_of_pair and
    // item_of_pair read them. Within one tree a pair is found once, from its earlier item. `visit` returns the lanes
    // that still want pairs.
    template <class Visit>
    void pair_leaf(std::uint32_t leaf, const BoxTree& other, SearchScratch& scratch, const Visit& visit) const {
        const auto near = other.search_level(1, &other == this ? leaf : 0, leaf_box(leaf), scratch);
        std::uint32_t pairs[pack_size * (pack_size * pack_size + 1)];
        std::uint32_t wanted = all_lanes;
        for (std::size_t first = 0; first < near.size() && wanted != 0; first += pack_size) {
            const auto some = static_cast<std::uint32_t>(std::min<std::size_t>(pack_size, near.size() - first));
            const std::uint32_t count =
                kernels_->pair_up(packs_[leaf], wanted, other.levels_, &near[first], some, pairs);
            wanted = visit(std::span<const std::uint32_t>(pairs, count));
        }
    }

    static constexpr std::uint32_t all_lanes = (1U << pack_size) - 1;
    static std::uint32_t lane_of_pair(std::uint32_t pair) { return pair >> lane_shift; }
    static std::uint32_t item_of_pair(std::uint32_t pair) { return pair & ((1U << lane_shift) - 1); }

    BoxTree() = default;
    BoxTree(const BoxTree&) = delete;
    BoxTree& operator=(const BoxTree&) = delete;

private:
    std::span<const std::uint32_t> search_level(std::uint32_t level, std::uint32_t first, const FloatBox& box,
                                                SearchScratch& scratch) const;

    std::uint32_t size_ = 0;
    std::vector<BoxPack> packs_;
    TreeLevels levels_{};
    const BroadPhaseKernels* kernels_ = nullptr;
};

// A tree of boxes that come in any order, and keep their numbers.
class SortedBoxTree {
public:
    void build(std::span<const FloatBox> boxes);

    const BoxTree& tree() const { return tree_; }
    std::uint32_t number_of(std::uint32_t item) const { return numbers_[item]; }

private:
    SpatialOrder order_;
    std::span<const std::uint32_t> numbers_;
    BoxTree tree_;
};

}  // namespace carom
