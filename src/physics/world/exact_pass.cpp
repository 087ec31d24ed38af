#include "world/exact_pass.hpp"

#include "core/assert.hpp"

#include <iterator>

namespace carom {
namespace {

// A chain reaction that joins islands more often than this in one step goes in bulk.
constexpr int most_joins = 400;

// Islands differ in cost, so each thread gets several tasks. A few bodies are not worth waking the threads for.
constexpr std::uint32_t tasks_per_thread = 8;
constexpr std::size_t least_members_to_share = 24;

// A turn is summed from the spins at the ends of each interval, and a tumbling body may spin faster in between.
constexpr double swing_margin = 1.25;

// Work that a try costs outside the solver, for each member and each pair.
constexpr std::int64_t overhead_work = 1;

// A strained joint is not worth the reserve of elastic bodies. Beyond this it goes in bulk, however small its island.
constexpr auto most_strained_work = static_cast<std::int64_t>(step_allowance);

}  // namespace

// Calls work(island, thread).
template <class Work>
void ExactPass::for_islands(IndexRange range, const Work& work) {
    const std::size_t count = range.end - range.first;
    if (count == 0) return;
    const bool is_worth_sharing = member_count_ - islands_[range.first].members.first >= least_members_to_share;
    const std::size_t tasks = is_worth_sharing ? std::min(count, tasks_per_thread * pool_.size()) : 1;
    pool_.run(tasks, [&](std::size_t task, std::size_t thread) {
        for (std::size_t i = count * task / tasks; i < count * (task + 1) / tasks; ++i) {
            const auto island = static_cast<std::uint32_t>(range.first + i);
            if (islands_[island].is_live) work(island, thread);
        }
    });
}

void ExactPass::begin_step() {
    budget_.begin_step();
    work_ = 0;
    islands_.clear();
    first_untried_ = 0;
    pairs_.clear();
    member_count_ = 0;
    earlier_ids_.clear();
    for (Worker& worker : workers_) {
        worker.contacts.clear();
        worker.impacts.clear();
        worker.joints.clear();
    }
}

std::span<BodyId> ExactPass::run(const ExactPassTask& task) {
    task_ = &task;
    static_bodies_ = &task.world.static_bodies();
    sleepers_ = &task.world.sleepers();
    reached_sleepers_.clear();
    const ActiveSet& active = task.pairs.active();
    slots_by_id_.resize(task.world.now.states.size());
    for (std::uint32_t slot = 0; slot < active.size(); ++slot) slots_by_id_[active.ids[slot]] = slot;
    ways_.assign(active.size(), undecided);
    places_.resize(active.size());
    budget_.plan(task.islands, task.neighbourhoods, slots_by_id_);
    if (!earlier_ids_.empty()) keep_undisturbed_islands();
    form_islands();
    index_previous_contacts();

    // Islands that were kept must look around again, for the bodies that have woken.
    for (std::uint32_t first_to_look = 0; first_to_look < islands_.size(); first_to_look = first_untried_) {
        const IndexRange fresh{first_untried_, static_cast<std::uint32_t>(islands_.size())};
        first_untried_ = fresh.end;
        try_islands(fresh);
        if (is_raised(task.abandon)) break;
        settle_accounts(fresh);
        index_escapers();
        if (escapers_.empty()) continue;
        for_islands({first_to_look, fresh.end},
                    [&](std::uint32_t island, std::size_t thread) { find_meetings(island, workers_[thread]); });
        judge_meetings();
        join_islands();
        for (std::uint32_t island = first_to_look; island < fresh.end; ++island) {
            if (islands_[island].is_live && islands_[island].reached_bulk) send_to_bulk(islands_[island]);
        }
        if (reached_sleepers_.empty()) continue;
        earlier_ids_ = active.ids;
        earlier_ways_ = ways_;
        break;
    }
    return reached_sleepers_;
}

void ExactPass::make_claims(IndexRange range) {
    for_islands(range, [&](std::uint32_t index, std::size_t) { make_claim(islands_[index]); });
}

void ExactPass::try_islands(IndexRange range) {
    make_claims(range);
    for (std::uint32_t index = range.first; index < range.end; ++index) {
        if (islands_[index].is_live) budget_.enter(islands_[index].claim);
    }
    for_islands(range, [&](std::uint32_t index, std::size_t thread) {
        TriedIsland& island = islands_[index];
        island.limit = budget_.limit(island.claim);
        // Joined islands seldom cost less than their parts did, so a try that could not pay for those is not begun.
        const bool may_finish = island.joins <= most_joins && static_cast<double>(island.work) < island.limit;
        island.work = 0;
        if (may_finish) step_island(island, thread);
    });
}

// Pays for the tries. An island that ran out tries again with what the others have left, or goes in bulk.
void ExactPass::settle_accounts(IndexRange range) {
    for (std::uint32_t index = range.first; index < range.end; ++index) {
        if (!islands_[index].is_live) continue;
        budget_.pay(islands_[index].claim, static_cast<double>(islands_[index].work));
        work_ += islands_[index].work;
    }
    for (std::uint32_t index = range.first; index < range.end; ++index) {
        TriedIsland& island = islands_[index];
        if (!island.is_live || island.is_finished) continue;
        if (island.joins < most_joins && budget_.is_worth_another_try(island.claim, island.limit)) {
            add_joined_island({&index, 1}, {});
            continue;
        }
        for (const Member& member : members_of(island))
            budget_.note_failure(task_->world.now.status[member.id].effort, island.claim,
                                 static_cast<double>(island.work));
        send_to_bulk(island);
    }
}

std::int64_t ExactPass::kept_work() const {
    std::int64_t work = 0;
    for (const TriedIsland& island : islands_) work += island.is_live ? island.work : 0;
    return work;
}

void ExactPass::index_previous_contacts() {
    const WorldMoment& now = task_->world.now;
    first_contacts_.resize(now.states.size());
    for (std::size_t i = now.exact_contacts.size(); i-- > 0;)
        first_contacts_[now.exact_contacts[i].a] = static_cast<std::uint32_t>(i);
}

// The forces that the members bore in the last step, whichever way they went.
void ExactPass::recall_contacts(Worker& worker, std::span<const BodyPair> pairs) const {
    const WorldState& world = task_->world;
    const WorldMoment& now = world.now;
    worker.previous.clear();
    for (const BodyId id : worker.ids) {
        for (std::size_t i = first_contacts_[id]; i < now.exact_contacts.size() && now.exact_contacts[i].a == id; ++i) {
            worker.previous.push_back(now.exact_contacts[i]);
        }
    }
    const auto rank = [&](BodyId id) { return contact_rank(world.traits()[id], id); };
    for (const BodyPair& pair : pairs) {
        if (!now.status[pair.a].approximate) continue;
        const bool is_swapped = world.moves(pair.b) && rank(pair.b) < rank(pair.a);
        const CachedPair key = is_swapped ? CachedPair{pair.b, pair.a} : CachedPair{pair.a, pair.b};
        const std::size_t first = worker.previous.size();
        describe_contact(key, *world.bulk_contacts.find(key.a, key.b), now.states[key.a].position, worker.previous);
        if (!is_swapped) continue;
        for (ContactRecord& contact : std::span(worker.previous).subspan(first)) {
            contact = {
                .a = pair.a, .b = pair.b, .point = contact.point, .normal = -contact.normal, .force = -contact.force};
        }
    }
}

void ExactPass::step_island(TriedIsland& island, std::size_t thread) {
    Worker& worker = workers_[thread];
    WorldMoment& now = task_->world.now;
    const std::span<Member> members = members_of(island);
    const std::span<BodyPair> pairs(pairs_.data() + island.pairs.first, pairs_.data() + island.pairs.end);
    std::ranges::sort(pairs);
    CAROM_ASSERT(!members.empty() && std::ranges::adjacent_find(pairs) == pairs.end());
    worker.ids.clear();
    for (const Member& member : members) worker.ids.push_back(member.id);
    recall_contacts(worker, pairs);

    const ExactParts parts =
        island.is_rigged ? task_->parts.gather(task_->world, worker.ids, worker.parts) : ExactParts();
    const bool is_large = std::ssize(members) > most_strained_bodies;
    island.is_finished = false;
    if (is_large && std::ranges::any_of(parts.own_joints, [&](JointId id) { return now.joints[id].strained; })) return;
    const ExactResult& result =
        worker.solver.step({&now.settings, task_->world.table().models, now.states, worker.ids, pairs, worker.previous,
                            task_->push, now.time(), task_->record_impacts, static_cast<std::int64_t>(island.limit),
                            task_->abandon, task_->outside_law, parts});
    island.work = result.work + overhead_work * static_cast<std::int64_t>(members.size() + pairs.size());
    if (!result.finished) return;
    if ((is_large || result.work > most_strained_work) && std::ranges::any_of(result.joints, &JointState::strained))
        return;
    island.is_finished = true;

    CAROM_ASSERT(result.states.size() == members.size() && result.paths.size() == members.size());
    for (std::uint32_t i = 0; i < members.size(); ++i) {
        Member& member = members[i];
        Course& course = courses_[island.members.first + i];
        course.end = result.states[i];
        places_[member.slot] = island.members.first + i;
        note_path(member, course, result.paths[i]);
        budget_.note_success(now.status[member.id].effort, island.claim, static_cast<double>(island.work));
    }
    const auto append = [](auto& list, const auto& more) {
        const auto first = static_cast<std::uint32_t>(list.size());
        list.insert(list.end(), more.begin(), more.end());
        return IndexRange{first, static_cast<std::uint32_t>(list.size())};
    };
    island.worker = thread;
    island.contacts = append(worker.contacts, result.contacts);
    island.impacts = append(worker.impacts, result.impacts);
    island.joints.first = static_cast<std::uint32_t>(worker.joints.size());
    for (std::size_t i = 0; i < result.joints.size(); ++i)
        worker.joints.emplace_back(parts.own_joints[i], result.joints[i]);
    island.joints.end = static_cast<std::uint32_t>(worker.joints.size());
    island.is_restless = result.restless;
    island.impact_count = result.impact_count;
    island.rough_impact_count = result.rough_impact_count;
    island.energy = result.energy;
}

// Judges whether the body left its margin. `swing` bounds how far turning moved its surface.
void ExactPass::note_path(Member& member, Course& course, const MemberPath& path) const {
    const WorldState& world = task_->world;
    const BodyState& start = world.now.states[member.id];
    const BodyState& end = course.end;
    const Collider& collider = task_->pairs.active().colliders[member.slot];
    double swing = 0;
    if (collider.extent.corner_radius > 0) {
        const Quat turn = glm::conjugate(start.orientation) * end.orientation;
        const double net_turn = 2 * glm::length(Vec3(turn.x, turn.y, turn.z));  // parting an overlap turns it too
        swing = collider.extent.corner_radius * std::min(std::max(path.turn, net_turn), 2.0);
    }
    member.left_margin = path.detour + swing > collider.place.slack && is_finite(end);
    if (!member.left_margin) return;

    const Vec3 half_range = (path.centre.upper - path.centre.lower) / 2.0;
    const Shape& shape = world.table().models[member.id].shape;
    course.sweep = {{shape, path.centre.lower + half_range,
                     shape.turning_moves_surface() ? glm::mat3_cast(start.orientation) : Mat3(1)},
                    half_range,
                    swing_margin * swing,
                    sweep_margin};
    course.box = float_box(bounds_of(course.sweep));
    course.detour = path.detour;
}

void ExactPass::index_escapers() {
    escapers_.clear();
    escaper_boxes_.clear();
    for (const TriedIsland& island : islands_) {
        for (std::uint32_t i = island.members.first; island.is_live && i < island.members.end; ++i) {
            if (!members_[i].left_margin) continue;
            escapers_.push_back(i);
            escaper_boxes_.push_back(courses_[i].box);
        }
    }
    escaper_tree_.build(escaper_boxes_);
}

// Whether an escaper may touch the awake body in `slot`, which took this course, or else kept within its margin. Bodies
// that travel together cross each other's places without meeting, so the test is made again as the other sees it.
bool ExactPass::may_meet(std::uint32_t escaper, std::uint32_t slot, const Course* course) const {
    const WorldState& world = task_->world;
    const auto about_straight_path = [&](std::uint32_t of, const Course* taken) {
        SweptShape sweep = task_->pairs.expected_sweep(world, of);
        if (taken == nullptr) return sweep;
        sweep.swing = taken->sweep.swing;
        sweep.margin = taken->detour + taken->sweep.margin;
        return sweep;
    };
    SweptShape other = about_straight_path(slot, course);
    if (!may_touch(courses_[escaper].sweep, course != nullptr ? course->sweep : other)) return false;

    SweptShape own = about_straight_path(members_[escaper].slot, &courses_[escaper]);
    const Vec3 passing =
        world.now.states[members_[escaper].id].velocity - world.now.states[task_->pairs.active().ids[slot]].velocity;
    own.wander = glm::abs(passing) * (world.now.settings.time_step / 2);
    other.wander = Vec3(0);
    return may_touch(own, other);
}

void ExactPass::find_meetings(std::uint32_t island, Worker& worker) const {
    const WorldState& world = task_->world;
    const TriedIsland& own = islands_[island];
    const std::span<const BodyPair> pairs(pairs_.data() + own.pairs.first, pairs_.data() + own.pairs.end);
    for (std::uint32_t i = own.members.first; i < own.members.end; ++i) {
        const Member& member = members_[i];
        if (!member.left_margin) continue;
        const auto consider = [&](BodyId other, const auto& is_within_reach) {
            const BodyPair pair = ordered_pair(member.id, other);
            if (other == member.id || std::ranges::binary_search(pairs, pair)) return;
            if (is_within_reach()) worker.meetings.push_back({island, pair, other});
        };
        const auto consider_still = [&](const IndexedShape& other) {
            consider(other.id, [&] { return may_touch(courses_[i].sweep, {other.placed}); });
        };

        const FloatBox& box = courses_[i].box;
        for (const std::uint32_t slot : task_->pairs.tree().search(box, worker.scratch)) {
            consider(task_->pairs.active().ids[slot], [&] { return may_meet(i, slot, nullptr); });
        }
        for (const std::uint32_t item : escaper_tree_.tree().search(box, worker.scratch)) {
            const std::uint32_t other = escapers_[escaper_tree_.number_of(item)];
            consider(members_[other].id, [&] { return may_meet(i, members_[other].slot, &courses_[other]); });
        }
        static_bodies_->for_each_near(box, worker.scratch, consider_still);
        sleepers_->for_each_near(box, worker.scratch, [&](const IndexedShape& other) {
            if (world.now.status[other.id].asleep()) consider_still(other);
        });
    }
}

void ExactPass::commit(WorldMoment& now, std::vector<ImpactRecord>& impacts) {
    now.exact_contacts.clear();
    for (const TriedIsland& island : islands_) {
        if (!island.is_live) continue;
        Worker& worker = workers_[island.worker];
        now.exact_contacts.insert(now.exact_contacts.end(), worker.contacts.begin() + island.contacts.first,
                                  worker.contacts.begin() + island.contacts.end);
        std::move(worker.impacts.begin() + island.impacts.first, worker.impacts.begin() + island.impacts.end,
                  std::back_inserter(impacts));
        for (std::uint32_t i = island.joints.first; i < island.joints.end; ++i)
            now.joints[worker.joints[i].first] = worker.joints[i].second;
        if (island.is_restless) now.status[members_[island.members.first].id].calm_seconds = 0;
        now.impact_count += island.impact_count;
        now.approximate_impact_count += island.rough_impact_count;
        now.flow += island.energy;
    }
}

}  // namespace carom
