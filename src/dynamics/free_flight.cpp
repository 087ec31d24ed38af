#include "dynamics/free_flight.hpp"

#include <algorithm>

namespace carom {
namespace {

constexpr double largest_turn = 0.05;  // rad a slice, of the part of the turn that has no closed form
constexpr int most_slices = 256;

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
    for (int pass = 0; pass < 3; ++pass) {
        const Vec3 slope = glm::cross(inverse * momentum, momentum);
        const double excess = glm::dot(momentum, inverse * momentum) - twice_energy;
        if (std::abs(excess) <= 1e-14 * twice_energy || std::abs(excess) >= 1e-2 * glm::length(slope)) return;
        const Quat fix = glm::normalize(Quat(1, slope * (-excess / (4 * length_squared(slope)))));
        orientation = orientation * fix;
        momentum = glm::conjugate(fix) * momentum;
    }
}

}  // namespace

// The energy is that of a ball with the middle moment of inertia, plus a term for each of the other two axes. Each
// part alone is a steady turn that keeps angular momentum, and the ball's turn commutes with the others.
void tumble(BodyState& state, const Vec3& inertia, double seconds) {
    if (inertia.x == inertia.y && inertia.y == inertia.z) {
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
    const int slices = static_cast<int>(std::min<double>(1 + wobble / largest_turn, most_slices));
    const double h = seconds / slices;
    for (int slice = 0; slice < slices; ++slice) {
        turn_about(first, extra[first] * momentum[first] * (slice == 0 ? h / 2 : h), orientation, momentum);
        turn_about(second, extra[second] * momentum[second] * h, orientation, momentum);
    }
    turn_about(first, extra[first] * momentum[first] * h / 2, orientation, momentum);
    restore_energy(twice_energy, inverse, orientation, momentum);

    state.orientation = glm::normalize(turn_by(world_momentum * (inverse[middle] * seconds)) * orientation);
    state.angular_velocity = state.orientation * (inverse * momentum);
}

}  // namespace carom
