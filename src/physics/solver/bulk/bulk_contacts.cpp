#include "solver/bulk/bulk_contacts.hpp"

#include "core/assert.hpp"
#include "solver/bulk/general_manifold.hpp"
#include "solver/bulk/sub_steps.hpp"

namespace carom {
namespace {

// Less work than this is not worth handing to another thread.
constexpr std::uint32_t batches_per_seam_task = 12;

void keep_members(PairsByKind& pairs, const SlotSet& members) {
    for (std::vector<SlotPair>& list : pairs)
        std::erase_if(list, [&](const SlotPair& pair) { return !members.has(pair.a); });
}

// Writes a manifold for each pair, and may write up to pack_size more. `ids_of_b` is what SlotPair::b counts into.
void find_manifolds(const BulkTask& task, const PairSpan& span, std::span<const BodyId> ids_of_b, Manifold* out) {
    const double seconds = task.settings->time_step;
    if (span.kind != PairKind::general)
        return widest_kernels<ContactKernels>().collide(span, static_cast<float>(seconds), out);

    const auto moving_shape = [&](BodyId id) {
        const BodyState& state = task.states[id];
        return MovingShape{place(task.models[id].shape, state), state.velocity, state.angular_velocity};
    };
    for (const auto& [a, b] : std::span(span.pairs, span.count)) {
        *out++ = general_manifold(moving_shape(task.active->ids[a]), moving_shape(ids_of_b[b]), seconds,
                                  span.a[a].place.slack + span.b[b].place.slack,
                                  std::min(span.a[a].extent.inner_radius, span.b[b].extent.inner_radius));
    }
}

// Gives the batch a law of its own if any of its bodies has its own values.
bool set_own_law(const BulkTask& task, const Batch& batch, const SubStep& step, BatchLaw& law) {
    bool differs = false;
    for (std::uint32_t lane = 0; lane < pack_size; ++lane) {
        const BodyId a = task.active->ids[batch.a[lane]];
        const BodyId b = batch.against_static ? batch.b[lane] : task.active->ids[batch.b[lane]];
        if (!task.traits[a].has_own_surface && !task.traits[b].has_own_surface) continue;
        set_lane(law, lane, pair_coefficients(task.settings->contact, task.models[a].surface, task.models[b].surface),
                 step);
        differs = true;
    }
    return differs;
}

void give_laws(const BulkTask& task, const SubStep& step, const BatchLaw& scene_law, BulkBlock& block) {
    const std::span<Batch> batches = block.schedule.batches();
    block.laws.clear();
    if (task.has_own_surfaces && block.laws.capacity() < batches.size()) block.laws.reserve(2 * batches.size());
    for (Batch& batch : batches) {
        batch.law = &scene_law;
        if (task.has_own_surfaces) {
            BatchLaw own = scene_law;
            if (set_own_law(task, batch, step, own)) batch.law = &block.laws.emplace_back(own);
        }
        batch.rolls = std::ranges::max(batch.law->rolling.lane) > 0;
    }
    block.row_count = block.schedule.row_count();
}

}  // namespace

void BulkContacts::find(const BulkTask& task, ThreadPool& pool) {
    const std::span<ActiveBlock> sources = task.active->blocks;
    block_count_ = sources.size();
    if (blocks_.size() < block_count_) blocks_.resize(block_count_);
    colours_.resize(task.active->size());
    std::size_t manifold_count = 0;
    for (std::size_t index = 0; index < block_count_; ++index) {
        blocks_[index].first_manifold = manifold_count;
        manifold_count += pack_size;
        for (std::uint32_t kind = 0; kind < pair_kind_count; ++kind) {
            manifold_count += sources[index].pairs[kind].size() + sources[index].static_pairs[kind].size();
        }
    }
    manifolds_.make_room(manifold_count);
    pool.run(block_count_,
             [&](std::size_t index, std::size_t) { find_in_block(task, sources[index], blocks_[index]); });

    seams_.seams.clear();
    seams_.first_place = 0;
    for (BulkBlock& block : blocks()) {
        seams_.seams.insert(seams_.seams.end(), block.seams.begin(), block.seams.end());
        block.first_place = seams_.first_place;
        seams_.first_place += static_cast<std::uint32_t>(place_count_of(block));
    }
    seams_.schedule.clear();
    seams_.schedule.add(seams_.seams, false, colours_.data());
    plan_seams();
}

std::size_t BulkContacts::place_count_of(const BulkBlock& block) {
    const BatchSpan batches = block.schedule.all();
    return static_cast<std::size_t>(batches.end - batches.first) * pack_size;
}

void BulkContacts::find_in_block(const BulkTask& task, ActiveBlock& source, BulkBlock& block) {
    const Collider* colliders = task.active->colliders.data();
    CAROM_ASSERT(source.slots.first % pack_size == 0);  // no two threads share a pack
    block.member_count = 0;
    float smallness = 0;
    for (std::uint32_t slot = source.slots.first; slot < source.slots.end; ++slot) {
        if (!task.members->has(slot)) continue;
        ++block.member_count;
        smallness += 1 / std::sqrt(colliders[slot].extent.inner_radius);
    }
    block.smallness = smallness;
    block.packs = block.member_count > 0 ? source.packs() : IndexRange{};

    if (block.member_count < source.slots.end - source.slots.first) {
        keep_members(source.pairs, *task.members);
        keep_members(source.static_pairs, *task.members);
    }
    block.inner.clear();
    block.seams.clear();
    block.against_static.clear();

    Manifold* next = &manifolds_[block.first_manifold];
    const auto collide = [&](PairsByKind& pairs, const Collider* others, std::span<const BodyId> other_ids,
                             const auto& take) {
        for (std::uint32_t kind = 0; kind < pair_kind_count; ++kind) {
            const PairSpan span{static_cast<PairKind>(kind), colliders, others, pairs[kind].data(),
                                static_cast<std::uint32_t>(pairs[kind].size())};
            find_manifolds(task, span, other_ids, next);
            for (const SlotPair& pair : pairs[kind]) {
                const Manifold* manifold = next++;
                if (manifold->head.point_count > 0)
                    take(pair, manifold, static_cast<std::uint32_t>(manifold->head.point_count));
            }
        }
    };
    collide(source.pairs, colliders, task.active->ids,
            [&](const SlotPair& pair, const Manifold* manifold, std::uint32_t points) {
                (source.holds(pair) ? block.inner : block.seams).push_back({pair.a, pair.b, manifold, points});
            });
    collide(source.static_pairs, source.static_colliders.data(), source.static_ids,
            [&](const SlotPair& pair, const Manifold* manifold, std::uint32_t points) {
                block.against_static.push_back({pair.a, source.static_ids[pair.b], manifold, points});
            });

    // Contacts with static bodies are solved last, so that what error is left does not push bodies into walls.
    const auto clear_colours = [&] { std::fill(&colours_[source.slots.first], colours_.data() + source.slots.end, 0); };
    block.schedule.clear();
    clear_colours();
    block.schedule.add(block.inner, false, colours_.data());
    clear_colours();
    block.schedule.add(block.against_static, true, colours_.data());
    clear_colours();
}

// Colours too small to share are joined into one task.
void BulkContacts::plan_seams() {
    stages_.clear();
    tasks_.clear();
    bool joining = false;
    for (const IndexRange& run : seams_.schedule.independent_runs()) {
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
}

float BulkContacts::apply_laws(const BulkTask& task, const SubStep& step, ThreadPool& pool) {
    const Coefficients scene = pair_coefficients(task.settings->contact, {}, {});
    for (std::uint32_t lane = 0; lane < pack_size; ++lane) set_lane(scene_law_, lane, scene, step);
    const auto block_at = [&](std::size_t index) -> BulkBlock& {
        return index < block_count_ ? blocks_[index] : seams_;
    };
    pool.run(block_count_, [&](std::size_t index, std::size_t) { give_laws(task, step, scene_law_, blocks_[index]); });
    give_laws(task, step, scene_law_, seams_);

    float greatest = scene_law_.e.lane[0];
    std::size_t row_count = 0;
    for (std::size_t index = 0; index <= block_count_; ++index) {
        BulkBlock& block = block_at(index);
        for (const BatchLaw& law : block.laws) greatest = std::max(greatest, std::ranges::max(law.e.lane));
        block.first_row = row_count;
        row_count += block.row_count;
    }
    rows_.make_room(row_count);
    const auto place_rows = [&](BulkBlock& block) { block.schedule.place_rows(rows_.data() + block.first_row); };
    pool.run(block_count_, [&](std::size_t index, std::size_t) { place_rows(blocks_[index]); });
    place_rows(seams_);
    return greatest;
}

}  // namespace carom
