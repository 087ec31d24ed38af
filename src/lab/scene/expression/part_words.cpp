#include "scene/expression/part_words.hpp"

#include "scene/expression/vocabulary.hpp"
#include "scene/mechanism_keys.hpp"
#include "world/world.hpp"

namespace carom {
namespace {

struct JointNow {
    const Joint& joint;
    const JointState& state;
    JoinedStates bodies;

    double distance() const { return place_of(joint.model, state.anchors, bodies).distance; }
};

PartWord joint_word(std::string_view name, bool is_result, const std::function<double(const JointNow&)>& value) {
    return {name, PartSort::joint, is_result, [value](const World& world, std::uint32_t index) {
                const Joint& joint = world.mechanism().joints[index];
                if (!joint.exists) return no_value;
                return value({joint, world.joint_states()[index], joined_states(joint.model, world.states())});
            }};
}

PartWord force_word(std::string_view name, const std::function<double(const ForceDef&)>& value) {
    return {name, PartSort::force, false, [value](const World& world, std::uint32_t index) {
                const AppliedForce& force = world.mechanism().forces[index];
                return force.exists ? value(as_it_stands(force, world.states()[force.own.body])) : no_value;
            }};
}

std::vector<PartWord> make_part_words() {
    using Now = const JointNow&;
    std::vector<PartWord> words{
        joint_word("tension", true, [](Now now) { return now.state.load.tension; }),
        joint_word("force", true, [](Now now) { return glm::length(now.state.load.force_a); }),
        joint_word("force_b", true, [](Now now) { return glm::length(now.state.load.force_b); }),
        joint_word("torque", true, [](Now now) { return glm::length(now.state.load.torque_a); }),
        joint_word("impulse", true, [](Now now) { return glm::length(now.state.impulse); }),
        joint_word("distance", true, [](Now now) { return now.distance(); }),
        joint_word("stretch", true, [](Now now) { return now.distance() - now.state.anchors.length; }),
        joint_word("elastic", true, [](Now now) { return elastic_energy(now.joint.model, now.state, now.bodies); }),
        joint_word("holds", true, [](Now now) { return now.state.holds() ? 1 : 0; }),
        force_word("force", [](const ForceDef& def) { return glm::length(def.force); }),
        force_word("torque", [](const ForceDef& def) { return glm::length(def.torque); }),
    };
    int axis = 0;
    for (const std::string_view name : {"fx", "fy", "fz"}) {
        words.push_back(joint_word(name, true, [axis](Now now) { return now.state.load.force_a[axis]; }));
        words.push_back(force_word(name, [axis](const ForceDef& def) { return def.force[axis]; }));
        ++axis;
    }
    for (const SceneKey<JointDef>* key : number_keys(joint_keys())) {
        words.push_back(joint_word(key->info.name, false, [key](Now now) {
            return key_number(*key, as_it_stands(now.joint, now.state, now.bodies));
        }));
    }
    for (const SceneKey<ForceDef>* key : number_keys(force_keys()))
        words.push_back(force_word(key->info.name, [key](const ForceDef& def) { return key_number(*key, def); }));
    for (const SceneKey<Burst>* key : number_keys(burst_keys())) {
        words.push_back({key->info.name, PartSort::burst, false, [key](const World& world, std::uint32_t index) {
                             const Burst& burst = world.mechanism().bursts[index];
                             return burst.exists ? key_number(*key, burst) : no_value;
                         }});
    }
    return words;
}

template <class Parts, class NameOfForce>
std::vector<NamedPart> list_names(const Parts& parts, NameOfForce name_of_force) {
    std::vector<NamedPart> names;
    for (std::uint32_t i = 0; i < parts.joints.size(); ++i) names.push_back({parts.joints[i].name, PartSort::joint, i});
    for (std::uint32_t i = 0; i < parts.forces.size(); ++i)
        names.push_back({name_of_force(parts.forces[i]), PartSort::force, i});
    for (std::uint32_t i = 0; i < parts.bursts.size(); ++i) names.push_back({parts.bursts[i].name, PartSort::burst, i});
    return names;
}

}  // namespace

std::vector<NamedPart> named_parts(const MechanismDef& parts) {
    return list_names(parts, [](const ForceDef& force) -> std::string_view { return force.name; });
}

std::vector<NamedPart> named_parts(const Mechanism& parts) {
    return list_names(parts, [](const AppliedForce& force) -> std::string_view { return force.own.name; });
}

std::span<const PartWord> part_words() {
    static const std::vector<PartWord> words = make_part_words();
    return words;
}

}  // namespace carom
