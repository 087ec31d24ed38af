// Other people's engines, right and wrong, as one model with switches. Nothing here is used to simulate.
#pragma once

#include "check/logged_impact.hpp"

#include <compare>
#include <cstdint>

namespace carom {

enum class Scheme : std::uint8_t {
    law,
    poisson,  // these two follow the slip through the impact
    stronge,
    law_unlowered,   // the law, but e stays even where it adds energy
    grip_direction,  // the gripping impulse, or else a slide along its tangential part (Millington)
    grip_cut,        // the gripping impulse, with its tangential part cut down to the limit
    slip_direction,  // the gripping impulse, or else a slide along the first slip
    once,            // the normal, then friction
    repeated,        // that again and again, each time as a new impact
    accumulated,     // passes that limit the sum so far (Catto's sequential impulses)
};

enum class Tangent : std::uint8_t {
    slip,          // along the slip, found anew each time
    first,         // along the slip that there was at first
    block,         // two axes, solved together
    axes,          // two axes, each from the same slip
    axes_in_turn,  // the second axis sees what the first did
};

// A sound way to find the impulse.
struct Method {
    enum class Order : std::uint8_t { by_point, by_kind, normals_as_block, normals_at_once };

    Scheme scheme = Scheme::law;
    Tangent tangent = Tangent::slip;
    bool slip_before = false;       // friction does not see the normal impulse
    bool aims_from_before = false;  // f is a share of the slip before the normal impulse
    bool friction_first = false;
    Order order = Order::by_point;  // of several points

    bool follows_slip() const { return scheme == Scheme::poisson || scheme == Scheme::stronge; }
    bool is_direct() const { return scheme < Scheme::once; }
    bool is_iterated() const { return scheme > Scheme::once; }
};

enum class Lever : std::uint8_t { own, from_origin, from_other, centre, reversed };

// All at their defaults is a right engine. Pairs are for a and b.
struct Faults {
    std::array<double, 2> cross_order{1, 1};  // −1 gives r × ω
    bool cross_order_in_friction_only = false;
    bool cross_order_at_first_only = false;  // the change that an impulse makes is added rightly

    bool friction_reversed = false;
    bool friction_unlimited = false;
    enum class Full : std::uint8_t { no, along_slip, along_friction } full_friction = Full::no;
    bool normal_mass_for_tangent = false;
    bool square = false;
    enum class Share : std::uint8_t { no, plain, with_rebound } mu_share = Share::no;
    bool share_stops_at_j_n = false;

    enum class Tensor : std::uint8_t { world, body, turned_back, turned_out, turned_in };
    Tensor tensor_in_masses = Tensor::world;
    Tensor tensor_in_update = Tensor::world;
    enum class Inertia : std::uint8_t { logged, scaled, inverted, one_or_logged, any } inertia = Inertia::logged;
    double inertia_scale = 1;
    std::optional<ShapeKind> scaled_shape;  // where only bodies of one shape are scaled
    bool inertia_outside = false;           // I⁻¹((r × n) × r)
    bool no_inertia_in_normal = false;
    bool no_inertia_in_tangent = false;
    double static_inverse_mass = 0;

    enum class Rebound : std::uint8_t { whole, e_alone, normal_scaled, all_scaled } rebound = Rebound::whole;

    std::array<Lever, 2> lever_in_velocity{};
    std::array<Lever, 2> lever_in_masses{};
    std::array<Lever, 2> lever_in_update{};

    std::array<double, 2> velocity_share{1, 1};  // of the change that each body should get
    std::array<double, 2> spin_share{1, 1};
    bool shares_in_friction_only = false;
    bool shares_in_normal_only = false;
    bool shares_at_the_end = false;  // friction still sees the right velocities
};

// What sound engines do beside the law, where the log does not say so.
struct Habits {
    double threshold_below = 0;  // a slower impact may have no bounce
    double static_below = 0;     // it may grip up to this many times μ j_n
    double threshold = 0;        // a slower point has none
    bool has_bias = false;
    double deepest_biased = infinity;  // deeper overlap is removed without any velocity
    bool takes_larger_of_bias_and_bounce = false;
    bool closes_gaps = false;  // bodies that are apart may go on closing, by the gap in one step
    bool shares_impulse = false;
    bool takes_finite_steps = false;  // in following the slip, so it comes only within `slack`
    bool has_own_axes = false;        // its two tangents are none of the usual ones

