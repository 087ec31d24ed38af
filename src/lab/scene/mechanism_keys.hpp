// The keys of joints, forces and bursts, and what they may be.
#pragma once

#include "scene/keys.hpp"
#include "scene/limits.hpp"

#include <optional>
#include <span>
#include <string_view>

namespace carom {

// These leave out the keys that name bodies, which only a whole scene can read or write.
const KeyTable<JointDef>& joint_keys();
const KeyTable<ForceDef>& force_keys();
const KeyTable<Burst>& burst_keys();

inline const KeyTable<JointDef>& keys_of(const JointDef& /*part*/) { return joint_keys(); }
inline const KeyTable<ForceDef>& keys_of(const ForceDef& /*part*/) { return force_keys(); }
inline const KeyTable<Burst>& keys_of(const Burst& /*part*/) { return burst_keys(); }

KeyTable<Scene> mechanism_keys(const KeyTable<Scene>& earlier);  // the three lists

// With the bodies, by id, as they stand.
Problem problem_with(const PartDef& part, std::span<const BodyDef> bodies);

// For --set. If `owner` is a part's name or such as "joints[2]", reads the one member of `object` into it and is true.
// With an axis, the member is that component of a vector. Throws InputError.
bool set_in_part(Scene& scene, std::string_view owner, const Json& object, const std::optional<int>& axis);

}  // namespace carom
