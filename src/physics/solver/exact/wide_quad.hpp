// Four doubles at once, in one vector or in two. The rules of core/wide.hpp hold for them too.
#pragma once

#include "core/wide.hpp"
#include "solver/exact/cluster_kernels.hpp"

#define CAROM_UNROLLED _Pragma("GCC unroll 6")

namespace carom::CAROM_WIDE::quads {

using Two = double __attribute__((vector_size(16)));

#if CAROM_INTRINSICS >= 8
using Part = double __attribute__((vector_size(32)));
#else
using Part = Two;
#endif

inline constexpr int parts = sizeof(Four) / sizeof(Part);

template <class Vector>
struct Parted {
    Vector part[parts];
};

using Quad = Parted<Part>;
using Truths = Parted<decltype(Part{} < Part{})>;
using QuadVec = Triple<Quad>;

#define CAROM_BY_PARTS(Result, ...)                                                  \
    {                                                                                \
        Result result;                                                               \
        CAROM_UNROLLED for (int i = 0; i < parts; ++i) result.part[i] = __VA_ARGS__; \
        return result;                                                               \
    }

// `min` and `max` give their second argument if either is a NaN.
// clang-format off
CAROM_INLINE Quad quad(double x) CAROM_BY_PARTS(Quad, x - Part{})
CAROM_INLINE Quad operator+(const Quad& a, const Quad& b) CAROM_BY_PARTS(Quad, a.part[i] + b.part[i])
CAROM_INLINE Quad operator-(const Quad& a, const Quad& b) CAROM_BY_PARTS(Quad, a.part[i] - b.part[i])
CAROM_INLINE Quad operator*(const Quad& a, const Quad& b) CAROM_BY_PARTS(Quad, a.part[i] * b.part[i])
CAROM_INLINE Quad operator/(const Quad& a, const Quad& b) CAROM_BY_PARTS(Quad, a.part[i] / b.part[i])
CAROM_INLINE Quad operator-(const Quad& a) CAROM_BY_PARTS(Quad, -a.part[i])
CAROM_INLINE Truths operator>(const Quad& a, const Quad& b) CAROM_BY_PARTS(Truths, a.part[i] > b.part[i])
CAROM_INLINE Truths operator&(const Truths& a, const Truths& b) CAROM_BY_PARTS(Truths, a.part[i] & b.part[i])
CAROM_INLINE Truths operator|(const Truths& a, const Truths& b) CAROM_BY_PARTS(Truths, a.part[i] | b.part[i])
CAROM_INLINE Truths operator~(const Truths& a) CAROM_BY_PARTS(Truths, ~a.part[i])
CAROM_INLINE Quad max(const Quad& a, const Quad& b) CAROM_BY_PARTS(Quad, a.part[i] > b.part[i] ? a.part[i] : b.part[i])
CAROM_INLINE Quad min(const Quad& a, const Quad& b) CAROM_BY_PARTS(Quad, a.part[i] < b.part[i] ? a.part[i] : b.part[i])
CAROM_INLINE Quad only_if(const Truths& truths, const Quad& x)
    CAROM_BY_PARTS(Quad, reinterpret_cast<Part>(truths.part[i] & reinterpret_cast<decltype(Part{} < Part{})>(x.part[i])))
// clang-format on

#undef CAROM_BY_PARTS

// `sums` gives the totals of two quads, each added as (first + second) + (third + fourth).
#if CAROM_INTRINSICS >= 8

            CAROM_INLINE Quad sqrt(const Quad& x) {
    return {_mm256_sqrt_pd(x.part[0])};
}
CAROM_INLINE Quad joined(Two low, Two high) { return {_mm256_set_m128d(high, low)}; }
CAROM_INLINE bool any(const Truths& truths) { return _mm256_movemask_pd(reinterpret_cast<Part>(truths.part[0])) != 0; }

CAROM_INLINE Two sums(const Quad& a, const Quad& b) {
    const Part pairs = _mm256_unpacklo_pd(a.part[0], b.part[0]) + _mm256_unpackhi_pd(a.part[0], b.part[0]);
    return _mm256_castpd256_pd128(pairs) + _mm256_extractf128_pd(pairs, 1);
}

#else

