#include "solver/common/contact_cache.hpp"

#include "core/assert.hpp"

namespace carom {
namespace {

// Exact contacts do not give at all. An island that comes from them starts as if it had been this stiff.
constexpr std::uint32_t sub_steps_like_exact = 24;

}  // namespace

void describe_contact(const CachedPair& key, const SolvedContact& contact, const Vec3& position_of_a,
                      std::vector<ContactRecord>& records) {
    const SlipRow<float>& shown = contact.shown;
    const Vec3 normal = glm::normalize(to_doubles(contact.head.normal));
    const Vec3 force_per_load =
        normal + across(to_doubles(contact.friction.force), normal) / double{contact.friction.load};
    const FrictionState with_friction = shown.grips != 0 ? FrictionState::grip : FrictionState::slide;
    const auto describe = [&](const Float3& arm, double load) {
        if (!(load > 0)) return;
        records.push_back({.a = key.a,
                           .b = key.b,
                           .point = position_of_a + to_doubles(arm),
                           .normal = normal,
                           .force = force_per_load * load + 0.0,
                           .slip = to_doubles(shown.slip) + 0.0,
                           .limit = shown.limit >= unlimited_in_bulk ? unlimited : shown.limit,
                           .state = shown.limit > 0 ? with_friction : FrictionState::frictionless,
                           .exact = false});
    };
    for (const PointRow<float>& two : contact.points) {
        describe(two.first_arm, two.first_value);
        describe(two.second_arm, two.second_value);
    }
}

void ContactCache::make_room(std::size_t places) {
    contacts_.make_room(places, size_);
    size_ = places;
    if (places <= keys_.size()) return;
    const std::size_t room = places + places / 4 + pack_size;
    links_.resize(room);
    keys_.resize(room);
}

void ContactCache::reset(std::size_t body_count, std::size_t places) {
    if (size_ > 0) chains_.clear();
    chains_.resize(body_count);
    size_ = 0;
    make_room(places);
}

void ContactCache::add(const CachedPair& key, const SolvedContact& contact) {
    CAROM_ASSERT(key.a != key.b && key.a != no_body && key.b != no_body);
    const auto index = static_cast<std::uint32_t>(size_);
    make_room(size_ + 1);
    if (key.a >= chains_.size()) chains_.resize(key.a + std::size_t{1});
    contacts_[index] = contact;
    const auto& [low, high] = contact.points;
    const float strength = std::max({low.first_value, low.second_value, high.first_value, high.second_value});
    const FrictionRow<float>& friction = contact.friction;
    const bool pushes = friction.load > 0 && std::isfinite(friction.load + friction.force.x + friction.twist);
    fill(index, {key.a, key.b, pushes ? strength : 0, key.sub_steps}, contact.head.firmness, chains_[key.a]);
}

void ContactCache::add(const StoredContacts& stored) {
    CAROM_ASSERT(stored.keys.size() == stored.contacts.size());
    for (std::size_t i = 0; i < stored.keys.size(); ++i) add(stored.keys[i], stored.contacts[i]);
}

void ContactCache::add(std::span<const ContactRecord> points, std::span<const BodyState> states, bool swap_bodies) {
    CAROM_ASSERT(!points.empty());
    const ContactRecord& first = points.front();
    const CachedPair key{
        .a = swap_bodies ? first.b : first.a, .b = swap_bodies ? first.a : first.b, .sub_steps = sub_steps_like_exact};
    const double way = swap_bodies ? -1 : 1;
    SolvedContact contact{};
    Vec3 friction(0);
    for (std::size_t i = 0; i < points.size(); ++i) {
        const auto load = static_cast<float>(glm::dot(points[i].force, points[i].normal));
        PointRow<float>& two = contact.points[i % most_points / 2];
        (i % 2 == 0 ? two.first_arm : two.second_arm) = to_floats(points[i].point - states[key.a].position);
        (i % 2 == 0 ? two.first_value : two.second_value) += load;
        contact.friction.load += load;
        friction += across(points[i].force, points[i].normal);
    }
    contact.head = {to_floats(first.normal * way), first.state == FrictionState::grip ? 1.0F : 0,
                    to_floats(friction * way), 0};
    contact.friction.force = to_floats(friction * way);
    add(key, contact);
}

StoredContacts ContactCache::stored() const {
    const auto pushes = [](const CachedPair& key) { return key.strength > 0; };
    const auto count = static_cast<std::size_t>(std::ranges::count_if(keys(), pushes));
    StoredContacts stored;
    stored.keys.reserve(count);
    stored.contacts.reserve(count);
    for (std::size_t i = 0; i < size_; ++i) {
        if (pushes(keys_[i])) stored.add(keys_[i], contacts_[i]);
    }
    return stored;
}

}  // namespace carom
