// Forming the groups of the exact pass, and joining those that meet.
#include "world/exact_pass.hpp"

#include <numeric>

namespace carom {

BodyPair ExactPass::ordered_pair(BodyId moving, BodyId other) const {
    return other < moving && task_->world.moves(other) ? BodyPair{other, moving} : BodyPair{moving, other};
}

// Its ranges start empty, with room to grow to the size given.
std::uint32_t ExactPass::add_group(const GroupSize& size) {
    const auto first_member = static_cast<std::uint32_t>(member_count_);
    const auto first_pair = static_cast<std::uint32_t>(pairs_.size());
    member_count_ += size.bodies;
    if (members_.size() < member_count_) members_.resize(2 * member_count_);
    pairs_.resize(pairs_.size() + size.pairs);
    groups_.push_back({.members = {first_member, first_member}, .pairs = {first_pair, first_pair}});
    return static_cast<std::uint32_t>(groups_.size() - 1);
}

void ExactPass::add_member(std::uint32_t group, std::uint32_t slot) {
    Member& member = members_[groups_[group].members.end++];
    member.id = task_->pairs.crowd().ids[slot];
    member.slot = slot;
    member.strayed = false;
    ways_[slot] = group;
}

void ExactPass::send_to_bulk(ExactGroup& group) {
    group.stands = false;
    for (const Member& member : members_of(group)) ways_[member.slot] = in_bulk;
}

void ExactPass::form_groups() {
    const Crowd& crowd = task_->pairs.crowd();
    const Grouping& found = task_->groups;
    std::vector<BodyStatus>& status = task_->world.now.status;
    groups_.clear();
    pairs_.clear();
    member_count_ = 0;
    ways_.assign(crowd.size(), in_flight);
    places_.resize(crowd.size());
    slots_by_id_.resize(status.size());
    for (const std::uint32_t root : found.touching()) {
        ways_[root] = task_->effort.admits(found.size(root)) ? add_group(found.size(root)) : in_bulk;
    }
    for (std::uint32_t slot = 0; slot < crowd.size(); ++slot) {
        const BodyId id = crowd.ids[slot];
        const std::uint32_t root = found.roots()[slot];
        slots_by_id_[id] = slot;
        if (ways_[root] == in_bulk) {
            ways_[slot] = in_bulk;
            task_->effort.note_too_large(status[id], found.size(root).bodies);
        } else if (ways_[root] != in_flight) {
            add_member(ways_[root], slot);
        } else if (id == task_->push.body) {
            add_member(add_group({1, 0}), slot);
        }
    }
    for (ExactGroup& group : groups_) {
        const std::uint32_t size = group.members.end - group.members.first;
        const auto is_barred = [&](const Member& member) {
            return Effort::must_wait(status[member.id], size) || task_->pairs.is_heaped(member.slot);
        };
        if (std::ranges::any_of(members_of(group), is_barred)) send_to_bulk(group);
    }
    if (std::ranges::any_of(groups_, &ExactGroup::stands)) collect_pairs();
}

void ExactPass::collect_pairs() {
    const Crowd& crowd = task_->pairs.crowd();
    const auto add = [&](std::uint32_t slot, const BodyPair& pair) { pairs_[groups_[ways_[slot]].pairs.end++] = pair; };
    for (const CrowdBlock& block : crowd.blocks) {
        const auto is_exact = [](std::uint32_t way) { return way < in_bulk; };
        if (std::none_of(&ways_[block.slots.first], ways_.data() + block.slots.end, is_exact)) continue;
        for (std::uint32_t kind = 0; kind < pair_kind_count; ++kind) {
            for (const auto& [a, b] : block.pairs[kind]) {
                if (is_exact(ways_[a]))
                    add(a, {std::min(crowd.ids[a], crowd.ids[b]), std::max(crowd.ids[a], crowd.ids[b])});
            }
            for (const auto& [a, b] : block.static_pairs[kind]) {
                if (is_exact(ways_[a])) add(a, {crowd.ids[a], block.static_ids[b]});
            }
        }
    }
}

// Leaves in meetings_ those that become pairs. A group with a new pair will take another path, so whether its present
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
        if (!is_out_of_reach(meeting)) groups_[meeting.group].has_new_pairs = true;
    }
    for (const Meeting& meeting : meetings_) {
        if (groups_[meeting.group].has_new_pairs) continue;
        if (is_asleep(meeting)) {
            reached_sleepers_.push_back(meeting.other);
        } else {
            groups_[meeting.group].reached_bulk = true;
        }
    }
    std::erase_if(meetings_, is_out_of_reach);
}

void ExactPass::join_groups() {
    const WorldState& world = task_->world;
    joining_.clear();
    for (const Meeting& meeting : meetings_) {
        joining_.push_back(meeting.group);
        if (!world.moves(meeting.other)) continue;
        const std::uint32_t slot = slot_of(meeting.other);
        if (ways_[slot] == in_flight) add_member(add_group({1, 0}), slot);
        joining_.push_back(ways_[slot]);
    }
    parents_.resize(groups_.size());
    for (const std::uint32_t group : joining_) parents_[group] = group;
    for (const Meeting& meeting : meetings_) {
        if (world.moves(meeting.other)) join_roots(parents_.data(), meeting.group, ways_[slot_of(meeting.other)]);
    }
    for (const std::uint32_t group : joining_) parents_[group] = find_root(parents_.data(), group);
    for (Meeting& meeting : meetings_) meeting = {parents_[meeting.group], meeting.pair, no_body};

    std::ranges::sort(joining_, {}, [&](std::uint32_t group) { return std::pair(parents_[group], group); });
    joining_.erase(std::unique(joining_.begin(), joining_.end()), joining_.end());
    std::ranges::sort(meetings_);
    meetings_.erase(std::unique(meetings_.begin(), meetings_.end()), meetings_.end());
    auto part = joining_.begin();
    for (auto meeting = meetings_.begin(); meeting != meetings_.end();) {
        const std::uint32_t root = meeting->group;
        const auto last_part =
            std::find_if(part, joining_.end(), [&](std::uint32_t group) { return parents_[group] != root; });
        const auto last_meeting =
            std::find_if(meeting, meetings_.end(), [&](const Meeting& next) { return next.group != root; });
        add_joined_group({part, last_part}, {meeting, last_meeting});
        part = last_part;
        meeting = last_meeting;
    }
}

void ExactPass::add_joined_group(std::span<const std::uint32_t> parts, std::span<const Meeting> meetings) {
    GroupSize size{0, static_cast<std::uint32_t>(meetings.size())};
    for (const std::uint32_t part : parts) {
        size.bodies += groups_[part].members.end - groups_[part].members.first;
        size.pairs += groups_[part].pairs.end - groups_[part].pairs.first;
    }
    const std::uint32_t joined = add_group(size);
    IndexRange& pairs = groups_[joined].pairs;
    for (const std::uint32_t part : parts) {
        ExactGroup& old = groups_[part];
        old.stands = false;
        for (const Member& member : members_of(old)) add_member(joined, member.slot);
        for (std::uint32_t i = old.pairs.first; i < old.pairs.end; ++i) pairs_[pairs.end++] = pairs_[i];
    }
    for (const Meeting& meeting : meetings) pairs_[pairs.end++] = meeting.pair;
}

}  // namespace carom
