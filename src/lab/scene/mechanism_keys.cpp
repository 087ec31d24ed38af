#include "scene/mechanism_keys.hpp"

#include "scene/key_rows.hpp"
#include "scene/lab.hpp"
#include "scene/names.hpp"
#include "scene/parts.hpp"
#include "text/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

namespace carom {
namespace {

using JointKey = SceneKey<JointDef>;
using KindTest = bool (*)(JointKind);

constexpr Range moment_range = within(0, limits::seconds.most, "s");

template <JointKind... Kinds>
bool is_kind(JointKind kind) {
    return ((kind == Kinds) || ...);
}

template <class Def>
SceneKey<Def> part_name_key() {
    SceneKey<Def> key =
        plain_key({.name = "name",
                   .label = "Name",
                   .help = "Different from that of every other joint, force and burst; made up unless given.",
                   .schema = name_schema},
                  &Def::name);
    key.read = [](Def& def, const Json& value) {
        if (value.is_null()) return;
        def.name = value.text();
        if (const Problem problem = problem_with_name(def.name)) value.fail(*problem);
    };
    return key;
}

// Makes a key one that only some kinds of joint have, and that the others refuse.
JointKey for_kinds(KindTest has_key, const JointKey& key) {
    JointKey limited = key;
    limited.applies = [has_key](const JointDef& joint) { return has_key(joint.model.kind); };
    limited.read = [key, has_key](JointDef& joint, const Json& value) {
        if (has_key(joint.model.kind)) return read_member(joint, key, value);
        std::vector<std::string_view> own;
        for (const JointKey& other : joint_keys().rows) {
            if (other.applies && other.applies(joint)) own.push_back(other.info.name);
        }
        value.fail(fmt::format("a {} has no {}{}", name_of(joint.model.kind), in_quotes(value.key()),
                               own.empty() ? "" : fmt::format(R"(; it takes "{}")", fmt::join(own, R"(", ")"))));
    };
    return limited;
}

// A joint that changes its kind loses the keys that the new kind has not.
JointKey joint_kind_key() {
    JointKey key{
        .info = {.name = "kind", .label = "Kind", .type = KeyType::word, .always_saved = true, .required = true}};
    key.info.choices.assign(joint_kind_names.begin(), joint_kind_names.end());
    key.get = [](const JointDef& joint) { return name_of(joint.model.kind); };
    key.set = [](JointDef& joint, const KeyValue& name) {
        joint.model.kind = static_cast<JointKind>(
            std::ranges::find(joint_kind_names, std::get<std::string_view>(name)) - joint_kind_names.begin());
        for (const JointKey& other : joint_keys().rows) {
            if (!other.applies_to(joint)) other.set(joint, other.get(JointDef()));
        }
    };
    return key;
}

JointKey joint_from_key() {
    constexpr std::string_view touch = "touch";
    JointKey key =
        plain_key({.name = "from",
                   .range = moment_range,
                   .label = "From",
                   .help = "When it begins. \"touch\" makes it when a and b first touch.",
                   .schema = R"("anyOf": [{"type": "number", "minimum": 0, "maximum": 1e9}, {"const": "touch"}])"},
                  &JointDef::model, &JointModel::from);
    key.read = [info = key.info, touch](JointDef& joint, const Json& value) {
        joint.model.on_touch = value.is_string() && same_word(value.text(), touch);
        if (!joint.model.on_touch && value.is_string() && !parse_number(value.text()))
            value.fail(R"(expected a time in seconds, or "touch")");
        joint.model.from = joint.model.on_touch ? 0 : std::get<double>(read_value(info, value));
    };
    key.write = [touch](JsonWriter& json, const JointDef& joint) {
        write_value(json, joint.model.on_touch ? KeyValue(touch) : KeyValue(joint.model.from));
    };
    key.is_saved = [](const JointDef& joint) { return joint.model.on_touch || joint.model.from != 0; };
    return key;
}

KeyTable<JointDef> make_joint_keys() {
    using enum JointKind;
    const auto of_model = [](const KeyInfo& info, auto member) { return plain_key(info, &JointDef::model, member); };
    const auto point = [](std::string_view name, std::string_view label, std::string_view help, bool needed = false) {
        Range range = limits::position;
        range.name = name;
        return KeyInfo{.name = name, .range = range, .label = label, .help = help, .always_saved = needed};
    };
    JointKey collide = of_model(
        {.name = "collide",
         .label = "Still collide",
         .help = "Whether a and b collide while it holds; true for a rod, rope, spring or pulley unless given."},
        &JointModel::collide);
    collide.fallback = [](const JointDef& joint) { return joint.model.collides(); };
    return key_table({
        part_name_key<JointDef>(),
        joint_kind_key(),
        for_kinds(has_ends,
                  plain_key(point("at_a", "End on a", "Its end on a; the centre unless given."), &JointDef::at_a)),
        for_kinds(has_ends,
                  plain_key(point("at_b", "End on b", "Its end on b, or in the world; b's centre unless given."),
                            &JointDef::at_b)),
        for_kinds(is_kind<pulley>,
                  of_model(point("over_a", "Over a", "The fixed point that the rope runs to from a.", true),
                           &JointModel::over_a)),
        for_kinds(is_kind<pulley>,
                  of_model(point("over_b", "Over b", "The fixed point that the rope runs to from b.", true),
                           &JointModel::over_b)),
        for_kinds(
            is_kind<ball, hinge>,
            plain_key(point("at", "Point", "The point that it holds; a's centre, or the point of touch, unless given."),
                      &JointDef::at)),
        for_kinds(is_kind<hinge, slider>,
                  plain_key({.name = "axis",
                             .label = "Axis",
                             .help = "The line that a hinge turns about, or a slider runs along.",
                             .type = KeyType::direction,
                             .always_saved = true},
                            &JointDef::axis)),
        for_kinds(has_ends, of_model({.name = "length",
                                      .range = limits::joint_length,
                                      .label = "Length",
                                      .help = "Its length, or a spring's at rest; that at the start unless given."},
                                     &JointModel::length)),
        for_kinds(is_kind<rope, pulley>,
                  of_model({.name = "e",
                            .range = limits::e,
                            .label = "Restitution",
                            .symbol = "e",
                            .help = "The share of the speed that comes back when the rope goes taut.",
                            .slider = KeySlider{}},
                           &JointModel::e)),
        for_kinds(is_kind<rope>, of_model({.name = "wound",
                                           .label = "Wound",
                                           .help = "The rope unwinds from a about its own y axis, as on a yo-yo."},
                                          &JointModel::wound)),
        for_kinds(is_kind<spring>, of_model({.name = "stiffness",
                                             .range = limits::stiffness,
                                             .label = "Stiffness",
                                             .symbol = "k",
                                             .help = "The force for each metre of stretch.",
                                             .always_saved = true},
                                            &JointModel::stiffness)),
        for_kinds(is_kind<spring>, of_model({.name = "damping",
                                             .range = limits::damping,
                                             .label = "Damping",
                                             .help = "The force for each m/s at which it stretches."},
                                            &JointModel::damping)),
        for_kinds(
            is_kind<spring>,
            of_model({.name = "push_only", .label = "Only pushes", .help = "Makes it a bumper, which never pulls."},
                     &JointModel::push_only)),
        for_kinds(is_kind<pulley>, of_model({.name = "wheel_mass",
                                             .range = limits::wheel_mass,
                                             .label = "Wheel's mass",
                                             .help = "The wheel is a solid disc that the rope does not slip on."},
                                            &JointModel::wheel_mass)),
        joint_from_key(),
        of_model({.name = "until", .range = moment_range, .label = "Until", .help = "When it is cut."},
                 &JointModel::until),
        collide,
    });
}

// Finds bodies by name, quickly enough for a long list of joints.
class BodyDirectory {
public:
    explicit BodyDirectory(std::span<const BodyDef> bodies) : bodies_(bodies) {}