    std::optional<Vec3> kick;  // gravity times the step, in place of the logged
    enum class Kick : std::uint8_t { first, unseen_by_bounce, last } kick_order = Kick::first;
    bool is_gyroscopic = false;  // the step also turns the spin of a tumbling body
    bool friction_misses_tumbling = false;

    std::optional<double> e;  // in place of the logged
    std::optional<double> mu;
    double slack = 0;  // the share of the change that is put down to what else a step does
};

// How the log's numbers are meant, where that is not as the docs say.
struct LogTerms {
    bool degrees = false;
    bool spin_reversed = false;
    bool spin_in_body_axes = false;
    bool w_last = false;
    bool mass_inverted = false;
    std::string_view euler_order;
    bool euler_in_degrees = false;
    bool euler_roll_about_x = false;

    friend auto operator<=>(const LogTerms&, const LogTerms&) = default;
};

struct Engine {
    Method method;
    Faults faults;
    Habits habits;
    LogTerms terms;
};

// What an engine leaves open, as it is settled for one record.
struct Choices {
    int passes = 1;
    int sharers = 1;  // the number of points by which each impulse is divided
    bool bounces = true;
    bool grips = false;  // up to Habits::static_below
    double bias = 0;
    Vec3 axis{0};  // the first of two tangents; zero is along the slip
};

using InverseInertias = std::array<Mat3, 2>;  // in each body's own axes
using PointImpulses = std::array<Vec3, most_step_points>;

// A record's contact as an engine sees it. At each point, x is the normal and y is along the first slip.
struct EngineContact {
    struct Point {
        Mat3 frame{1};
        Vec3 velocity{0};
        bool slips = false;
        double unseen_closing = 0;  // the part of it that does not bounce
        Mat3 response{0};           // K, as its effective masses have it
        Mat3 tangent_response{0};
        std::array<Vec3, 2> arms{};  // in the update
        double depth = 0;
        Vec3 warm_impulse{0};
    };

    // What an impulse at one point takes from the velocity at another.
    struct Coupling {
        Vec3 of_normal{0};
        Mat3 of_friction{0};
    };

    // `push` is the logged impulse on b, or zero. It tells which way the normal points.
    EngineContact(const GivenImpact& impact, const Engine& engine, const InverseInertias& inertias, const Vec3& push);

    Velocities motion_after(const PointImpulses& impulses) const;
    Vec3 total(const PointImpulses& impulses) const;  // in world axes

    const GivenImpact* given;
    const Faults* faults;
    Velocities unstruck{};      // how the step would end without the contact
    InverseInertias turning{};  // in world axes, in the update
    std::vector<Point> points;
    std::vector<Coupling> couplings;  // at [seen * points.size() + struck]

private:
    void apply(Velocities& motion, const Point& point, const Vec3& impulse, bool with_shares) const;
};

InverseInertias logged_inertias(const GivenImpact& given);

// What gravity adds to each moving body in the step.
Vec3 kick_of(const GivenImpact& given, const Habits& habits);

struct EngineSolution {
    PointImpulses impulses{};  // in each point's frame
    int passes = 1;
    bool has_settled = false;  // further passes would change nothing
    double grip_ratio = 0;     // the j_t/j_n that gripping would take
};

// With `sought`, a total impulse, an iterated method stops after whichever pass comes nearest to it.
EngineSolution solve_as(const EngineContact& contact, const Engine& engine, const Choices& choices,
                        const Vec3* sought = nullptr);

Velocities run_engine(const Engine& engine, const GivenImpact& given, const Choices& choices = {});

}  // namespace carom
