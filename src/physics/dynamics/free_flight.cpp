// Euler's equations for a free rigid body, by a symplectic splitting method (McLachlan, 1993; Dullweber, Leimkuhler and
// McLachlan, 1997), raised to fourth order for fast wobbles by Yoshida's composition (1990).
#include "dynamics/free_flight.hpp"

#include <algorithm>

namespace carom {
namespace {

// The wobble is the part of a turn that has no closed form, in rad. One slice of time may take a small wobble. A larger
// one is cut into sets of three slices, each with at most the largest wobble.
constexpr double small_wobble = 0.015;
constexpr double largest_wobble = 0.12;
constexpr int most_sets = 64;

// Yoshida's shares: three slices of these lengths, the middle one backwards, cancel each other's leading error.
constexpr double outer_share = 1.3512071919596578;
constexpr double inner_share = 1 - 2 * outer_share;

// The energy is restored to this share, which is rounding, in at most so many Newton steps. A correction that would
// need a large turn is skipped: that happens near a steady spin, where turning hardly changes the energy.
constexpr double restored_energy_share = 1e-14;
constexpr int most_energy_passes = 3;
constexpr double largest_energy_turn = 1e-2;  // rad, roughly

// A turn about one of the body's own axes, as seen in those axes.
void turn_about(int axis, double angle, Quat& orientation, Vec3& momentum) {
    const double sine = std::sin(angle / 2);
    const double cosine = std::cos(angle / 2);
    Vec3 direction(0);
    direction[axis] = sine;
    orientation = orientation * Quat(cosine, direction);

    const int next = (axis + 1) % 3;
    const int last = (axis + 2) % 3;
    const double full_cosine = 1 - 2 * sine * sine;
    const double full_sine = 2 * sine * cosine;
    const double along_next = momentum[next];
    momentum[next] = full_cosine * along_next + full_sine * momentum[last];
    momentum[last] = full_cosine * momentum[last] - full_sine * along_next;
}

// The slicing leaves a small error in the energy. Turning the body a little under its fixed momentum removes it.
void restore_energy(double twice_energy, const Vec3& inverse, Quat& orientation, Vec3& momentum) {
    for (int pass = 0; pass < most_energy_passes; ++pass) {
        const Vec3 slope = glm::cross(inverse * momentum, momentum);
        const double excess = glm::dot(momentum, inverse * momentum) - twice_energy;
        if (std::abs(excess) <= restored_energy_share * twice_energy ||
            std::abs(excess) >= largest_energy_turn * glm::length(slope))
            return;
        const Quat fix = glm::normalize(Quat(1, slope * (-excess / (4 * length_squared(slope)))));
        orientation = orientation * fix;
        momentum = glm::conjugate(fix) * momentum;
    }
}

}  // namespace

// The energy is that of a ball with the middle moment of inertia, plus a term for each of the other two axes. Each
// part alone is a steady turn that keeps angular momentum, and the ball's turn commutes with the others.
void tumble(BodyState& state, const Vec3& inertia, double seconds) {
    if (same_all_round(inertia)) {
        state.orientation = glm::normalize(turn_by(state.angular_velocity * seconds) * state.orientation);
        return;
    }
    const Vec3 inverse = 1.0 / inertia;
    int middle = 0;
    for (int i = 0; i < 3; ++i) {
        if ((inverse[i] - inverse[(i + 1) % 3]) * (inverse[i] - inverse[(i + 2) % 3]) <= 0) middle = i;
    }
    const int first = (middle + 1) % 3;
    const int second = (middle + 2) % 3;
    const Vec3 extra = inverse - inverse[middle];

    Quat orientation = state.orientation;
    Vec3 momentum = inertia * (glm::conjugate(orientation) * state.angular_velocity);
    const Vec3 world_momentum = orientation * momentum;
    const double twice_energy = glm::dot(momentum, inverse * momentum);
    const double wobble = glm::length(momentum) * std::sqrt(std::abs(extra[first] * extra[second]) * square(seconds));
    double owed = 0;  // the half slice about the first axis that is left over from the slice before
    const auto slice = [&](double h) {
        turn_about(first, extra[first] * momentum[first] * (owed + h / 2), orientation, momentum);
        turn_about(second, extra[second] * momentum[second] * h, orientation, momentum);
        owed = h / 2;
    };
    if (wobble <= small_wobble) {
        slice(seconds);
    } else {
        const int sets = static_cast<int>(std::min<double>(most_sets, 1 + wobble / largest_wobble));
        for (int set = 0; set < sets; ++set) {
            for (const double share : {outer_share, inner_share, outer_share}) slice(share * seconds / sets);
        }
    }
    turn_about(first, extra[first] * momentum[first] * owed, orientation, momentum);
    restore_energy(twice_energy, inverse, orientation, momentum);

    state.orientation = glm::normalize(turn_by(world_momentum * (inverse[middle] * seconds)) * orientation);
    state.angular_velocity = state.orientation * (inverse * momentum);
}

}  // namespace carom