            CAROM_INLINE Quad sqrt(const Quad& x) {
    const auto root = [](Two of) { return Two{__builtin_sqrt(of[0]), __builtin_sqrt(of[1])}; };
    return {{root(x.part[0]), root(x.part[1])}};
}

CAROM_INLINE Quad joined(Two low, Two high) { return {{low, high}}; }

CAROM_INLINE bool any(const Truths& truths) {
    const auto either = truths.part[0] | truths.part[1];
    return (either[0] | either[1]) != 0;
}

CAROM_INLINE Two sums(const Quad& a, const Quad& b) {
    const auto pairs = [](Two x, Two y) { return Two{x[0], y[0]} + Two{x[1], y[1]}; };
    return pairs(a.part[0], b.part[0]) + pairs(a.part[1], b.part[1]);
}

#endif

CAROM_INLINE Quad load_quad(const double* from) {
    Quad x;
    CAROM_UNROLLED for (int i = 0; i < parts; ++i) {
        Part part;
        __builtin_memcpy(&part, from + i * quad_size / parts, sizeof part);
        x.part[i] = part;
    }
    return x;
}

CAROM_INLINE void store(double* to, const Quad& x) {
    CAROM_UNROLLED for (int i = 0; i < parts; ++i) {
        const Part part = x.part[i];
        __builtin_memcpy(to + i * quad_size / parts, &part, sizeof part);
    }
}

CAROM_INLINE Quad load(const Four& from) { return load_quad(from.lane); }
CAROM_INLINE QuadVec load(const Triple<Four>& from) { return {load(from.x), load(from.y), load(from.z)}; }

CAROM_INLINE void store(Triple<Four>& to, const QuadVec& v) {
    store(to.x.lane, v.x);
    store(to.y.lane, v.y);
    store(to.z.lane, v.z);
}

CAROM_INLINE QuadVec operator+(const QuadVec& a, const QuadVec& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
CAROM_INLINE QuadVec operator-(const QuadVec& a, const QuadVec& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
CAROM_INLINE QuadVec operator*(const QuadVec& a, const Quad& s) { return {a.x * s, a.y * s, a.z * s}; }
CAROM_INLINE Quad dot(const QuadVec& a, const QuadVec& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
CAROM_INLINE Quad length(const QuadVec& v) { return sqrt(dot(v, v)); }

CAROM_INLINE QuadVec cross(const QuadVec& a, const QuadVec& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

CAROM_INLINE QuadVec only_if(const Truths& truths, const QuadVec& v) {
    return {only_if(truths, v.x), only_if(truths, v.y), only_if(truths, v.z)};
}

// Six doubles in a row.
struct Line {
    Quad head;
    Two tail;
};

inline constexpr std::int64_t line_size = 6;
inline constexpr std::int64_t block_size = line_size * line_size;

CAROM_INLINE Two load_two(const double* from) {
    Two x;
    __builtin_memcpy(&x, from, sizeof x);
    return x;
}

CAROM_INLINE Line load_line(const double* from) { return {load_quad(from), load_two(from + quad_size)}; }

CAROM_INLINE void store(double* to, const Line& line) {
    const Two tail = line.tail;
    store(to, line.head);
    __builtin_memcpy(to + quad_size, &tail, sizeof tail);
}

CAROM_INLINE Line operator+(const Line& a, const Line& b) { return {a.head + b.head, a.tail + b.tail}; }
CAROM_INLINE Line operator-(const Line& a, const Line& b) { return {a.head - b.head, a.tail - b.tail}; }
CAROM_INLINE Line operator*(const Line& a, double s) { return {a.head * quad(s), a.tail * s}; }

CAROM_INLINE void add_to(double* line, const Line& more) { store(line, load_line(line) + more); }
CAROM_INLINE void take_from(double* line, const Line& less) { store(line, load_line(line) - less); }

CAROM_INLINE std::int64_t slot_of(const BlockTable& matrix, std::int64_t row, int column) {
    return matrix.slots[row * matrix.size + column];
}

// A block that is about to be changed.
CAROM_INLINE double* fill_block(const BlockTable& matrix, int row, int column) {
    const std::int64_t slot = slot_of(matrix, row, column);
    matrix.is_filled[slot] = 1;
    return matrix.blocks + slot * block_size;
}

}  // namespace carom::CAROM_WIDE::quads
