// Forming the islands of the exact pass, and joining those that meet.
#include "core/assert.hpp"
#include "core/prefetch.hpp"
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
    courses_.resize(members_.size());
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

// After sleepers have woken, every body has a new slot. An island that they do not touch keeps its tries, so that what
// wakes elsewhere costs it nothing. The others are taken apart, to be formed again.
void ExactPass::keep_undisturbed_islands() {
    const std::span<const std::uint32_t> roots = task_->islands.roots();
    for (std::size_t i = 0; i < earlier_ids_.size(); ++i) ways_[slot_of(earlier_ids_[i])] = earlier_ways_[i];
    disturbed_.assign(ways_.size(), 0);
    for (std::uint32_t slot = 0; slot < ways_.size(); ++slot) {
        // Without anyone waking there, pairs change only in a heap that has too many to keep them all.
        const bool has_new_pair =
            ways_[slot] != ways_[roots[slot]] || (ways_[slot] == in_flight && slot != roots[slot]);
        if (ways_[slot] == undecided || has_new_pair) disturbed_[roots[slot]] = 1;
    }
    const auto is_disturbed = [&](const Member& member) { return disturbed_[roots[member.slot]] != 0; };
    for (TriedIsland& island : islands_) {
        if (!island.is_live) continue;
        for (std::uint32_t i = island.members.first; i < island.members.end; ++i) {
            members_[i].slot = slot_of(members_[i].id);
            places_[members_[i].slot] = i;
        }
        if (!island.reached_sleeper && std::ranges::none_of(members_of(island), is_disturbed)) continue;
        island.is_live = false;
        for (const Member& member : members_of(island)) ways_[member.slot] = undecided;
    }
    for (std::uint32_t slot = 0; slot < ways_.size(); ++slot) {
        if (disturbed_[roots[slot]] != 0) ways_[slot] = undecided;
    }
}

// Finds a way for each body that has none.
void ExactPass::form_islands() {
    const ActiveSet& active = task_->pairs.active();
    const Islands& found = task_->islands;
    const auto first_island = static_cast<std::uint32_t>(islands_.size());
    for (std::uint32_t slot = 0; slot < active.size(); ++slot) {
        if (ways_[slot] != undecided) continue;
        const BodyId id = active.ids[slot];
        const std::uint32_t root = found.roots()[slot];
        const IslandSize& size = found.size(root);
        if (slot != root) {
            ways_[slot] = ways_[root];
        } else if (size.pairs == 0 && id != task_->push.body) {
            ways_[slot] = in_flight;
        } else {
            ways_[slot] = budget_.admits(root, size) ? add_island(size) : in_bulk;
        }
        if (ways_[slot] < undecided) add_member(ways_[slot], slot);
    }
    const std::span<TriedIsland> formed = std::span(islands_).subspan(first_island);
    const auto lacks_pairs = [&](const Member& member) { return task_->pairs.has_dropped_pairs(member.slot); };
    make_claims({first_island, static_cast<std::uint32_t>(islands_.size())});
    for (TriedIsland& island : formed) {
        if (budget_.must_wait(island.claim) || std::ranges::any_of(members_of(island), lacks_pairs))
            send_to_bulk(island);
    }
    if (std::ranges::any_of(formed, &TriedIsland::is_live)) collect_pairs(first_island);
}

// It also puts the members in the order of their ids, as the order of slots depends on the whole scene.
void ExactPass::make_claim(TriedIsland& island) {
    const std::span<Member> members = members_of(island);
    for (const Member& member : members) {
        prefetch(task_->world.table().models[member.id]);  // for its try
        prefetch(task_->world.now.states[member.id]);
    }
    std::ranges::sort(members, {}, &Member::id);
    island.is_rigged =
        std::ranges::any_of(members, [&](const Member& one) { return task_->parts.is_rigged(one.slot); });
    const IslandSize size{static_cast<std::uint32_t>(members.size()), island.pairs.end - island.pairs.first};
    island.claim = WorkBudget::start_claim(size);
    for (const Member& member : members) budget_.add_to_claim(island.claim, member.slot, member.id, task_->world);
}

void ExactPass::collect_pairs(std::uint32_t first_island) {
    const ActiveSet& active = task_->pairs.active();
    const auto add = [&](std::uint32_t slot, const BodyPair& pair) {
        pairs_[islands_[ways_[slot]].pairs.end++] = pair;
    };
    const auto is_new = [&](std::uint32_t way) { return way >= first_island && way < undecided; };
    for (const ActiveBlock& block : active.blocks) {
        if (std::none_of(&ways_[block.slots.first], ways_.data() + block.slots.end, is_new)) continue;
        for (std::uint32_t kind = 0; kind < pair_kind_count; ++kind) {
            for (const auto& [a, b] : block.pairs[kind]) {
                if (is_new(ways_[a]))
                    add(a, {std::min(active.ids[a], active.ids[b]), std::max(active.ids[a], active.ids[b])});
            }
            for (const auto& [a, b] : block.static_pairs[kind]) {
                if (is_new(ways_[a])) add(a, {active.ids[a], block.static_ids[b]});
            }
        }
    }

    // Bodies that a joint ties swing off their course and towards each other at nearly every step. Pairing them from
    // the start saves a second try.
    for (const auto& [a, b] : task_->parts.links()) {
        if (a != b && is_new(ways_[a])) add(a, ordered_pair(active.ids[a], active.ids[b]));
    }
    for (TriedIsland& island : std::span(islands_).subspan(first_island)) {
        if (!island.is_rigged) continue;
        const std::span pairs(pairs_.data() + island.pairs.first, pairs_.data() + island.pairs.end);
        std::ranges::sort(pairs);
        island.pairs.end -= static_cast<std::uint32_t>(pairs.end() - std::unique(pairs.begin(), pairs.end()));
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
            islands_[meeting.island].reached_sleeper = true;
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
        islands_[joined].joins = std::max(islands_[joined].joins, old.joins + 1);
        islands_[joined].work += old.work;
        for (const Member& member : members_of(old)) add_member(joined, member.slot);
        for (std::uint32_t i = old.pairs.first; i < old.pairs.end; ++i) pairs_[pairs.end++] = pairs_[i];
    }
    for (const Meeting& meeting : meetings) pairs_[pairs.end++] = meeting.pair;
    CAROM_ASSERT(pairs.end == pairs_.size());
}

}  // namespace carom
