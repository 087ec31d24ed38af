// An impact as another engine logged it, with how far each number may be from the one that the engine had.
#pragma once

#include "dynamics/records.hpp"

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace carom {

// From xx, yy, zz and xy, xz, yz.
Mat3 symmetric_tensor(const Vec3& moments, const Vec3& products);

struct GivenBody {
    double mass = 0;   // infinite if it is static
    Vec3 moments{0};   // about its own axes; infinite where it cannot turn
    Vec3 products{0};  // the tensor's xy, xz and yz
    BodyState state{.orientation = {0, 0, 0, 0}};

    bool is_static() const { return std::isinf(mass); }
    Mat3 inverse_inertia() const;  // in its own axes
    Mat3 axes() const { return glm::mat3_cast(glm::normalize(state.orientation)); }
};

inline constexpr std::size_t most_step_points = 8;

// A contact point in a record of a whole step.
struct StepPoint {
    Vec3 point{0};
    Vec3 normal{0};
    double depth = 0;      // of the overlap; below 0 it is a gap
    Vec3 warm_impulse{0};  // what the solver starts from, on either body
};

// What the log says of the engine's step and solver. Zero where it says nothing.
struct StepSettings {
    double dt = 0;
    Vec3 gravity{0};
    int passes = 0;
    double threshold = 0;  // the closing speed below which there is no bounce
    double baumgarte = 0;  // the share of the overlap that is removed in a step
    double slop = 0;       // the overlap that is left alone
};

struct GivenImpact {
    Vec3 point{0};
    Vec3 normal{0};
    double e = 0;
    double f = 0;
    double mu = 0;
    bool rotation = true;
    std::array<GivenBody, 2> bodies;
    double mu_static = 0;           // 0 if it was not logged
    std::vector<StepPoint> points;  // empty, or all of them: `point` and `normal` are then the first
    StepSettings step;

    bool has_several_points() const { return points.size() > 1; }
    bool is_whole_step() const { return step.dt > 0 || has_several_points(); }
};

// Velocity and spin of a, then of b.
using Velocities = std::array<Vec3, 4>;

// One of several points that Carom solved together.
struct LoggedPoint {
    std::array<std::string, 2> names;
    Vec3 point{0};
    Vec3 normal{0};
    Vec3 impulse{0};
    double e = 0;
    double mu = 0;
    bool is_support = false;
};

// Turns about the fixed x, y and z axes, where the log leaves their order or their unit open.
struct EulerAngles {
    Vec3 angles{0};
    std::string order;  // "xyz" turns about x first; empty if it was not logged
    bool is_in_degrees = false;
};

Quat euler_turn(const Vec3& radians, std::string_view order);

struct LoggedImpact {
    int line = 0;
    std::array<std::string, 2> names;
    std::array<std::optional<Shape>, 2> shapes;
    std::array<std::optional<EulerAngles>, 2> euler;
    GivenImpact given;
    GivenImpact given_spread;  // the most by which each number may be off
    Velocities after{};
    std::array<double, 4> after_spread{};
    std::array<bool, 4> is_logged{};  // which parts of `after` are there to compare
    double arithmetic = 0;            // the relative error to allow the engine's own sums
    bool is_flat = false;             // from a 2D engine
    bool is_approximate = false;
    bool has_joints = false;  // which took part of the impulse
    bool is_spoilt = false;   // its inputs hold the NaN that an earlier record made
    std::vector<LoggedPoint> points;
};

Velocities motion_before(const GivenImpact& given);
ImpactSide given_side(const GivenImpact& given, int body);
Vec3 relative_velocity(const GivenImpact& given, const Velocities& motion);

// The impulse on b, as the change in one body's velocity shows it.
Vec3 impulse_shown(const GivenImpact& given, const Velocities& after, std::size_t body);

// With a unit normal that points the way in which the bodies close.
GivenImpact facing_closing(GivenImpact given);

// Positive if, by where the centres lie, the normal points from a to b.
double normal_towards_b(const GivenImpact& given);

// What Carom's law makes of it. Body a has id 0, and b has id 1.
ImpactRecord right_record(const GivenImpact& given);

}  // namespace carom
