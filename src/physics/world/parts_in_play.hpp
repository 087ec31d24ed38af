// Which joints, forces and bursts act in a step, and which bodies they tie into one island.
#pragma once

#include "solver/bulk/bulk_solver.hpp"
#include "solver/exact/exact_solver.hpp"
#include "world/world_state.hpp"

namespace carom {

class PartsInPlay {
public:
    // Wakes the bodies to which something happens in this step. A joint between bodies that cannot move only keeps
    // time.
    void begin_step(WorldState& world);

    // Lists the parts of the bodies that are awake. Returns the sleepers that they are tied to: if there are any, wake
    // them and find again.
    std::span<BodyId> find(WorldState& world, const ActiveSet& active);

    // Once the bodies have moved, and before any falls asleep. A joint between sleepers goes on giving its impulse.
    static void end_step(WorldState& world);

    // The parts of the bodies in `members`. They last until the next call.
    BulkParts gather_for_bulk(WorldState& world, const SlotSet& members);

    // For Islands::find. A body that has any part, or is driven, has a link at least to itself.
    std::span<const SlotPair> links() const { return links_; }
    bool empty() const { return links_.empty(); }
    bool is_rigged(std::uint32_t slot) const { return !empty() && rigged_[slot] != 0; }
    std::span<const std::uint8_t> rigged() const { return rigged_; }  // by slot; empty if no body is

    // The indices of the parts of some bodies. It is scratch memory for the spans that gather() returns.
    using Lists = std::array<std::vector<std::uint32_t>, 3>;
    ExactParts gather(const WorldState& world, std::span<const BodyId> members, Lists& lists) const;

private:
    enum Sort : std::uint8_t { joint, force, burst };

    static constexpr std::uint32_t no_part = 0xffffffff;

    struct Owned {
        BodyId owner = no_body;  // a body of it that moves
        Sort sort = joint;
        std::uint32_t index = 0;
        std::uint32_t next = no_part;  // of the same owner
    };

    void add(const WorldState& world, BodyId a, BodyId b, Sort sort, std::size_t index);

    std::vector<Owned> owned_;                // joints, forces and then bursts, each in the scene's order
    std::vector<std::uint32_t> first_owned_;  // by slot
    Lists bulk_lists_;
    std::vector<SlotPair> links_;
    std::vector<std::uint8_t> rigged_;  // by slot
    std::vector<std::uint32_t> slots_;  // by id
    std::vector<BodyId> sleepers_;
};

}  // namespace carom
