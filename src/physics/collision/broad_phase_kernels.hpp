// The data of the broad phase's tree, and the vector loops that search it.
#pragma once

#include "core/rows.hpp"

namespace carom {

struct FloatBox {
    float lower[3];
    float upper[3];
};

// Sixteen boxes. An empty place has its lower corner above its upper one.
struct alignas(64) BoxPack {
    float lower[3][pack_size];
    float upper[3][pack_size];
};

// Level 0 holds the items' boxes. Box i of each further level surrounds pack i of the level before.
struct TreeLevels {
    static constexpr std::uint32_t most = 8;
    const BoxPack* packs[most];
    std::uint32_t count;  // at least 2, unless the tree is empty
};

// A lane of one pack in the top four bits, and an item of a tree in the rest.
inline constexpr std::uint32_t lane_shift = 28;

// Lists of results need room for pack_size numbers beyond the most that can be found.
struct BroadPhaseKernels {
    // Sets box i of `parents` around packs[i], for each i in the range.
    void (*surround)(const BoxPack* packs, IndexRange range, BoxPack* parents);

    // Lists the boxes of `level`, from `first` on, that meet `box`.
    std::uint32_t (*search)(const TreeLevels& tree, std::uint32_t level, std::uint32_t first, const FloatBox& box,
                            std::uint32_t* found);

    // Pairs the `wanted` lanes of a pack with the items in up to pack_size leaves. If the pack is itself a leaf of the
    // tree, a lane is paired only with later lanes.
    std::uint32_t (*pair_up)(const BoxPack& pack, std::uint32_t wanted, const TreeLevels& tree,
                             const std::uint32_t* leaves, std::uint32_t leaf_count, std::uint32_t* found);

    template <int Lanes>
    static const BroadPhaseKernels& with_lanes();
};

}  // namespace carom
