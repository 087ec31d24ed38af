#include "solver/bulk/rig_packs.hpp"

#include "core/instruction_set.hpp"
#include "core/tolerances.hpp"
#include "solver/bulk/sub_steps.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace carom {
namespace {

// Four sub-steps are for the sake of contacts and of sudden events. A rig that can have neither may take fewer, if it
// is long enough for that to be worth the loss of accuracy.
constexpr std::uint32_t least_smooth_sub_steps = 2;
constexpr std::uint32_t least_smooth_joints = 8;

bool is_smooth(const BulkRig& rig) {
    const RigShape& shape = rig.pattern->shape();
    return shape.joints.count >= least_smooth_joints && !rig.has_events && !shape.has_limits && !shape.has_springs &&
           shape.forces.count == 0;
}

}  // namespace

void RigPacks::deal(const BulkTask& task, const BulkEvents& events, BulkRigs& rigs, BulkBlocks& blocks,
                    std::span<const FoundContacts> found, const BulkBodies& bodies, std::size_t threads) {
    packs_.clear();
    first_entries_.clear();
    if (rigs.rigs().empty()) return;
    kernels_ = &widest_kernels<RigKernels>();
    rigs_ = &rigs;
    bodies_ = bodies;
    ranges_.assign(blocks.all_blocks().end + 1, {});
    find_touching(task, events, found);
    list_entries(task, blocks);
    places_.resize(entries_.size());

    const Vec3& gravity = task.settings->gravity;
    for (std::uint32_t index = 0; index < entries_.size(); ++index) {
        const Entry& entry = entries_[index];
        BulkRig& rig = rigs.rigs()[entry.rig];
        const auto fits = [&](Entry other) {
            other.rig = entry.rig;
            return other == entry && packs_.back().count < kernels_->lane_count;
        };
        if (index == 0 || !fits(entries_[index - 1])) {
            IndexRange& range = ranges_[entry.range];
            if (range.end == 0) range.first = static_cast<std::uint32_t>(packs_.size());
            range.end = static_cast<std::uint32_t>(packs_.size() + 1);
            first_entries_.push_back(index);
            const SubStep& step = blocks.block(blocks.block_number(task.parts.slots[rig.body])).step;
            packs_.push_back({.shape = &rig.pattern->shape(),
                              .rigs = {},
                              .count = 0,
                              .touches = entry.range + 1 < ranges_.size(),
                              .has_events = entry.has_events,
                              .is_recorded = task.most_impact_records > 0,
                              .seconds = task.settings->time_step / entry.sub_steps,
                              .step_seconds = task.settings->time_step,
                              .impact_speed = step.impact_speed,
                              .grip_speed = std::max(task.settings->rest_speed, least_impact_speed),
                              .gravity = {gravity.x, gravity.y, gravity.z},
                              .memory = nullptr,
                              .general_rows = BulkRigs::find_general_rows,
                              .note_jerk = BulkRigs::note_jerk,
                              .context = &rigs});
        }
        RigPack& pack = packs_.back();
        places_[entry.rig] = {static_cast<std::uint32_t>(packs_.size() - 1), pack.count};
        std::fill(pack.rigs + pack.count++, std::end(pack.rigs), rigs.data_of(rig, slots_.data()));
    }
    give_memory(threads);
}

// A burst counts as a contact.
void RigPacks::find_touching(const BulkTask& task, const BulkEvents& events, std::span<const FoundContacts> found) {
    touches_.assign(rigs_->rigs().size(), 0);
    const auto note = [&](BodyId id) {
        if (rigs_->has(id)) touches_[rigs_->layout().seat_of(id).rig] = 1;
    };
    const std::span<const BodyId> ids = task.active->ids;
    for (const FoundContacts& some : found) {
        for (const std::vector<BulkContact>* list : {&some.inner, &some.crossing}) {
            for (const BulkContact& contact : *list) {
                note(ids[contact.a]);
                note(ids[contact.b]);
            }
        }
        for (const std::vector<BulkContact>* list : {&some.against_static, &some.against_drives}) {
            for (const BulkContact& contact : *list) note(ids[contact.a]);
        }
    }
    for (const Burst* burst : events.held_bursts()) {
        note(burst->a);
        note(burst->b);
    }
}

