// Hands a solved step to the world: its contacts to the cache, and its bodies to their states.
#include "core/prefetch.hpp"
#include "dynamics/free_flight.hpp"
#include "solver/bulk/bulk_stepper.hpp"

#include <utility>

namespace carom {

void BulkSolver::Stepper::save_batches(const BulkBlock& block, BatchSpan batches) {
    ContactCache& cache = *task_->cache;
    for (const Batch* batch = batches.first; batch != batches.end; ++batch) {
        const auto first =
            block.first_place + static_cast<std::uint32_t>(batch - block.schedule.all().first) * pack_size;
        for (std::uint32_t lane = 0; lane < pack_size && batch + 1 != batches.end; ++lane) {
            __builtin_prefetch(batch[1].manifolds[lane]);
            __builtin_prefetch(batch[1].manifolds[lane]->points);
            prefetch(*cache.place(first + pack_size + lane));
        }
        SavedBatch saved;
        kernels_->save(bodies_, *batch, block.step, cache.place(first), saved);
        for (std::uint32_t lane = 0; lane < batch->count; ++lane) {
            cache.fill(first + lane,
                       {ids_[batch->a[lane]], id_of_b(*batch, lane), saved.strength.lane[lane], block.step.count},
                       saved.firmness.lane[lane], chains_[batch->a[lane]]);
            if (saved.overlap.lane[lane] > guarded_depth &&
                (batch->against_static || dealt_.is_stand_in(batch->b[lane])))
                guarded_[batch->a[lane]] = 1;
        }
        for (std::uint32_t lane = batch->count; lane < pack_size; ++lane) cache.leave_empty(first + lane);
    }
}

// Their pairs were found for the velocities that they had before the burst.
void BulkSolver::Stepper::guard_burst_bodies() {
    const BulkParts& parts = task_->parts;
    for (const std::uint32_t index : parts.own_bursts) {
        for (const BodyId id : {parts.bursts[index].a, parts.bursts[index].b}) {
            if (yields(*task_, id)) guarded_[dealt_.slot_of(parts.slots[id])] = 1;
        }
    }
}

void BulkSolver::Stepper::write_back() {
    task_->cache->reset(task_->states.size(), dealt_.place_count());
    guards_.resize(pool_.size());
    guard_burst_bodies();
    for (const BulkTeam& team : dealt_.teams())
        for_seams(team, [&](BatchSpan batches, TaskSums&) { save_batches(team.seams, batches); });
    dealt_.for_each_block(pool_, [&](BulkBlock& block, std::uint32_t index, std::size_t thread) {
        TaskSums& sums = sums_[index];
        save_batches(block, block.schedule.all());
        for (std::uint32_t first = block.slots.first; first < block.slots.end; first += pack_size) {
            const std::uint32_t end = std::min(first + pack_size, block.slots.end);
            for (std::uint32_t slot = first; slot < end; ++slot) {
                prefetch(task_->states[ids_[slot]]);
                if (rigs_.has(ids_[slot])) prefetch(rigs_.end_state(ids_[slot]));
            }
            BodyEnd ends[pack_size];
            if (!are_all_in_rigs({first, end}))
                kernels_->finish_bodies(bodies_, first / pack_size, static_cast<float>(task_->settings->time_step),
                                        ends);
            for (std::uint32_t slot = first; slot < end; ++slot)
                move_body(slot, ends[slot - first], sums, guards_[thread]);
        }
    });
    stacks_.for_each_result([&](const StackResult& stack) { task_->cache->add(stack.bearing); });
}

void BulkSolver::Stepper::move_body(std::uint32_t slot, const BodyEnd& end, TaskSums& sums, WallGuard& guard) {
    if (dealt_.is_stand_in(slot)) return;
    const BodyId id = ids_[slot];
    task_->cache->set_chain(id, std::exchange(chains_[slot], {}));
    BodyState& state = task_->states[id];
    const bool is_deep = std::exchange(guarded_[slot], 0) != 0;
    if (task_->parts.has_drives && !yields(*task_, id)) {
        sums.lifting += potential_energy(task_->traits[id].mass, task_->settings->gravity,
                                         state.velocity * task_->settings->time_step);
        return fly(state, Vec3(1), Vec3(0), task_->settings->time_step);
    }
    if (rigs_.has(id)) return move_body_to(rigs_.end_state(id), slot, is_deep, sums, guard);
    if (const BodyState* in_stack = stacks_.end_state(id)) return move_body_to(*in_stack, slot, true, sums, guard);
    if (end.velocity.check != 0) return stop(id, sums);
    const BodyState start = state;
    const Vec3 shift = to_doubles(end.move.shift);
    const Vec3 detour = shift - state.velocity * task_->settings->time_step;
    Quat turn(end.move.turn_w, to_doubles(end.move.turn_axis));
    // The kernels work in the principal axes.
    const InertiaTensor& inertia = task_->traits[id].inertia;
    if (bodies_.colliders[slot]->spin.skew != 0) turn = inertia.axes * turn * glm::conjugate(inertia.axes);
    if (slot == push_.slot) {
        const Vec3 rotation =
            to_doubles(displacements_[slot].angular) * to_doubles(task_->traits[id].inverse_root_inertia);
        hand_work_ = glm::dot(task_->push.force, shift) +
                     glm::dot(task_->push.torque, inertia.frame(state.orientation) * rotation);
    }
    state.position += shift;
    state.velocity = to_doubles(end.velocity.velocity);
    if (task_->settings->rotation) {
        // It is so near unit length that three terms of the series for 1 / √(1 + excess) normalise it.
        const Quat turned = state.orientation * turn;
        const double excess = glm::dot(turned, turned) - 1;
        state.orientation = turned * (1 - excess * (0.5 - 0.375 * excess));
        state.angular_velocity = to_doubles(end.velocity.angular_velocity);
    }
    if (is_deep || has_strayed(slot, detour, length_squared(to_doubles(end.move.turn_axis))))
        guard.guard(*task_, events_, id, start, sums.guard);
}

void BulkSolver::Stepper::move_body_to(const BodyState& end, std::uint32_t slot, bool is_deep, TaskSums& sums,
                                       WallGuard& guard) {
    const BodyId id = ids_[slot];
    if (!std::isfinite(length_squared(end.position + end.velocity + end.angular_velocity))) return stop(id, sums);
    const BodyState start = std::exchange(task_->states[id], end);
    const Vec3 detour = end.position - start.position - start.velocity * task_->settings->time_step;
    const double turn = 1 - square(glm::dot(start.orientation, end.orientation));
    if (is_deep || has_strayed(slot, detour, turn)) guard.guard(*task_, events_, id, start, sums.guard);
}

// The contacts know nothing of a body that leaves its course, and take its turning as a straight line.
// `turn` is the square of the sine of half its angle.
bool BulkSolver::Stepper::has_strayed(std::uint32_t slot, const Vec3& detour, double turn) const {
    const ExtentRow<float>& extent = bodies_.colliders[slot]->extent;
    const double swing_squared = turn * square(2 * extent.corner_radius);
    return 2 * (length_squared(detour) + swing_squared) > square(guarded_depth * extent.inner_radius);
}

// Its numbers have overflowed. The ledger shows the loss as numerical error.
void BulkSolver::Stepper::stop(BodyId id, TaskSums& sums) const {
    task_->states[id].velocity = task_->states[id].angular_velocity = Vec3(0);
    sums.overflowed = std::min(sums.overflowed, id);
}

}  // namespace carom
