// Takes the blocks through their sub-steps, in the order that bulk_solver.hpp gives.
#include "solver/bulk/bulk_stepper.hpp"

namespace carom {
namespace {

// Where any e is above this, impacts are looked for again until none is left. Otherwise one that another brings on in
// the same sub-step would be taken as lasting contact, and an elastic gas would lose energy.
constexpr float lively_e = 0.75F;
constexpr int most_impact_rounds = 8;

int impact_rounds_of(const BulkBlock& block) { return block.greatest_e > lively_e ? most_impact_rounds : 1; }

// Two bodies close at no more than twice the speed of the fastest, so a calm block needs no look for impacts.
bool is_lively(const TaskSums& sums, const SubStep& step) { return 2 * sums.fastest > step.impact_speed; }

}  // namespace

// Last step's contacts lie all over memory, so they are asked for a batch ahead.
void BulkSolver::Stepper::prepare_batches(BatchSpan batches, const SubStep& step) const {
    const SolvedContact* previous[2][pack_size];
    const auto look_up = [&](const Batch* batch) {
        if (batch == batches.end) return;
        for (std::uint32_t lane = 0; lane < pack_size; ++lane) {
            const SolvedContact* found = task_->cache->find(ids_[batch->a[lane]], id_of_b(*batch, lane));
            previous[(batch - batches.first) % 2][lane] = found;
            __builtin_prefetch(&found->head);
            __builtin_prefetch(&found->friction);
            __builtin_prefetch(batch->point_count > 1 ? &found->points[1] : &batch->manifolds[lane]->points[0]);
            __builtin_prefetch(batch->manifolds[lane]);
        }
    };
    look_up(batches.first);
    for (const Batch* batch = batches.first; batch != batches.end; ++batch) {
        look_up(batch + 1);
        kernels_->prepare(bodies_, *batch, previous[(batch - batches.first) % 2], step);
    }
}

void BulkSolver::Stepper::prepare(BulkBlock& block, TaskSums& sums) {
    dealt_.place_rows(block);
    sums.fastest = kernels_->load_bodies(bodies_, block.packs(), block.step, push_);
    prepare_batches(block.schedule.all(), block.step);
}

void BulkSolver::Stepper::set_off_bursts(IndexRange rigs, IndexRange blocks) {
    if (!rig_impacts().set_off(events_.held_bursts(), rigs)) return;
    for (std::uint32_t index = blocks.first; index < blocks.end; ++index)
        sums_[index].fastest = std::numeric_limits<float>::infinity();
}

// A block of whole islands takes all its sub-steps in one go, while it is in its thread's cache.
void BulkSolver::Stepper::step_whole(std::uint32_t index) {
    BulkBlock& block = dealt_.block(index);
    TaskSums& sums = sums_[index];
    const IndexRange rigs = rig_packs_.of_block(index);
    if (rigs.first == rigs.end && are_all_in_rigs(block.slots)) return;  // they touch nothing, and are done
    prepare(block, sums);
    kernels_->take_warm_start(bodies_, block.packs());
    for (std::uint32_t pack = rigs.first; pack < rigs.end; ++pack) rig_packs_.load(pack);
    set_off_bursts(rigs, {index, index + 1});
    for (SubStep step = block.step; step.index < step.count && !is_raised(task_->abandon); ++step.index) {
        for (int round = 0; round < impact_rounds_of(block) && is_lively(sums, step); ++round) {
            const std::uint64_t before = sums.tally.impact_count;
            bounce_(bodies_, block.schedule.all(), step, sums.tally);
            const bool struck_rig = !sums.held.empty() && rig_impacts().take(sums.held);
            if (sums.tally.impact_count == before && !struck_rig) break;
        }
        for (std::uint32_t pack = rigs.first; pack < rigs.end; ++pack) rig_packs_.begin(pack, step.index);
        kernels_->accelerate(bodies_, block.packs());
        kernels_->push(bodies_, block.schedule.all(), step);
        for (std::uint32_t pack = rigs.first; pack < rigs.end; ++pack) rig_packs_.move(pack);
        advance_and_relax(block, step, sums);
        for (std::uint32_t pack = rigs.first; pack < rigs.end; ++pack) rig_packs_.end(pack, step.index);
        sums.fastest = kernels_->end_sub_step(bodies_, block.packs(), sums.tally);
    }
    for (std::uint32_t pack = rigs.first; pack < rigs.end; ++pack) rig_packs_.save(pack);
}

void BulkSolver::Stepper::advance_and_relax(const BulkBlock& block, const SubStep& step, TaskSums& sums) const {
    kernels_->advance(bodies_, block.packs(), step);
    kernels_->relax(bodies_, block.schedule.all(), step, sums.tally);
    if (block.has_stand_ins) kernels_->tally_drives(bodies_, block.schedule.all(), sums.tally);
}

// Without rigs, which may lie across blocks, a thread takes each block through both passes while it is in cache.
void BulkSolver::Stepper::push_and_relax(const BulkTeam& team, const SubStep& step, IndexRange rigs) {
    const bool has_rigs = rigs.first < rigs.end;
    for_blocks(team.blocks, [&](BulkBlock& block, TaskSums& sums, std::size_t) {
        kernels_->push(bodies_, block.schedule.all(), step);
        if (!has_rigs) advance_and_relax(block, step, sums);
    });
    if (!has_rigs) return;
    for_rigs(rigs, [&](std::uint32_t pack, std::size_t) { rig_packs_.move(pack); });
    for_blocks(team.blocks,
               [&](BulkBlock& block, TaskSums& sums, std::size_t) { advance_and_relax(block, step, sums); });
}

void BulkSolver::Stepper::step_team(const BulkTeam& team) {
    int impact_rounds = impact_rounds_of(team.seams);
    for (std::uint32_t index = team.blocks.first; index < team.blocks.end; ++index)
        impact_rounds = std::max(impact_rounds, impact_rounds_of(dealt_.block(index)));
    for_blocks(team.blocks, [&](BulkBlock& block, TaskSums& sums, std::size_t) { prepare(block, sums); });
    for_seams(team, [&](BatchSpan batches, TaskSums&) { prepare_batches(batches, team.seams.step); });
    for_blocks(team.blocks,
               [&](BulkBlock& block, TaskSums&, std::size_t) { kernels_->take_warm_start(bodies_, block.packs()); });
    const IndexRange rigs = rig_packs_.of_block(team.blocks.first);
    for_rigs(rigs, [&](std::uint32_t pack, std::size_t) { rig_packs_.load(pack); });
    set_off_bursts(rigs, team.blocks);
    for (SubStep step = team.seams.step; step.index < step.count && !is_raised(task_->abandon); ++step.index) {
        for (int round = 0; round < impact_rounds && bounce(team, step);) ++round;
        for_rigs(rigs, [&](std::uint32_t pack, std::size_t) { rig_packs_.begin(pack, step.index); });
        for_blocks(team.blocks,
                   [&](BulkBlock& block, TaskSums&, std::size_t) { kernels_->accelerate(bodies_, block.packs()); });
        for_seams(team, [&](BatchSpan batches, TaskSums&) { kernels_->push(bodies_, batches, step); });
        push_and_relax(team, step, rigs);
        for_seams(team,
                  [&](BatchSpan batches, TaskSums& sums) { kernels_->relax(bodies_, batches, step, sums.tally); });
        for_rigs(rigs, [&](std::uint32_t pack, std::size_t) { rig_packs_.end(pack, step.index); });
        for_blocks(team.blocks, [&](BulkBlock& block, TaskSums& sums, std::size_t) {
            sums.fastest = kernels_->end_sub_step(bodies_, block.packs(), sums.tally);
        });
    }
    for_rigs(rigs, [&](std::uint32_t pack, std::size_t) { rig_packs_.save(pack); });
}

// Returns whether there was any impact.
bool BulkSolver::Stepper::bounce(const BulkTeam& team, const SubStep& step) {
    const std::span<const TaskSums> own = all_sums().subspan(team.blocks.first, team.blocks.end - team.blocks.first);
    if (std::ranges::none_of(own, [&](const TaskSums& sums) { return is_lively(sums, step); })) return false;
    const std::uint64_t before = impact_count();
    for_seams(team, [&](BatchSpan batches, TaskSums& sums) { bounce_(bodies_, batches, step, sums.tally); });
    for_blocks(team.blocks, [&](BulkBlock& block, TaskSums& sums, std::size_t) {
        if (is_lively(sums, step)) bounce_(bodies_, block.schedule.all(), step, sums.tally);
    });
    bool struck_rig = false;
    for (TaskSums& sums : all_sums()) struck_rig = (!sums.held.empty() && rig_impacts().take(sums.held)) || struck_rig;
    return impact_count() > before || struck_rig;
}

}  // namespace carom
