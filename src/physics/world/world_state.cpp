#include "world/world_state.hpp"

#include <utility>

namespace carom {
namespace {

template <class Item>
std::size_t bytes_of(const std::vector<Item>& items) {
    return items.capacity() * sizeof(Item);
}

std::size_t bytes_of(const Roster& roster) {
    std::size_t bytes = bytes_of(roster.labels) + bytes_of(roster.models) + roster.exists.size() / 8;
    for (const BodyLabel& label : roster.labels) bytes += label.name.size();
    return bytes;
}

// Sleeping groups are counted in full, as any one snapshot may be the last to hold them.
std::size_t bytes_of(const WorldMoment& moment) {
    std::size_t bytes = bytes_of(moment.states) + bytes_of(moment.status) + bytes_of(moment.sleeping_groups) +
                        bytes_of(moment.exact_contacts);
    for (const auto& group : moment.sleeping_groups) {
        if (!group) continue;
        bytes += sizeof(SleepingGroup) + bytes_of(group->members) + bytes_of(group->exact_contacts) +
                 group->bulk_contacts.bytes();
    }
    return bytes;
}

}  // namespace

std::shared_ptr<const Snapshot> WorldState::snapshot() const {
    auto made = std::make_shared<Snapshot>();
    if (!shared_roster_) {
        shared_roster_ = std::make_shared<Roster>(roster_);
        made->bytes = bytes_of(*shared_roster_);
    }
    made->roster = shared_roster_;
    made->moment = now;
    made->bulk_contacts = bulk_contacts.stored();
    made->bytes += sizeof(Snapshot) + bytes_of(made->moment) + made->bulk_contacts.bytes();
    return made;
}

void WorldState::restore(const Snapshot& snapshot) {
    if (shared_roster_ != snapshot.roster) {
        roster_ = *snapshot.roster;
        shared_roster_ = snapshot.roster;
        traits_.clear();
        for (BodyId id = 0; id < roster_.models.size(); ++id)
            traits_.push_back(body_traits(roster_.models[id], roster_.exists[id]));
        own_surface_count_ = std::ranges::count(traits_, true, &BodyTraits::has_own_surface);
    }
    now = snapshot.moment;
    bulk_contacts.reset(now.states.size(), 0);
    bulk_contacts.add(snapshot.bulk_contacts);
    awake_is_stale_ = scenery_is_stale_ = sleepers_are_stale_ = true;
}

BodyId WorldState::add_empty_place() {
    shared_roster_.reset();
    roster_.labels.emplace_back();
    roster_.models.emplace_back();
    roster_.exists.push_back(false);
    traits_.emplace_back();
    now.states.emplace_back();
    now.status.emplace_back();
    now.sleeping_groups.emplace_back();
    return static_cast<BodyId>(now.states.size() - 1);
}

void WorldState::set_label(BodyId id, const BodyLabel& label) {
    if (roster_.labels[id] == label) return;
    shared_roster_.reset();
    roster_.labels[id] = label;
}

void WorldState::set_model(BodyId id, const BodyModel& model, bool exists) {
    if (roster_.models[id] == model && roster_.exists[id] == exists) return;
    shared_roster_.reset();
    roster_.models[id] = model;
    roster_.exists[id] = exists;
    own_surface_count_ -= traits_[id].has_own_surface ? 1 : 0;
    traits_[id] = body_traits(model, exists);
    own_surface_count_ += traits_[id].has_own_surface ? 1 : 0;
    awake_is_stale_ = scenery_is_stale_ = true;
}

std::span<const BodyId> WorldState::awake() {
    if (std::exchange(awake_is_stale_, false)) {
        awake_.clear();
        for (BodyId id = 0; id < now.states.size(); ++id) {
            if (!now.status[id].asleep() && moves(id)) awake_.push_back(id);
        }
    }
    return awake_;
}

const ShapeIndex& WorldState::scenery() {
    if (std::exchange(scenery_is_stale_, false)) {
        scenery_.clear();
        for (BodyId id = 0; id < now.states.size(); ++id) {
            if (roster_.exists[id] && !moves(id)) scenery_.add(id, placed(id));
        }
        scenery_.finish();
    }
    return scenery_;
}

const ShapeIndex& WorldState::sleepers() {
    if (std::exchange(sleepers_are_stale_, false) || sleepers_.size() > 2 * now.sleeper_count) {
        sleepers_.clear();
        for (BodyId id = 0; id < now.states.size(); ++id) {
            if (now.status[id].asleep()) sleepers_.add(id, placed(id));
        }
        sleepers_.finish();
    }
    return sleepers_;
}

}  // namespace carom
