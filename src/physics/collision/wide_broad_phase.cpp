// The vector loops that build and search the tree of broad_phase.hpp. Compiled once for each instruction set.
#include "collision/broad_phase_kernels.hpp"
#include "core/wide.hpp"

namespace carom::CAROM_WIDE {
namespace {

#if CAROM_INTRINSICS == 8
// For each byte, the places of its set bits, one to a byte.
struct SetBits {
    std::uint64_t places[256];
};

constexpr SetBits set_bits = [] {
    SetBits table{};
    for (std::uint32_t byte = 0; byte < 256; ++byte) {
        for (std::uint32_t bit = 8; bit-- > 0;) {
            if ((byte >> bit & 1) != 0) table.places[byte] = table.places[byte] << 8 | bit;
        }
    }
    return table;
}();
#endif

// Writes first + i for each bit i of a pack's mask, and returns the new end. It may write pack_size numbers. A loop
// over the bits mispredicts its end, so it is avoided where the instructions allow.
CAROM_INLINE std::uint32_t* append_set_bits(std::uint32_t* out, std::uint32_t mask, std::uint32_t first) {
#if CAROM_INTRINSICS == 16
    const auto numbers = reinterpret_cast<__m512i>(lane_numbers() + static_cast<std::int32_t>(first));
    _mm512_storeu_si512(out, _mm512_mask_compress_epi32(numbers, static_cast<__mmask16>(mask), numbers));
    return out + __builtin_popcount(mask);
#elif CAROM_INTRINSICS == 8
    for (std::uint32_t shift = 0; shift < pack_size; shift += lanes) {
        const std::uint32_t byte = mask >> shift & 0xff;
        const __m256i places = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(static_cast<long long>(set_bits.places[byte])));
        const Mask numbers = reinterpret_cast<Mask>(places) + static_cast<std::int32_t>(first + shift);
        __builtin_memcpy(out, &numbers, sizeof numbers);
        out += __builtin_popcount(byte);
    }
    return out;
#else
    for (; mask != 0; mask &= mask - 1) *out++ = first + __builtin_ctz(mask);
    return out;
#endif
}

CAROM_INLINE FloatBox box_at(const BoxPack* packs, std::uint32_t index) {
    const BoxPack& pack = packs[index / pack_size];
    const std::uint32_t i = index % pack_size;
    return {{pack.lower[0][i], pack.lower[1][i], pack.lower[2][i]},
            {pack.upper[0][i], pack.upper[1][i], pack.upper[2][i]}};
}

CAROM_INLINE std::uint32_t meeting(const BoxPack& pack, const FloatBox& box) {
    std::uint32_t mask = 0;
    for (std::uint32_t first = 0; first < pack_size; first += lanes) {
        const auto meets_along = [&](int axis) {
            return (load(pack.lower[axis] + first) <= box.upper[axis]) &
                   (load(pack.upper[axis] + first) >= box.lower[axis]);
        };
        mask |= bits(meets_along(0) & meets_along(1) & meets_along(2)) << first;
    }
    return mask;
}

template <class Pick>
CAROM_INLINE float reduce(const float* values, const Pick& pick) {
    using Four = float __attribute__((vector_size(16)));
    const auto four_at = [&](int first) {
        Four four;
        __builtin_memcpy(&four, values + first, sizeof four);
        return four;
    };
    static_assert(pack_size == 16);
    const Four best = pick(pick(four_at(0), four_at(4)), pick(four_at(8), four_at(12)));
    const Four two = pick(best, Four{best[2], best[3], best[0], best[1]});
    return pick(two, Four{two[1], two[0], two[3], two[2]})[0];
}

void surround(const BoxPack* packs, IndexRange range, BoxPack* parents) {
    for (std::uint32_t i = range.first; i < range.end; ++i) {
        BoxPack& parent = parents[i / pack_size];
        for (int axis = 0; axis < 3; ++axis) {
            parent.lower[axis][i % pack_size] =
                reduce(packs[i].lower[axis], [](auto a, auto b) { return a < b ? a : b; });
            parent.upper[axis][i % pack_size] =
                reduce(packs[i].upper[axis], [](auto a, auto b) { return a > b ? a : b; });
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
