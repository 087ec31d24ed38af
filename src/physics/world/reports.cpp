#include "world/reports.hpp"

#include <tuple>
#include "dynamics/free_flight.hpp"
#include "world/mechanism_edits.hpp"

namespace carom {
namespace {

// BodyTraits holds the outer radius as a float, which may have been rounded down.
constexpr double radius_allowance = 1.001;

// Keeps the strongest of the contacts offered. A bulk contact has up to four points, and counts as its strongest.
class Strongest {
public:
    struct Entry {
        double strength = 0;
        const ContactRecord* exact = nullptr;
        const CachedPair* key = nullptr;
        const SolvedContact* bulk = nullptr;

        BodyPair pair() const { return exact != nullptr ? BodyPair{exact->a, exact->b} : BodyPair{key->a, key->b}; }
    };

    explicit Strongest(std::size_t most) : most_(most) {}

    bool wants(double strength) const { return strength >= bar_ && strength > 0; }

    void offer(const Entry& entry) {
        entries_.push_back(entry);
        if (entries_.size() / 2 > most_) trim();
    }

    std::span<const Entry> finish() {
        if (entries_.size() > most_) trim();
        return entries_;
    }

private:
    // Ties go by the bodies, as the order of offering differs after a restore.
    void trim() {
        const auto end = entries_.begin() + static_cast<std::ptrdiff_t>(most_);
        std::nth_element(entries_.begin(), end, entries_.end(), [](const Entry& a, const Entry& b) {
            if (a.strength != b.strength) return a.strength > b.strength;
            return a.pair() != b.pair() ? a.pair() < b.pair() : std::less{}(a.exact, b.exact);
        });
        bar_ = end->strength;
        entries_.erase(end, entries_.end());
    }

    std::size_t most_;
    double bar_ = 0;
    std::vector<Entry> entries_;
};

template <class Contact>
bool still_counts(const WorldMoment& now, const Contact& contact) {
    return !now.has_edits || !(now.status[contact.a].edited || now.status[contact.b].edited);
}

void sort_by_force(std::vector<ContactRecord>& records) {
    std::ranges::sort(records, {}, [](const ContactRecord& c) {
        return std::tuple(-length_squared(c.force), c.a, c.b, c.point.x, c.point.y, c.point.z);
    });
}

}  // namespace

Totals add_up_totals(const WorldState& world) {
    const WorldMoment& now = world.now;
    Vec3 moment(0);
    Vec3 momentum(0);
    Vec3 angular_momentum(0);
    double twice_kinetic = 0;
    for (BodyId id = 0; id < now.states.size(); ++id) {
        const BodyTraits& traits = world.traits()[id];
        if (!traits.moves) continue;
        const BodyState& state = now.states[id];
        moment += traits.mass * state.position;
        if (now.status[id].asleep()) continue;
        const Vec3 spin = same_all_round(traits.inertia) ? traits.inertia.moments.x * state.angular_velocity
                                                         : spin_momentum(traits.inertia, state);
        const Vec3 own_momentum = traits.mass * state.velocity;
        twice_kinetic += glm::dot(own_momentum, state.velocity) + glm::dot(spin, state.angular_velocity);
        momentum += own_momentum;
        angular_momentum += glm::cross(state.position, own_momentum) + spin;
    }
    const JointEnergy in_joints = energy_in_joints(world);
    return {{now.initial_energy, twice_kinetic / 2 + in_joints.kinetic, 0 - glm::dot(now.settings.gravity, moment),
             now.flow.lost_to_restitution, now.flow.lost_to_friction, now.flow.added_by_user, in_joints.elastic,
             now.flow.lost_to_damping, now.flow.added_by_forces},
            momentum,
            angular_momentum};
}

std::vector<ContactRecord> find_strongest_contacts(const WorldState& world, std::size_t most) {
    const WorldMoment& now = world.now;
    Strongest strongest(most);
    const auto offer_exact = [&](std::span<const ContactRecord> contacts) {
        for (const ContactRecord& contact : contacts) {
            const double strength = glm::length(contact.force);
            if (strongest.wants(strength) && still_counts(now, contact)) strongest.offer({strength, &contact});
        }
    };
    offer_exact(now.exact_contacts);
    const std::span<const CachedPair> keys = world.bulk_contacts.keys();
    for (std::size_t i = 0; i < keys.size(); ++i) {
        if (!strongest.wants(keys[i].strength) || !still_counts(now, keys[i])) continue;
        strongest.offer({keys[i].strength, nullptr, &keys[i], &world.bulk_contacts.contact(i)});
    }
    for (const auto& island : now.sleeping_islands) {
        if (!island) continue;
        offer_exact(island->exact_contacts);
        const StoredContacts& stored = island->bulk_contacts;
        for (std::size_t i = 0; i < stored.keys.size() && strongest.wants(stored.keys[i].strength); ++i) {
            strongest.offer({stored.keys[i].strength, nullptr, &stored.keys[i], &stored.contacts[i]});
        }
    }

    std::vector<ContactRecord> records;
    for (const Strongest::Entry& entry : strongest.finish()) {
        if (entry.exact != nullptr) {
            records.push_back(*entry.exact);
        } else {
            describe_contact(*entry.key, *entry.bulk, now.states[entry.key->a].position, records);
        }
    }
    sort_by_force(records);
    records.resize(std::min(records.size(), most));
    return records;
}

std::vector<ContactRecord> find_contacts_of(const WorldState& world, BodyId id) {
    const WorldMoment& now = world.now;
    std::vector<ContactRecord> records;
    const auto is_wanted = [&](const auto& contact) {
        return (contact.a == id || contact.b == id) && still_counts(now, contact);
    };
    const auto take = [&](std::span<const ContactRecord> exact, std::span<const CachedPair> keys,
                          const auto& contact_at) {
        std::ranges::copy_if(exact, std::back_inserter(records), is_wanted);
        for (std::size_t i = 0; i < keys.size(); ++i) {
            if (keys[i].strength > 0 && is_wanted(keys[i]))
                describe_contact(keys[i], contact_at(i), now.states[keys[i].a].position, records);
        }
    };
    take(now.exact_contacts, world.bulk_contacts.keys(), [&](std::size_t i) { return world.bulk_contacts.contact(i); });
    for (const auto& island : now.sleeping_islands) {
        if (!island) continue;
        take(island->exact_contacts, island->bulk_contacts.keys,
             [&](std::size_t i) { return island->bulk_contacts.contacts[i]; });
    }
    sort_by_force(records);
    return records;
}

std::optional<BodyHit> pick_body(const WorldState& world, const Ray& ray) {
    std::optional<BodyHit> nearest;
    for (BodyId id = 0; id < world.now.states.size(); ++id) {
        if (!world.table().exists[id]) continue;
        const BodyTraits& traits = world.traits()[id];
        const Vec3 aside = across(world.now.states[id].position - ray.origin, ray.direction);
        if (traits.moves && length_squared(aside) > square(radius_allowance * traits.outer_radius)) continue;
        const std::optional<RayHit> hit = cast_ray(ray, world.placed(id));
        if (hit && (!nearest || hit->distance < nearest->hit.distance)) nearest = BodyHit{id, *hit};
    }
    return nearest;
}

}  // namespace carom
