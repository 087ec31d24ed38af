// Joins bodies that may act on each other in this step into islands, which can be solved apart. Static bodies join
// none. The method is union-find with path halving: each block on its own thread, and then the edges between blocks.
#pragma once

#include "core/thread_pool.hpp"
#include "core/union_find.hpp"
#include "solver/common/active_set.hpp"

namespace carom {

struct IslandSize {
    std::uint32_t bodies = 0;
    std::uint32_t pairs = 0;
};

// An island is named by its root, which is its first slot.
class Islands {
public:
    // The edges are the active set's pairs and `links`, which tie bodies that need not be near, as a joint does. A link
    // to a static body names the moving one twice. Each link counts as a pair in its island's size.
    void find(const ActiveSet& active, ThreadPool& pool, std::span<const SlotPair> links = {});

    std::span<const std::uint32_t> roots() const { return roots_; }  // by slot
    const IslandSize& size(std::uint32_t root) const { return sizes_[root]; }

    // The roots of the islands that have a pair, ascending. Every other body is alone.
    std::span<const std::uint32_t> touching() const { return touching_; }

private:
    void join_block(const ActiveBlock& block, std::vector<SlotPair>& seams);

    std::vector<std::uint32_t> roots_;
    std::vector<IslandSize> sizes_;
    std::vector<std::vector<SlotPair>> seams_;  // by block
    std::vector<std::uint32_t> touching_;
};

}  // namespace carom
