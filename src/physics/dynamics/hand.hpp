// The user's hand: a damped spring of limited strength between a point of a body and a target.
#pragma once

#include "core/ids.hpp"
#include "dynamics/body.hpp"
#include "dynamics/settings.hpp"

namespace carom {

struct Hand {
    BodyId body = no_body;
    Vec3 local_point{0};  // in the body's own axes
    Vec3 target{0};
    Vec3 target_velocity{0};

    friend bool operator==(const Hand&, const Hand&) = default;
};

// A force through the centre of mass and a torque, both steady for one step. Their work is the user's.
struct Push {
    BodyId body = no_body;
    Vec3 force{0};
    Vec3 torque{0};
};

Push hand_push(const Hand& hand, const BodyModel& model, const BodyState& state, const Settings& settings);

}  // namespace carom
