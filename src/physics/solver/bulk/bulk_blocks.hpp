// The bodies and contacts of one step in bulk, dealt into work that threads can share.
//
// A block is some hundreds of neighbours that take the same number of sub-steps, with slots of their own in whole
// packs. Small islands lie whole in one block, which then needs nothing from any other. A large island is cut along the
// blocks of the active set. Such blocks take each sub-step together, as a team, and the contacts that join two of them,
// the seams, are solved a colour at a time.
//
// A contact with a belt or a driven body has a stand-in for its b: a body of endless mass, in a slot of its own, that
// moves as the surface does there. So the kernels need know nothing of drives, and such contacts can share batches.
#pragma once

#include "solver/bulk/island_survey.hpp"

namespace carom {

struct BulkBlock {
    IndexRange slots{};
    std::size_t home = 0;  // the block of the active set that it was gathered around
    SubStep step{};        // its first
    std::vector<BulkContact> inner;
    std::vector<BulkContact> against_static;
    Schedule schedule;
    bool has_stand_ins = false;

    BatchLaw scene_law{};
    std::vector<BatchLaw> laws;
    float greatest_e = 0;

    std::uint32_t first_place = 0;  // in the contact cache
    std::size_t row_count = 0;
    std::size_t first_row = 0;

    bool holds(std::uint32_t slot) const { return slot - slots.first < slots.end - slots.first; }
    IndexRange packs() const { return {slots.first / pack_size, (slots.end + pack_size - 1) / pack_size}; }
};

struct BulkTeam {
    IndexRange blocks{};
    BulkBlock seams;  // has no bodies
    IndexRange stages{};
};

class BulkBlocks {
public:
    void deal(const BulkTask& task, std::span<const FoundContacts> found, const IslandSurvey& survey, ThreadPool& pool);

    // By slot. One without a body has no_body.
    std::span<const BodyId> ids() const { return ids_; }
    const Collider* const* colliders() const { return colliders_.data(); }

    bool is_stand_in(std::uint32_t slot) const { return colliders_[slot]->turn.inverse_mass == 0; }

    // Of a body, given its slot in the active set.
    std::uint32_t slot_of(std::uint32_t active_slot) const { return slots_[active_slot]; }
    std::uint32_t block_number(std::uint32_t active_slot) const {
        return block_of_pack_[slots_[active_slot] / pack_size];
    }

    BulkBlock& block(std::size_t index) { return blocks_[index]; }
    IndexRange all_blocks() const { return {0, static_cast<std::uint32_t>(block_count_)}; }
    IndexRange whole_blocks() const { return {0, static_cast<std::uint32_t>(whole_count_)}; }
    std::span<BulkTeam> teams() { return {teams_.data(), team_count_}; }

    // Calls work(block, index, thread) for every block. Each thread tends to get those whose bodies it has in cache.
    template <class Work>
    void for_each_block(ThreadPool& pool, const Work& work) {
        pool.run(block_count_, [&](std::size_t place, std::size_t thread) {
            work(blocks_[by_home_[place]], by_home_[place], thread);
        });
    }

    // Gives a block's batches the memory for their constraints. The seams have theirs already.
    void place_rows(BulkBlock& block) const { block.schedule.place_rows(rows_.data() + block.first_row); }

    // Stages are ranges of tasks, and must be taken in turn. The tasks of a stage share no body.
    std::span<const IndexRange> seam_stages(const BulkTeam& team) const {
        return std::span(stages_).subspan(team.stages.first, team.stages.end - team.stages.first);
    }
    std::span<const IndexRange> seam_tasks() const { return tasks_; }  // ranges of a team's batches

    std::size_t place_count() const { return place_count_; }

private:
    // Contacts that were found away from their block's home, and seams.
    struct Strays {
        std::vector<BulkContact> moving;
        std::vector<BulkContact> against_static;
    };

    std::uint32_t pack_count() const { return static_cast<std::uint32_t>(block_of_pack_.size()); }
    BulkBlock& block_of(std::uint32_t slot) { return blocks_[block_of_pack_[slot / pack_size]]; }

    std::uint32_t seats_for(IndexRange active_slots) const;
    void count_stand_ins(const BulkTask& task, std::span<const FoundContacts> found);
    void seat_stand_ins(const BulkTask& task, std::span<const FoundContacts> found);
    void form_blocks(const BulkTask& task, const IslandSurvey& survey);
    void add_block(const Settings& settings, std::size_t kind, std::size_t home, std::uint32_t bodies);
    void seat_bodies(const BulkTask& task, std::span<const IslandRun> runs);
    void deal_contacts(const FoundContacts& found, std::size_t home);
    void deal_strays(const Strays& strays);
    void schedule_block(const BulkTask& task, BulkBlock& block);
    void plan_seams(BulkTeam& team);
    void give_memory();

    std::vector<BulkBlock> blocks_;  // those of whole islands come first
    std::vector<std::uint32_t> by_home_;
    std::size_t block_count_ = 0;
    std::size_t whole_count_ = 0;
    std::vector<BulkTeam> teams_;
    std::size_t team_count_ = 0;

    std::vector<std::uint32_t> kinds_;       // by island: its class of sub-steps, counted on past the last if shared
    std::vector<std::uint32_t> next_slots_;  // by kind and home
    std::vector<std::uint32_t> slots_;       // by slot of the active set
    std::vector<std::uint32_t> block_of_pack_;
    std::vector<BodyId> ids_;
    std::vector<const Collider*> colliders_;
    std::vector<std::uint32_t> stand_in_counts_;  // by slot of the active set; empty if there are none
    std::vector<Collider> stand_ins_;
    std::vector<Strays> strays_;  // by home

    std::vector<IndexRange> stages_;
    std::vector<IndexRange> tasks_;
    std::vector<std::uint64_t> colours_;
    LargeBuffer<Pack> rows_;
    std::uint32_t place_count_ = 0;
};

}  // namespace carom
