// Vectors of floats, as wide as the instructions that this file is being compiled for. Only for files named wide_*.cpp.
//
// Each operation rounds as it would on one float, so all widths give the same bits. Such a file must use no inline
// function from outside its own namespace, not even std::min: the linker might hand its copy to an older processor.
#pragma once

#include "core/rows.hpp"

#include <cstdint>

#ifndef CAROM_LANES
#define CAROM_LANES 4
#define CAROM_WIDE lanes4
#endif

#if defined(__SSE2__) && !defined(CAROM_PORTABLE_SIMD)
#define CAROM_INTRINSICS CAROM_LANES
#if !defined(__clang__)
// GCC 12 warns of the vectors that its own header leaves undefined on purpose.
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#if CAROM_LANES == 4
#include <emmintrin.h>
#else
#include <immintrin.h>
#endif
#else
#define CAROM_INTRINSICS 0
#endif

#define CAROM_INLINE [[gnu::always_inline]] inline

namespace carom::CAROM_WIDE {

inline constexpr std::uint32_t lanes = CAROM_LANES;

using Wide = float __attribute__((vector_size(4 * CAROM_LANES)));
using Mask = std::int32_t __attribute__((vector_size(4 * CAROM_LANES)));  // what comparing two Wides gives

CAROM_INLINE Wide wide(float x) { return x - Wide{}; }
CAROM_INLINE Wide select(Mask mask, Wide yes, Wide no) { return mask ? yes : no; }
CAROM_INLINE Wide only_if(Mask mask, Wide x) { return mask ? x : Wide{}; }
CAROM_INLINE Wide abs(Wide x) { return reinterpret_cast<Wide>(reinterpret_cast<Mask>(x) & 0x7fffffff); }
CAROM_INLINE Wide sign(Wide x) { return x < 0 ? wide(-1) : wide(1); }

CAROM_INLINE Wide load(const float* from) {
    Wide x;
    __builtin_memcpy(&x, from, sizeof x);
    return x;
}

CAROM_INLINE void store(float* to, Wide x) { __builtin_memcpy(to, &x, sizeof x); }

CAROM_INLINE Mask lane_numbers() {
    Mask numbers{};
    for (std::uint32_t lane = 0; lane < lanes; ++lane) numbers[lane] = static_cast<std::int32_t>(lane);
    return numbers;
}

// What differs between instruction sets. `bits` packs a mask into an integer. `transpose` treats each run of four lanes
// in four vectors as a 4 × 4 matrix. `load_runs` and `store_runs` move one row of eight floats for each such run.
#if CAROM_INTRINSICS == 16

CAROM_INLINE Wide min(Wide a, Wide b) { return _mm512_min_ps(a, b); }
CAROM_INLINE Wide max(Wide a, Wide b) { return _mm512_max_ps(a, b); }
CAROM_INLINE Wide sqrt(Wide x) { return _mm512_sqrt_ps(x); }
CAROM_INLINE std::uint32_t bits(Mask mask) { return _mm512_movepi32_mask(reinterpret_cast<__m512i>(mask)); }
CAROM_INLINE Wide zip_low(Wide a, Wide b) { return _mm512_unpacklo_ps(a, b); }
CAROM_INLINE Wide zip_high(Wide a, Wide b) { return _mm512_unpackhi_ps(a, b); }

CAROM_INLINE void load_runs(const float* const* rows, Wide& front, Wide& back) {
    const Wide low = _mm512_insertf32x8(_mm512_castps256_ps512(_mm256_loadu_ps(rows[0])), _mm256_loadu_ps(rows[1]), 1);
    const Wide high = _mm512_insertf32x8(_mm512_castps256_ps512(_mm256_loadu_ps(rows[2])), _mm256_loadu_ps(rows[3]), 1);
    front = _mm512_shuffle_f32x4(low, high, 0x88);
    back = _mm512_shuffle_f32x4(low, high, 0xdd);
}

CAROM_INLINE void store_runs(float* const* rows, Wide front, Wide back) {
    const __m512i order = _mm512_setr_epi32(0, 1, 2, 3, 16, 17, 18, 19, 4, 5, 6, 7, 20, 21, 22, 23);
    const Wide low = _mm512_permutex2var_ps(front, order, back);
    const Wide high = _mm512_permutex2var_ps(front, _mm512_add_epi32(order, _mm512_set1_epi32(8)), back);
    _mm256_storeu_ps(rows[0], _mm512_castps512_ps256(low));
    _mm256_storeu_ps(rows[1], _mm512_extractf32x8_ps(low, 1));
    _mm256_storeu_ps(rows[2], _mm512_castps512_ps256(high));
    _mm256_storeu_ps(rows[3], _mm512_extractf32x8_ps(high, 1));
}

#elif CAROM_INTRINSICS == 8

CAROM_INLINE Wide min(Wide a, Wide b) { return _mm256_min_ps(a, b); }
CAROM_INLINE Wide max(Wide a, Wide b) { return _mm256_max_ps(a, b); }
CAROM_INLINE Wide sqrt(Wide x) { return _mm256_sqrt_ps(x); }
CAROM_INLINE std::uint32_t bits(Mask mask) { return _mm256_movemask_ps(reinterpret_cast<Wide>(mask)); }
CAROM_INLINE Wide zip_low(Wide a, Wide b) { return _mm256_unpacklo_ps(a, b); }
CAROM_INLINE Wide zip_high(Wide a, Wide b) { return _mm256_unpackhi_ps(a, b); }

CAROM_INLINE void load_runs(const float* const* rows, Wide& front, Wide& back) {
    front = _mm256_loadu2_m128(rows[1], rows[0]);
    back = _mm256_loadu2_m128(rows[1] + 4, rows[0] + 4);
}

CAROM_INLINE void store_runs(float* const* rows, Wide front, Wide back) {
    _mm256_storeu2_m128(rows[1], rows[0], front);
    _mm256_storeu2_m128(rows[1] + 4, rows[0] + 4, back);
}

#else

#if CAROM_INTRINSICS == 4
CAROM_INLINE Wide min(Wide a, Wide b) { return _mm_min_ps(a, b); }
CAROM_INLINE Wide max(Wide a, Wide b) { return _mm_max_ps(a, b); }
CAROM_INLINE Wide sqrt(Wide x) { return _mm_sqrt_ps(x); }
CAROM_INLINE std::uint32_t bits(Mask mask) { return _mm_movemask_ps(reinterpret_cast<Wide>(mask)); }
CAROM_INLINE Wide zip_low(Wide a, Wide b) { return _mm_unpacklo_ps(a, b); }
CAROM_INLINE Wide zip_high(Wide a, Wide b) { return _mm_unpackhi_ps(a, b); }
#else
CAROM_INLINE Wide min(Wide a, Wide b) { return a < b ? a : b; }
CAROM_INLINE Wide max(Wide a, Wide b) { return a > b ? a : b; }
CAROM_INLINE Wide sqrt(Wide x) {
    return Wide{__builtin_sqrtf(x[0]), __builtin_sqrtf(x[1]), __builtin_sqrtf(x[2]), __builtin_sqrtf(x[3])};
}
CAROM_INLINE std::uint32_t bits(Mask mask) { return (mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8); }
CAROM_INLINE Wide zip_low(Wide a, Wide b) { return Wide{a[0], b[0], a[1], b[1]}; }
CAROM_INLINE Wide zip_high(Wide a, Wide b) { return Wide{a[2], b[2], a[3], b[3]}; }
#endif

CAROM_INLINE void load_runs(const float* const* rows, Wide& front, Wide& back) {
    front = load(rows[0]);
    back = load(rows[0] + 4);
}

CAROM_INLINE void store_runs(float* const* rows, Wide front, Wide back) {
    store(rows[0], front);
    store(rows[0] + 4, back);
}

#endif

CAROM_INLINE bool any(Mask mask) { return bits(mask) != 0; }
CAROM_INLINE Wide clamp(Wide x, Wide lower, Wide upper) { return min(max(x, lower), upper); }
CAROM_INLINE Wide positive_part(Wide x) { return max(x, Wide{}); }

CAROM_INLINE void transpose(Wide& a, Wide& b, Wide& c, Wide& d) {
    const Wide ac_low = zip_low(a, c);
    const Wide ac_high = zip_high(a, c);
    const Wide bd_low = zip_low(b, d);
    const Wide bd_high = zip_high(b, d);
    a = zip_low(ac_low, bd_low);
    b = zip_high(ac_low, bd_low);
    c = zip_low(ac_high, bd_high);
    d = zip_high(ac_high, bd_high);
}

// A row is a struct template of a Triple, a Number, a Triple and a Number. `row_of(lane)` points to each lane's.
template <template <class> class Row, class RowOf>
CAROM_INLINE Row<Wide> gather(const RowOf& row_of) {
    Wide front[4];
    Wide back[4];
#pragma GCC unroll 4
    for (std::uint32_t i = 0; i < 4; ++i) {
        const float* rows[lanes / 4];
#pragma GCC unroll 4
        for (std::uint32_t run = 0; run < lanes / 4; ++run) {
            const Row<float>* row = row_of(4 * run + i);
            rows[run] = reinterpret_cast<const float*>(row);
        }
        load_runs(rows, front[i], back[i]);
    }
    transpose(front[0], front[1], front[2], front[3]);
    transpose(back[0], back[1], back[2], back[3]);
    return {{front[0], front[1], front[2]}, front[3], {back[0], back[1], back[2]}, back[3]};
}

template <template <class> class Row, class RowOf>
CAROM_INLINE void scatter(const Row<Wide>& values, const RowOf& row_of) {
    const auto& [first, second, third, fourth] = values;
    Wide front[4] = {first.x, first.y, first.z, second};
    Wide back[4] = {third.x, third.y, third.z, fourth};
    transpose(front[0], front[1], front[2], front[3]);
    transpose(back[0], back[1], back[2], back[3]);
#pragma GCC unroll 4
    for (std::uint32_t i = 0; i < 4; ++i) {
        float* rows[lanes / 4];
#pragma GCC unroll 4
        for (std::uint32_t run = 0; run < lanes / 4; ++run) {
            Row<float>* row = row_of(4 * run + i);
            rows[run] = reinterpret_cast<float*>(row);
        }
        store_runs(rows, front[i], back[i]);
    }
}

}  // namespace carom::CAROM_WIDE
