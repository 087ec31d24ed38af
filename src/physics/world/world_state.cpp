#include "world/world_state.hpp"

#include "core/assert.hpp"

#include <utility>

namespace carom {
namespace {

template <class Item>
std::size_t bytes_of(const std::vector<Item>& items) {
    return items.capacity() * sizeof(Item);
}

std::size_t bytes_of(const BodyTable& table) {
    std::size_t bytes = bytes_of(table.labels) + bytes_of(table.models) + table.exists.size() / 8;
    bytes += bytes_of(table.mechanism.joints) + bytes_of(table.mechanism.forces) + bytes_of(table.mechanism.bursts);
    for (const BodyLabel& label : table.labels) bytes += label.name.size();
    return bytes;
}

// Sleeping islands are counted in full, as any one snapshot may be the last to hold them.
std::size_t bytes_of(const WorldMoment& moment) {
    std::size_t bytes = bytes_of(moment.states) + bytes_of(moment.status) + bytes_of(moment.sleeping_islands) +
                        bytes_of(moment.exact_contacts) + bytes_of(moment.joints);
    for (const auto& island : moment.sleeping_islands) {
        if (!island) continue;
        bytes += sizeof(SleepingIsland) + bytes_of(island->members) + bytes_of(island->exact_contacts) +
                 island->bulk_contacts.bytes();
    }
    return bytes;
}

}  // namespace

std::shared_ptr<const Snapshot> WorldState::snapshot() const {
    auto made = std::make_shared<Snapshot>();
    if (!shared_table_) {
        shared_table_ = std::make_shared<BodyTable>(table_);
        made->bytes = bytes_of(*shared_table_);
    }
    made->table = shared_table_;
    made->moment = now;
    made->bulk_contacts = bulk_contacts.stored();
    made->bytes += sizeof(Snapshot) + bytes_of(made->moment) + made->bulk_contacts.bytes();
    return made;
}

void WorldState::restore(const Snapshot& snapshot) {
    if (shared_table_ != snapshot.table) {
        table_ = *snapshot.table;
        shared_table_ = snapshot.table;
        traits_.clear();
        for (BodyId id = 0; id < table_.models.size(); ++id) traits_.push_back(traits_of(id));
        own_surface_count_ = std::ranges::count(traits_, true, &BodyTraits::has_own_surface);
    }
    CAROM_ASSERT(snapshot.moment.states.size() == table_.models.size());
    now = snapshot.moment;
    bulk_contacts.reset(now.states.size(), 0);
    bulk_contacts.add(snapshot.bulk_contacts);
    awake_is_stale_ = statics_are_stale_ = sleepers_are_stale_ = true;
}

BodyTraits WorldState::traits_of(BodyId id) const {
    return body_traits(table_.models[id], table_.exists[id], kind_of_(table_.models[id].shape));
}

BodyId WorldState::add_empty_place() {
    CAROM_ASSERT(now.states.size() < (std::size_t{1} << 31));  // contact_rank has 31 bits for an id
    shared_table_.reset();
    table_.labels.emplace_back();
    table_.models.emplace_back();
    table_.exists.push_back(false);
    traits_.emplace_back();
    now.states.emplace_back();
    now.status.emplace_back();
    now.sleeping_islands.emplace_back();
    return static_cast<BodyId>(now.states.size() - 1);
}

void WorldState::set_label(BodyId id, const BodyLabel& label) {
    if (table_.labels[id] == label) return;
    shared_table_.reset();
    table_.labels[id] = label;
}

void WorldState::set_model(BodyId id, const BodyModel& model, bool exists) {
    if (table_.models[id] == model && table_.exists[id] == exists) return;
    shared_table_.reset();
    table_.models[id] = model;
    table_.exists[id] = exists;
    own_surface_count_ -= traits_[id].has_own_surface ? 1 : 0;
    traits_[id] = traits_of(id);
    own_surface_count_ += traits_[id].has_own_surface ? 1 : 0;
    awake_is_stale_ = statics_are_stale_ = true;
}

Mechanism& WorldState::mechanism_to_change() {
    shared_table_.reset();
    return table_.mechanism;
}

std::span<const BodyId> WorldState::awake() {
    if (std::exchange(awake_is_stale_, false)) {
        awake_.clear();
        driven_awake_.clear();
        for (BodyId id = 0; id < now.states.size(); ++id) {
            if (now.status[id].asleep() || !moves(id)) continue;
            awake_.push_back(id);
            if (table_.models[id].driven) driven_awake_.push_back(id);
        }
        CAROM_ASSERT(awake_.size() + now.sleeper_count <= now.states.size());
    }
    return awake_;
}

std::span<const BodyId> WorldState::driven_awake() {
    awake();
    return driven_awake_;
}

const ShapeIndex& WorldState::static_bodies() {
    if (std::exchange(statics_are_stale_, false)) {
        static_bodies_.clear();
        has_belts_ = false;
        for (BodyId id = 0; id < now.states.size(); ++id) {
            if (!table_.exists[id] || moves(id)) continue;
            static_bodies_.add(id, placed(id));
            has_belts_ = has_belts_ || table_.models[id].surface_velocity != Vec3(0);
        }
        static_bodies_.finish();
    }
    return static_bodies_;
}

bool WorldState::has_belts() {
    static_bodies();
    return has_belts_;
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
