// Finds the pairs that will touch in a step if every body keeps near its present course.
#pragma once

#include "collision/swept_shape.hpp"
#include "core/thread_pool.hpp"
#include "solver/bulk/crowd.hpp"
#include "world/world_state.hpp"

namespace carom {

class PairFinder {
public:
    explicit PairFinder(ThreadPool& pool) : pool_(pool), scratch_(pool.size()) {}

    // Returns the sleepers that a moving body may reach. If there are any, wake them and find again.
    std::span<BodyId> find(WorldState& world, const Push& push);

    Crowd& crowd() { return crowd_; }
    const Crowd& crowd() const { return crowd_; }
    const BoxTree& tree() const { return tree_; }  // by slot

    // Whether some of the body's pairs were left out, as it has far too many. It then cannot go the exact way.
    bool is_heaped(std::uint32_t slot) const { return heaped_[slot] != 0; }

    // Where the body may be while it keeps near its course. Valid until the states change.
    SweptShape expected_sweep(const WorldState& world, std::uint32_t slot) const;

private:
    struct Surroundings {
        const WorldState& world;
        const ShapeIndex& scenery;
        const ShapeIndex& sleepers;
    };

    void arrange(WorldState& world);
    void measure_block(const WorldState& world, const Push& push, const CrowdBlock& block);
    void pair_leaf(std::uint32_t leaf, CrowdBlock& block, SearchScratch& scratch);
    void pair_with_static(const WorldState& world, std::uint32_t slot, const IndexedShape& fixed,
                          CrowdBlock& block) const;
    void pair_block(const Surroundings& around, std::size_t index, SearchScratch& scratch);

    ThreadPool& pool_;
    std::vector<SearchScratch> scratch_;  // by thread
    std::vector<Float3> centres_;
    SpatialOrder order_;
    Crowd crowd_;
    std::vector<CrowdBlock> blocks_;
    std::vector<std::vector<BodyId>> reached_by_block_;
    std::vector<BodyId> reached_;
    std::vector<std::uint64_t> ranks_;  // by slot
    std::vector<std::uint8_t> heaped_;
    std::uint32_t most_partners_ = 0;
    BoxTree tree_;
};

}  // namespace carom
