#include "scene/secrets.hpp"

#include "scene/keys.hpp"

#include <algorithm>
#include <limits>

namespace carom {
namespace {

std::string_view without_group(std::string_view key) { return key.substr(key.rfind('.') + 1); }

bool is_contact_key(std::string_view key) { return setting_key("contact").members.find(key) != nullptr; }

// A body's e, f and μ stand in for the scene's, so what goes for the scene's goes for them.
bool is_listed(const std::vector<KeyPlace>& places, std::string_view key, BodyId body) {
    return std::ranges::any_of(places, [&](const KeyPlace& place) {
        return place.key == key && (place.body == body || (place.body == no_body && is_contact_key(key)));
    });
}

std::vector<KeyPlace> places_of(const Scene& scene, const std::vector<std::string>& paths) {
    std::vector<KeyPlace> places;
    for (const std::string& path : paths) {
        if (const auto place = find_key_place(scene, path)) places.push_back(*place);
    }
    return places;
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
    if (key == nullptr || !key->get || body == scene.bodies.end() || !key->applies_to(*body)) return std::nullopt;
    return KeyPlace{static_cast<BodyId>(body - scene.bodies.begin()), key->info.name};
}

KeyValue value_at(const Scene& scene, const KeyPlace& place) {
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
    if (key == "inertia") return hides("mass", body) || hides("size", body) || hides("radius", body);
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
    if (key == "shape" && (locks("size", body) || locks("radius", body))) return true;
    if (key == "law" && locks("f")) return true;
    if (key == "static" && locks("mass", body)) return true;
    return locks_all_ && std::ranges::find(free_, KeyPlace{body, key}) == free_.end();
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
    return std::ranges::find(hidden_, key, &KeyPlace::key) != hidden_.end();
}

bool Secrets::hides(Derived quantity, BodyId body) const {
    if (hidden_.empty()) return false;
    const auto own = [&](std::string_view key) { return body == no_body ? hides_anywhere(key) : hides(key, body); };
    const auto friction = [&] {
        return hides_anywhere("mu") || hides_anywhere("mu_static") || hides_anywhere("f") || hides_anywhere("rolling");
    };
    switch (quantity) {
        case Derived::position: return own("position");
        case Derived::orientation: return own("orientation") || own("normal");
        case Derived::velocity: return own("velocity");
        case Derived::spin: return own("angular_velocity");
        case Derived::acceleration: return hides("gravity") || friction();
        case Derived::momentum: return own("mass") || own("velocity");
        case Derived::angular_momentum:
            return hides(Derived::momentum, body) || own("inertia") || own("size") || own("radius") ||
                   own("angular_velocity") || own("position");
        case Derived::energy: return hides(Derived::angular_momentum, body) || hides("gravity");
        case Derived::centre_of_mass:
            return hides_anywhere("mass") || hides_anywhere("position") || hides_anywhere("velocity");
        // An impulse or a force acts on two bodies, so one that is hidden on either is hidden on both.
        case Derived::impulse: return hides(Derived::momentum) || friction();
        case Derived::force: return hides_anywhere("mass") || hides("gravity") || friction();
        case Derived::working: break;
    }
    return true;
}

}  // namespace carom