void RigPacks::list_entries(const BulkTask& task, BulkBlocks& blocks) {
    const std::span<const BodyId> ids = rigs_->layout().nodes();
    slots_.resize(ids.size());
    entries_.clear();
    for (const BulkRig& rig : rigs_->rigs()) {
        const bool touches = touches_[entries_.size()] != 0;
        for (std::uint32_t node = 0; touches && node < rig.shape().nodes.count; ++node) {
            if (rig.shape().nodes.items[node] == NodeSort::body)
                slots_[rig.first_node + node] = blocks.slot_of(task.parts.slots[ids[rig.first_node + node]]);
        }
        std::uint32_t block = blocks.block_number(task.parts.slots[rig.body]);
        for (const BulkTeam& team : blocks.teams()) {
            if (team.blocks.first <= block && block < team.blocks.end) block = team.blocks.first;
        }
        std::uint32_t count = blocks.block(block).step.count;
        if (!touches && is_smooth(rig) && rig.sub_steps < sub_step_classes.front() && count == sub_step_classes.front())
            count = std::max(static_cast<std::uint32_t>(std::ceil(rig.sub_steps)), least_smooth_sub_steps);
        entries_.push_back({touches ? block : blocks.all_blocks().end, rig.pattern_number, count, rig.has_events,
                            static_cast<std::uint32_t>(entries_.size())});
    }
    std::ranges::sort(entries_);
}

void RigPacks::give_memory(std::size_t threads) {
    std::size_t kept = 0;
    thread_memory_ = 0;
    for (const RigPack& pack : packs_) {
        const std::size_t size = kernels_->memory_packs(*pack.shape);
        kept += pack.touches ? size : 0;
        thread_memory_ = std::max(thread_memory_, pack.touches ? 0 : size);
    }
    memory_.make_room(threads * thread_memory_ + kept);
    Pack* next = memory_.data() + threads * thread_memory_;
    for (RigPack& pack : packs_) {
        if (!pack.touches) continue;
        pack.memory = next;
        next += kernels_->memory_packs(*pack.shape);
    }
}

void RigPacks::save(std::uint32_t pack) const {
    kernels_->save(packs_[pack]);
    for (const Entry& entry : std::span(entries_).subspan(first_entries_[pack], packs_[pack].count))
        rigs_->write_back(rigs_->rigs()[entry.rig], packs_[pack].touches);
}

Mat3 RigPacks::respond(std::uint32_t rig, RigHit hit) const {
    hit.lane = places_[rig].lane;
    Triple<double> columns[3];
    kernels_->respond(packs_[places_[rig].pack], hit, columns);
    return {vector_of(columns[0]), vector_of(columns[1]), vector_of(columns[2])};
}

void RigPacks::strike(std::uint32_t rig, RigHit hit) const {
    hit.lane = places_[rig].lane;
    kernels_->strike(packs_[places_[rig].pack], bodies_, hit);
}

// In the order of their rigs, so that a thread mostly gets those that it filled, and has in its cache.
void RigPacks::step_untouched(ThreadPool& pool, const AbandonFlag* abandon) {
    if (packs_.empty()) return;
    untouched_.resize(ranges_.back().end - ranges_.back().first);
    std::iota(untouched_.begin(), untouched_.end(), ranges_.back().first);
    std::ranges::sort(untouched_, {}, [&](std::uint32_t pack) { return entries_[first_entries_[pack]].rig; });
    pool.run(untouched_.size(), [&](std::size_t index, std::size_t thread) {
        const std::uint32_t pack = untouched_[index];
        packs_[pack].memory = memory_.data() + thread * thread_memory_;
        load(pack);
        const std::uint32_t count = entries_[first_entries_[pack]].sub_steps;
        for (std::uint32_t sub_step = 0; sub_step < count && !is_raised(abandon); ++sub_step) {
            begin(pack, sub_step);
            move(pack);
            end(pack, sub_step);
        }
        save(pack);
    });
}

}  // namespace carom