    const std::string& name(BodyId id) const { return bodies_[id].label.name; }

    BodyId named_by(const Json& value) {
        for (auto id = static_cast<BodyId>(ids_.size()); id < bodies_.size(); ++id) ids_.emplace(name(id), id);
        const std::string_view wanted = value.text();
        if (const auto found = ids_.find(wanted); found != ids_.end()) return found->second;
        try {
            return static_cast<BodyId>(body_named(bodies_, wanted));
        } catch (const InputError& error) {
            value.fail(error.cause());
        }
    }

private:
    std::span<const BodyDef> bodies_;
    std::unordered_map<std::string_view, BodyId> ids_;
};

// A part as a file has it, with its bodies by name.
template <class Def>
struct FiledPart {
    Def def;
    BodyDirectory* bodies = nullptr;
};

template <class Def, class... Members>
SceneKey<FiledPart<Def>> body_name_key(std::string_view name, std::string_view help, bool required,
                                       Members... members) {
    const auto id = [=](auto& part) -> auto& { return (part.def.*....*members); };
    return {.info = {.name = name, .help = help, .type = KeyType::text, .required = required, .schema = name_schema},
            .read =
                [=](FiledPart<Def>& part, const Json& value) {
                    id(part) = value.is_null() && !required ? no_body : part.bodies->named_by(value);
                },
            .write = [=](JsonWriter& json, const FiledPart<Def>& part) { json.text(part.bodies->name(id(part))); },
            .is_saved = [=](const FiledPart<Def>& part) { return id(part) != no_body; }};
}

// The bodies' keys go after the first `leading` of the part's own.
template <class Def>
KeyTable<FiledPart<Def>> with_body_names(const KeyTable<Def>& own, std::size_t leading,
                                         std::initializer_list<SceneKey<FiledPart<Def>>> bodies) {
    KeyTable<FiledPart<Def>> table;
    for (const auto& key : keys_inside(&FiledPart<Def>::def, own).rows) {
        table.add(key);
        if (table.rows.size() == leading) table = key_table(bodies, table);
    }
    return table;
}

const KeyTable<FiledPart<JointDef>>& filed_keys(const JointDef& /*sort*/) {
    static const auto table = with_body_names(
        joint_keys(), 2,
        {body_name_key<JointDef>("a", "The name of a body.", true, &JointDef::model, &JointModel::a),
         body_name_key<JointDef>("b", "The name of another body. Without it, the joint goes to the world.", false,
                                 &JointDef::model, &JointModel::b)});
    return table;
}

const KeyTable<FiledPart<ForceDef>>& filed_keys(const ForceDef& /*sort*/) {
    static const auto table = with_body_names(
        force_keys(), 1, {body_name_key<ForceDef>("body", "The name of a body.", true, &ForceDef::body)});
    return table;
}

const KeyTable<FiledPart<Burst>>& filed_keys(const Burst& /*sort*/) {
    static const auto table =
        with_body_names(burst_keys(), 1,
                        {body_name_key<Burst>("a", "The name of a body.", true, &Burst::a),
                         body_name_key<Burst>("b", "The name of another body.", true, &Burst::b)});
    return table;
}

// Keys that a kind of joint cannot do without.
void check_needed_keys(const JointDef& joint, const Json& object) {
    for (const JointKey& key : joint_keys().rows) {
        if (key.applies && key.applies(joint) && key.info.always_saved) object.at(key.info.name);
    }
}

template <class Def>
SceneKey<Scene> part_list_key(std::string_view name, std::string_view help, std::vector<Def> MechanismDef::*list) {
    const KeyTable<FiledPart<Def>>& keys = filed_keys(Def());
    SceneKey<Scene> key{.info = {.name = name,
                                 .help = help,
                                 .type = KeyType::list,
                                 .most_items = limits::parts,
                                 .version = 2,
                                 .inner = infos_of(keys)}};
    key.read = [list, &keys](Scene& scene, const Json& value) {
        check_list_size(value, limits::parts);
        std::vector<Def>& parts = scene.mechanism.*list;
        parts.clear();
        BodyDirectory bodies(scene.bodies);
        UniqueNames names = part_names(scene.mechanism);
        for (const Json item : value) {
            FiledPart<Def> part{.bodies = &bodies};
            check_required(item.expect_object(), keys);
            read_object(part, keys, item);
            if constexpr (std::is_same_v<Def, JointDef>) check_needed_keys(part.def, item);
            if (const Problem problem = problem_with(part.def, scene.bodies)) item.fail(*problem);
            if (!part.def.name.empty() && !names.claim(part.def.name)) {
                item.at("name").fail(fmt::format("duplicate name: another joint, force or burst is called {}",
                                                 in_quotes(part.def.name)));
            }
            parts.push_back(std::move(part.def));
        }
    };
    key.write = [list, &keys](JsonWriter& json, const Scene& scene) {
        BodyDirectory bodies(scene.bodies);
        json.begin_array(JsonLayout::line_each);
        for (const Def& def : scene.mechanism.*list)
            write_object(json, FiledPart<Def>{def, &bodies}, keys, JsonLayout::one_line);
        json.end();
    };
    key.is_saved = [list](const Scene& scene) { return !(scene.mechanism.*list).empty(); };
    return key;
}

}  // namespace

const KeyTable<JointDef>& joint_keys() {
    static const KeyTable<JointDef> table = make_joint_keys();
    return table;
}

const KeyTable<ForceDef>& force_keys() {
    static const KeyTable<ForceDef> table = key_table({
        part_name_key<ForceDef>(),
        plain_key(
            {.name = "force", .range = limits::force, .label = "Force", .help = "Along the world's axes at the start."},
            &ForceDef::force),
        plain_key({.name = "torque",
                   .range = limits::torque,
                   .label = "Torque",
                   .help = "About the world's axes at the start."},
                  &ForceDef::torque),
        plain_key({.name = "at",
                   .range = within(limits::position.least, limits::position.most, "m"),
                   .label = "Point",
                   .help = "The point of the body that the force acts at; its centre unless given."},
                  &ForceDef::at),
        plain_key({.name = "turns",
                   .label = "Turns with it",
                   .help = "The force and the torque turn with the body, as a rocket's do."},
                  &ForceDef::turns),
        plain_key({.name = "from", .range = moment_range, .label = "From", .help = "When it begins."}, &ForceDef::from),
        plain_key({.name = "until", .range = moment_range, .label = "Until", .help = "When it ends."},
                  &ForceDef::until),
    });
    return table;
}

const KeyTable<Burst>& burst_keys() {
    static const KeyTable<Burst> table = key_table({
        part_name_key<Burst>(),
        plain_key(
            {.name = "time", .range = moment_range, .label = "Time", .help = "When it goes off.", .always_saved = true},
            &Burst::time),
        plain_key({.name = "energy",
                   .range = limits::burst_energy,
                   .label = "Energy",
                   .help = "The kinetic energy that it adds.",
                   .always_saved = true,
                   .required = true},
                  &Burst::energy),
    });
    return table;
}

KeyTable<Scene> mechanism_keys(const KeyTable<Scene>& earlier) {
    return key_table({part_list_key("joints", "Rods, ropes, springs, hinges and the like.", &MechanismDef::joints),
                      part_list_key("forces", "Forces and torques on bodies.", &MechanismDef::forces),
                      part_list_key("bursts", "Explosions that drive two bodies apart.", &MechanismDef::bursts)},
                     earlier);
}

Problem problem_with(const PartDef& part, std::span<const BodyDef> bodies) {
    const std::string& name = name_of(part);
    if (Problem problem = name.empty() ? std::nullopt : problem_with_name(name)) return problem;
    const auto [a, b] = bodies_of(part);
    if (a >= bodies.size() || (b >= bodies.size() && (b != no_body || std::holds_alternative<Burst>(part))))
        return "there is no such body";
    if (const auto* joint = std::get_if<JointDef>(&part)) {
        if (Problem problem = problem_with_keys(*joint, joint_keys())) return problem;
        const std::string_view fault =
            fault_in(*joint, {bodies[a].state, b == no_body ? BodyState() : bodies[b].state});
        return fault.empty() ? Problem() : std::string(fault);
    }
    if (const auto* force = std::get_if<ForceDef>(&part)) {
        if (force->until && *force->until <= force->from) return "until must be later than from";
        return problem_with_keys(*force, force_keys());
    }
    if (a == b) return "a burst needs two different bodies";
    return problem_with_keys(std::get<Burst>(part), burst_keys());
}

bool set_in_part(Scene& scene, std::string_view owner, const Json& object, const std::optional<int>& axis) {
    const auto set_in = [&]<class Def>(std::string_view list_name, std::vector<Def>& list) {
        for (std::size_t index = 0; index < list.size(); ++index) {
            if (list[index].name != owner && fmt::format("{}[{}]", list_name, index) != owner) continue;
            BodyDirectory bodies(scene.bodies);
            FiledPart<Def> part{list[index], &bodies};
            for (const KeyedMember& member : members_by_key(object, filed_keys(part.def).names)) {
                const std::string_view key = filed_keys(part.def).names[member.key];
                if (Secrets(scene).locks_in_part(key, part.def.name))
                    throw InputError(lock_message(key, part.def.name));
            }
            set_member(part, filed_keys(part.def), object, axis);
            if (const Problem problem = problem_with(part.def, scene.bodies)) throw InputError(*problem);
            if (const Problem problem = put_part(scene, list[index].name, part.def)) throw InputError(*problem);
            return true;
        }
        return false;
    };
    MechanismDef& parts = scene.mechanism;
    return set_in("joints", parts.joints) || set_in("forces", parts.forces) || set_in("bursts", parts.bursts);
}

}  // namespace carom
