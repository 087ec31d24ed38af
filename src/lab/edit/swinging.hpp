// Pulling a pendulum aside while the run is paused, when no solver is there to keep it on its string.
#pragma once

#include "session/session.hpp"

#include <optional>

namespace carom {

struct Swing {
    Vec3 pivot{0};
    Vec3 axis{0};                 // a unit vector; zero if the body can swing any way
    std::vector<BodyId> carried;  // those that hang from it, and turn with it
};

// Set if rods, taut ropes, ball joints or hinges let the body do no more than turn about a point or a line.
// Whatever it hangs from is taken to stay still.
std::optional<Swing> swing_of(const Session& session, BodyId body);

// The body and then those that it carries, turned as if its point `held` had been pulled by `pull`. Empty if one of
// them would overlap another body.
std::vector<BodyEdit> swung(const Session& session, BodyId body, const Swing& swing, const Vec3& held,
                            const Vec3& pull);

}  // namespace carom
