#include "solver/bulk/bulk_solver.hpp"

#include "core/assert.hpp"
#include "core/prefetch.hpp"
#include "dynamics/free_flight.hpp"
#include "dynamics/losses.hpp"
#include "solver/bulk/bulk_blocks.hpp"
#include "solver/bulk/bulk_records.hpp"
#include "solver/bulk/rig_impacts.hpp"
#include "solver/bulk/stacks/rigid_stacks.hpp"
#include "solver/bulk/wall_guard.hpp"

#include <numeric>
#include <utility>

namespace carom {
namespace {

// Where any e is above this, impacts are looked for again until none is left. Otherwise one that another brings on in
// the same sub-step would be taken as lasting contact, and an elastic gas would lose energy.
constexpr float lively_e = 0.75F;
constexpr int most_impact_rounds = 8;

// Beyond every slot, and still positive when the kernels compare it as a signed number.
constexpr std::uint32_t no_slot = 0x7fffffff;

// What one task adds up. The sums are joined in the tasks' order.
struct TaskSums {
    Tally tally{};
    std::vector<BulkImpact> impacts;
    std::vector<BulkImpact> held;  // those left to rigs
    float fastest = 0;
    double lifting = 0;  // the work of raising driven bodies themselves
    GuardLog guard;
    BodyId overflowed = no_body;

    void reset(const BulkTask& task) {
        tally = {};
        tally.has_drives = task.parts.has_drives;
        impacts.clear();
        fastest = 0;
        lifting = 0;
        guard.clear();
        overflowed = no_body;
        tally.listener = &impacts;
        tally.held = &held;
        tally.hold = [](void* list, const BulkImpact& impact) {
            static_cast<std::vector<BulkImpact>*>(list)->push_back(impact);
        };
        if (task.most_impact_records > 0) tally.record = tally.hold;
    }
};

// Only laws with a bulk form get here: for any other, impact_law() gives its fallback.
SolverKernels::Bounce bounce_kernel(const SolverKernels& kernels, const ImpactLaw& law) {
    if (law.kind == LawKind::newton) return kernels.newton_bounce;
    assertion_failed("a law with a bulk form has a kernel", __FILE__, __LINE__);
}

double sum_of(const Pack& pack) {
    const double sum = std::accumulate(std::begin(pack.lane), std::end(pack.lane), 0.0);
    return std::isfinite(sum) ? sum : 0;
}

int impact_rounds_of(const BulkBlock& block) { return block.greatest_e > lively_e ? most_impact_rounds : 1; }

}  // namespace

class BulkSolver::Stepper {
public:
    explicit Stepper(ThreadPool& pool) : pool_(pool) {}

    void find_contacts(const BulkTask& task) {
        CAROM_ASSERT(task.models.size() == task.states.size() && task.traits.size() == task.states.size());
        CAROM_ASSERT(task.settings->time_step > 0);
        events_.take(task);
        contacts_.find(task, events_, pool_);
    }

    const BulkResult& solve(const BulkTask& task) {
        CAROM_ASSERT(contacts_.by_block().size() == task.active->blocks.size());  // find_contacts came first
        CAROM_ASSERT(task.island_roots.size() == task.active->size());
        task_ = &task;
        kernels_ = &widest_kernels<SolverKernels>();
        bounce_ = bounce_kernel(*kernels_, impact_law(task.settings->law, LawForm::bulk));
        survey_.measure(task, contacts_.by_block(), pool_);
        rigs_.form(task, events_, pool_);
        for (const BulkRig& rig : rigs_.rigs()) survey_.add_rig(task, rig);
        stacks_.step(task, rigs_, contacts_, survey_, pool_);
        dealt_.deal(task, contacts_.by_block(), survey_, pool_);
        make_room();
        rig_packs_.deal(task, events_, rigs_, dealt_, contacts_.by_block(), bodies_, pool_.size());
        rig_packs_.step_untouched(pool_, task.abandon);
        pool_.run(dealt_.whole_blocks().end,
                  [&](std::size_t index, std::size_t) { step_whole(static_cast<std::uint32_t>(index)); });
        for (BulkTeam& team : dealt_.teams()) step_team(team);
        if (is_raised(task.abandon)) return result_;
        record_impacts();
        finish();
        add_up();
        list_restless();
        return result_;
    }

private:
    // Calls work(block, sums, thread).
    template <class Work>
    void for_blocks(IndexRange range, const Work& work) {
        pool_.run(range.end - range.first, [&](std::size_t index, std::size_t thread) {
            work(dealt_.block(range.first + index), sums_[range.first + index], thread);
        });
    }

