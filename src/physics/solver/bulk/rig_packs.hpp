// Deals rigs into packs for the vector loops, and takes them through their sub-steps.
//
// A rig with contacts takes each sub-step with its block, or with its team. One without needs nothing from anybody, and
// a thread takes it through the whole step at once.
#pragma once

#include "solver/bulk/bulk_blocks.hpp"
#include "solver/bulk/bulk_rigs.hpp"

namespace carom {

class RigPacks {
public:
    void deal(const BulkTask& task, const BulkEvents& events, BulkRigs& rigs, BulkBlocks& blocks,
              std::span<const FoundContacts> found, const BulkBodies& bodies, std::size_t threads);

    // Ranges of packs. That of a team is under the number of its first block.
    IndexRange of_block(std::uint32_t block) const { return packs_.empty() ? IndexRange{} : ranges_[block]; }

    void load(std::uint32_t pack) const { kernels_->load(packs_[pack], bodies_); }
    void begin(std::uint32_t pack, std::uint32_t sub_step) const { kernels_->begin(packs_[pack], bodies_, sub_step); }
    void move(std::uint32_t pack) const { kernels_->move(packs_[pack], bodies_); }
    void end(std::uint32_t pack, std::uint32_t sub_step) const { kernels_->end(packs_[pack], bodies_, sub_step); }
    void save(std::uint32_t pack) const;

    std::uint32_t pack_of(std::uint32_t rig) const { return places_[rig].pack; }

    // These fill in the hit's lane.
    Mat3 respond(std::uint32_t rig, RigHit hit) const;
    void strike(std::uint32_t rig, RigHit hit) const;

    void step_untouched(ThreadPool& pool, const AbandonFlag* abandon);

private:
    // Rigs that agree in all but the last can share a pack.
    struct Entry {
        std::uint32_t range;
        std::uint32_t pattern;
        std::uint32_t sub_steps;
        bool has_events;
        std::uint32_t rig;

        friend auto operator<=>(const Entry&, const Entry&) = default;
    };

    struct Place {
        std::uint32_t pack;
        std::uint32_t lane;
    };

    void find_touching(const BulkTask& task, const BulkEvents& events, std::span<const FoundContacts> found);
    void list_entries(const BulkTask& task, BulkBlocks& blocks);
    void give_memory(std::size_t threads);

    const RigKernels* kernels_ = nullptr;
    BulkRigs* rigs_ = nullptr;
    BulkBodies bodies_{};
    std::vector<std::uint8_t> touches_;  // these two are by rig
    std::vector<Place> places_;
    std::vector<std::uint32_t> slots_;  // by node
    std::vector<Entry> entries_;
    std::vector<RigPack> packs_;
    std::vector<std::uint32_t> first_entries_;  // by pack
    std::vector<IndexRange> ranges_;            // by block, and one more
    std::vector<std::uint32_t> untouched_;      // packs
    LargeBuffer<Pack> memory_;
    std::size_t thread_memory_ = 0;  // the first of it, for each thread's untouched packs
};

}  // namespace carom
