#include "solver/bulk/wide_bodies.hpp"
#include "solver/bulk/wide_impacts.hpp"
#include "solver/bulk/wide_prepare.hpp"

namespace carom::CAROM_WIDE {
namespace {

[[gnu::flatten]] void prepare(const BulkBodies& bodies, const Batch& batch, const SolvedContact* const* previous,
                              const SubStep& step) {
    for_each_slice(batch, [&](const Slice& slice) { prepare_slice(bodies, slice, previous + slice.first_lane, step); });
}

[[gnu::flatten]] void bounce(const BulkBodies& bodies, BatchSpan batches, const SubStep& step, Tally& tally) {
    for (const Batch* batch = batches.first; batch != batches.end; ++batch) {
        for_each_slice(*batch, [&](const Slice& slice) { bounce_slice(bodies, slice, step, tally); });
    }
}

[[gnu::flatten]] void push(const BulkBodies& bodies, BatchSpan batches, const SubStep& step) {
    for (const Batch* batch = batches.first; batch != batches.end; ++batch) {
        for_each_slice(*batch, [&](const Slice& slice) { push_slice(bodies, slice, step); });
    }
}

[[gnu::flatten]] void relax(const BulkBodies& bodies, BatchSpan batches, const SubStep& step, Tally& tally) {
    for (const Batch* batch = batches.first; batch != batches.end; ++batch) {
        for_each_slice(*batch, [&](const Slice& slice) { relax_slice(bodies, slice, step, tally); });
    }
}

[[gnu::flatten]] void save(const BulkBodies& bodies, const Batch& batch, const SubStep& step, SolvedContact* out,
                           Pack& overlaps) {
    for_each_slice(batch,
                   [&](const Slice& slice) { save_slice(bodies, slice, step, out + slice.first_lane, overlaps); });
}

constexpr SolverKernels solver_kernels{load_bodies, end_sub_step, prepare, take_warm_start, bounce, accelerate, push,
                                       advance,     relax,        save,    finish_bodies};

}  // namespace
}  // namespace carom::CAROM_WIDE

template <>
const carom::SolverKernels& carom::SolverKernels::with_lanes<CAROM_LANES>() {
    return CAROM_WIDE::solver_kernels;
}
