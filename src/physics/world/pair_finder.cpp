#include "world/pair_finder.hpp"

#include "core/assert.hpp"
#include "core/prefetch.hpp"
#include "core/tolerances.hpp"
#include "world/sleep.hpp"

#include <utility>

namespace carom {
namespace {

// The bodies and contacts of a block about fill one core's cache. Fewer bodies than least_to_split stay on one thread.
constexpr std::uint32_t block_size = 512;
constexpr std::uint32_t least_to_split = 192;

// Slack as a share of the inner radius. In bulk nothing is redone, so a contact must be known before it is needed.
constexpr float exact_slack = 0.002F;
constexpr float bulk_slack = 0.03F;

// Bodies that are all put in one spot would make n² pairs. So each keeps only its share of its neighbourhood's
// pair_budget among partners of about its own size or more, and never fewer than least_partner_limit. No ordinary pile
// comes near that.
constexpr std::uint32_t least_partner_limit = 128;
constexpr std::uint32_t pair_budget = 400'000;

// Partners are counted only once a leaf's bodies have this many times the least limit between them, which is seldom.
constexpr std::size_t uncounted_limits = 4;

constexpr std::uint32_t prefetch_distance = 16;  // bodies

// How far the hand may take the body's surface off its course.
float hand_slack(const Push& push, const BodyTraits& traits, double seconds) {
    const double turn = traits.turning_moves_surface
                            ? std::min(glm::length(push.torque) / traits.inertia.least() * square(seconds), 2.0)
                            : 0;
    return static_cast<float>(glm::length(push.force) / traits.mass * square(seconds) / 2 + turn * traits.outer_radius);
}

}  // namespace

std::span<BodyId> PairFinder::find(WorldState& world, const Push& push) {
    arrange(world);
    columns_.clear();
    search(world, push);
    return reached_;
}

std::span<BodyId> PairFinder::pair_columns(WorldState& world, const Push& push, std::span<const std::uint8_t> rigged) {
    if (columns_.find(world, active_, neighbourhoods_, rigged)) search(world, push);
    return reached_;
}

void PairFinder::search(WorldState& world, const Push& push) {
    pool_.run(active_.blocks.size(),
              [&](std::size_t index, std::size_t) { measure_block(world, push, blocks_[index]); });
    tree_.finish();

    const Surroundings around{world, world.static_bodies(), world.sleepers()};
    // Finding the neighbourhoods is work for one thread, which the others need not wait for.
    is_connected_ = false;
    pool_.run(active_.blocks.size(), [&](std::size_t index, std::size_t thread) {
        if (index == 0) connect_neighbourhoods();
        pair_block(around, index, scratch_[thread]);
    });
    reached_.clear();
    for (std::size_t index = 0; index < active_.blocks.size(); ++index) {
        reached_.insert(reached_.end(), reached_by_block_[index].begin(), reached_by_block_[index].end());
    }
}

// Any thread may call it. The first to do so in a search does the work.
void PairFinder::connect_neighbourhoods() {
    const std::lock_guard lock(connecting_);
    if (!std::exchange(is_connected_, true)) neighbourhoods_.connect();
}

void PairFinder::arrange(WorldState& world) {
    const std::span<const BodyId> awake = world.awake();
    const auto count = static_cast<std::uint32_t>(awake.size());
    CAROM_ASSERT(count > 0);
    const auto centre_of = [&](std::uint32_t number) { return to_floats(world.now.states[awake[number]].position); };
    const std::span<const std::uint32_t> order = order_.sort(count, centre_of, &pool_);
    active_.ids.resize(count);
    for (std::uint32_t slot = 0; slot < count; ++slot) active_.ids[slot] = awake[order[slot]];

    const std::uint32_t packs = active_.pack_count();
    active_.colliders.make_room(std::size_t{packs} * pack_size);
    std::fill_n(active_.colliders.data() + count, packs * pack_size - count, Collider{});
    ranks_.resize(count);
    dropped_pairs_.assign(count, 0);
    tree_.resize(count);
    neighbourhoods_.resize(count);

    // An even number of blocks, which depends on the bodies alone.
    const std::uint32_t blocks = count < least_to_split ? 1 : (count + 2 * block_size - 1) / (2 * block_size) * 2;
    if (blocks_.size() < blocks) blocks_.resize(blocks);
    reached_by_block_.resize(blocks_.size());
    active_.blocks = {blocks_.data(), blocks};
    const auto start = [&](std::uint64_t block) {
        return std::min(static_cast<std::uint32_t>(packs * block / blocks) * pack_size, count);
    };
    for (std::uint32_t block = 0; block < blocks; ++block) blocks_[block].slots = {start(block), start(block + 1)};
}

void PairFinder::measure_block(const WorldState& world, const Push& push, const ActiveBlock& block) {
    const WorldMoment& now = world.now;
    const double seconds = now.settings.time_step;
    for (std::uint32_t slot = block.slots.first; slot < block.slots.end; ++slot) {
        const BodyId ahead = active_.ids[std::min(slot + prefetch_distance, block.slots.end - 1)];
        prefetch(now.states[ahead]);
        prefetch(now.status[ahead].approximate);
        prefetch(world.traits()[ahead]);

        const BodyId id = active_.ids[slot];
        const BodyTraits& traits = world.traits()[id];
        float slack = traits.inner_radius * (now.status[id].approximate ? bulk_slack : exact_slack) +
                      static_cast<float>(2 * touching_distance) + columns_.slack_of(slot);
        if (id == push.body) slack += hand_slack(push, traits, seconds);
        set_collider(active_.colliders[slot], traits, now.states[id], now.settings.rotation, slack);
        ranks_[slot] = contact_rank(traits, id);
        neighbourhoods_.place(slot, now.states[id].position, traits.outer_radius);
    }
    const Reach reach{static_cast<float>(seconds), to_floats(now.settings.gravity * (square(seconds) / 2))};
    const IndexRange packs = block.packs();
    widest_kernels<ContactKernels>().measure(&active_.colliders[block.slots.first], packs.end - packs.first, reach,
                                             tree_.leaves() + packs.first);
}

void PairFinder::pair_leaf(std::uint32_t leaf, ActiveBlock& block, SearchScratch& scratch) {
    const std::uint32_t first = leaf * pack_size;
    const auto add = [&block, ranks = ranks_.data()](std::uint32_t mine, std::uint32_t other) {
        // Masks, as a branch on which comes first would be guessed wrong half the time.
        const std::uint32_t swap = (mine ^ other) & -static_cast<std::uint32_t>(ranks[other] < ranks[mine]);
        const SlotPair pair{mine ^ swap, other ^ swap};
        block.pairs[pair_list(kind_in_rank(ranks[pair.a]), kind_in_rank(ranks[pair.b]))].push_back(pair);
    };
    std::size_t total = 0;
    std::uint32_t partners[pack_size] = {};
    std::uint32_t wanted = BoxTree::all_lanes;
    tree_.pair_leaf(leaf, tree_, scratch, [&](std::span<const std::uint32_t> pairs) {
        total += pairs.size();
        if (total <= uncounted_limits * least_partner_limit) {
            for (const std::uint32_t pair : pairs)
                add(first + BoxTree::lane_of_pair(pair), BoxTree::item_of_pair(pair));
            return wanted;
        }
        connect_neighbourhoods();
        for (const std::uint32_t pair : pairs) {
            const std::uint32_t lane = BoxTree::lane_of_pair(pair);
            const std::uint32_t other = BoxTree::item_of_pair(pair);
            const bool counts = 2 * radius_in_rank(ranks_[other]) >= radius_in_rank(ranks_[first + lane]);
            const std::uint32_t most =
                std::max(least_partner_limit, pair_budget / neighbourhoods_.size(neighbourhoods_.of(first + lane)));
            if (!counts || ++partners[lane] <= most) {
                add(first + lane, other);
                continue;
            }
            dropped_pairs_[first + lane] = 1;
            if (partners[lane] > 2 * most) wanted &= ~(1U << lane);
        }
        return wanted;
    });
}

void PairFinder::pair_with_static(const WorldState& world, std::uint32_t slot, const IndexedShape& fixed,
                                  ActiveBlock& block) const {
    const Collider& body = active_.colliders[slot];
    const BodyState& state = world.now.states[active_.ids[slot]];
    const double reach =
        body.place.outer_radius + body.place.slack + glm::length(state.velocity) * world.now.settings.time_step;
    const Quat orientation = static_orientation(fixed.placed.shape, world.now.states[fixed.id].orientation);
    const std::optional<Collider> part = clipped_collider(fixed.placed, orientation, state.position, reach);
    if (!part) return;
    ColliderKind other = world.traits()[fixed.id].collider;
    // A ball that is as good as flat has been clipped to a box.
    if (other == ColliderKind::sphere && part->extent.corner_radius > 0) other = ColliderKind::box;
    const std::size_t kind = pair_list(kind_in_rank(ranks_[slot]), other);
    block.static_pairs[kind].push_back({slot, static_cast<std::uint32_t>(block.static_colliders.size())});
    block.static_colliders.push_back(*part);
    block.static_ids.push_back(fixed.id);
}

void PairFinder::pair_block(const Surroundings& around, std::size_t index, SearchScratch& scratch) {
    const WorldState& world = around.world;
    ActiveBlock& block = blocks_[index];
    for (std::uint32_t kind = 0; kind < pair_kind_count; ++kind) {
        block.pairs[kind].clear();
        block.static_pairs[kind].clear();
    }
    block.static_colliders.clear();
    block.static_ids.clear();
    reached_by_block_[index].clear();

    for (std::uint32_t leaf = block.packs().first; leaf < block.packs().end; ++leaf) {
        pair_leaf(leaf, block, scratch);
        around.static_bodies.for_each_near_leaf(
            tree_, leaf, scratch,
            [&](std::uint32_t slot, const IndexedShape& fixed) { pair_with_static(world, slot, fixed, block); });
        if (around.sleepers.empty()) continue;
        around.sleepers.for_each_near_leaf(tree_, leaf, scratch, [&](std::uint32_t slot, const IndexedShape& sleeper) {
            if (!world.now.status[sleeper.id].asleep() ||
                is_dozing(world.now.status[active_.ids[slot]], active_.colliders[slot].extent))
                return;
            if (may_touch(expected_sweep(world, slot), {sleeper.placed}))
                reached_by_block_[index].push_back(sleeper.id);
        });
    }

    const auto cull = [&](PairsByKind& pairs, const Collider* others) {
        for (std::uint32_t kind = 0; kind < pair_kind_count; ++kind) {
            std::vector<SlotPair>& list = pairs[kind];
            const PairSpan span{static_cast<PairKind>(kind), active_.colliders.data(), others, list.data(),
                                static_cast<std::uint32_t>(list.size())};
            list.resize(widest_kernels<ContactKernels>().cull(span, static_cast<float>(world.now.settings.time_step)));
        }
    };
    cull(block.pairs, active_.colliders.data());
    cull(block.static_pairs, block.static_colliders.data());
}

SweptShape PairFinder::expected_sweep(const WorldState& world, std::uint32_t slot) const {
    const BodyId id = active_.ids[slot];
    const BodyState& state = world.now.states[id];
    const Shape& shape = world.table().models[id].shape;
    const Vec3 half_way = state.velocity * (world.now.settings.time_step / 2);
    return {
        {shape, state.position + half_way, shape.turning_moves_surface() ? glm::mat3_cast(state.orientation) : Mat3(1)},
        glm::abs(half_way),
        0,
        active_.colliders[slot].place.slack};
}

}  // namespace carom
