// A logged impact as a scene to look at.
#pragma once

#include "check/logged_impact.hpp"
#include "scene/scene.hpp"

namespace carom {

// The two bodies at the instant of the impact, leaving with `motion`, and no gravity. A body whose shape was not logged
// gets one that suits its inertia and reaches the contact point. Nothing if `motion` is not fit to simulate.
std::optional<Scene> scene_after(const LoggedImpact& record, const Velocities& motion);

}  // namespace carom
