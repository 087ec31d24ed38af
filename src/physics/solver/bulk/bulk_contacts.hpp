// The contacts of one step in bulk, dealt into work that threads can share.
//
// Most contacts lie within one block of the active set, and its thread solves them all while they are in its cache. The
// rest join two blocks: these seams are solved a colour at a time.
#pragma once

#include "core/large_buffer.hpp"
#include "solver/bulk/bulk_solver.hpp"
#include "solver/bulk/schedule.hpp"

namespace carom {

struct BulkBlock {
    IndexRange packs{};
    std::uint32_t member_count = 0;
    double smallness = 0;  // the sum of 1 / √(inner radius) over its members
    Schedule schedule;
    std::vector<BatchLaw> laws;
    std::uint32_t first_place = 0;  // in the contact cache

    std::size_t first_manifold = 0;
    std::size_t row_count = 0;
    std::size_t first_row = 0;

    std::vector<BulkContact> inner;
    std::vector<BulkContact> seams;
    std::vector<BulkContact> against_static;
};

class BulkContacts {
public:
    void find(const BulkTask& task, ThreadPool& pool);

    // Gives every batch its coefficients and its memory. Returns the greatest e.
    float apply_laws(const BulkTask& task, const SubStep& step, ThreadPool& pool);

    std::span<BulkBlock> blocks() { return {blocks_.data(), block_count_}; }
    BulkBlock& seams() { return seams_; }

    // Stages must be taken in turn. The tasks of a stage share no body.
    std::span<const IndexRange> seam_stages() const { return stages_; }
    std::span<const IndexRange> seam_tasks() const { return tasks_; }  // ranges of batches

    std::size_t place_count() const { return seams_.first_place + place_count_of(seams_); }

private:
    static std::size_t place_count_of(const BulkBlock& block);

    void find_in_block(const BulkTask& task, ActiveBlock& source, BulkBlock& block);
    void plan_seams();

    std::vector<BulkBlock> blocks_;
    std::size_t block_count_ = 0;
    BulkBlock seams_;
    std::vector<IndexRange> stages_;
    std::vector<IndexRange> tasks_;
    std::vector<std::uint64_t> colours_;
    BatchLaw scene_law_{};
    LargeBuffer<Manifold> manifolds_;
    LargeBuffer<Pack> rows_;
};

}  // namespace carom
