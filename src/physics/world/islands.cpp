#include "world/islands.hpp"

#include "core/assert.hpp"

#include <algorithm>

namespace carom {

void Islands::join_block(const ActiveBlock& block, std::vector<SlotPair>& seams) {
    std::uint32_t* parents = roots_.data();
    for (std::uint32_t slot = block.slots.first; slot < block.slots.end; ++slot) {
        parents[slot] = slot;
        sizes_[slot] = {1, 0};
    }
    seams.clear();
    for (std::uint32_t kind = 0; kind < pair_kind_count; ++kind) {
        for (const SlotPair& pair : block.pairs[kind]) {
            ++sizes_[std::min(pair.a, pair.b)].pairs;
            if (block.holds(pair)) {
                join_roots(parents, pair.a, pair.b);
            } else {
                seams.push_back(pair);
            }
        }
        for (const SlotPair& pair : block.static_pairs[kind]) ++sizes_[pair.a].pairs;
    }
    for (std::uint32_t slot = block.slots.first; slot < block.slots.end; ++slot) parents[slot] = parents[parents[slot]];
}

void Islands::find(const ActiveSet& active, ThreadPool& pool, std::span<const SlotPair> links) {
    roots_.resize(active.size());
    sizes_.resize(active.size());
    if (seams_.size() < active.blocks.size()) seams_.resize(active.blocks.size());
    pool.run(active.blocks.size(),
             [&](std::size_t index, std::size_t) { join_block(active.blocks[index], seams_[index]); });
    for (std::size_t index = 0; index < active.blocks.size(); ++index) {
        for (const SlotPair& pair : seams_[index]) join_roots(roots_.data(), pair.a, pair.b);
    }

    for (const SlotPair& link : links) {
        CAROM_ASSERT(link.a < active.size() && link.b < active.size());
        ++sizes_[std::min(link.a, link.b)].pairs;
        join_roots(roots_.data(), link.a, link.b);
    }

    // Each pair was counted at its earlier slot, so a root has one of its own unless its body is alone.
    touching_.clear();
    for (std::uint32_t slot = 0; slot < active.size(); ++slot) {
        const std::uint32_t root = roots_[slot] = roots_[roots_[slot]];
        if (root != slot) {
            ++sizes_[root].bodies;
            sizes_[root].pairs += sizes_[slot].pairs;
        } else if (sizes_[slot].pairs > 0) {
            touching_.push_back(slot);
        }
    }
}

}  // namespace carom
