// Forming the islands of the exact pass, and joining those that meet.
#include "core/assert.hpp"
#include "world/exact_pass.hpp"

#include <numeric>

namespace carom {

BodyPair ExactPass::ordered_pair(BodyId moving, BodyId other) const {
    return other < moving && task_->world.moves(other) ? BodyPair{other, moving} : BodyPair{moving, other};
}

// Its ranges start empty, with room to grow to the size given.
std::uint32_t ExactPass::add_island(const IslandSize& size) {
    const auto first_member = static_cast<std::uint32_t>(member_count_);
    const auto first_pair = static_cast<std::uint32_t>(pairs_.size());
    member_count_ += size.bodies;
    if (members_.size() < member_count_) members_.resize(2 * member_count_);
    pairs_.resize(pairs_.size() + size.pairs);
    islands_.push_back({.members = {first_member, first_member}, .pairs = {first_pair, first_pair}});
    return static_cast<std::uint32_t>(islands_.size() - 1);
}

void ExactPass::add_member(std::uint32_t island, std::uint32_t slot) {
    CAROM_ASSERT(islands_[island].members.end < member_count_);
    Member& member = members_[islands_[island].members.end++];
    member.id = task_->pairs.active().ids[slot];
    member.slot = slot;
    member.left_margin = false;
    ways_[slot] = island;
}

void ExactPass::send_to_bulk(TriedIsland& island) {
    island.is_live = false;
    for (const Member& member : members_of(island)) ways_[member.slot] = in_bulk;
}

void ExactPass::form_islands() {
    const ActiveSet& active = task_->pairs.active();
    const Islands& found = task_->islands;
    std::vector<BodyStatus>& status = task_->world.now.status;
    islands_.clear();
    pairs_.clear();
    member_count_ = 0;
    ways_.assign(active.size(), in_flight);
    places_.resize(active.size());
    slots_by_id_.resize(status.size());
    for (const std::uint32_t root : found.touching()) {
        ways_[root] = task_->budget.admits(found.size(root)) ? add_island(found.size(root)) : in_bulk;
    }
    for (std::uint32_t slot = 0; slot < active.size(); ++slot) {
        const BodyId id = active.ids[slot];
        const std::uint32_t root = found.roots()[slot];
        slots_by_id_[id] = slot;
        if (ways_[root] == in_bulk) {
            ways_[slot] = in_bulk;
            task_->budget.note_too_large(status[id], found.size(root).bodies);
        } else if (ways_[root] != in_flight) {
            add_member(ways_[root], slot);
        } else if (id == task_->push.body) {
            add_member(add_island({1, 0}), slot);
        }
    }
    for (TriedIsland& island : islands_) {
        const std::uint32_t size = island.members.end - island.members.first;
        const auto is_barred = [&](const Member& member) {
            return WorkBudget::must_wait(status[member.id], size) || task_->pairs.has_dropped_pairs(member.slot);
        };
        if (std::ranges::any_of(members_of(island), is_barred)) send_to_bulk(island);
    }
    if (std::ranges::any_of(islands_, &TriedIsland::is_live)) collect_pairs();
}

void ExactPass::collect_pairs() {
    const ActiveSet& active = task_->pairs.active();
    const auto add = [&](std::uint32_t slot, const BodyPair& pair) {
        pairs_[islands_[ways_[slot]].pairs.end++] = pair;
    };
    for (const ActiveBlock& block : active.blocks) {
        const auto is_exact = [](std::uint32_t way) { return way < in_bulk; };
        if (std::none_of(&ways_[block.slots.first], ways_.data() + block.slots.end, is_exact)) continue;
        for (std::uint32_t kind = 0; kind < pair_kind_count; ++kind) {
            for (const auto& [a, b] : block.pairs[kind]) {
                if (is_exact(ways_[a]))
                    add(a, {std::min(active.ids[a], active.ids[b]), std::max(active.ids[a], active.ids[b])});
            }
            for (const auto& [a, b] : block.static_pairs[kind]) {
                if (is_exact(ways_[a])) add(a, {active.ids[a], block.static_ids[b]});
            }
        }
    }
}

// Leaves in meetings_ those that become pairs. An island with a new pair will take another path, so whether its present
// one reaches a sleeper or the bulk does not matter yet.
void ExactPass::judge_meetings() {
    const WorldState& world = task_->world;
    meetings_.clear();
    for (Worker& worker : workers_) {
        meetings_.insert(meetings_.end(), worker.meetings.begin(), worker.meetings.end());
        worker.meetings.clear();
    }
    std::ranges::sort(meetings_);
    const auto is_asleep = [&](const Meeting& meeting) { return world.now.status[meeting.other].asleep(); };
    const auto is_out_of_reach = [&](const Meeting& meeting) {
        return is_asleep(meeting) || (world.moves(meeting.other) && ways_[slot_of(meeting.other)] == in_bulk);
    };
    for (const Meeting& meeting : meetings_) {
        if (!is_out_of_reach(meeting)) islands_[meeting.island].has_new_pairs = true;
    }
    for (const Meeting& meeting : meetings_) {
        if (islands_[meeting.island].has_new_pairs) continue;
        if (is_asleep(meeting)) {
            reached_sleepers_.push_back(meeting.other);
        } else {
            islands_[meeting.island].reached_bulk = true;
        }
    }
    std::erase_if(meetings_, is_out_of_reach);
}

void ExactPass::join_islands() {
    const WorldState& world = task_->world;
    joining_.clear();
    for (const Meeting& meeting : meetings_) {
        joining_.push_back(meeting.island);
        if (!world.moves(meeting.other)) continue;
        const std::uint32_t slot = slot_of(meeting.other);
        if (ways_[slot] == in_flight) add_member(add_island({1, 0}), slot);
        joining_.push_back(ways_[slot]);
    }
    parents_.resize(islands_.size());
    for (const std::uint32_t island : joining_) parents_[island] = island;
    for (const Meeting& meeting : meetings_) {
        if (world.moves(meeting.other)) join_roots(parents_.data(), meeting.island, ways_[slot_of(meeting.other)]);
    }
    for (const std::uint32_t island : joining_) parents_[island] = find_root(parents_.data(), island);
    for (Meeting& meeting : meetings_) meeting = {parents_[meeting.island], meeting.pair, no_body};

    std::ranges::sort(joining_, {}, [&](std::uint32_t island) { return std::pair(parents_[island], island); });
    joining_.erase(std::unique(joining_.begin(), joining_.end()), joining_.end());
    std::ranges::sort(meetings_);
    meetings_.erase(std::unique(meetings_.begin(), meetings_.end()), meetings_.end());
    auto source = joining_.begin();
    for (auto meeting = meetings_.begin(); meeting != meetings_.end();) {
        const std::uint32_t root = meeting->island;
        const auto last_source =
            std::find_if(source, joining_.end(), [&](std::uint32_t island) { return parents_[island] != root; });
        const auto last_meeting =
            std::find_if(meeting, meetings_.end(), [&](const Meeting& next) { return next.island != root; });
        add_joined_island({source, last_source}, {meeting, last_meeting});
        source = last_source;
        meeting = last_meeting;
    }
}

void ExactPass::add_joined_island(std::span<const std::uint32_t> sources, std::span<const Meeting> meetings) {
    IslandSize size{0, static_cast<std::uint32_t>(meetings.size())};
    for (const std::uint32_t source : sources) {
        size.bodies += islands_[source].members.end - islands_[source].members.first;
        size.pairs += islands_[source].pairs.end - islands_[source].pairs.first;
    }
    const std::uint32_t joined = add_island(size);
    IndexRange& pairs = islands_[joined].pairs;
    for (const std::uint32_t source : sources) {
        TriedIsland& old = islands_[source];
        old.is_live = false;
        for (const Member& member : members_of(old)) add_member(joined, member.slot);
        for (std::uint32_t i = old.pairs.first; i < old.pairs.end; ++i) pairs_[pairs.end++] = pairs_[i];
    }
    for (const Meeting& meeting : meetings) pairs_[pairs.end++] = meeting.pair;
    CAROM_ASSERT(pairs.end == pairs_.size());
}

}  // namespace carom
