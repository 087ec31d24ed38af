// The data of the vector loop that finds the manifold of any two convex solids.
//
// Each solid is a core, rounded by a ball. The core is a hull, or else a box that is swept by a disc about its y axis.
// So a cylinder is a line and a disc, a capsule is a line and a ball, and both stay truly round.
#pragma once

#include "collision/wide/contact_kernels.hpp"
#include "collision/wide/hull_rows.hpp"

namespace carom {

template <class Number>
struct StanceRow {
    Triple<Number> axis;  // the x, y and z of the orientation of its own axes
    Number w;
    Triple<Number> centre;  // from the centre of mass, in world axes
    Number rounding;
};

template <class Number>
struct CoreRow {
    Triple<Number> half;
    Number disc;  // its radius
    Triple<Number> unused;
    Number unused_too;
};

struct alignas(32) ConvexSolid {
    StanceRow<float> stance;
    CoreRow<float> core;
    HullRows hull;
};

// How a pair pushed on each other in the last step. If they did not, the normal is zero and the load a guess.
template <class Number>
struct PushRow {
    Triple<Number> normal;
    Number unused;
    Triple<Number> load;  // the centre of pressure, from a's centre
    Number unused_too;
};

struct ConvexPair {
    const Collider* a;
    const Collider* b;
    const ConvexSolid* solid_a;
    const ConvexSolid* solid_b;  // null if b is a static box, which its collider describes
    Manifold* manifold;
    PushRow<float> last;
};

// In place of a count of points: the kernel is not sure of this pair, and leaves it to general_manifold().
inline constexpr float unsure_count = -1;

// As a share of a pair's size. Only a crash, or bodies that were put into each other, overlap by more.
inline constexpr float deep_overlap_share = 0.3F;

// How well the kernel knows a gap, as a share of the pair's size.
inline constexpr float gap_error = 2e-4F;

struct ConvexKernels {
    // Every a must be a hull, or none. The same goes for b, and for its being a static box.
    void (*collide)(const ConvexPair* pairs, std::uint32_t count, float seconds);

    template <int Lanes>
    static const ConvexKernels& with_lanes();
};

}  // namespace carom
