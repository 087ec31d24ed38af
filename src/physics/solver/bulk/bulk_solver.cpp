#include "solver/bulk/bulk_solver.hpp"

#include "core/assert.hpp"
#include "solver/bulk/bulk_contacts.hpp"
#include "solver/bulk/bulk_records.hpp"
#include "solver/bulk/sub_steps.hpp"
#include "solver/bulk/wall_guard.hpp"

#include <numeric>
#include <utility>

namespace carom {
namespace {

// Where any e is above this, impacts are looked for again until none is left. Otherwise one that another brings on in
// the same sub-step would be taken as lasting contact, and an elastic gas would lose energy.
constexpr float lively_e = 0.75F;
constexpr int most_impact_rounds = 8;

// As shares of the inner radius: a body this deep in a wall, or this far off its course, is checked by the guard.
constexpr float guarded_overlap = 0.2F;
constexpr float guarded_detour = 0.3F;

// Beyond every slot, and still positive when the kernels compare it as a signed number.
constexpr std::uint32_t no_slot = 0x7fffffff;

// What one task adds up. The sums are joined in the tasks' order.
struct TaskSums {
    Tally tally{};
    std::vector<BulkImpact> impacts;
    float fastest = 0;
    double guard_loss = 0;
    BodyId overflowed = no_body;

    void reset(bool record) {
        tally = {};
        impacts.clear();
        fastest = 0;
        guard_loss = 0;
        overflowed = no_body;
        tally.listener = &impacts;
        if (!record) return;
        tally.record = [](void* list, const BulkImpact& impact) {
            static_cast<std::vector<BulkImpact>*>(list)->push_back(impact);
        };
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

}  // namespace

class BulkSolver::Stepper {
public:
    explicit Stepper(ThreadPool& pool) : pool_(pool) {}

    void find_contacts(const BulkTask& task) {
        CAROM_ASSERT(task.models.size() == task.states.size() && task.traits.size() == task.states.size());
        CAROM_ASSERT(task.settings->time_step > 0);
        contacts_.find(task, pool_);
    }

    const BulkResult& solve(const BulkTask& task) {
        CAROM_ASSERT(contacts_.blocks().size() == task.active->blocks.size());  // find_contacts came first
        task_ = &task;
        kernels_ = &widest_kernels<SolverKernels>();
        bounce_ = bounce_kernel(*kernels_, impact_law(task.settings->law, LawForm::bulk));
        const std::uint32_t count = choose_sub_steps();
        step_ = first_sub_step(*task.settings, count);
        const int impact_rounds = contacts_.apply_laws(task, step_, pool_) > lively_e ? most_impact_rounds : 1;
        make_room();
        prepare();
        for (; step_.index < count; ++step_.index) {
            if (is_raised(task.abandon)) return result_;
            for (int round = 0; round < impact_rounds && bounce();) ++round;
            sub_step();
        }
        record_impacts();
        finish();
        add_up();
        return result_;
    }

private:
    // Calls work(block, sums, thread) for each block that has members.
    template <class Work>
    void for_blocks(const Work& work) {
        pool_.run(contacts_.blocks().size(), [&](std::size_t index, std::size_t thread) {
            BulkBlock& block = contacts_.blocks()[index];
            if (block.member_count > 0) work(block, sums_[index], thread);
        });
    }

    // Calls work(batches, sums).
    template <class Work>
    void for_seams(const Work& work) {
        const Batch* batches = contacts_.seams().schedule.all().first;
        for (const IndexRange& stage : contacts_.seam_stages()) {
            pool_.run(stage.end - stage.first, [&](std::size_t index, std::size_t) {
                const IndexRange& range = contacts_.seam_tasks()[stage.first + index];
                work(BatchSpan{batches + range.first, batches + range.end},
                     sums_[contacts_.blocks().size() + stage.first + index]);
            });
        }
    }

    std::span<TaskSums> all_sums() { return {sums_.data(), contacts_.blocks().size() + contacts_.seam_tasks().size()}; }

    BodyId id_of_b(const Batch& batch, std::uint32_t lane) const {
        return batch.against_static ? batch.b[lane] : task_->active->ids[batch.b[lane]];
    }

    std::uint32_t choose_sub_steps() {
        std::size_t members = 0;
        double smallness = 0;
        for (const BulkBlock& block : contacts_.blocks()) {
            members += block.member_count;
            smallness += block.smallness;
        }
        CAROM_ASSERT(members > 0);
        return sub_step_count(*task_->settings, members, square(static_cast<double>(members) / smallness));
    }

