// One moment within an elastic impact, as the scene shows it: the squeeze magnified, and the forces of that moment.
#pragma once

#include "core/ids.hpp"
#include "dynamics/body.hpp"

#include <span>
#include <string>
#include <vector>

namespace carom {

struct SqueezedContact {
    BodyPair bodies;
    Vec3 point{0};
    Vec3 normal{0};    // from a to b
    Vec3 force{0};     // on b
    double depth = 0;  // below 0 they are apart
};

struct SqueezeSight {
    std::vector<SqueezedContact> contacts;
    double greatest_force = 0;  // in the whole impact; it sets the arrows' scale
    double magnification = 1;
    bool has_friction = false;
    std::string notice;
};

// A round number, and at least 1, by which a squeeze of this depth can be seen on a body of this radius.
double squeeze_magnification(double deepest, double radius);

// Moves the bodies, and the contacts' points with them, so that each pair overlaps by its magnified squeeze.
void press_together(SqueezeSight& squeeze, std::span<const BodyModel> models, std::span<BodyState> states);

}  // namespace carom
