// Keeps bodies in bulk out of static ones, when they were struck too fast, spun too far or squeezed too hard for their
// contacts to hold them.
//
// The body is taken along the step's path again, in legs that each turn it only a little. A ball at its centre, the
// core, is swept by conservative advancement: at a distance d from a convex wall, and closing on it by c over the whole
// path, it can safely go on by the share d / c. So it passes no wall, however thin. After each leg, any part of the
// body that is too deep in a wall takes the impact law's impulse there, and is pushed out.
#pragma once

#include "dynamics/losses.hpp"
#include "solver/bulk/bulk_events.hpp"

namespace carom {

// As a share of the inner radius: how deep a body may be in a static one at the end of a step.
inline constexpr float guarded_depth = 0.06F;

struct GuardLog {
    Losses losses;
    std::uint64_t impact_count = 0;
    std::vector<ImpactRecord> impacts;

    void clear() {
        losses = {};
        impact_count = 0;
        impacts.clear();
    }
};

struct NearWall {
    const IndexedShape* shape;
    double depth_allowed;
};

// Holds only scratch memory. Use one a thread.
class WallGuard {
public:
    // Corrects the state with which the body ends the step. A joint may let it into a wall.
    void guard(const BulkTask& task, const BulkEvents& events, BodyId id, const BodyState& start, GuardLog& log);

private:
    SearchScratch scratch_;
    std::vector<NearWall> walls_;
};

}  // namespace carom
