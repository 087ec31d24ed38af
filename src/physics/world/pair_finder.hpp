// The broad phase of a step. It sorts the awake bodies so that neighbours lie together, and finds the pairs that may
// touch if every body stays within its margin, the slack around its present course.
#pragma once

#include "collision/swept_shape.hpp"
#include "core/thread_pool.hpp"
#include "solver/common/active_set.hpp"
#include "world/falling_columns.hpp"
#include "world/neighbourhoods.hpp"
#include "world/world_state.hpp"

#include <mutex>

namespace carom {

class PairFinder {
public:
    explicit PairFinder(ThreadPool& pool) : pool_(pool), scratch_(pool.size()) {}

    // Returns the sleepers that a moving body may reach. If there are any, wake them and find again.
    std::span<BodyId> find(WorldState& world, const Push& push);

    // After find(), and with the same result. It adds the pairs that falling columns need; every body keeps its slot.
    std::span<BodyId> pair_columns(WorldState& world, const Push& push, std::span<const std::uint8_t> rigged);

    ActiveSet& active() { return active_; }
    const ActiveSet& active() const { return active_; }
    const BoxTree& tree() const { return tree_; }  // by slot
    Neighbourhoods& neighbourhoods() { return neighbourhoods_; }

    // Whether some of the body's pairs were left out, as it has far too many. It then cannot go the exact way.
    bool has_dropped_pairs(std::uint32_t slot) const { return dropped_pairs_[slot] != 0; }

    // Where the body may be while it keeps near its course. Valid until the states change.
    SweptShape expected_sweep(const WorldState& world, std::uint32_t slot) const;

private:
    struct Surroundings {
        const WorldState& world;
        const ShapeIndex& static_bodies;
        const ShapeIndex& sleepers;
    };

    void search(WorldState& world, const Push& push);
    void connect_neighbourhoods();
    void arrange(WorldState& world);
    void measure_block(const WorldState& world, const Push& push, const ActiveBlock& block);
    void pair_leaf(std::uint32_t leaf, ActiveBlock& block, SearchScratch& scratch);
    void pair_with_static(const WorldState& world, std::uint32_t slot, const IndexedShape& fixed,
                          ActiveBlock& block) const;
    void pair_block(const Surroundings& around, std::size_t index, SearchScratch& scratch);

    ThreadPool& pool_;
    std::vector<SearchScratch> scratch_;  // by thread
    SpatialOrder order_;
    ActiveSet active_;
    std::vector<ActiveBlock> blocks_;
    std::vector<std::vector<BodyId>> reached_by_block_;
    std::vector<BodyId> reached_;
    std::vector<std::uint64_t> ranks_;  // by slot
    std::vector<std::uint8_t> dropped_pairs_;
    Neighbourhoods neighbourhoods_;
    FallingColumns columns_;
    std::mutex connecting_;
    bool is_connected_ = false;
    BoxTree tree_;
};

}  // namespace carom
