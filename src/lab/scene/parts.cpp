#include "scene/parts.hpp"

#include "text/words.hpp"
#include "world/world.hpp"

#include <algorithm>

namespace carom {
namespace {

template <class Parts, class Use>
void for_each_list(Parts& parts, const Use& use) {
    use(parts.joints);
    use(parts.forces);
    use(parts.bursts);
}

const std::string& own_name(const AppliedForce& force) { return force.own.name; }
const std::string& own_name(const auto& part) { return part.name; }

void for_each_body(JointDef& joint, const auto& use) {
    use(joint.model.a);
    if (joint.model.b != no_body) use(joint.model.b);
}

void for_each_body(ForceDef& force, const auto& use) { use(force.body); }

void for_each_body(Burst& burst, const auto& use) {
    use(burst.a);
    use(burst.b);
}

}  // namespace

const std::string& name_of(const PartDef& part) {
    return std::visit([](const auto& one) -> const std::string& { return one.name; }, part);
}

const std::string& name_of(const Part& part) {
    return std::visit([](const auto& one) -> const std::string& { return own_name(one); }, part);
}

BodyPair bodies_of(const PartDef& part) {
    if (const auto* joint = std::get_if<JointDef>(&part)) return {joint->model.a, joint->model.b};
    if (const auto* force = std::get_if<ForceDef>(&part)) return {force->body, no_body};
    return {std::get<Burst>(part).a, std::get<Burst>(part).b};
}

UniqueNames part_names(const MechanismDef& parts) {
    UniqueNames names;
    for_each_list(parts, [&](const auto& list) {
        for (const auto& part : list) names.claim(part.name);
    });
    return names;
}

std::string usual_name(const PartDef& part) {
    const auto* joint = std::get_if<JointDef>(&part);
    if (joint == nullptr) return std::holds_alternative<ForceDef>(part) ? "force" : "burst";
    return joint->model.kind == JointKind::ball ? "ball_joint" : std::string(name_of(joint->model.kind));
}

void name_parts(Scene& scene) {
    if (scene.mechanism.empty()) return;
    UniqueNames names = part_names(scene.mechanism);
    for (const BodyDef& body : scene.bodies) names.claim(body.label.name);
    for_each_list(scene.mechanism, [&](auto& list) {
        for (auto& part : list) {
            if (part.name.empty()) part.name = names.make(usual_name(part));
        }
    });
}

std::optional<PartDef> find_part(const MechanismDef& parts, std::string_view name) {
    std::optional<PartDef> found;
    for_each_list(parts, [&]<class Def>(const std::vector<Def>& list) {
        if (const auto part = std::ranges::find(list, name, &Def::name); part != list.end()) found = *part;
    });
    return found;
}

std::vector<PartDef> all_parts(const MechanismDef& parts) {
    std::vector<PartDef> all;
    for_each_list(parts, [&](const auto& list) { all.insert(all.end(), list.begin(), list.end()); });
    return all;
}

Problem put_part(Scene& scene, std::string name, const std::optional<PartDef>& part) {
    const bool is_renamed = part && !name_of(*part).empty() && name_of(*part) != name;
    if (is_renamed && !part_names(scene.mechanism).claim(name_of(*part)))
        return "another joint, force or burst is called " + in_quotes(name_of(*part));
    for_each_list(scene.mechanism, [&]<class Def>(std::vector<Def>& list) {
        const auto old = std::ranges::find(list, name, &Def::name);
        const Def* wanted = part ? std::get_if<Def>(&*part) : nullptr;
        if (old == list.end()) {
            if (wanted != nullptr) list.push_back(*wanted);
        } else if (wanted != nullptr) {
            *old = *wanted;
        } else {
            list.erase(old);
        }
    });
    if (is_renamed && !name.empty()) rename_part_in_lesson(scene, name, name_of(*part));
    name_parts(scene);
    return std::nullopt;
}

void renumber_bodies(MechanismDef& parts, std::span<const BodyId> new_ids) {
    for_each_list(parts, [&]<class Def>(std::vector<Def>& list) {
        std::vector<Def> kept;
        for (Def& part : list) {
            bool has_bodies = true;
            for_each_body(part, [&](BodyId& id) {
                id = new_ids[id];
                has_bodies = has_bodies && id != no_body;
            });
            if (has_bodies) kept.push_back(std::move(part));
        }
        list = std::move(kept);
    });
}

void carry_parts(MechanismDef& parts, std::span<const BodyDef> before, std::span<const BodyDef> after) {
    const auto has_moved = [&](BodyId id) {
        return id != no_body && (before[id].state.position != after[id].state.position ||
                                 before[id].state.orientation != after[id].state.orientation);
    };
    const auto carry = [&](std::optional<Vec3>& point, BodyId id) {
        if (point && has_moved(id)) point = point_in_world(after[id].state, point_in_body(before[id].state, *point));
    };
    const auto turn = [&](Vec3& direction, BodyId id) {
        const Quat& old = before[id].state.orientation;
        if (old != after[id].state.orientation)
            direction = after[id].state.orientation * (glm::conjugate(old) * direction);
    };
    for (JointDef& joint : parts.joints) {
        const JointModel& model = joint.model;
        carry(joint.at_a, model.a);
        carry(joint.at_b, model.b);
        if (model.b != no_body && !has_moved(model.b)) continue;  // a pivot between two bodies moves only with both
        carry(joint.at, model.a);
        if (model.kind == JointKind::hinge || model.kind == JointKind::slider) turn(joint.axis, model.a);
    }
    for (ForceDef& force : parts.forces) {
        carry(force.at, force.body);
        if (!force.turns) continue;
        turn(force.force, force.body);
        turn(force.torque, force.body);
    }
}

std::optional<FoundPart> find_part(const World& world, std::string_view name) {
    std::optional<FoundPart> found;
    for_each_list(world.mechanism(), [&](const auto& list) {
        for (std::size_t index = 0; index < list.size() && !found; ++index) {
            if (list[index].exists && own_name(list[index]) == name) found = FoundPart{index, list[index]};
        }
    });
    return found;
}

PartDef as_it_stands(const FoundPart& found, const World& world, std::span<const BodyState> states) {
    if (const auto* joint = std::get_if<Joint>(&found.part))
        return as_it_stands(*joint, world.joint_states()[found.index], joined_states(joint->model, states));
    if (const auto* force = std::get_if<AppliedForce>(&found.part))
        return as_it_stands(*force, states[force->own.body]);
    return std::get<Burst>(found.part);
}

MechanismDef parts_from_moment(const World& world, std::span<const BodyState> states, double time) {
    const auto goes_on = [&](double& from, std::optional<double>& until) {
        from = std::max(0.0, from - time);
        if (until) *until -= time;
        return until.value_or(infinity) > 0;
    };
    const Mechanism& parts = world.mechanism();
    MechanismDef now;
    for (std::size_t index = 0; index < parts.joints.size(); ++index) {
        const Joint& joint = parts.joints[index];
        const JointState& state = world.joint_states()[index];
        if (state.phase == JointPhase::cut) continue;
        JointDef def = as_it_stands(joint, state, joined_states(joint.model, states));
        if (state.holds()) def.model.on_touch = false;
        if (goes_on(def.model.from, def.model.until)) now.joints.push_back(std::move(def));
    }
    for (const AppliedForce& force : parts.forces) {
        ForceDef def = as_it_stands(force, states[force.own.body]);
        if (force.exists && goes_on(def.from, def.until)) now.forces.push_back(std::move(def));
    }
    for (Burst burst : parts.bursts) {
        burst.time -= time;
        if (burst.exists && burst.time >= 0) now.bursts.push_back(std::move(burst));
    }
    return now;
}

}  // namespace carom
