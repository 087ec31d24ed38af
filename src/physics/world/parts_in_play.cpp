#include "world/parts_in_play.hpp"

#include "core/prefetch.hpp"
#include "world/sleep.hpp"

#include <algorithm>
#include <utility>

namespace carom {
namespace {

constexpr std::size_t joints_ahead = 12;  // of the one in hand, those that have been asked for from memory

// The times that belong to the coming step. Its end is worked out just as the next step's start will be.
struct StepTimes {
    explicit StepTimes(const WorldMoment& now) {
        const double next =
            now.base_time + static_cast<double>(now.step_count + 1 - now.base_step) * now.settings.time_step;
        start = now.time() - time_rounding(now.time());
        end = next - time_rounding(next);
    }

    bool holds(double time) const { return start <= time && time < end; }

    double start = 0;
    double end = 0;
};

bool is_moving(const WorldState& world, BodyId id) { return id != no_body && world.moves(id); }

bool is_in_play(const Joint& joint, const JointState& state, const StepTimes& step) {
    return state.holds() || (state.phase == JointPhase::waiting && joint.model.from < step.end);
}

}  // namespace

void PartsInPlay::begin_step(WorldState& world) {
    const Mechanism& parts = world.table().mechanism;
    if (parts.empty()) return;
    const StepTimes step(world.now);
    sleepers_.clear();
    const auto stir = [&](std::initializer_list<BodyId> bodies) {
        for (const BodyId id : bodies) {
            if (is_moving(world, id)) sleepers_.push_back(id);
        }
    };
    for (std::size_t index = 0; index < parts.joints.size(); ++index) {
        const std::size_t ahead = std::min(index + joints_ahead, parts.joints.size() - 1);
        prefetch(parts.joints[ahead].model);
        prefetch(world.now.joints[ahead].phase);
        const JointModel& model = parts.joints[index].model;
        JointState& state = world.now.joints[index];
        const bool begins = state.phase == JointPhase::waiting && !model.on_touch && model.from < step.end;
        const bool ends = state.phase != JointPhase::cut && model.until.value_or(infinity) < step.end;
        if (begins || ends) stir({model.a, model.b});
        if (is_moving(world, model.a) || is_moving(world, model.b)) continue;
        if (begins) begin_joint(parts.joints[index], state, joined_states(model, world.now.states), std::nullopt);
        if (ends) state.phase = JointPhase::cut;
        state.load = {};
    }
    for (const AppliedForce& applied : parts.forces) {
        const ForceDef& def = applied.own;
        if (applied.exists && (step.holds(def.from) || step.holds(def.until.value_or(infinity)))) stir({def.body});
    }
    for (const Burst& one : parts.bursts) {
        if (one.exists && step.holds(one.time)) stir({one.a, one.b});
    }
    wake_islands_of(world, sleepers_);
    for (const BodyId id : sleepers_) world.now.status[id].calm_seconds = 0;
}

void PartsInPlay::add(const WorldState& world, BodyId a, BodyId b, Sort sort, std::size_t index) {
    if (!is_moving(world, a)) a = b;
    if (!is_moving(world, a)) return;
    if (!is_moving(world, b)) b = a;
    const bool a_sleeps = world.now.status[a].asleep();
    const bool b_sleeps = world.now.status[b].asleep();
    if (a_sleeps != b_sleeps) sleepers_.push_back(a_sleeps ? a : b);
    if (a_sleeps || b_sleeps) return;
    owned_.push_back({a, sort, static_cast<std::uint32_t>(index)});
    links_.push_back({slots_[a], slots_[b]});
}

std::span<BodyId> PartsInPlay::find(WorldState& world, const ActiveSet& active) {
    const Mechanism& parts = world.table().mechanism;
    const std::span<const BodyId> driven = world.driven_awake();
    owned_.clear();
    links_.clear();
    rigged_.clear();
    sleepers_.clear();
    if (parts.empty() && driven.empty()) return {};
    slots_.resize(world.now.states.size());
    for (std::uint32_t slot = 0; slot < active.size(); ++slot) slots_[active.ids[slot]] = slot;

    const StepTimes step(world.now);
    for (std::size_t index = 0; index < parts.joints.size(); ++index) {
        const Joint& one = parts.joints[index];
        if (is_in_play(one, world.now.joints[index], step)) add(world, one.model.a, one.model.b, joint, index);
    }
    for (std::size_t index = 0; index < parts.forces.size(); ++index) {
        const ForceDef& def = parts.forces[index].own;
        if (parts.forces[index].exists && def.from < step.end && def.until.value_or(infinity) >= step.start)
            add(world, def.body, no_body, force, index);
    }
    for (std::size_t index = 0; index < parts.bursts.size(); ++index) {
        const Burst& one = parts.bursts[index];
        if (one.exists && step.holds(one.time)) add(world, one.a, one.b, burst, index);
    }
    for (const BodyId id : driven) links_.push_back({slots_[id], slots_[id]});
    first_owned_.assign(active.size(), no_part);
    for (auto one = static_cast<std::uint32_t>(owned_.size()); one-- > 0;)
        owned_[one].next = std::exchange(first_owned_[slots_[owned_[one].owner]], one);
    rigged_.assign(active.size(), 0);
    for (const SlotPair& link : links_) rigged_[link.a] = rigged_[link.b] = 1;
    return sleepers_;
}

void PartsInPlay::end_step(WorldState& world) {
    for (std::size_t index = 0; world.now.sleeper_count > 0 && index < world.now.joints.size(); ++index) {
        const JointModel& model = world.table().mechanism.joints[index].model;
        JointState& state = world.now.joints[index];
        if (state.holds() &&
            (world.now.status[model.a].asleep() || (model.b != no_body && world.now.status[model.b].asleep())))
            state.impulse += state.load.force_a * world.now.settings.time_step;
    }
}

BulkParts PartsInPlay::gather_for_bulk(WorldState& world, const SlotSet& members) {
    for (std::vector<std::uint32_t>& list : bulk_lists_) list.clear();
    for (const Owned& one : owned_) {
        if (members.has(slots_[one.owner])) bulk_lists_[one.sort].push_back(one.index);
    }
    const Mechanism& parts = world.table().mechanism;
    return {parts.joints,
            world.now.joints,
            parts.forces,
            parts.bursts,
            bulk_lists_[joint],
            bulk_lists_[force],
            bulk_lists_[burst],
            slots_,
            StepTimes(world.now).end,
            world.has_belts() || !world.driven_awake().empty()};
}

ExactParts PartsInPlay::gather(const WorldState& world, std::span<const BodyId> members, Lists& lists) const {
    if (owned_.empty()) return {};
    for (std::vector<std::uint32_t>& list : lists) list.clear();
    for (const BodyId id : members) {
        for (std::uint32_t one = first_owned_[slots_[id]]; one != no_part; one = owned_[one].next)
            lists[owned_[one].sort].push_back(owned_[one].index);
    }
    const Mechanism& parts = world.table().mechanism;
    return {parts.joints, world.now.joints, parts.forces, parts.bursts, lists[joint], lists[force], lists[burst]};
}

}  // namespace carom
