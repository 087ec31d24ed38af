// Joints, forces and bursts are a scene's parts. Each has a name of its own, by which edits and expressions find it.
#pragma once

#include "scene/limits.hpp"
#include "scene/names.hpp"

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace carom {

class World;

const std::string& name_of(const PartDef& part);
const std::string& name_of(const Part& part);
BodyPair bodies_of(const PartDef& part);  // b is no_body for a force, or a joint to the world

UniqueNames part_names(const MechanismDef& parts);
std::string usual_name(const PartDef& part);  // "rope", "force"
void name_parts(Scene& scene);                // those that have no name yet

std::optional<PartDef> find_part(const MechanismDef& parts, std::string_view name);
std::vector<PartDef> all_parts(const MechanismDef& parts);

// Replaces the part called `name`, or adds one if there is none. Nothing removes it. It does not check the part's keys.
Problem put_part(Scene& scene, std::string name, const std::optional<PartDef>& part);

// Gives each part's bodies their new ids, and drops the parts of any body whose new id is no_body.
void renumber_bodies(MechanismDef& parts, std::span<const BodyId> new_ids);

// Takes the parts' points and axes along with bodies that were moved or turned. Both lists are by id.
void carry_parts(MechanismDef& parts, std::span<const BodyDef> before, std::span<const BodyDef> after);

// A part of a running world, and its place in its list.
struct FoundPart {
    std::size_t index = 0;
    Part part;
};

std::optional<FoundPart> find_part(const World& world, std::string_view name);

// In world axes, with the bodies in the given states.
PartDef as_it_stands(const FoundPart& found, const World& world, std::span<const BodyState> states);

// The parts that still have something to do, for a scene that starts at the given moment of the world's run.
MechanismDef parts_from_moment(const World& world, std::span<const BodyState> states, double time);

}  // namespace carom
