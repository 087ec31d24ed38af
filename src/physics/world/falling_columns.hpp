// Finds the bodies that fall one above another with gaps between them, as a loose stack does.
//
// They keep their distance, so the broad phase has no reason to pair them. But when the lowest lands, the next runs
// into it within the step, and bulk cannot go back for a pair that it lacks. So each is given the slack to reach its
// neighbours in the column. Nobody watches the parts of a crowd, which is spared the cost.
#pragma once

#include "solver/common/active_set.hpp"
#include "world/neighbourhoods.hpp"
#include "world/world_state.hpp"

namespace carom {

class FallingColumns {
public:
    void clear() { slacks_.clear(); }

    // Returns whether any body needs more slack than it has. The neighbourhoods must be connected. `rigged` is
    // by slot, or empty; such bodies are left out, as a hanging chain is no loose column.
    bool find(const WorldState& world, const ActiveSet& active, const Neighbourhoods& neighbourhoods,
              std::span<const std::uint8_t> rigged);

    float slack_of(std::uint32_t slot) const { return slacks_.empty() ? 0 : slacks_[slot]; }

private:
    static constexpr std::size_t no_layer = SIZE_MAX;

    struct Layer {
        std::uint32_t neighbourhood;
        double height;
        Vec3 spot;  // as seen from above
        double radius;
        BodyId id;
        std::uint32_t slot;
        double fall;  // in the step
        double fall_above = 0;
        std::size_t below = no_layer;
        double gap = 0;           // to the one below, at most
        std::uint32_t count = 1;  // of the layers up to this one, and later of its whole column
    };

    void link(const WorldState& world, std::size_t index);

    std::vector<Layer> layers_;
    std::vector<float> slacks_;  // by slot; empty if none is needed
};

}  // namespace carom