    // Calls work(pack, thread).
    template <class Work>
    void for_rigs(IndexRange packs, const Work& work) {
        if (packs.first == packs.end) return;
        pool_.run(packs.end - packs.first, [&](std::size_t index, std::size_t thread) {
            work(packs.first + static_cast<std::uint32_t>(index), thread);
        });
    }

    // Calls work(batches, sums).
    template <class Work>
    void for_seams(const BulkTeam& team, const Work& work) {
        const Batch* batches = team.seams.schedule.all().first;
        for (const IndexRange& stage : dealt_.seam_stages(team)) {
            pool_.run(stage.end - stage.first, [&](std::size_t index, std::size_t) {
                const IndexRange& range = dealt_.seam_tasks()[stage.first + index];
                work(BatchSpan{batches + range.first, batches + range.end},
                     sums_[dealt_.all_blocks().end + stage.first + index]);
            });
        }
    }

    std::span<TaskSums> all_sums() { return {sums_.data(), dealt_.all_blocks().end + dealt_.seam_tasks().size()}; }

    RigImpacts rig_impacts() { return {*task_, rigs_, rig_packs_, dealt_, bodies_}; }

    void set_off_bursts(IndexRange rigs, IndexRange blocks) {
        if (!rig_impacts().set_off(events_.held_bursts(), rigs)) return;
        for (std::uint32_t index = blocks.first; index < blocks.end; ++index)
            sums_[index].fastest = std::numeric_limits<float>::infinity();
    }

    BodyId id_of_b(const Batch& batch, std::uint32_t lane) const {
        return batch.against_static ? batch.b[lane] : ids_[batch.b[lane]];
    }

    void make_room() {
        ids_ = dealt_.ids();
        velocities_.make_room(ids_.size());
        displacements_.make_room(ids_.size());
        guarded_.resize(ids_.size());
        chains_.resize(ids_.size());
        packs_.make_room(ids_.size() / pack_size);
        bodies_ = {dealt_.colliders(), velocities_.data(), displacements_.data(), packs_.data()};
        if (sums_.size() < all_sums().size()) sums_.resize(2 * all_sums().size());
        for (TaskSums& sums : all_sums()) sums.reset(*task_);

        const Push& push = task_->push;
        push_ = {.slot = no_slot};
        const auto held = push.body == no_body ? ids_.end() : std::ranges::find(ids_, push.body);
        if (held == ids_.end()) return;
        push_ = {static_cast<std::uint32_t>(held - ids_.begin()), to_floats(push.force / task_->traits[push.body].mass),
                 to_floats(push.torque)};
    }

