#include "solver/bulk/bulk_contacts.hpp"

#include "core/assert.hpp"

#include <utility>

namespace carom {
namespace {

// A normal within 8° of a body's thinnest axis is on its broad face.
constexpr double broad_face_cosine = 0.99;

// In inner radii, which are half thicknesses: a gap this much wider than another has room for a body between.
constexpr float screening_gap = 1.5F;

constexpr std::size_t no_face = SIZE_MAX;

void keep_members(PairsByKind& pairs, const SlotSet& members) {
    for (std::vector<SlotPair>& list : pairs)
        std::erase_if(list, [&](const SlotPair& pair) { return !members.has(pair.a); });
}

// Leaves out the pairs that a joint keeps from colliding, and those of which neither body yields. A driven body is
// made the b of its pairs.
void fit_pairs_to_parts(const BulkTask& task, const BulkEvents& events, ActiveBlock& block) {
    const std::span<const BodyId> ids = task.active->ids;
    for (std::uint32_t kind = 0; kind < pair_kind_count; ++kind) {
        std::erase_if(block.static_pairs[kind], [&](const SlotPair& pair) {
            return !yields(task, ids[pair.a]) || events.are_joined(ids[pair.a], block.static_ids[pair.b]);
        });
        std::erase_if(block.pairs[kind], [&](const SlotPair& pair) {
            return events.are_joined(ids[pair.a], ids[pair.b]) ||
                   (!yields(task, ids[pair.a]) && !yields(task, ids[pair.b]));
        });
    }
    if (!task.parts.has_drives) return;
    for (std::vector<SlotPair>& list : block.pairs) {
        for (std::size_t i = list.size(); i-- > 0;) {
            const SlotPair pair = list[i];
            if (yields(task, ids[pair.a])) continue;
            list[i] = list.back();
            list.pop_back();
            block.pairs[pair_list(task.traits[ids[pair.b]].collider, task.traits[ids[pair.a]].collider)].push_back(
                {pair.b, pair.a});
        }
    }
}

// The first point of a manifold is its deepest.
float least_gap_of(const Manifold& manifold) { return manifold.points[0].first_value; }

// Whether two faces lie too far apart to meet in this step, unless one of them is struck.
bool are_distant_faces(const BulkContact& contact, const BulkTask& task) {
    const Manifold& manifold = *contact.manifold;
    if (contact.point_count < 3 || least_gap_of(manifold) < screening_gap * manifold.head.size) return false;
    const auto velocity = [&](std::uint32_t slot) { return to_doubles(task.active->colliders[slot].extent.velocity); };
    const double closing = glm::dot(velocity(contact.a) - velocity(contact.b), to_doubles(manifold.head.normal));
    return 2 * closing * task.settings->time_step < least_gap_of(manifold);
}

// Numbers the broad face that looks along `outward`: twice the slot, or one more.
std::size_t broad_face(const ActiveSet& active, std::uint32_t slot, const Vec3& outward) {
    const Collider& body = active.colliders[slot];
    const Float3& half = body.extent.half;
    const Vec3 own = outward * orientation_of(body);
    const double cosine = half.y <= std::min(half.x, half.z) ? own.y : half.x <= half.z ? own.x : own.z;
    return std::abs(cosine) < broad_face_cosine ? no_face : 2 * std::size_t{slot} + (cosine > 0 ? 1 : 0);
}

}  // namespace

void BulkContacts::find(const BulkTask& task, const BulkEvents& events, ThreadPool& pool) {
    const std::span<ActiveBlock> sources = task.active->blocks;
    block_count_ = sources.size();
    if (found_.size() < block_count_) found_.resize(block_count_);
    std::size_t manifold_count = 0;
    for (std::size_t index = 0; index < block_count_; ++index) {
        found_[index].first_manifold = manifold_count;
        manifold_count += pack_size;
        for (std::uint32_t kind = 0; kind < pair_kind_count; ++kind) {
            manifold_count += sources[index].pairs[kind].size() + sources[index].static_pairs[kind].size();
        }
    }
    manifolds_.make_room(manifold_count);
    general_.place_solids(task, pool);
    pool.run(block_count_,
             [&](std::size_t index, std::size_t) { find_in_block(task, events, sources[index], found_[index]); });
    if (std::ranges::any_of(by_block(), &FoundContacts::has_distant_faces)) drop_screened(task);
}

void BulkContacts::drop(const SlotSet& bodies) {
    for (FoundContacts& found : std::span(found_.data(), block_count_)) {
        for (std::vector<BulkContact>* list :
             {&found.inner, &found.crossing, &found.against_static, &found.against_drives})
            std::erase_if(*list, [&](const BulkContact& contact) { return bodies.has(contact.a); });
    }
}

void BulkContacts::find_in_block(const BulkTask& task, const BulkEvents& events, ActiveBlock& source,
                                 FoundContacts& found) {
    const Collider* colliders = task.active->colliders.data();
    std::uint32_t members = 0;
    for (std::uint32_t pack = source.packs().first; pack < source.packs().end; ++pack)
        members += std::popcount(task.members->packs()[pack]);
    if (members < source.slots.end - source.slots.first) {
        keep_members(source.pairs, *task.members);
        keep_members(source.static_pairs, *task.members);
    }
    const bool has_drives = task.parts.has_drives;
    if (has_drives || events.has_joined_pairs()) fit_pairs_to_parts(task, events, source);
    found.inner.clear();
    found.crossing.clear();
    found.against_static.clear();
    found.against_drives.clear();
    found.has_distant_faces = false;

    Manifold* next = &manifolds_[found.first_manifold];
    const auto collide = [&](PairsByKind& pairs, const Collider* others, std::span<const BodyId> other_ids,
                             const auto& take) {
        for (std::uint32_t kind = 0; kind < pair_kind_count; ++kind) {
            const PairSpan span{static_cast<PairKind>(kind), colliders, others, pairs[kind].data(),
                                static_cast<std::uint32_t>(pairs[kind].size())};
            if (span.kind == PairKind::general) {
                general_.collide(task, span, other_ids, next);
            } else {
                widest_kernels<ContactKernels>().collide(span, static_cast<float>(task.settings->time_step), next);
            }
            for (const SlotPair& pair : pairs[kind]) {
                const Manifold* manifold = next++;
                if (manifold->head.point_count > 0)
                    take(pair, manifold, static_cast<std::uint32_t>(manifold->head.point_count));
            }
        }
    };
    collide(source.pairs, colliders, task.active->ids,
            [&](const SlotPair& pair, const Manifold* manifold, std::uint32_t points) {
                if (has_drives && !yields(task, task.active->ids[pair.b]))
                    return found.against_drives.push_back({pair.a, task.active->ids[pair.b], manifold, points});
                // Made in place, as copying one that has just been written stalls the processor.
                BulkContact& contact = (source.holds(pair) ? found.inner : found.crossing).emplace_back();
                contact = {pair.a, pair.b, manifold, points};
                if (are_distant_faces(contact, task)) found.has_distant_faces = true;
            });
    collide(source.static_pairs, source.static_colliders.data(), source.static_ids,
            [&](const SlotPair& pair, const Manifold* manifold, std::uint32_t points) {
                const BodyId id = source.static_ids[pair.b];
                const bool is_belt = has_drives && task.models[id].surface_velocity != Vec3(0);
                (is_belt ? found.against_drives : found.against_static).push_back({pair.a, id, manifold, points});
            });
}

// A sheet of paper can fall past dozens of others in a step, and so is paired with them all. But two sheets cannot meet
// while each has a nearer one on the face that it turns to the other.
void BulkContacts::drop_screened(const BulkTask& task) {
    const auto faces_of = [&](const BulkContact& contact) {
        const Vec3 normal = to_doubles(contact.manifold->head.normal);
        return std::array{broad_face(*task.active, contact.a, normal), broad_face(*task.active, contact.b, -normal)};
    };
    const auto for_each_list = [&](const auto& visit) {
        for (FoundContacts& found : std::span(found_.data(), block_count_)) {
            visit(found.inner);
            visit(found.crossing);
        }
    };
    nearest_gaps_.assign(2 * std::size_t{task.active->size()}, std::numeric_limits<float>::max());
    for_each_list([&](const std::vector<BulkContact>& contacts) {
        for (const BulkContact& contact : contacts) {
            if (contact.point_count < 3) continue;
            for (const std::size_t face : faces_of(contact)) {
                if (face != no_face)
                    nearest_gaps_[face] = std::min(nearest_gaps_[face], least_gap_of(*contact.manifold));
            }
        }
    });
    const auto is_screened = [&](const BulkContact& contact) {
        if (!are_distant_faces(contact, task)) return false;
        const float room = least_gap_of(*contact.manifold) - screening_gap * contact.manifold->head.size;
        return std::ranges::all_of(faces_of(contact),
                                   [&](std::size_t face) { return face != no_face && nearest_gaps_[face] < room; });
    };
    for_each_list([&](std::vector<BulkContact>& contacts) { std::erase_if(contacts, is_screened); });
}

}  // namespace carom
