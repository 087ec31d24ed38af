#include "solver/bulk/bulk_blocks.hpp"

#include "core/assert.hpp"
#include "solver/bulk/sub_steps.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace carom {
namespace {

// An island with more bodies than this is shared among threads.
constexpr std::uint32_t largest_whole_island = 512;

// Less work than this is not worth handing to another thread.
constexpr std::uint32_t batches_per_seam_task = 12;

constexpr Collider no_collider{};

// 1 / √I of a stand-in. No impulse shows in its spin, and the square of √I ω still fits in a float.
constexpr float stand_in_scale = 0x1p-40F;

// Arms stay as they are through a step, so a stand-in accelerates to make up for the turning of its driven body. Along
// the surface, the other body travels to where the velocity is different. Across it, the point of contact goes round,
// but a round surface moves in and out only as its axis does.
Vec3 surface_acceleration(const BulkTask& task, const BulkContact& contact) {
    const Manifold& manifold = *contact.manifold;
    const BodyState& state = task.states[contact.b];
    Vec3 arm = -to_doubles(manifold.head.offset);
    for (std::uint32_t i = 0; i < contact.point_count; ++i)
        arm += point_of(manifold, i).arm / static_cast<double>(contact.point_count);
    if (const Shape& shape = task.models[contact.b].shape; shape.is_round()) {
        const Vec3 middle = state.orientation * shape.offset;
        arm = shape.length > 0 ? arm - across(arm - middle, state.orientation * Vec3(0, 1, 0)) : middle;
    }
    const Vec3 normal = to_doubles(manifold.head.normal);
    const Vec3& spin = state.angular_velocity;
    const Vec3 passing = task.states[task.active->ids[contact.a]].velocity - state.velocity;
    return across(glm::cross(spin, passing), normal) +
           normal * glm::dot(glm::cross(spin, glm::cross(spin, arm)), normal);
}

Collider stand_in_for(const BulkTask& task, const BulkContact& contact) {
    const Manifold& manifold = *contact.manifold;
    const BodyState& state = task.states[contact.b];
    const BodyTraits& traits = task.traits[contact.b];
    Vec3 velocity = across(task.models[contact.b].surface_velocity, to_doubles(manifold.head.normal));
    Collider made{
        .place = {}, .extent = {}, .turn = {{}, 1, {stand_in_scale, stand_in_scale, stand_in_scale}, 0}, .spin = {}};
    if (traits.moves) {
        velocity = state.velocity;
        made.spin.angular_velocity = to_floats(state.angular_velocity);
        made.spin.acceleration = to_floats(surface_acceleration(task, contact));
        made.extent.corner_radius = traits.outer_radius;
    }
    made.extent.velocity = to_floats(velocity);
    return made;
}

template <class Item>
Item& next_of(std::vector<Item>& items, std::size_t& count) {
    if (items.size() == count) items.emplace_back();
    return items[count++];
}

void begin_block(BulkBlock& block, const SubStep& step) {
    block.step = step;
    block.inner.clear();
    block.against_static.clear();
    block.schedule.clear();
    block.has_stand_ins = false;
}

// Gives the batch a law of its own if any of its bodies has its own values.
bool set_own_law(const BulkTask& task, std::span<const BodyId> ids, const Batch& batch, const SubStep& step,
                 BatchLaw& law) {
    bool differs = false;
    for (std::uint32_t lane = 0; lane < pack_size; ++lane) {
        const BodyId a = ids[batch.a[lane]];
        const BodyId b = batch.against_static ? batch.b[lane] : ids[batch.b[lane]];
        if (!task.traits[a].has_own_surface && !task.traits[b].has_own_surface) continue;
        set_lane(law, lane, pair_coefficients(task.settings->contact, task.models[a].surface, task.models[b].surface),
                 task.settings->law, step);
        differs = true;
    }
    return differs;
}

void give_laws(const BulkTask& task, std::span<const BodyId> ids, BulkBlock& block) {
    const Coefficients scene = pair_coefficients(task.settings->contact, {}, {});
    for (std::uint32_t lane = 0; lane < pack_size; ++lane)
        set_lane(block.scene_law, lane, scene, task.settings->law, block.step);
    block.greatest_e = block.scene_law.e.lane[0];

    const std::span<Batch> batches = block.schedule.batches();
    block.laws.clear();
    if (task.has_own_surfaces && block.laws.capacity() < batches.size()) block.laws.reserve(2 * batches.size());
    for (Batch& batch : batches) {
        batch.law = &block.scene_law;
        batch.rolls = scene.rolling > 0;
        if (!task.has_own_surfaces) continue;
        BatchLaw own = block.scene_law;
        if (!set_own_law(task, ids, batch, block.step, own)) continue;
        batch.law = &block.laws.emplace_back(own);
        batch.rolls = std::ranges::max(own.rolling.lane) > 0;
        block.greatest_e = std::max(block.greatest_e, std::ranges::max(own.e.lane));
    }
    block.row_count = block.schedule.count_rows();
}

}  // namespace

