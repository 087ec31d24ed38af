#include "solver/bulk/island_survey.hpp"

namespace carom {
namespace {

// Faces within 25° of level can bear a stack.
constexpr float level_cosine = 0.9F;

// Faces lie flat on each other if the gap between them widens by no more than this slope.
constexpr float flat_slope = 0.02F;

glm::vec3 as_vector(const Float3& v) { return {v.x, v.y, v.z}; }

// Of a manifold with three points or more, which span its patch.
bool is_flat(const Manifold& manifold) {
    const auto& two = manifold.points[0];
    const auto& more = manifold.points[1];
    const auto is_level_with_first = [&](const Float3& arm, float gap) {
        const glm::vec3 apart = as_vector(arm) - as_vector(two.first_arm);
        return (gap - two.first_value) * (gap - two.first_value) <= flat_slope * flat_slope * glm::dot(apart, apart);
    };
    return is_level_with_first(two.second_arm, two.second_value) &&
           is_level_with_first(more.first_arm, more.first_value);
}

// The lesser of the two half sizes that lie level.
float half_width_of(const Collider& body, const glm::vec3& up) {
    const glm::vec3 axis = as_vector(body.turn.axis);
    const glm::vec3 twice = 2.0F * glm::cross(up, axis);
    const glm::vec3 own = glm::abs(up + twice * body.turn.w + glm::cross(twice, axis));
    const Float3& half = body.extent.half;
    if (own.y >= std::max(own.x, own.z)) return std::min(half.x, half.z);
    return std::min(half.y, own.x >= own.z ? half.z : half.x);
}

}  // namespace

void IslandMeasures::add(const IslandMeasures& part) {
    bodies += part.bodies;
    watched += part.watched;
    contacts += part.contacts;
    most_contacts = std::max(most_contacts, part.most_contacts);
    least_radius = std::min(least_radius, part.least_radius);
    smallness += part.smallness;
    least_mass = std::min(least_mass, part.least_mass);
    most_mass = std::max(most_mass, part.most_mass);
    mass_sum += part.mass_sum;
    lowest = std::min(lowest, part.lowest);
    highest = std::max(highest, part.highest);
    least_velocity = glm::min(least_velocity, part.least_velocity);
    most_velocity = glm::max(most_velocity, part.most_velocity);
    velocity_sum += part.velocity_sum;
    grounded += part.grounded;
    remembering += part.remembering;
    last_sub_steps += part.last_sub_steps;
}

void IslandSurvey::measure(const BulkTask& task, std::span<const FoundContacts> found, ThreadPool& pool) {
    const ActiveSet& active = *task.active;
    const double gravity = glm::length(task.settings->gravity);
    up_ = gravity > 0 ? task.settings->gravity / -gravity : Vec3(0);
    footings_.resize(active.size());
    if (blocks_.size() < found.size()) blocks_.resize(found.size());
    pool.run(found.size(), [&](std::size_t index, std::size_t) {
        for (std::uint32_t slot = active.blocks[index].slots.first; slot < active.blocks[index].slots.end; ++slot)
            footings_[slot] = {.below = slot, .height = IslandMeasures::most};
        note_contacts(found[index].inner);
        note_walls(found[index].against_static);
    });
    for (const FoundContacts& some : found) {
        note_contacts(some.crossing);
        note_walls(some.against_drives);
    }
    pool.run(found.size(),
             [&](std::size_t index, std::size_t) { measure_bodies(task, active.blocks[index].slots, blocks_[index]); });

    islands_.clear();
    island_of_root_.resize(active.size());
    for (std::size_t index = 0; index < found.size(); ++index) {
        for (IslandRun& run : blocks_[index].runs) {
            const std::uint32_t root = task.island_roots[run.slots.first];
            if (root == run.slots.first) {
                island_of_root_[root] = static_cast<std::uint32_t>(islands_.size());
                islands_.push_back({{}, index});
            }
            run.island = island_of_root_[root];
            islands_[run.island].measures.add(run.measures);
        }
        for (const std::uint32_t slot : blocks_[index].stacked) {
            count_layers(slot);
            const Footing& top = footings_[slot];
            IslandMeasures& island = islands_[island_of_root_[task.island_roots[slot]]].measures;
            ++island.stacked;
            island.layers = std::max(island.layers, top.layers);
            island.slenderness = std::max(
                island.slenderness, static_cast<float>(top.layers) * top.height / (top.half_width * top.half_width));
        }
    }
}

void IslandSurvey::add_rig(const BulkTask& task, const BulkRig& rig) {
    IslandMeasures& island = islands_[island_of_root_[task.island_roots[task.parts.slots[rig.body]]]].measures;
    island.rig_work += rig.pattern->work();
    island.rig_sub_steps = std::max(island.rig_sub_steps, rig.sub_steps);
}

void IslandSurvey::note_walls(std::span<const BulkContact> contacts) {
    for (const BulkContact& contact : contacts) {
        ++footings_[contact.a].contacts;
        footings_[contact.a].touches_static = true;
    }
}

// A contact is counted at its b, the larger body. Of the bodies that one lies level on, the nearest is noted.
void IslandSurvey::note_contacts(std::span<const BulkContact> contacts) {
    const glm::vec3 up(up_);
    for (const BulkContact& contact : contacts) {
        ++footings_[contact.b].contacts;
        if (contact.point_count < 3) continue;
        const ManifoldRow<float>& head = contact.manifold->head;
        if (std::abs(glm::dot(as_vector(head.normal), up)) < level_cosine || !is_flat(*contact.manifold)) continue;
        const float rise = glm::dot(as_vector(head.offset), up);
        Footing& upper = footings_[rise > 0 ? contact.b : contact.a];
        if (!(std::abs(rise) < upper.height)) continue;
        upper.below = rise > 0 ? contact.a : contact.b;
        upper.height = std::abs(rise);
        footings_[upper.below].bears = true;
    }
}

[[gnu::flatten]] void IslandSurvey::measure_bodies(const BulkTask& task, IndexRange slots, BlockSurvey& block) {
    block.runs.clear();
    block.stacked.clear();
    for (std::uint32_t slot = slots.first; slot < slots.end;) {
        if (!task.members->has(slot)) {
            ++slot;
            continue;
        }
        const std::uint32_t first = slot;
        IslandMeasures sum;
        for (; slot < slots.end && task.island_roots[slot] == task.island_roots[first]; ++slot) {
            const Collider& body = task.active->colliders[slot];
            if (task.parts.has_drives && !yields(task, task.active->ids[slot])) continue;
            Footing& footing = footings_[slot];
            const float mass = 1 / body.turn.inverse_mass;
            const double height = glm::dot(to_doubles(body.place.position) + to_doubles(body.place.remainder), up_);
            const glm::vec3 velocity = as_vector(body.extent.velocity);
            const glm::vec3 other = footing.touches_static ? glm::vec3(0) : velocity;
            const std::uint32_t last = task.cache->sub_steps_of(task.active->ids[slot]);
            sum.add({.bodies = 1,
                     .watched = task.watched != nullptr && task.watched->has(slot) ? 1U : 0,
                     .contacts = footing.contacts,
                     .most_contacts = footing.contacts,
                     .least_radius = body.extent.inner_radius,
                     .smallness = 1 / std::sqrt(body.extent.inner_radius),
                     .least_mass = mass,
                     .most_mass = mass,
                     .mass_sum = mass,
                     .lowest = height,
                     .highest = height,
                     .least_velocity = glm::min(velocity, other),
                     .most_velocity = glm::max(velocity, other),
                     .velocity_sum = velocity,
                     .grounded = footing.touches_static && footing.below == slot ? 1U : 0,
                     .remembering = last > 0 ? 1U : 0,
                     .last_sub_steps = last});
            if (footing.below != slot) block.stacked.push_back(slot);
            if (footing.below != slot || footing.bears) footing.half_width = half_width_of(body, up_);
        }
        block.runs.push_back({{first, slot}, 0, sum});
    }
}

// Goes down to a body that has been counted, and counts on the way back up. Each is marked as it is passed, so even a
// chain that bites its own tail comes to an end.
void IslandSurvey::count_layers(std::uint32_t top) {
    chain_.clear();
    for (std::uint32_t slot = top; footings_[slot].layers == 0; slot = footings_[slot].below) {
        footings_[slot].layers = 1;
        chain_.push_back(slot);
    }
    for (std::size_t i = chain_.size(); i-- > 0;) {
        const std::uint32_t link = chain_[i];
        Footing& upper = footings_[link];
        if (upper.below == link) {
            upper.height = 0;
            continue;
        }
        const Footing& lower = footings_[upper.below];
        upper.layers += lower.layers;
        upper.height += lower.height;
        upper.half_width = std::min(upper.half_width, lower.half_width);
    }
}

}  // namespace carom
