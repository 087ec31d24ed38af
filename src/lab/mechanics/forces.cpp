#include "mechanics/forces.hpp"

#include "world/world.hpp"

#include <algorithm>
#include <utility>

namespace carom {
namespace {

// A sum of forces that is below this share of its terms is what the solver's iterations left over.
constexpr double force_rounding = 1e-6;

Vec3 without_rounding(const Vec3& sum, double size_of_terms) {
    return glm::length(sum) <= force_rounding * size_of_terms ? Vec3(0) : sum;
}

constexpr double instant = 1e-4;  // s

std::unique_ptr<World> stepped_copy(const World& world, double seconds) {
    constexpr std::size_t most_bodies = 64;  // more could keep a window waiting
    if (world.body_count() > most_bodies) return nullptr;
    auto ahead = std::make_unique<World>(*world.snapshot());
    Settings settings = world.settings();
    settings.time_step = std::min(settings.time_step, seconds);
    ahead->set_settings(settings);
    ahead->step({.impacts = false});
    return ahead;
}

}  // namespace

std::vector<PairForce> pair_forces(std::span<const ContactRecord> contacts) {
    std::vector<PairForce> pairs;
    for (std::size_t index = 0; index < contacts.size(); ++index) {
        const ContactRecord& contact = contacts[index];
        const auto repeats = [&](const ContactRecord& earlier) {
            return earlier.a == contact.a && earlier.b == contact.b && earlier.point == contact.point;
        };
        if (std::ranges::any_of(contacts.first(index), repeats)) continue;
        auto pair = std::ranges::find_if(
            pairs, [&](const PairForce& known) { return known.by == contact.a && known.on == contact.b; });
        if (pair == pairs.end()) {
            pair = pairs.insert(pairs.end(), {contact.a, contact.b, contact.point, contact.normal});
            pair->record = index;
        }
        const double pressing = glm::dot(contact.force, contact.normal);
        const double so_far = glm::length(pair->pressing);
        if (pressing > 0) pair->point = glm::mix(pair->point, contact.point, pressing / (so_far + pressing));
        pair->pressing += pressing * contact.normal;
        pair->friction += across(contact.force, contact.normal);
        pair->exact = pair->exact && contact.exact;
    }
    for (PairForce& pair : pairs) pair.friction = without_rounding(pair.friction, glm::length(pair.pressing));
    return pairs;
}

FreeBody free_body(const World& world, BodyId id) {
    if (id >= world.body_count() || !world.exists(id) || !world.models()[id].moves()) return {};
    const BodyModel& model = world.models()[id];
    FreeBody forces{.body = id, .weight = model.mass * world.settings().gravity};
    if (const std::optional<Hand>& hand = world.hand(); hand && hand->body == id) {
        forces.hand = hand_push(*hand, model, world.states()[id], world.settings()).force;
        forces.hand_point = hand->local_point;
    }
    Vec3 sum = forces.weight + forces.hand.value_or(Vec3(0));
    double size_of_terms = glm::length(forces.weight);
    for (const PairForce& pair : pair_forces(world.contacts_of(id))) {
        forces.contacts.push_back(pair.on == id ? pair : pair.reaction());
        sum += forces.contacts.back().total();
        size_of_terms += glm::length(pair.total());
    }
    std::ranges::sort(forces.contacts, {}, &PairForce::by);
    const Mechanism& parts = world.mechanism();
    for (JointId joint = 0; joint < parts.joints.size(); ++joint) {
        const JointModel& joins = parts.joints[joint].model;
        const JointState& state = world.joint_states()[joint];
        if (!parts.joints[joint].exists || !state.holds() || (joins.a != id && joins.b != id)) continue;
        forces.joints.push_back({joint, joins.a == id, joins.a == id ? state.load.force_a : state.load.force_b});
        sum += forces.joints.back().force;
        size_of_terms += glm::length(forces.joints.back().force);
    }
    for (const AppliedForce& force : parts.forces) {
        // The other forces are those of the step that has just ended.
        if (force.own.body == id && force.acts_at(std::max(0.0, world.time() - world.settings().time_step / 1000)))
            forces.applied += as_it_stands(force, world.states()[id]).force;
    }
    sum += forces.applied;
    if (model.driven) forces.drive = without_rounding(-std::exchange(sum, Vec3(0)), size_of_terms);
    forces.net = without_rounding(sum, size_of_terms);
    return forces;
}

std::unique_ptr<World> an_instant_later(const World& world) { return stepped_copy(world, instant); }

FreeBody free_body_from_now(const World& world, BodyId id) {
    const std::unique_ptr<World> ahead = world.is_approximate(id) ? nullptr : an_instant_later(world);
    FreeBody forces = free_body(ahead ? *ahead : world, id);
    if (!ahead || forces.joints.empty()) return forces;

    // A force that is zero now, as a spring's is at its rest length, has grown a little in that instant. It is told
    // from one that is merely small by shrinking with the instant.
    const FreeBody sooner = free_body(*stepped_copy(world, std::min(world.settings().time_step, instant) / 2), id);
    const auto drop_if_growing = [](Vec3& force, const Vec3& half_way) {
        if (glm::length(half_way) < 0.6 * glm::length(force)) force = Vec3(0);
    };
    if (sooner.joints.size() != forces.joints.size() || ahead->impact_count() != world.impact_count()) return forces;
    for (std::size_t i = 0; i < forces.joints.size(); ++i)
        drop_if_growing(forces.joints[i].force, sooner.joints[i].force);
    drop_if_growing(forces.net, sooner.net);
    return forces;
}

}  // namespace carom