void BulkBlocks::deal(const BulkTask& task, std::span<const FoundContacts> found, const IslandSurvey& survey,
                      ThreadPool& pool) {
    count_stand_ins(task, found);
    form_blocks(task, survey);
    pool.run(found.size(), [&](std::size_t home, std::size_t) { seat_bodies(task, survey.runs(home)); });
    if (strays_.size() < found.size()) strays_.resize(found.size());
    pool.run(found.size(), [&](std::size_t home, std::size_t) { deal_contacts(found[home], home); });
    for (std::size_t home = 0; home < found.size(); ++home) deal_strays(strays_[home]);
    if (!stand_in_counts_.empty()) seat_stand_ins(task, found);

    for_each_block(pool, [&](BulkBlock& block, std::uint32_t, std::size_t) { schedule_block(task, block); });
    stages_.clear();
    tasks_.clear();
    for (BulkTeam& team : teams()) {
        team.seams.schedule.add(team.seams.inner, false, colours_.data());
        give_laws(task, ids_, team.seams);
        plan_seams(team);
    }
    give_memory();
}

void BulkBlocks::count_stand_ins(const BulkTask& task, std::span<const FoundContacts> found) {
    std::size_t count = 0;
    for (const FoundContacts& some : found) count += some.against_drives.size();
    stand_in_counts_.assign(count > 0 ? task.active->size() : 0, 0);
    stand_ins_.resize(count);
    for (const FoundContacts& some : found) {
        for (const BulkContact& contact : some.against_drives) ++stand_in_counts_[contact.a];
    }
}

// Each body's stand-ins follow it.
std::uint32_t BulkBlocks::seats_for(IndexRange active_slots) const {
    const std::uint32_t bodies = active_slots.end - active_slots.first;
    if (stand_in_counts_.empty()) return bodies;
    return std::accumulate(&stand_in_counts_[active_slots.first], stand_in_counts_.data() + active_slots.end, bodies);
}

void BulkBlocks::seat_stand_ins(const BulkTask& task, std::span<const FoundContacts> found) {
    Collider* next = stand_ins_.data();
    for (const FoundContacts& some : found) {
        for (const BulkContact& contact : some.against_drives) {
            const std::uint32_t a = slots_[contact.a];
            const std::uint32_t b = a + stand_in_counts_[contact.a]--;
            *next = stand_in_for(task, contact);
            ids_[b] = contact.b;
            colliders_[b] = next++;
            block_of(a).inner.push_back({a, b, contact.manifold, contact.point_count});
            block_of(a).has_stand_ins = true;
        }
    }
}

