// The entry points of the solver's kernels. This file is compiled once for each width of vector.
#include "solver/bulk/wide_bodies.hpp"
#include "solver/bulk/wide_newton.hpp"
#include "solver/bulk/wide_prepare.hpp"

namespace carom::CAROM_WIDE {
namespace {

[[gnu::flatten]] void prepare(const BulkBodies& bodies, const Batch& batch, const SolvedContact* const* previous,
                              const SubStep& step) {
    for_each_slice(batch, [&](const Slice& slice) { prepare_slice(bodies, slice, previous + slice.first_lane, step); });
}

template <class Law>
[[gnu::flatten]] void bounce(const BulkBodies& bodies, BatchSpan batches, const SubStep& step, Tally& tally) {
    const std::uint64_t before = tally.impact_count;
    for (const Batch* batch = batches.first; batch != batches.end; ++batch) {
        // Where there have been impacts there will be more, and they need the manifolds.
        if (const Batch* next = batch + 1; tally.impact_count > before + pack_size && next != batches.end) {
            for (const Manifold* manifold : next->manifolds) {
                __builtin_prefetch(manifold);
                __builtin_prefetch(manifold->points);
            }
        }
        for_each_slice(*batch, [&](const Slice& slice) { bounce_slice<Law>(bodies, slice, step, tally); });
    }
}

[[gnu::flatten]] void push(const BulkBodies& bodies, BatchSpan batches, const SubStep& step) {
    for (const Batch* batch = batches.first; batch != batches.end; ++batch) {
        for_slices_in_twos(*batch, [&](const auto& slices) { push_slices(bodies, slices, step); });
    }
}

[[gnu::flatten]] void relax(const BulkBodies& bodies, BatchSpan batches, const SubStep& step, Tally& tally) {
    for (const Batch* batch = batches.first; batch != batches.end; ++batch) {
        for_slices_in_twos(*batch, [&](const auto& slices) { relax_slices(bodies, slices, step, tally); });
    }
}

[[gnu::flatten]] void tally_drives(const BulkBodies& bodies, BatchSpan batches, Tally& tally) {
    for (const Batch* batch = batches.first; batch != batches.end && !batch->against_static; ++batch)
        for_each_slice(*batch, [&](const Slice& slice) { tally_drive_slice(bodies, slice, tally); });
}

[[gnu::flatten]] void save(const BulkBodies& bodies, const Batch& batch, const SubStep& step, SolvedContact* out,
                           SavedBatch& saved) {
    for_each_slice(batch, [&](const Slice& slice) { save_slice(bodies, slice, step, out + slice.first_lane, saved); });
}

constexpr SolverKernels solver_kernels{load_bodies, end_sub_step, prepare, take_warm_start, bounce<WideNewton>,
                                       accelerate,  push,         advance, relax,           tally_drives,
                                       save,        finish_bodies};

}  // namespace
}  // namespace carom::CAROM_WIDE

template <>
const carom::SolverKernels& carom::SolverKernels::with_lanes<CAROM_LANES>() {
    return CAROM_WIDE::solver_kernels;
}
