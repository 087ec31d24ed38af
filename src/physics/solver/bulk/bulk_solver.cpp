#include "core/assert.hpp"
#include "dynamics/losses.hpp"
#include "solver/bulk/bulk_stepper.hpp"

#include <numeric>
#include <utility>

namespace carom {
namespace {

// Beyond every slot, and still positive when the kernels compare it as a signed number.
constexpr std::uint32_t no_slot = 0x7fffffff;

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

void BulkSolver::Stepper::find_contacts(const BulkTask& task) {
    CAROM_ASSERT(task.models.size() == task.states.size() && task.traits.size() == task.states.size());
    CAROM_ASSERT(task.settings->time_step > 0);
    events_.take(task);
    contacts_.find(task, events_, pool_);
}

const BulkResult& BulkSolver::Stepper::solve(const BulkTask& task) {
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
    write_back();
    add_up();
    list_restless();
    return result_;
}

void BulkSolver::Stepper::make_room() {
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

std::uint64_t BulkSolver::Stepper::impact_count() {
    std::uint64_t count = 0;
    for (const TaskSums& sums : all_sums()) count += sums.tally.impact_count + sums.guard.impact_count;
    return count;
}

void BulkSolver::Stepper::record_impacts() {
    result_.impacts.clear();
    recorder_.clear();
    for (const TaskSums& sums : all_sums()) recorder_.offer(sums.impacts);
    recorder_.write(*task_, ids_, result_.impacts);
}

void BulkSolver::Stepper::list_restless() {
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
void BulkSolver::Stepper::add_up() {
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

BulkSolver::BulkSolver(ThreadPool& pool) : stepper_(std::make_unique<Stepper>(pool)) {}
BulkSolver::~BulkSolver() = default;

void BulkSolver::find_contacts(const BulkTask& task) { stepper_->find_contacts(task); }

const BulkResult& BulkSolver::solve(const BulkTask& task) { return stepper_->solve(task); }

}  // namespace carom