    // Last step's contacts lie all over memory, so they are asked for a batch ahead.
    void prepare_batches(BatchSpan batches, const SubStep& step) const {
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

    void prepare(BulkBlock& block, TaskSums& sums) {
        dealt_.place_rows(block);
        sums.fastest = kernels_->load_bodies(bodies_, block.packs(), block.step, push_);
        prepare_batches(block.schedule.all(), block.step);
    }

    // Two bodies close at no more than twice the speed of the fastest, so a calm block needs no look for impacts.
    static bool is_lively(const TaskSums& sums, const SubStep& step) { return 2 * sums.fastest > step.impact_speed; }

    bool are_all_in_rigs(IndexRange slots) const {
        return std::all_of(&ids_[slots.first], ids_.data() + slots.end, [&](BodyId id) { return rigs_.has(id); });
    }

    // A block of whole islands takes all its sub-steps in one go, while it is in its thread's cache.
    void step_whole(std::uint32_t index) {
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

    void advance_and_relax(const BulkBlock& block, const SubStep& step, TaskSums& sums) const {
        kernels_->advance(bodies_, block.packs(), step);
        kernels_->relax(bodies_, block.schedule.all(), step, sums.tally);
        if (block.has_stand_ins) kernels_->tally_drives(bodies_, block.schedule.all(), sums.tally);
    }

    // Without rigs, which may lie across blocks, a thread takes each block through both passes while it is in cache.
    void push_and_relax(const BulkTeam& team, const SubStep& step, IndexRange rigs) {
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

    void step_team(const BulkTeam& team) {
        int impact_rounds = impact_rounds_of(team.seams);
        for (std::uint32_t index = team.blocks.first; index < team.blocks.end; ++index)
            impact_rounds = std::max(impact_rounds, impact_rounds_of(dealt_.block(index)));
        for_blocks(team.blocks, [&](BulkBlock& block, TaskSums& sums, std::size_t) { prepare(block, sums); });
        for_seams(team, [&](BatchSpan batches, TaskSums&) { prepare_batches(batches, team.seams.step); });
        for_blocks(team.blocks, [&](BulkBlock& block, TaskSums&, std::size_t) {
            kernels_->take_warm_start(bodies_, block.packs());
        });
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

    std::uint64_t impact_count() {
        std::uint64_t count = 0;
        for (const TaskSums& sums : all_sums()) count += sums.tally.impact_count + sums.guard.impact_count;
        return count;
    }

    // Returns whether there was any impact.
    bool bounce(const BulkTeam& team, const SubStep& step) {
        const std::span<const TaskSums> own =
            all_sums().subspan(team.blocks.first, team.blocks.end - team.blocks.first);
        if (std::ranges::none_of(own, [&](const TaskSums& sums) { return is_lively(sums, step); })) return false;
        const std::uint64_t before = impact_count();
        for_seams(team, [&](BatchSpan batches, TaskSums& sums) { bounce_(bodies_, batches, step, sums.tally); });
        for_blocks(team.blocks, [&](BulkBlock& block, TaskSums& sums, std::size_t) {
            if (is_lively(sums, step)) bounce_(bodies_, block.schedule.all(), step, sums.tally);
        });
        bool struck_rig = false;
        for (TaskSums& sums : all_sums())
            struck_rig = (!sums.held.empty() && rig_impacts().take(sums.held)) || struck_rig;
        return impact_count() > before || struck_rig;
    }

    void record_impacts() {
        result_.impacts.clear();
        recorder_.clear();
        for (const TaskSums& sums : all_sums()) recorder_.offer(sums.impacts);
        recorder_.write(*task_, ids_, result_.impacts);
    }

    void save_batches(const BulkBlock& block, BatchSpan batches) {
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
    void guard_burst_bodies() {
        const BulkParts& parts = task_->parts;
        for (const std::uint32_t index : parts.own_bursts) {
            for (const BodyId id : {parts.bursts[index].a, parts.bursts[index].b}) {
                if (yields(*task_, id)) guarded_[dealt_.slot_of(parts.slots[id])] = 1;
            }
        }
    }

    void finish() {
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

    void move_body(std::uint32_t slot, const BodyEnd& end, TaskSums& sums, WallGuard& guard) {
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

    void move_body_to(const BodyState& end, std::uint32_t slot, bool is_deep, TaskSums& sums, WallGuard& guard) {
        const BodyId id = ids_[slot];
        if (!std::isfinite(length_squared(end.position + end.velocity + end.angular_velocity))) return stop(id, sums);
        const BodyState start = std::exchange(task_->states[id], end);
        const Vec3 detour = end.position - start.position - start.velocity * task_->settings->time_step;
        const double turn = 1 - square(glm::dot(start.orientation, end.orientation));
        if (is_deep || has_strayed(slot, detour, turn)) guard.guard(*task_, events_, id, start, sums.guard);
    }

    // The contacts know nothing of a body that leaves its course, and take its turning as a straight line.
    // `turn` is the square of the sine of half its angle.
    bool has_strayed(std::uint32_t slot, const Vec3& detour, double turn) const {
        const ExtentRow<float>& extent = bodies_.colliders[slot]->extent;
        const double swing_squared = turn * square(2 * extent.corner_radius);
        return 2 * (length_squared(detour) + swing_squared) > square(guarded_depth * extent.inner_radius);
    }

    // Its numbers have overflowed. The ledger shows the loss as numerical error.
    void stop(BodyId id, TaskSums& sums) const {
        task_->states[id].velocity = task_->states[id].angular_velocity = Vec3(0);
        sums.overflowed = std::min(sums.overflowed, id);
    }

    void list_restless() {
        result_.restless.clear();
        for (const BulkRig& rig : rigs_.rigs()) {
            if (rig.is_restless) result_.restless.push_back(rig.body);
        }
        if (!task_->parts.has_drives) return;
        BodyId body = no_body;  // stand-ins follow theirs
        for (std::uint32_t slot = 0; slot < ids_.size(); ++slot) {
            if (!dealt_.is_stand_in(slot)) body = ids_[slot];
            const Collider& drive = *bodies_.colliders[slot];
            const bool moves =
                to_doubles(drive.extent.velocity) != Vec3(0) || to_doubles(drive.spin.angular_velocity) != Vec3(0);
            if (moves && !yields(*task_, ids_[slot])) result_.restless.push_back(body);
        }
    }

    // The work of lasting contact is known for each body. Friction's part of it is known for each contact, and the rest
    // is that of the normal impulses.
    void add_up() {
        const std::size_t written = result_.impacts.size();
        result_.impact_count = impact_count() + events_.impact_count();
        result_.impacts.insert(result_.impacts.end(), events_.impacts().begin(), events_.impacts().end());
        result_.energy = {.added_by_user = std::exchange(hand_work_, 0)};
        result_.energy += events_.energy();
        result_.overflowed = no_body;
        Losses losses;
        for (const TaskSums& sums : all_sums()) {
            result_.overflowed = std::min(result_.overflowed, sums.overflowed);
            const Tally& tally = sums.tally;
            const double lasting_drive_work = sum_of(tally.lasting_drive_work);
            result_.energy.added_by_forces += lasting_drive_work + sum_of(tally.drive_work) + sums.lifting;
            losses.restitution += lasting_drive_work;
            const double lasting_friction = sum_of(tally.lasting_friction_loss);
            losses.restitution += sum_of(tally.restitution_loss) + sum_of(tally.contact_loss) - lasting_friction +
                                  sums.guard.losses.restitution;
            losses.friction += sum_of(tally.friction_loss) + lasting_friction + sums.guard.losses.friction;
            result_.impacts.insert(result_.impacts.end(), sums.guard.impacts.begin(), sums.guard.impacts.end());
        }
        for (const BulkRig& rig : rigs_.rigs()) {
            result_.impact_count += rig.impact_count;
            result_.impacts.insert(result_.impacts.end(), rig.impacts.begin(), rig.impacts.end());
            const auto& [contact_loss, jolt_loss, damping_loss, force_work, hand_work] = rig.sums;
            if (!std::isfinite(contact_loss + jolt_loss + damping_loss + force_work + hand_work)) continue;
            losses.restitution += contact_loss + jolt_loss + rig.losses.restitution;
            losses.friction += rig.losses.friction;
            result_.energy += {.added_by_user = hand_work,
                               .lost_to_damping = std::max(damping_loss, 0.0),
                               .added_by_forces = force_work + rig.added};
        }
        stacks_.for_each_result([&](const StackResult& stack) {
            result_.impact_count += stack.log.impact_count;
            result_.impacts.insert(result_.impacts.end(), stack.log.impacts.begin(), stack.log.impacts.end());
            result_.energy += stack.work;
            losses.restitution += stack.log.losses.restitution;
            losses.friction += stack.log.losses.friction;
        });
        losses.book(result_.energy);
        recorder_.merge(*task_, written, result_.impacts);
    }

    ThreadPool& pool_;
    const BulkTask* task_ = nullptr;
    const SolverKernels* kernels_ = nullptr;
    SolverKernels::Bounce bounce_ = nullptr;
    BulkEvents events_;
    BulkContacts contacts_;
    BulkRigs rigs_;
    RigPacks rig_packs_;
    IslandSurvey survey_;
    RigidStacks stacks_;
    BulkBlocks dealt_;
    std::span<const BodyId> ids_;  // by slot
    BulkPush push_{};
    double hand_work_ = 0;

    LargeBuffer<BulkMotion> velocities_;
    LargeBuffer<BulkMotion> displacements_;
    LargeBuffer<BodyPack> packs_;
    BulkBodies bodies_{};
    std::vector<std::uint8_t> guarded_;        // by slot
    std::vector<ContactCache::Chain> chains_;  // by slot; empty between steps

    std::vector<TaskSums> sums_;     // of the blocks, then of the seams' tasks
    std::vector<WallGuard> guards_;  // by thread
    BulkRecorder recorder_;
    BulkResult result_;
};

BulkSolver::BulkSolver(ThreadPool& pool) : stepper_(std::make_unique<Stepper>(pool)) {}
BulkSolver::~BulkSolver() = default;

void BulkSolver::find_contacts(const BulkTask& task) { stepper_->find_contacts(task); }

const BulkResult& BulkSolver::solve(const BulkTask& task) { return stepper_->solve(task); }

}  // namespace carom
