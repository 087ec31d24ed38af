// The manifolds of the pairs that are not just spheres and boxes. Most go through the vector kernel for convex solids,
// in batches of like pairs. The rest go one at a time through general_manifold().
#pragma once

#include "collision/wide/convex_kernels.hpp"
#include "core/large_buffer.hpp"
#include "solver/bulk/bulk_events.hpp"

#include <optional>

namespace carom {

// Nothing for a shape that the kernel cannot take. It points into the shape's hull.
std::optional<ConvexSolid> convex_solid(const Shape& shape, const Quat& orientation);

class GeneralPairs {
public:
    // Each body is in several pairs, so its solid is placed once for them all.
    void place_solids(const BulkTask& task, ThreadPool& pool);

    // Writes a manifold for each pair. `ids_of_b` is what SlotPair::b counts into. Threads may call it at once.
    void collide(const BulkTask& task, const PairSpan& span, std::span<const BodyId> ids_of_b, Manifold* out) const;

private:
    std::vector<std::optional<ConvexSolid>> solids_;  // by slot, if any pair is general
};

}  // namespace carom
