// Vectors and rotations in three dimensions, one to a lane.
#pragma once

#include "core/wide.hpp"

namespace carom::CAROM_WIDE {

using WideVec = Triple<Wide>;

inline constexpr float tiny = 1e-30F;  // keeps a divisor from zero
inline constexpr float huge = 1e30F;

CAROM_INLINE WideVec wide(const Float3& v) { return {wide(v.x), wide(v.y), wide(v.z)}; }
CAROM_INLINE Float3 lane_of(const WideVec& v, std::uint32_t lane) { return {v.x[lane], v.y[lane], v.z[lane]}; }

CAROM_INLINE WideVec operator+(const WideVec& a, const WideVec& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
CAROM_INLINE WideVec operator-(const WideVec& a, const WideVec& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
CAROM_INLINE WideVec operator-(const WideVec& a) { return {-a.x, -a.y, -a.z}; }
CAROM_INLINE WideVec operator*(const WideVec& a, const WideVec& b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
CAROM_INLINE WideVec operator*(const WideVec& a, Wide s) { return {a.x * s, a.y * s, a.z * s}; }
CAROM_INLINE WideVec operator*(const WideVec& a, float s) { return a * wide(s); }
CAROM_INLINE void operator+=(WideVec& a, const WideVec& b) { a = a + b; }
CAROM_INLINE void operator-=(WideVec& a, const WideVec& b) { a = a - b; }

CAROM_INLINE Wide dot(const WideVec& a, const WideVec& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
CAROM_INLINE Wide length(const WideVec& a) { return sqrt(dot(a, a)); }
CAROM_INLINE WideVec abs(const WideVec& a) { return {abs(a.x), abs(a.y), abs(a.z)}; }
CAROM_INLINE WideVec sign(const WideVec& a) { return {sign(a.x), sign(a.y), sign(a.z)}; }

CAROM_INLINE WideVec cross(const WideVec& a, const WideVec& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

CAROM_INLINE WideVec select(Mask mask, const WideVec& yes, const WideVec& no) {
    return {select(mask, yes.x, no.x), select(mask, yes.y, no.y), select(mask, yes.z, no.z)};
}

CAROM_INLINE WideVec only_if(Mask mask, const WideVec& a) { return select(mask, a, WideVec{}); }

// The nearest point in the box from −half to half.
CAROM_INLINE WideVec clamp_within(const WideVec& a, const WideVec& half) {
    return {clamp(a.x, -half.x, half.x), clamp(a.y, -half.y, half.y), clamp(a.z, -half.z, half.z)};
}

CAROM_INLINE WideVec any_perpendicular(const WideVec& n) {
    const WideVec across = select(abs(n.x) < 0.7F, WideVec{Wide{}, n.z, -n.y}, WideVec{n.y, -n.x, Wide{}});
    return across * (1 / length(across));
}

// By the unit quaternion (w, axis).
CAROM_INLINE WideVec rotate(Wide w, const WideVec& axis, const WideVec& v) {
    const WideVec twice = cross(axis, v) * 2;
    return v + twice * w + cross(axis, twice);
}

// A body's own axes.
struct WideAxes {
    WideVec x;
    WideVec y;
    WideVec z;
};

CAROM_INLINE WideAxes axes_of(Wide w, const WideVec& q) {
    const WideVec d = q + q;
    return {{1 - (q.y * d.y + q.z * d.z), q.x * d.y + w * d.z, q.x * d.z - w * d.y},
            {q.x * d.y - w * d.z, 1 - (q.x * d.x + q.z * d.z), q.y * d.z + w * d.x},
            {q.x * d.z + w * d.y, q.y * d.z - w * d.x, 1 - (q.x * d.x + q.y * d.y)}};
}

CAROM_INLINE WideVec to_own(const WideAxes& axes, const WideVec& v) {
    return {dot(axes.x, v), dot(axes.y, v), dot(axes.z, v)};
}
CAROM_INLINE WideVec from_own(const WideAxes& axes, const WideVec& v) {
    return axes.x * v.x + axes.y * v.y + axes.z * v.z;
}

}  // namespace carom::CAROM_WIDE
