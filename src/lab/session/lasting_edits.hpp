// What a restart keeps of the edits made to a body during a run: what it is, but not where it is or how it moves.
#pragma once

#include "world/body_def.hpp"
#include "world/mechanism.hpp"

#include <span>

namespace carom {

// `body` with the mass, size, inertia, surface and colour that `model` and `label` have.
BodyDef with_make_of(BodyDef body, const BodyModel& model, const BodyLabel& label);

// For a body of the start whose shape was `old_shape`: if it lay on one of `supports` it still does, and it does not
// reach into any.
void keep_lying(BodyDef& body, const Shape& old_shape, std::span<const PlacedShape> supports);

// `part` with the length, stiffness, damping, e, wheel, force, torque or energy of `source`, which is of the same
// sort.
Part with_numbers_of(Part part, const Part& source);

// The same for all the parts of a start with those `bodies`, from the parts of its run.
void keep_numbers(MechanismDef& start, std::span<const BodyDef> bodies, const Mechanism& running);

}  // namespace carom
