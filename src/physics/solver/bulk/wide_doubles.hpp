// Vectors of doubles, with half as many lanes as those of floats. The rules of core/wide.hpp hold for them too.
#pragma once

#include "core/wide.hpp"
#include "solver/bulk/rig_kernels.hpp"

namespace carom::CAROM_WIDE {

inline constexpr std::uint32_t real_lanes = lanes / 2;
inline constexpr double least_real_divisor = 1e-300;  // the inverse of much less would overflow

using Real = double __attribute__((vector_size(4 * CAROM_LANES)));
using Flags = decltype(Real{} < Real{});
using RealVec = Triple<Real>;
using RealSextet = Sextet<Real>;
using RealTurn = RigTurn<Real>;

CAROM_INLINE Real real(double x) { return x - Real{}; }
CAROM_INLINE Real select(Flags flags, Real yes, Real no) { return flags ? yes : no; }
CAROM_INLINE Real only_if(Flags flags, Real x) { return flags ? x : Real{}; }
CAROM_INLINE Real min(Real a, Real b) { return a < b ? a : b; }
CAROM_INLINE Real max(Real a, Real b) { return a > b ? a : b; }
CAROM_INLINE Real abs(Real x) { return max(x, -x); }
CAROM_INLINE Real clamp(Real x, Real most) { return min(max(x, -most), most); }
CAROM_INLINE Real inverse_or_zero(Real x) { return only_if(x > least_real_divisor, 1 / x); }
CAROM_INLINE bool any(Flags flags) { return any(reinterpret_cast<Mask>(flags)); }

CAROM_INLINE Real sqrt(Real x) {
#if CAROM_INTRINSICS == 16
    return _mm512_sqrt_pd(x);
#elif CAROM_INTRINSICS == 8
    return _mm256_sqrt_pd(x);
#else
    return Real{__builtin_sqrt(x[0]), __builtin_sqrt(x[1])};
#endif
}

CAROM_INLINE RealVec operator+(const RealVec& a, const RealVec& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
CAROM_INLINE RealVec operator-(const RealVec& a, const RealVec& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
CAROM_INLINE RealVec operator-(const RealVec& a) { return {-a.x, -a.y, -a.z}; }
CAROM_INLINE RealVec operator*(const RealVec& a, const RealVec& b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
CAROM_INLINE RealVec operator*(const RealVec& a, Real s) { return {a.x * s, a.y * s, a.z * s}; }
CAROM_INLINE Real dot(const RealVec& a, const RealVec& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

CAROM_INLINE RealVec select(Flags flags, const RealVec& yes, const RealVec& no) {
    return {select(flags, yes.x, no.x), select(flags, yes.y, no.y), select(flags, yes.z, no.z)};
}

CAROM_INLINE RealVec cross(const RealVec& a, const RealVec& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

CAROM_INLINE RealSextet operator+(const RealSextet& a, const RealSextet& b) {
    return {a.linear + b.linear, a.angular + b.angular};
}
CAROM_INLINE RealSextet operator-(const RealSextet& a, const RealSextet& b) {
    return {a.linear - b.linear, a.angular - b.angular};
}
CAROM_INLINE RealSextet operator*(const RealSextet& a, Real s) { return {a.linear * s, a.angular * s}; }
CAROM_INLINE Real dot(const RealSextet& a, const RealSextet& b) {
    return dot(a.linear, b.linear) + dot(a.angular, b.angular);
}

CAROM_INLINE RealTurn inverse(const RealTurn& q) { return {q.w, -q.axis}; }

CAROM_INLINE RealTurn operator*(const RealTurn& a, const RealTurn& b) {
    return {a.w * b.w - dot(a.axis, b.axis), b.axis * a.w + a.axis * b.w + cross(a.axis, b.axis)};
}

CAROM_INLINE RealVec rotate(const RealTurn& q, const RealVec& v) {
    const RealVec twice = cross(q.axis + q.axis, v);
    return v + twice * q.w + cross(q.axis, twice);
}

// A struct of numbers, between one lane of its wide form and its plain one.
template <template <class> class Numbers>
CAROM_INLINE void set_lane(Numbers<Real>& all, std::uint32_t lane, const Numbers<double>& one) {
    auto* to = reinterpret_cast<char*>(&all) + lane * sizeof(double);
    const auto* from = reinterpret_cast<const char*>(&one);
    for (std::size_t at = 0; at < sizeof one; at += sizeof(double))
        __builtin_memcpy(to + at * real_lanes, from + at, sizeof(double));
}

// The same for all lanes. one_of(lane) points to the plain form.
template <template <class> class Numbers, class OneOf>
CAROM_INLINE void set_lanes(Numbers<Real>& all, const OneOf& one_of) {
    const char* from[real_lanes];
    for (std::uint32_t lane = 0; lane < real_lanes; ++lane) from[lane] = reinterpret_cast<const char*>(one_of(lane));
#pragma GCC unroll 32
    for (std::size_t at = 0; at < sizeof(Numbers<double>); at += sizeof(double)) {
        Real row{};
#pragma GCC unroll 8
        for (std::uint32_t lane = 0; lane < real_lanes; ++lane)
            row[lane] = *reinterpret_cast<const double*>(from[lane] + at);
        *reinterpret_cast<Real*>(reinterpret_cast<char*>(&all) + at * real_lanes) = row;
    }
}

// Adding zero makes a negative zero positive. Its sign may depend on which rigs shared a vector.
template <template <class> class Numbers>
CAROM_INLINE void get_lane(const Numbers<Real>& all, std::uint32_t lane, Numbers<double>& one) {
    const auto* from = reinterpret_cast<const char*>(&all) + lane * sizeof(double);
    auto* to = reinterpret_cast<char*>(&one);
    for (std::size_t at = 0; at < sizeof one; at += sizeof(double)) {
        double number = 0;
        __builtin_memcpy(&number, from + at * real_lanes, sizeof number);
        number += 0.0;
        __builtin_memcpy(to + at, &number, sizeof number);
    }
}

}  // namespace carom::CAROM_WIDE
