// What a restart keeps of the edits made to a body during a run: what it is, but not where it is or how it moves.
#pragma once

#include "world/body_def.hpp"

#include <span>

namespace carom {

// `body` with the mass, size, inertia, surface and colour that `model` and `label` have.
BodyDef with_make_of(BodyDef body, const BodyModel& model, const BodyLabel& label);

// For a body of the start whose shape was `old_shape`: if it lay on one of `supports` it still does, and it does not
// reach into any.
void keep_lying(BodyDef& body, const Shape& old_shape, std::span<const PlacedShape> supports);

}  // namespace carom
