// Pulling a pendulum aside while the run is paused, when no solver is there to keep it on its string.
#pragma once

#include "session/session.hpp"

#include <optional>

namespace carom {

struct Swing {
    Vec3 pivot{0};
    Vec3 axis{0};  // a unit vector; zero if the body can swing any way
};

// Set if rods, taut ropes, ball joints or hinges let the body do no more than turn about a fixed point or line.
std::optional<Swing> swing_of(const Session& session, BodyId body);

// The body turned as if its point `held` had been pulled by `pull`. It stays as it is if it would overlap another.
BodyState swung(const Session& session, BodyId body, const Swing& swing, const Vec3& held, const Vec3& pull);

}  // namespace carom
