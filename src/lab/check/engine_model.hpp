// Other people's engines, right and wrong, as one model with switches. Nothing here is used to simulate.
#pragma once

#include "check/logged_impact.hpp"

#include <cstdint>

namespace carom {

enum class Method : std::uint8_t {
    coupled,            // Carom's law
    coupled_unlowered,  // the same, but e stays even where it adds energy
    slip_before,        // the normal first, then friction against the slip that there was before it
    slip_after,         // the normal first, then friction against the slip that it leaves
    tangent_before,     // likewise, but along the tangent found before
    aim_before,         // as slip_after and tangent_before, but aiming at f times the slip before
    aim_and_tangent_before,
};

inline bool is_coupled(Method method) { return method <= Method::coupled_unlowered; }

enum class Lever : std::uint8_t { own, from_origin, from_other, centre, reversed };

// All at their defaults is a right engine. Pairs are for a and b.
struct Faults {
    std::array<double, 2> cross_order{1, 1};  // −1 gives r × ω
    bool cross_order_in_friction_only = false;
    bool cross_order_at_first_only = false;  // the change that the normal impulse makes is added rightly
    bool pulls = false;                      // it does not ask whether the bodies are closing

    bool friction_reversed = false;
    bool friction_unlimited = false;
    bool limits_from_above_only = false;  // min(j_t, μ j_n), which differs once a mass has come out negative
    enum class Full : std::uint8_t { no, along_slip, along_friction, with_rebound } full_friction = Full::no;
    bool normal_mass_for_tangent = false;
    enum class Square : std::uint8_t { no, one_tangent, each_axis, in_turn, both_axes } square = Square::no;
    bool square_made_round = false;  // the two axes are limited together, which mends it
    Vec3 square_axis{0};

    enum class Tensor : std::uint8_t { world, body, turned_back, turned_out, turned_in };
    Tensor tensor_in_masses = Tensor::world;
    Tensor tensor_in_update = Tensor::world;
    bool no_inertia_in_normal = false;
    bool no_inertia_in_tangent = false;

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

struct EngineModel {
    Method method = Method::coupled;
    Faults faults;
};

// `given` faces closing.
Velocities run_engine(const EngineModel& model, const GivenImpact& given);

}  // namespace carom
