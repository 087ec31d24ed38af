// The vector loops that build and search the tree of broad_phase.hpp. Compiled once for each instruction set.
#include "collision/broad_phase_kernels.hpp"
#include "core/wide.hpp"

namespace carom::CAROM_WIDE {
namespace {

CAROM_INLINE FloatBox box_at(const BoxPack* packs, std::uint32_t index) {
    const BoxPack& pack = packs[index / pack_size];
    const std::uint32_t i = index % pack_size;
    return {{pack.lower[0][i], pack.lower[1][i], pack.lower[2][i]},
            {pack.upper[0][i], pack.upper[1][i], pack.upper[2][i]}};
}

CAROM_INLINE std::uint32_t meeting(const BoxPack& pack, const FloatBox& box) {
    std::uint32_t mask = 0;
    for (std::uint32_t first = 0; first < pack_size; first += lanes) {
        // Differences keep their signs exactly, so one comparison does for six.
        Wide apart = wide(-1);
        for (int axis = 0; axis < 3; ++axis) {
            apart = max(
                max(load(pack.lower[axis] + first) - box.upper[axis], box.lower[axis] - load(pack.upper[axis] + first)),
                apart);
        }
        mask |= bits_not_above(apart, Wide{}) << first;
    }
    return mask;
}

template <class Pick>
CAROM_INLINE float reduce(const float* values, const Pick& pick) {
    float rest[pack_size];
    __builtin_memcpy(rest, values, sizeof rest);
#pragma GCC unroll 4
    for (std::uint32_t half = pack_size / 2; half > 0; half /= 2) {
        for (std::uint32_t i = 0; i < half; ++i) rest[i] = pick(rest[i], rest[i + half]);
    }
    return rest[0];
}

void surround(const BoxPack* packs, IndexRange range, BoxPack* parents) {
    for (std::uint32_t i = range.first; i < range.end; ++i) {
        BoxPack& parent = parents[i / pack_size];
        for (int axis = 0; axis < 3; ++axis) {
            parent.lower[axis][i % pack_size] =
                reduce(packs[i].lower[axis], [](float a, float b) { return a < b ? a : b; });
            parent.upper[axis][i % pack_size] =
                reduce(packs[i].upper[axis], [](float a, float b) { return a > b ? a : b; });
        }
    }
}

struct Search {
    const TreeLevels& tree;
    std::uint32_t last_level;
    std::uint32_t first;
    const FloatBox& box;

    std::uint32_t* descend(std::uint32_t level, std::uint32_t pack, std::uint32_t* out) const {
        std::uint32_t mask = meeting(tree.packs[level][pack], box);
        const std::uint32_t base = pack * pack_size;
        const std::uint32_t least = first >> (4 * (level - last_level));
        if (least > base) mask &= ~0U << (least - base);
        if (level == last_level) return append_set_bits(out, mask, base);
        for (; mask != 0; mask &= mask - 1) out = descend(level - 1, base + __builtin_ctz(mask), out);
        return out;
    }
};

std::uint32_t search(const TreeLevels& tree, std::uint32_t level, std::uint32_t first, const FloatBox& box,
                     std::uint32_t* found) {
    if (tree.count == 0) return 0;
    return static_cast<std::uint32_t>(Search{tree, level, first, box}.descend(tree.count - 1, 0, found) - found);
}

// Two flat loops, since nested ones would mispredict a branch for every leaf.
std::uint32_t pair_up(const BoxPack& pack, std::uint32_t wanted, const TreeLevels& tree, const std::uint32_t* leaves,
                      std::uint32_t leaf_count, std::uint32_t* found) {
    std::uint32_t visits[pack_size * (pack_size + 1)];
    std::uint32_t* end = visits;
    for (std::uint32_t i = 0; i < leaf_count; ++i) {
        end = append_set_bits(end, meeting(pack, box_at(tree.packs[1], leaves[i])) & wanted, leaves[i] * pack_size);
    }
    std::uint32_t* out = found;
    for (const std::uint32_t* visit = visits; visit != end; ++visit) {
        const std::uint32_t lane = *visit % pack_size;
        const BoxPack& leaf = tree.packs[0][*visit / pack_size];
        const std::uint32_t allowed = &leaf == &pack ? ~1U << lane : ~0U;
        out = append_set_bits(out, meeting(leaf, box_at(&pack, lane)) & allowed, lane << lane_shift | (*visit - lane));
    }
    return static_cast<std::uint32_t>(out - found);
}

}  // namespace
}  // namespace carom::CAROM_WIDE

template <>
const carom::BroadPhaseKernels& carom::BroadPhaseKernels::with_lanes<CAROM_LANES>() {
    static constexpr BroadPhaseKernels kernels{CAROM_WIDE::surround, CAROM_WIDE::search, CAROM_WIDE::pair_up};
    return kernels;
}
