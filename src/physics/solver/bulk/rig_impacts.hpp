// Impacts and bursts on bodies that have rigid joints. The joints take part as supports: the rig gives its response K
// at the point, the law for one point finds the impulse from that, and the whole rig takes it at once.
#pragma once

#include "solver/bulk/rig_packs.hpp"

namespace carom {

// Threads may use it at once for different islands. Counts, losses and records go to the rigs.
struct RigImpacts {
    const BulkTask& task;
    BulkRigs& rigs;
    const RigPacks& packs;
    const BulkBlocks& blocks;
    const BulkBodies& bodies;

    // Applies those that the contacts' kernel has listed, and empties the list. Returns whether any was still due.
    bool take(std::vector<BulkImpact>& held) const;

    // Sets off those of the bursts that act on these packs. Returns whether there were any.
    bool set_off(std::span<const Burst* const> bursts, IndexRange own_packs) const;
};

}  // namespace carom
