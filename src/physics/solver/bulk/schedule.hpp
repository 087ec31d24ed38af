// Deals contacts into batches whose lanes can be solved at once.
//
// The method is greedy graph colouring: each contact takes the lowest colour that neither of its moving bodies has yet.
// Contacts of one colour share no moving body, so solving them together gives the same as solving them in turn.
#pragma once

#include "solver/bulk/solver_kernels.hpp"

#include <span>
#include <vector>

namespace carom {

struct BulkContact {
    std::uint32_t a;  // as in a Batch
    std::uint32_t b;
    const Manifold* manifold;
    std::uint32_t point_count;
};

class Schedule {
public:
    void clear();

    // Appends batches. `colours` has a mask for each slot, which must be zero for the contacts' bodies.
    // A contact with one point is rounded differently in a batch with longer ones. `lone_points_apart` prevents that.
    void add(std::span<const BulkContact> contacts, bool against_static, std::uint64_t* colours,
             bool lone_points_apart = false);

    // The memory that the batches need, once it is known which of them roll; and gives it to them.
    std::size_t count_rows();
    void place_rows(Pack* rows);

    std::span<Batch> batches() { return {batches_.data(), batch_count_}; }
    BatchSpan all() const { return {batches_.data(), batches_.data() + batch_count_}; }

    // Runs of batches that share no moving body, in order.
    std::span<const IndexRange> independent_runs() const { return runs_; }

private:
    void add_batch(std::span<const BulkContact> contacts, bool against_static);
    void add_overflow(std::span<const BulkContact> contacts, bool against_static);

    std::vector<std::uint16_t> bins_;
    std::vector<BulkContact> sorted_;
    std::vector<Batch> batches_;
    std::size_t batch_count_ = 0;
    std::vector<IndexRange> runs_;
};

}  // namespace carom