    void make_room() {
        const ActiveSet& active = *task_->active;
        velocities_.make_room(std::size_t{active.pack_count()} * pack_size);
        displacements_.make_room(std::size_t{active.pack_count()} * pack_size);
        guarded_.resize(active.size());
        packs_.make_room(active.pack_count());
        bodies_ = {active.colliders.data(), velocities_.data(), displacements_.data(), packs_.data()};
        if (sums_.size() < all_sums().size()) sums_.resize(2 * all_sums().size());
        for (TaskSums& sums : all_sums()) sums.reset(task_->most_impact_records > 0);

        const Push& push = task_->push;
        push_ = {.slot = no_slot};
        const auto held = push.body == no_body ? active.ids.end() : std::ranges::find(active.ids, push.body);
        const auto slot = static_cast<std::uint32_t>(held - active.ids.begin());
        if (held == active.ids.end() || !task_->members->has(slot)) return;
        push_ = {slot, to_floats(push.force / task_->traits[push.body].mass), to_floats(push.torque)};
    }

    // Last step's contacts lie all over memory, so they are asked for a batch ahead.
    void prepare_batches(BatchSpan batches) const {
        const SolvedContact* previous[2][pack_size];
        const auto look_up = [&](const Batch* batch) {
            if (batch == batches.end) return;
            for (std::uint32_t lane = 0; lane < pack_size; ++lane) {
                const SolvedContact* found =
                    task_->cache->find(task_->active->ids[batch->a[lane]], id_of_b(*batch, lane));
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
            kernels_->prepare(bodies_, *batch, previous[(batch - batches.first) % 2], step_);
        }
    }

    void prepare() {
        for_blocks([&](BulkBlock& block, TaskSums& sums, std::size_t) {
            sums.fastest = kernels_->load_bodies(bodies_, block.packs, task_->members->packs(), step_, push_);
            prepare_batches(block.schedule.all());
        });
        for_seams([&](BatchSpan batches, TaskSums&) { prepare_batches(batches); });
        for_blocks([&](BulkBlock& block, TaskSums&, std::size_t) { kernels_->take_warm_start(bodies_, block.packs); });
    }

    std::uint64_t impact_count() {
        std::uint64_t count = 0;
        for (const TaskSums& sums : all_sums()) count += sums.tally.impact_count;
        return count;
    }

    // Two bodies close at no more than twice the speed of the fastest, so a calm block needs no look.
    // Returns whether there was any impact.
    bool bounce() {
        const auto is_lively = [&](const TaskSums& sums) { return 2 * sums.fastest > step_.impact_speed; };
        if (std::ranges::none_of(all_sums(), is_lively)) return false;
        const std::uint64_t before = impact_count();
        for_seams([&](BatchSpan batches, TaskSums& sums) { bounce_(bodies_, batches, step_, sums.tally); });
        for_blocks([&](BulkBlock& block, TaskSums& sums, std::size_t) {
            if (is_lively(sums)) bounce_(bodies_, block.schedule.all(), step_, sums.tally);
        });
        return impact_count() > before;
    }

    void sub_step() {
        for_blocks([&](BulkBlock& block, TaskSums&, std::size_t) { kernels_->accelerate(bodies_, block.packs); });
        for_seams([&](BatchSpan batches, TaskSums&) { kernels_->push(bodies_, batches, step_); });
        for_blocks([&](BulkBlock& block, TaskSums& sums, std::size_t) {
            kernels_->push(bodies_, block.schedule.all(), step_);
            kernels_->advance(bodies_, block.packs, step_);
            kernels_->relax(bodies_, block.schedule.all(), step_, sums.tally);
        });
        for_seams([&](BatchSpan batches, TaskSums& sums) { kernels_->relax(bodies_, batches, step_, sums.tally); });
        for_blocks([&](BulkBlock& block, TaskSums& sums, std::size_t) {
            sums.fastest = kernels_->end_sub_step(bodies_, block.packs, sums.tally);
        });
    }

    void record_impacts() {
        result_.impacts.clear();
        recorder_.clear();
        for (const TaskSums& sums : all_sums()) recorder_.offer(sums.impacts);
        recorder_.write(*task_, step_.seconds, result_.impacts);
    }

    void save_batches(const BulkBlock& block, BatchSpan batches) {
        ContactCache& cache = *task_->cache;
        for (const Batch* batch = batches.first; batch != batches.end; ++batch) {
            const auto first =
                block.first_place + static_cast<std::uint32_t>(batch - block.schedule.all().first) * pack_size;
            for (std::uint32_t lane = 0; lane < pack_size && batch + 1 != batches.end; ++lane) {
                __builtin_prefetch(batch[1].manifolds[lane]);
                __builtin_prefetch(batch[1].manifolds[lane]->points);
            }
            Pack overlaps;
            kernels_->save(bodies_, *batch, step_, cache.place(first), overlaps);
            for (std::uint32_t lane = 0; lane < batch->count; ++lane) {
                cache.fill(first + lane, task_->active->ids[batch->a[lane]], id_of_b(*batch, lane));
                if (batch->against_static && overlaps.lane[lane] > guarded_overlap) guarded_[batch->a[lane]] = 1;
            }
            for (std::uint32_t lane = batch->count; lane < pack_size; ++lane) cache.leave_empty(first + lane);
        }
    }

    void finish() {
        task_->cache->reset(task_->states.size(), contacts_.place_count());
        scratch_.resize(pool_.size());
        for_seams([&](BatchSpan batches, TaskSums&) { save_batches(contacts_.seams(), batches); });
        for_blocks([&](BulkBlock& block, TaskSums& sums, std::size_t thread) {
            save_batches(block, block.schedule.all());
            for (std::uint32_t pack = block.packs.first; pack < block.packs.end; ++pack) {
                BodyEnd ends[pack_size];
                std::uint32_t members = task_->members->packs()[pack];
                if (members == 0) continue;
                for (std::uint32_t slot = pack * pack_size;
                     slot < std::min((pack + 1) * pack_size, task_->active->size()); ++slot) {
                    const BodyState& state = task_->states[task_->active->ids[slot]];
                    __builtin_prefetch(&state.position);
                    __builtin_prefetch(&state.angular_velocity);
                }
                kernels_->finish_bodies(bodies_, pack, static_cast<float>(task_->settings->time_step), ends);
                for (; members != 0; members &= members - 1) {
                    const auto lane = static_cast<std::uint32_t>(std::countr_zero(members));
                    move_body(pack * pack_size + lane, ends[lane], sums, scratch_[thread]);
                }
            }
        });
    }

    void move_body(std::uint32_t slot, const BodyEnd& end, TaskSums& sums, SearchScratch& scratch) {
        const BodyId id = task_->active->ids[slot];
        BodyState& state = task_->states[id];
        const bool is_deep = std::exchange(guarded_[slot], 0) != 0;
        if (end.velocity.check != 0) {
            // Its numbers outgrew a float. It stops, and the ledger shows the loss as numerical error.
            state.velocity = state.angular_velocity = Vec3(0);
            sums.overflowed = std::min(sums.overflowed, id);
            return;
        }
        const Vec3 start = state.position;
        const Vec3 shift = to_doubles(end.move.shift);
        const Vec3 detour = shift - state.velocity * task_->settings->time_step;
        const Quat turn(end.move.turn_w, to_doubles(end.move.turn_axis));
        if (slot == push_.slot) {
            const Vec3 rotation =
                to_doubles(displacements_[slot].angular) * to_doubles(task_->traits[id].inverse_root_inertia);
            hand_work_ =
                glm::dot(task_->push.force, shift) + glm::dot(task_->push.torque, state.orientation * rotation);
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
        if (is_deep || length_squared(detour) > square(guarded_detour * bodies_.colliders[slot].extent.inner_radius)) {
            sums.guard_loss += guard_walls(*task_, id, start, scratch);
        }
    }

    // The work of lasting contact is known for each body. Friction's part of it is known for each contact, and the rest
    // is that of the normal impulses.
    void add_up() {
        result_.impact_count = impact_count();
        result_.energy = {.added_by_user = std::exchange(hand_work_, 0)};
        result_.overflowed = no_body;
        for (const TaskSums& sums : all_sums()) {
            result_.overflowed = std::min(result_.overflowed, sums.overflowed);
            const Tally& tally = sums.tally;
            const double lasting_friction = sum_of(tally.lasting_friction_loss);
            result_.energy +=
                {sum_of(tally.restitution_loss) + sum_of(tally.contact_loss) - lasting_friction + sums.guard_loss,
                 sum_of(tally.friction_loss) + lasting_friction};
        }
    }

    ThreadPool& pool_;
    const BulkTask* task_ = nullptr;
    const SolverKernels* kernels_ = nullptr;
    SolverKernels::Bounce bounce_ = nullptr;
    BulkContacts contacts_;
    SubStep step_{};
    BulkPush push_{};
    double hand_work_ = 0;

    LargeBuffer<BulkMotion> velocities_;
    LargeBuffer<BulkMotion> displacements_;
    LargeBuffer<BodyPack> packs_;
    BulkBodies bodies_{};
    std::vector<std::uint8_t> guarded_;  // by slot

    std::vector<TaskSums> sums_;          // of the blocks, then of the seams' tasks
    std::vector<SearchScratch> scratch_;  // by thread
    BulkRecorder recorder_;
    BulkResult result_;
};

BulkSolver::BulkSolver(ThreadPool& pool) : stepper_(std::make_unique<Stepper>(pool)) {}
BulkSolver::~BulkSolver() = default;

void BulkSolver::find_contacts(const BulkTask& task) { stepper_->find_contacts(task); }

const BulkResult& BulkSolver::solve(const BulkTask& task) { return stepper_->solve(task); }

}  // namespace carom
