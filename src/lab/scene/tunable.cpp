#include "scene/tunable.hpp"

#include "core/portable.hpp"
#include "scene/mechanism_keys.hpp"
#include "scene/parts.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>

namespace carom {
namespace {

constexpr std::string_view axis_letters = "xyz";

const SceneKey<Settings>* setting_called(std::string_view name) {
    const SceneKey<Settings>* key = setting_keys().find(name);
    return key != nullptr ? key : setting_key("contact").members.find(name);
}

KeyValue whole_value(const Tunable& tunable, const Settings& settings, const BodyDef& body) {
    const KeyValue own = tunable.body == no_body ? KeyValue() : body_key(tunable.key->name).value_in_effect(body);
    // A body without an e of its own has the scene's.
    if (std::holds_alternative<std::monostate>(own))
        return setting_called(tunable.key->name)->value_in_effect(settings);
    return own;
}

void add_tunables(std::vector<Tunable>& all, const std::string& prefix, BodyId body, const KeyInfo& key) {
    const std::string path = prefix + std::string(key.name);
    if (key.type == KeyType::number) all.push_back({path, body, &key});
    if (key.type != KeyType::vector && key.type != KeyType::extents) return;
    if (key.name == "gravity") all.push_back({"g", body, &key, Tunable::Part::size});
    if (key.name == "velocity") all.push_back({prefix + "speed", body, &key, Tunable::Part::size});
    for (int axis = 0; axis < 3; ++axis)
        all.push_back({path + '.' + axis_letters[axis], body, &key, static_cast<Tunable::Part>(axis)});
}

// `direction` stands in for that of a vector which is zero.
void set_part_of(KeyValue& whole, Tunable::Part part, double number, Vec3& direction, const Vec3& usual) {
    if (part == Tunable::Part::whole) {
        whole = number;
    } else if (Vec3& vector = std::get<Vec3>(whole); part != Tunable::Part::size) {
        vector[static_cast<int>(part)] = number;
    } else {
        if (vector != Vec3(0)) direction = to_unit(vector);
        if (direction == Vec3(0)) direction = usual;
        vector = direction * number + Vec3(0);  // adding 0 turns −0 into 0
    }
}

}  // namespace

std::string Tunable::label() const {
    if (part == Part::size && body != no_body) return "Speed";
    std::string text(key->label);
    text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
    return part < Part::size ? text + ' ' + axis_letters[static_cast<std::size_t>(part)] : text;
}

std::string_view Tunable::symbol() const {
    if (body != no_body) return {};
    return part == Part::size && owner.empty() ? "g" : key->symbol;
}

Range Tunable::range() const {
    Range allowed = key->range;
    if (part == Part::size) allowed.least = 0;
    return allowed;
}

double Tunable::value(const Settings& settings, const BodyDef& of) const {
    const KeyValue whole = whole_value(*this, settings, of);
    if (part == Part::whole) return std::get<double>(whole);
    const Vec3& vector = std::get<Vec3>(whole);
    return part == Part::size ? glm::length(vector) : vector[static_cast<int>(part)];
}

void Tunable::set(Settings& settings, BodyDef& of, double number, Vec3& direction) const {
    KeyValue whole = whole_value(*this, settings, of);
    set_part_of(whole, part, number, direction, body == no_body ? Vec3(0, -1, 0) : Vec3(1, 0, 0));
    if (body == no_body) {
        setting_called(key->name)->set(settings, whole);
    } else {
        body_key(key->name).set(of, whole);
    }
}

std::optional<double> Tunable::value(const PartDef& of) const {
    const KeyValue whole = std::visit([&](const auto& def) { return keys_of(def).find(key->name)->get(def); }, of);
    return part == Part::size ? glm::length(std::get<Vec3>(whole)) : number_in(whole);
}

void Tunable::set(PartDef& of, double number, Vec3& direction) const {
    std::visit(
        [&](auto& def) {
            const auto* own = keys_of(def).find(key->name);
            KeyValue whole = own->get(def);
            set_part_of(whole, part, number, direction, key->name == "torque" ? Vec3(0, 0, 1) : Vec3(1, 0, 0));
            own->set(def, whole);
        },
        of);
}

KeySlider Tunable::usual_track(double start) const {
    if (key->slider) return *key->slider;
    constexpr double reach = 2.5;    // times the value at the start
    constexpr double from_zero = 5;  // of its unit, where that value is 0
    const double wanted = start == 0 ? from_zero : reach * std::abs(start);
    const double power = portable::pow(10, std::floor(portable::log10(wanted)));
    const double end = std::min(power * std::ceil(wanted / power), range().most);
    const double step = power / 10;
    return {.from = range().least < 0 ? -end : range().least > 0 ? step : 0, .to = end, .step = step};
}

std::vector<Tunable> tunables_of(const Scene& scene, BodyId body) {
    std::vector<Tunable> all;
    if (body == no_body) {
        for (const SceneKey<Settings>* key : setting_keys().leaves()) add_tunables(all, "", body, key->info);
        std::stable_partition(all.begin(), all.end(), [](const Tunable& one) { return !one.symbol().empty(); });
        return all;
    }
    const BodyDef& def = scene.bodies[body];
    for (const SceneKey<BodyDef>* key : body_keys().leaves()) {
        const std::string_view name = key->info.name;
        const bool needs_motion = name == "mass" || name == "inertia" || name.ends_with("velocity");
        if (name == "surface_velocity") {
            if (def.model.surface_velocity != Vec3(0)) add_tunables(all, def.label.name + '.', body, key->info);
            continue;
        }
        if (key->applies_to(def) && (def.model.moves() || !needs_motion))
            add_tunables(all, def.label.name + '.', body, key->info);
    }
    std::stable_partition(all.begin(), all.end(), [](const Tunable& one) { return one.key->name == "velocity"; });
    std::stable_partition(all.begin(), all.end(), [](const Tunable& one) { return one.key->name == "mass"; });
    return all;
}

std::vector<Tunable> tunables_of(const PartDef& part) {
    std::vector<Tunable> all;
    std::visit(
        [&](const auto& def) {
            for (const std::string_view name :
                 {"stiffness", "length", "damping", "wheel_mass", "e", "force", "torque", "energy"}) {
                const auto* key = keys_of(def).find(name);
                if (key == nullptr || !key->applies_to(def)) continue;
                all.push_back({def.name + '.' + std::string(name), no_body, &key->info,
                               key->info.is_vector() ? Tunable::Part::size : Tunable::Part::whole, def.name});
            }
        },
        part);
    return all;
}

std::optional<Tunable> find_tunable(const Scene& scene, std::string_view path) {
    const auto among = [&](BodyId body, std::string_view wanted) -> std::optional<Tunable> {
        for (const Tunable& one : tunables_of(scene, body)) {
            if (one.path == wanted) return one;
        }
        return std::nullopt;
    };
    constexpr std::string_view group = "contact.";
    if (auto setting = among(no_body, path.substr(path.starts_with(group) ? group.size() : 0))) return setting;
    for (BodyId id = 0; id < scene.bodies.size(); ++id) {
        const std::string& name = scene.bodies[id].label.name;
        if (!path.starts_with(name) || !path.substr(name.size()).starts_with('.')) continue;
        if (auto found = among(id, path)) return found;
    }
    if (const std::optional<PartDef> part = find_part(scene.mechanism, path.substr(0, path.rfind('.')))) {
        for (const Tunable& one : tunables_of(*part)) {
            if (one.path == path) return one;
        }
    }
    return std::nullopt;
}

}  // namespace carom
