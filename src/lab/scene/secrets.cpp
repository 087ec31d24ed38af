#include "scene/secrets.hpp"

#include "scene/keys.hpp"
#include "scene/mechanism_keys.hpp"
#include "scene/parts.hpp"
#include "scene/tunable.hpp"

#include <algorithm>
#include <array>
#include <limits>

namespace carom {
namespace {

std::string_view without_group(std::string_view key) { return key.substr(key.rfind('.') + 1); }

bool is_contact_key(std::string_view key) { return setting_key("contact").members.find(key) != nullptr; }

// Whether `holds` for any of the keys that give a shape its size.
bool for_any_size(const auto& holds) {
    return std::ranges::any_of(std::array<std::string_view, 4>{"size", "radius", "length", "inner_radius"}, holds);
}

// A body's e, f and μ stand in for the scene's, so what goes for the scene's goes for them.
bool is_listed(const std::vector<KeyPlace>& places, std::string_view key, BodyId body) {
    return std::ranges::any_of(places, [&](const KeyPlace& place) {
        return place.key == key && place.part.empty() &&
               (place.body == body || (place.body == no_body && is_contact_key(key)));
    });
}

std::vector<KeyPlace> places_of(const Scene& scene, const std::vector<std::string>& paths) {
    std::vector<KeyPlace> places;
    for (const std::string& path : paths) {
        if (const auto place = find_key_place(scene, path)) places.push_back(*place);
    }
    return places;
}

std::optional<KeyPlace> place_in_part(const Scene& scene, std::string_view path) {
    const std::optional<PartDef> part = find_part(scene.mechanism, path.substr(0, path.rfind('.')));
    if (!part) return std::nullopt;
    for (const Tunable& one : tunables_of(*part)) {
        if (one.path == path) return KeyPlace{no_body, one.key->name, one.owner};
    }
    return std::nullopt;
}

}  // namespace

std::optional<KeyPlace> find_key_place(const Scene& scene, std::string_view path) {
    const SceneKey<Settings>* setting = setting_keys().find(path);
    if (setting == nullptr) setting = setting_key("contact").members.find(path);
    if (setting != nullptr && setting->get) return KeyPlace{no_body, setting->info.name};
    const std::size_t dot = path.rfind('.');
    if (dot == std::string_view::npos) return std::nullopt;
    const SceneKey<BodyDef>* key = body_keys().find(path.substr(dot + 1));
    const auto body = std::ranges::find(scene.bodies, path.substr(0, dot),
                                        [](const BodyDef& one) { return std::string_view(one.label.name); });
    if (key == nullptr || !key->get || body == scene.bodies.end() || !key->applies_to(*body))
        return place_in_part(scene, path);
    return KeyPlace{static_cast<BodyId>(body - scene.bodies.begin()), key->info.name};
}

KeyValue value_at(const Scene& scene, const KeyPlace& place) {
    if (!place.part.empty()) {
        const auto own = [&](const auto& def) { return keys_of(def).find(place.key)->value_in_effect(def); };
        const std::optional<PartDef> part = find_part(scene.mechanism, place.part);
        return part ? std::visit(own, *part) : KeyValue();
    }
    if (place.body != no_body) return body_key(place.key).value_in_effect(scene.bodies[place.body]);
    const KeyTable<Settings>& table = is_contact_key(place.key) ? setting_key("contact").members : setting_keys();
    return table.find(place.key)->value_in_effect(scene.settings);
}

Secrets::Secrets(const Scene& scene) : is_students_copy_(scene.lab.is_students_copy) {
    if (!is_students_copy_) return;
    locks_all_ = scene.lab.lock_all;
    hidden_ = places_of(scene, scene.lab.hidden);
    locked_ = places_of(scene, scene.lab.locked);
    free_ = places_of(scene, scene.lab.free);
}

bool Secrets::hides(std::string_view key, BodyId body) const {
    if (hidden_.empty()) return false;
    key = without_group(key);
    if (is_listed(hidden_, key, body)) return true;
    if (key == "mu_static") return hides("mu", body);
    if (key == "inertia")
        return hides("mass", body) || for_any_size([&](std::string_view size) { return hides(size, body); });
    if (key == "preset") return hides("f") || hides("mu") || hides("rotation");
    if (key != "material") return false;
    return hides("mass", body) || hides("young", body) || hides("poisson_ratio", body) ||
           std::ranges::any_of(setting_key("contact").members.names,
                               [&](std::string_view name) { return hides(name, body); });
}

bool Secrets::locks(std::string_view key, BodyId body) const {
    if (!is_students_copy_) return false;
    key = without_group(key);
    if (key == "name" || hides(key, body) || is_listed(locked_, key, body)) return true;
    if (key == "preset") return locks("f") || locks("mu") || locks("rotation");
    if (key == "material")
        return locks("e", body) || locks("f", body) || locks("mu", body) || is_listed(locked_, "young", body);
    // Each of these would get round the lock on another key.
    if (key == "mu_static" && is_listed(locked_, "mu", body)) return true;
    if (key == "shape" && for_any_size([&](std::string_view size) { return locks(size, body); })) return true;
    if (key == "law" && locks("f")) return true;
    if ((key == "static" || key == "driven") && locks("mass", body)) return true;
    return locks_all_ && std::ranges::find(free_, KeyPlace{body, key}) == free_.end();
}

bool Secrets::hides_in_part(std::string_view key, std::string_view part) const {
    return std::ranges::any_of(hidden_, [&](const KeyPlace& place) {
        return place.key == key && !place.part.empty() && (part.empty() || place.part == part);
    });
}

bool Secrets::locks_in_part(std::string_view key, std::string_view part) const {
    const KeyPlace place{no_body, key, std::string(part)};
    const auto is_in = [&](const std::vector<KeyPlace>& places) { return std::ranges::count(places, place) > 0; };
    return is_students_copy_ && (is_in(hidden_) || is_in(locked_) || !is_in(free_));
}

BodyState Secrets::shown_state(BodyId body, BodyState state) const {
    constexpr double none = std::numeric_limits<double>::quiet_NaN();
    if (hides(Derived::position, body)) state.position = Vec3(none);
    if (hides(Derived::orientation, body)) state.orientation = Quat(none, none, none, none);
    if (hides(Derived::velocity, body)) state.velocity = Vec3(none);
    if (hides(Derived::spin, body)) state.angular_velocity = Vec3(none);
    return state;
}

bool Secrets::hides_anywhere(std::string_view key) const {
    return std::ranges::any_of(hidden_, [&](const KeyPlace& place) { return place.key == key && place.part.empty(); });
}

bool Secrets::hides(Derived quantity, BodyId body) const {
    if (hidden_.empty()) return false;
    const auto own = [&](std::string_view key) { return body == no_body ? hides_anywhere(key) : hides(key, body); };
    const auto friction = [&] {
        return hides_anywhere("mu") || hides_anywhere("mu_static") || hides_anywhere("f") || hides_anywhere("rolling");
    };
    // A rope's e shows only in the working of its jerk. A part's other numbers show in forces and in the ledger.
    const bool of_parts =
        std::ranges::any_of(hidden_, [](const KeyPlace& place) { return !place.part.empty() && place.key != "e"; });
    switch (quantity) {
        case Derived::position: return own("position");
        case Derived::orientation: return own("orientation") || own("normal");
        case Derived::velocity: return own("velocity");
        case Derived::spin: return own("angular_velocity");
        case Derived::acceleration: return hides("gravity") || friction();
        case Derived::momentum: return own("mass") || own("velocity");
        case Derived::angular_momentum:
            return hides(Derived::momentum, body) || own("inertia") || for_any_size(own) || own("angular_velocity") ||
                   own("position");
        case Derived::energy:
            return hides(Derived::angular_momentum, body) || hides("gravity") || hides_in_part("energy") ||
                   (body == no_body && of_parts);
        case Derived::centre_of_mass:
            return hides_anywhere("mass") || hides_anywhere("position") || hides_anywhere("velocity");
        // An impulse or a force acts on two bodies, so one that is hidden on either is hidden on both.
        case Derived::impulse:
            return hides(Derived::momentum) || friction() || hides_in_part("wheel_mass") || hides_in_part("energy");
        case Derived::force: return hides_anywhere("mass") || hides("gravity") || friction() || of_parts;
        case Derived::working: break;
    }
    return true;
}

}  // namespace carom
