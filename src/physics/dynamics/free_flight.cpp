// Euler's equations for a free rigid body, by a symplectic splitting method (McLachlan, 1993; Dullweber, Leimkuhler and
// McLachlan, 1997), raised to fourth order for fast wobbles by Yoshida's composition (1990).
#include "dynamics/free_flight.hpp"

#include "core/portable.hpp"

#include <algorithm>
#include <numbers>
#include <utility>

namespace carom {
namespace {

// The wobble is the part of a turn that has no closed form, in rad. One slice of time may take a small wobble. A larger
// one is cut into sets of three slices, each with at most the largest wobble.
constexpr double small_wobble = 0.015;
constexpr double largest_wobble = 0.12;

// A wobble repeats. Past this one, a single period is worked out and then repeated, which bounds the cost.
constexpr double long_wobble = 8;
constexpr double most_sets = 2000;  // one period is shorter than this, even on the brink of a flip
constexpr int mean_passes = 12;     // enough for any two doubles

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
    const double sine = portable::sin(angle / 2);
    const double cosine = portable::cos(angle / 2);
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
    const auto excess_of = [&](const Vec3& tried) { return glm::dot(tried, inverse * tried) - twice_energy; };
    for (int pass = 0; pass < most_energy_passes; ++pass) {
        const Vec3 slope = glm::cross(inverse * momentum, momentum);
        const double excess = excess_of(momentum);
        if (std::abs(excess) <= restored_energy_share * twice_energy ||
            std::abs(excess) >= largest_energy_turn * glm::length(slope))
            return;
        const Quat fix = glm::normalize(Quat(1, slope * (-excess / (4 * length_squared(slope)))));
        const Vec3 turned = glm::conjugate(fix) * momentum;
        if (!(std::abs(excess_of(turned)) < std::abs(excess))) return;
        orientation = orientation * fix;
        momentum = turned;
    }
}

// The energy is that of a ball with the middle moment of inertia, plus a term for each of the other two axes. Each
// part alone is a steady turn that keeps angular momentum, and the ball's turn commutes with the others.
struct Splitting {
    int middle = 0;
    int first = 1;
    int second = 2;
    Vec3 extra{0};    // the inverse moments, less the middle one
    double rate = 0;  // of the wobble, in rad/s

    Splitting(const Vec3& inverse, const Vec3& momentum) {
        for (int i = 0; i < 3; ++i) {
            if ((inverse[i] - inverse[(i + 1) % 3]) * (inverse[i] - inverse[(i + 2) % 3]) <= 0) middle = i;
        }
        first = (middle + 1) % 3;
        second = (middle + 2) % 3;
        extra = inverse - inverse[middle];
        rate = glm::length(momentum) * std::sqrt(std::abs(extra[first] * extra[second]));
    }

    // Takes the turns about the first and second axes, in slices.
    void wobble(double seconds, Quat& orientation, Vec3& momentum) const {
        double owed = 0;  // the half slice about the first axis that is left over from the slice before
        const auto slice = [&](double h) {
            turn_about(first, extra[first] * momentum[first] * (owed + h / 2), orientation, momentum);
            turn_about(second, extra[second] * momentum[second] * h, orientation, momentum);
            owed = h / 2;
        };
        const double angle = rate * std::abs(seconds);
        if (angle > small_wobble) {
            const int sets = static_cast<int>(std::min(most_sets, 1 + angle / largest_wobble));
            for (int set = 0; set < sets; ++set) {
                for (const double share : {outer_share, inner_share, outer_share}) slice(share * seconds / sets);
            }
        } else {
            slice(seconds);
        }
        turn_about(first, extra[first] * momentum[first] * owed, orientation, momentum);
    }

    // The time after which the momentum, in the body's axes, is back where it was (Landau and Lifshitz, Mechanics,
    // §37). It is 2π over the arithmetic-geometric mean of two frequencies, the second of which vanishes on the brink
    // of a flip.
    double period(const Vec3& momentum) const {
        const double of_first = std::abs(extra[first]) * square(momentum[first]);
        const double of_second = std::abs(extra[second]) * square(momentum[second]);
        const int circled = of_first > of_second ? first : second;
        const double other = std::abs(extra[first + second - circled]);
        const double spread = std::abs(extra[circled]) + other;
        double high = std::sqrt(std::abs(extra[circled]) *
                                (spread * square(momentum[circled]) + other * square(momentum[middle])));
        double low = std::sqrt(spread * std::abs(of_first - of_second));
        for (int pass = 0; pass < mean_passes; ++pass) low = std::sqrt(low * std::exchange(high, (high + low) / 2));
        return 2 * std::numbers::pi / low;
    }
};

}  // namespace

void tumble(BodyState& state, const InertiaTensor& inertia, double seconds) {
    if (same_all_round(inertia)) {
        state.orientation = glm::normalize(turn_by(state.angular_velocity * seconds) * state.orientation);
        return;
    }
    const Vec3 inverse = 1.0 / inertia.moments;
    Quat orientation = inertia.frame(state.orientation);
    Vec3 momentum = inertia.moments * (glm::conjugate(orientation) * state.angular_velocity);
    const Vec3 world_momentum = orientation * momentum;
    const double twice_energy = glm::dot(momentum, inverse * momentum);
    const Splitting splitting(inverse, momentum);
    double left = seconds;
    if (splitting.rate * seconds > long_wobble) {
        // Each whole period only turns the body about its momentum, by the same angle.
        if (const double period = splitting.period(momentum); period < seconds) {
            Quat turn(1, 0, 0, 0);
            Vec3 same = momentum;
            splitting.wobble(period, turn, same);
            const Vec3 axis = glm::normalize(momentum);
            const double angle = 2 * portable::atan2(glm::dot(Vec3(turn.x, turn.y, turn.z), axis), turn.w);
            left = std::fmod(seconds, period);
            orientation = orientation * turn_by(axis * (angle * std::round((seconds - left) / period)));
        }
    }
    splitting.wobble(left, orientation, momentum);
    restore_energy(twice_energy, inverse, orientation, momentum);

    state.orientation = glm::normalize(turn_by(world_momentum * (inverse[splitting.middle] * seconds)) * orientation);
    state.angular_velocity = state.orientation * (inverse * momentum);
    if (inertia.is_skew()) state.orientation *= glm::conjugate(inertia.axes);
}

}  // namespace carom
