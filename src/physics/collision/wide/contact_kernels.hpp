// The data of the vector loops that find which bodies may touch in a step, and where.
#pragma once

#include "collision/broad_phase_kernels.hpp"

namespace carom {

// Each row is eight floats, which gather() turns into eight vectors.

template <class Number>
struct PlaceRow {
    Triple<Number> position;  // rounded; with `remainder`, it keeps a double's precision
    Number outer_radius;
    Triple<Number> remainder;
    Number slack;  // the speculative margin: how far the surface may depart in this step from moving at `velocity`
};

template <class Number>
struct ExtentRow {
    Triple<Number> velocity;
    Number inner_radius;
    Triple<Number> half;   // of the bounding box, in the body's own axes
    Number corner_radius;  // the outer radius; zero for a sphere, whose turning moves no surface
};

template <class Number>
struct TurnRow {
    Triple<Number> axis;  // the orientation's x, y and z
    Number w;
    Triple<Number> inverse_root_inertia;  // 1 / √(principal moment); zero with rotation off
    Number inverse_mass;
};

template <class Number>
struct SpinRow {
    Triple<Number> angular_velocity;
    Number rolling_arm;           // the torque that resists rolling is rolling × load × this; zero for a box
    Triple<Number> acceleration;  // zero, but for the surface of a driven body
    Number skew;                  // 1 if the principal axes, which all the rows go by, are not its own
};

// A body at the start of a step. A static one is cut down to the part near the body that it is paired with.
struct alignas(64) Collider {
    PlaceRow<float> place;
    ExtentRow<float> extent;
    TurnRow<float> turn;
    SpinRow<float> spin;
};

struct SlotPair {
    std::uint32_t a;
    std::uint32_t b;
};

// Spheres and boxes have kernels of their own. Any other shape is general: these kernels see only its bounding box,
// which is enough to find and cull its pairs, and its manifolds come from GeneralPairs.
enum class ColliderKind : std::uint8_t { sphere, box, general };

enum class PairKind : std::uint8_t { sphere_sphere, sphere_box, box_sphere, box_box, general };
inline constexpr std::uint32_t pair_kind_count = 5;

// Lengths below this share of the smaller body's inner radius do not decide between faces, or count as a gap. It is
// more than a resting contact sinks, and too little to see.
inline constexpr float contact_tolerance = 0.008F;

// In steps. The solver sees an impact a little before it is due, so shapes that meet just after the step's end need the
// normal of their meeting too.
inline constexpr float look_ahead = 1.25F;

// Normals whose cosine is above this (37°) belong to faces that lie nearly flat on each other, and share a manifold.
inline constexpr float same_face_cosine = 0.8F;

// A slight slant along x and y, which picks the same "deepest" point of a level face from step to step. It is scaled
// by the bodies' thickness over their breadth, or across a card it would outweigh the tolerance and hide the deepest.
inline constexpr float tie_slant_x = 0.003F;
inline constexpr float tie_slant_y = 0.002F;

struct PairSpan {
    PairKind kind;
    const Collider* a;  // what SlotPair::a counts into
    const Collider* b;
    SlotPair* pairs;
    std::uint32_t count;
};

template <class Number>
struct ManifoldRow {
    Triple<Number> normal;  // from a to b
    Number point_count;     // 0 to 4
    Triple<Number> offset;  // a point's arm from b's centre is its arm from a's, less this
    Number size;            // the smaller body's inner radius
};

// A point's arm from a's centre, with its gap in a manifold or its normal force in a solved contact.
template <class Number>
struct PointRow {
    Triple<Number> first_arm;
    Number first_value;
    Triple<Number> second_arm;
    Number second_value;
};

inline constexpr std::uint32_t most_points = 4;

struct alignas(32) Manifold {
    ManifoldRow<float> head;
    PointRow<float> points[most_points / 2];
};

struct Reach {
    float seconds;
    Float3 fall;  // how far gravity takes a body in the step
};

struct ContactKernels {
    // Adds to the slack of whole packs of colliders, and boxes in all that they may reach.
    void (*measure)(Collider* colliders, std::uint32_t pack_count, const Reach& reach, BoxPack* boxes);

    // Keeps the pairs that may touch in the step, in order, and returns their number.
    std::uint32_t (*cull)(const PairSpan& pairs, float seconds);

    // Writes a manifold for each pair, and may write up to pack_size more. Not for general pairs.
    void (*collide)(const PairSpan& pairs, float seconds, Manifold* manifolds);

    template <int Lanes>
    static const ContactKernels& with_lanes();
};

}  // namespace carom