// Counts the bodies of each kind of block, makes the blocks that have any, and gives each run its first slot.
void BulkBlocks::form_blocks(const BulkTask& task, const IslandSurvey& survey) {
    const std::size_t homes = task.active->blocks.size();
    kinds_.clear();
    for (const BulkIsland& island : survey.islands()) {
        const std::size_t shared = island.measures.bodies > largest_whole_island ? sub_step_classes.size() : 0;
        kinds_.push_back(static_cast<std::uint32_t>(shared + sub_step_class(*task.settings, island.measures)));
    }
    const auto for_each_run = [&](const auto& visit) {
        for (std::size_t home = 0; home < homes; ++home) {
            for (const IslandRun& run : survey.runs(home)) {
                const std::size_t kind = kinds_[run.island];
                const bool is_whole = kind < sub_step_classes.size();
                visit(run.slots, next_slots_[kind * homes + (is_whole ? survey.islands()[run.island].home : home)]);
            }
        }
    };
    next_slots_.assign(2 * sub_step_classes.size() * homes, 0);
    for_each_run([&](const IndexRange& slots, std::uint32_t& count) { count += seats_for(slots); });

    block_count_ = team_count_ = whole_count_ = 0;
    block_of_pack_.clear();
    for (std::size_t place = 0; place < next_slots_.size(); ++place) {
        const std::uint32_t bodies = std::exchange(next_slots_[place], pack_count() * pack_size);
        if (bodies > 0) add_block(*task.settings, place / homes, place % homes, bodies);
    }
    slots_.resize(task.active->size());
    for_each_run([&](const IndexRange& slots, std::uint32_t& next) {
        slots_[slots.first] = next;
        next += seats_for(slots);
    });
    ids_.resize(std::size_t{pack_count()} * pack_size);
    colliders_.resize(ids_.size());
    colours_.resize(ids_.size());
    for (const BulkBlock& block : std::span(blocks_).first(block_count_)) {
        for (std::uint32_t slot = block.slots.end; slot < block.packs().end * pack_size; ++slot) {
            ids_[slot] = no_body;
            colliders_[slot] = &no_collider;
        }
    }
    by_home_.resize(block_count_);
    std::iota(by_home_.begin(), by_home_.end(), 0);
    std::ranges::sort(by_home_, {}, [&](std::uint32_t index) { return std::pair(blocks_[index].home, index); });
}

void BulkBlocks::add_block(const Settings& settings, std::size_t kind, std::size_t home, std::uint32_t bodies) {
    const auto index = static_cast<std::uint32_t>(block_count_);
    BulkBlock& block = next_of(blocks_, block_count_);
    begin_block(block, first_sub_step(settings, sub_step_classes[kind % sub_step_classes.size()]));
    block.home = home;
    block.slots = {pack_count() * pack_size, pack_count() * pack_size + bodies};
    block_of_pack_.resize(block.packs().end, index);
    if (kind < sub_step_classes.size()) {
        ++whole_count_;
        return;
    }
    if (teams().empty() || teams().back().seams.step.count != block.step.count) {
        BulkTeam& team = next_of(teams_, team_count_);
        begin_block(team.seams, block.step);
        team.blocks.first = index;
    }
    teams().back().blocks.end = index + 1;
}

void BulkBlocks::seat_bodies(const BulkTask& task, std::span<const IslandRun> runs) {
    for (const IslandRun& run : runs) {
        std::uint32_t slot = slots_[run.slots.first];
        for (std::uint32_t source = run.slots.first; source < run.slots.end; ++source, ++slot) {
            slots_[source] = slot;
            ids_[slot] = task.active->ids[source];
            colliders_[slot] = &task.active->colliders[source];
            if (!stand_in_counts_.empty()) slot += stand_in_counts_[source];
        }
    }
}

// Only a block's home adds to it here, so that threads never share a list.
void BulkBlocks::deal_contacts(const FoundContacts& found, std::size_t home) {
    Strays& strays = strays_[home];
    strays.moving.clear();
    strays.against_static.clear();
    for (const std::vector<BulkContact>* list : {&found.inner, &found.crossing}) {
        for (const BulkContact& contact : *list) {
            const std::uint32_t a = slots_[contact.a];
            const std::uint32_t b = slots_[contact.b];
            BulkBlock& block = block_of(a);
            const bool is_here = block.home == home && block.holds(b);
            (is_here ? block.inner : strays.moving).push_back({a, b, contact.manifold, contact.point_count});
        }
    }
    for (BulkContact contact : found.against_static) {
        contact.a = slots_[contact.a];
        BulkBlock& block = block_of(contact.a);
        (block.home == home ? block.against_static : strays.against_static).push_back(contact);
    }
}

