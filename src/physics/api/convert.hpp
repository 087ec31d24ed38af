// Between the library's plain types and the solver's. Everything on its way in is checked.
#pragma once

#include "dynamics/applied_force.hpp"
#include "dynamics/records.hpp"
#include "dynamics/settings.hpp"

#include <carom/carom.hpp>

#include <string>

namespace carom::api {

[[noreturn]] void refuse(const std::string& cause);

Vec3 position_in(const physics::Vector& point);
Vec3 direction_in(const physics::Vector& direction);
SceneSurface contact_in(const physics::Contact& contact);
LawKind law_in(physics::Law law);
Settings settings_in(const physics::Settings& settings);
BodyModel model_in(const physics::Body& body);
BodyState state_in(const physics::State& state, const BodyModel& model);
JointDef joint_in(const physics::Joint& joint);
ForceDef force_in(const physics::Force& force);
Burst burst_in(const physics::Burst& burst);

physics::JointState joint_state_out(const Joint& joint, const JointState& state, const JoinedStates& bodies);
physics::Vector vector_out(const Vec3& v);
physics::State state_out(const BodyState& state);
physics::Outcome outcome_out(const ImpactRecord& record);
physics::Impact impact_out(const ImpactRecord& record);

}  // namespace carom::api
