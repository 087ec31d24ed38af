// The bodies that are awake in one step, and the pairs of them that may touch.
#pragma once

#include "collision/wide/contact_kernels.hpp"
#include "core/ids.hpp"
#include "core/large_buffer.hpp"

#include <array>
#include <span>
#include <vector>

namespace carom {

using PairsByKind = std::array<std::vector<SlotPair>, pair_kind_count>;

// Some hundreds of neighbours: one thread's task, and about as much as its cache holds.
struct ActiveBlock {
    IndexRange slots{};
    PairsByKind pairs;         // the earlier slot of each is in this block, and the other in this or a later one
    PairsByKind static_pairs;  // b counts into the two lists below
    std::vector<Collider> static_colliders;
    std::vector<BodyId> static_ids;

    bool holds(const SlotPair& pair) const { return pair.a < slots.end && pair.b < slots.end; }
    IndexRange packs() const { return {slots.first / pack_size, (slots.end + pack_size - 1) / pack_size}; }
};

// A body's slot is its place in these lists, which keep neighbours together.
struct ActiveSet {
    std::vector<BodyId> ids;
    LargeBuffer<Collider> colliders;  // in whole packs
    std::span<ActiveBlock> blocks;

    std::uint32_t size() const { return static_cast<std::uint32_t>(ids.size()); }
    std::uint32_t pack_count() const { return (size() + pack_size - 1) / pack_size; }
};

// A bit for each slot.
class SlotSet {
public:
    void reset(std::uint32_t pack_count) { packs_.assign(pack_count, 0); }
    void add(std::uint32_t slot) { packs_[slot / pack_size] |= static_cast<std::uint16_t>(1U << slot % pack_size); }
    bool has(std::uint32_t slot) const { return (packs_[slot / pack_size] >> slot % pack_size & 1) != 0; }
    const std::uint16_t* packs() const { return packs_.data(); }

private:
    std::vector<std::uint16_t> packs_;
};

}  // namespace carom