void BulkBlocks::deal_strays(const Strays& strays) {
    for (const BulkContact& contact : strays.against_static) block_of(contact.a).against_static.push_back(contact);
    for (const BulkContact& contact : strays.moving) {
        BulkBlock* block = &block_of(contact.a);
        if (!block->holds(contact.b)) {
            const auto team = std::ranges::find(teams(), block->step.count,
                                                [](const BulkTeam& other) { return other.seams.step.count; });
            CAROM_ASSERT(team != teams().end());  // only a shared island has seams
            block = &team->seams;
        }
        block->inner.push_back(contact);
    }
}

// Contacts with static bodies are solved last, so that what error is left does not push bodies into walls.
void BulkBlocks::schedule_block(const BulkTask& task, BulkBlock& block) {
    const auto clear_colours = [&] { std::fill(&colours_[block.slots.first], colours_.data() + block.slots.end, 0); };
    const auto is_watched = [&](const Collider* body) {
        return body->turn.inverse_mass > 0 &&
               task.watched->has(static_cast<std::uint32_t>(body - task.active->colliders.data()));
    };
    const bool has_watched = task.watched != nullptr && std::any_of(&colliders_[block.slots.first],
                                                                    colliders_.data() + block.slots.end, is_watched);
    // Contacts are found in an order that follows the whole scene. That of the ids gives an island its own colouring.
    if (has_watched) {
        std::ranges::sort(block.inner, {}, [&](const BulkContact& c) { return std::pair(ids_[c.a], ids_[c.b]); });
        std::ranges::sort(block.against_static, {}, [&](const BulkContact& c) { return std::pair(ids_[c.a], c.b); });
    }
    clear_colours();
    block.schedule.add(block.inner, false, colours_.data(), has_watched);
    clear_colours();
    block.schedule.add(block.against_static, true, colours_.data(), has_watched);
    clear_colours();
    give_laws(task, ids_, block);
}

// Colours too small to share are joined into one task.
void BulkBlocks::plan_seams(BulkTeam& team) {
    team.stages.first = static_cast<std::uint32_t>(stages_.size());
    bool joining = false;
    for (const IndexRange& run : team.seams.schedule.independent_runs()) {
        const std::uint32_t size = run.end - run.first;
        const std::uint32_t parts = std::max(size / (2 * batches_per_seam_task) * 2, 1U);
        if (joining && parts == 1) {
            tasks_.back().end = run.end;
            continue;
        }
        joining = parts == 1;
        const auto first_task = static_cast<std::uint32_t>(tasks_.size());
        for (std::uint32_t part = 0; part < parts; ++part) {
            const auto start = [&](std::uint64_t i) {
                return run.first + static_cast<std::uint32_t>(size * i / parts);
            };
            tasks_.push_back({start(part), start(part + 1)});
        }
        stages_.push_back({first_task, first_task + parts});
    }
    team.stages.end = static_cast<std::uint32_t>(stages_.size());
}

void BulkBlocks::give_memory() {
    const auto block_at = [&](std::size_t index) -> BulkBlock& {
        return index < block_count_ ? blocks_[index] : teams_[index - block_count_].seams;
    };
    std::size_t row_count = 0;
    place_count_ = 0;
    for (std::size_t index = 0; index < block_count_ + team_count_; ++index) {
        BulkBlock& block = block_at(index);
        block.first_row = std::exchange(row_count, row_count + block.row_count);
        block.first_place = place_count_;
        place_count_ += static_cast<std::uint32_t>(block.schedule.batches().size()) * pack_size;
    }
    rows_.make_room(row_count);
    for (BulkTeam& team : teams()) place_rows(team.seams);
}

}  // namespace carom
