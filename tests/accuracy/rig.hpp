// Builds small experiments and runs them in the step that the window uses.
#pragma once

#include "support/dice.hpp"
#include "world/world.hpp"

#include <gtest/gtest.h>

#include <functional>
#include <numbers>
#include <vector>

namespace carom {

inline constexpr double g = 9.81;
inline constexpr double pi = std::numbers::pi;

struct Piece : BodyDef {
    Piece& weighing(double mass) { return model.mass = mass, *this; }
    Piece& moving(const Vec3& velocity) { return state.velocity = velocity, *this; }
    Piece& spinning(const Vec3& spin) { return state.angular_velocity = spin, *this; }
    Piece& turned(const Vec3& axis, double radians) {
        return state.orientation = turn_by(glm::normalize(axis) * radians), *this;
    }
    Piece& fixed() { return model.is_static = true, *this; }
    Piece& driven() { return model.driven = true, *this; }
    Piece& with_inertia(const Vec3& moments) { return model.own_inertia = moments, *this; }
    Piece& with_surface(const BodySurface& surface) { return model.surface = surface, *this; }
};

Piece piece_of(const Shape& shape, const Vec3& position);
Piece ball(double radius, const Vec3& position);
Piece block(const Vec3& size, const Vec3& position);
Piece wall(const Vec3& normal, const Vec3& position = Vec3(0));
inline Piece ground() { return wall({0, 1, 0}); }

struct Rig {
    Settings settings;
    std::vector<BodyDef> bodies;
    MechanismDef parts;

    Rig& joined(const JointDef& joint) { return parts.joints.push_back(joint), *this; }
    Rig& forced(const ForceDef& force) { return parts.forces.push_back(force), *this; }
    Rig& stepping(double seconds) { return settings.time_step = seconds, *this; }
    Rig& resting_below(double speed) { return settings.rest_speed = speed, *this; }
    Rig& without_rotation() { return settings.rotation = false, *this; }
    Rig& awake() { return settings.sleep = false, *this; }
    Rig& sloped(double radians) { return settings.gravity = g * Vec3(std::sin(radians), -std::cos(radians), 0), *this; }
};

Rig on_earth(const SceneSurface& contact, std::vector<BodyDef> bodies);
Rig in_space(const SceneSurface& contact, std::vector<BodyDef> bodies);

struct Moment : BodyState {
    double time = 0;
};
using Track = std::vector<Moment>;

struct Outcome {
    std::vector<Track> tracks;  // by body, at the start and after each step
    EnergyLedger ledger;
    double worst_ledger_error = 0;  // as a share of the energy in play
    std::uint64_t impacts = 0;
    bool exact = true;
    std::vector<JointState> joints;  // at the end, in the axes of the disguise
    double worst_joint_gap = 0;      // m by which a rigid joint was out at the end of any step
    std::size_t sleepers = 0;

    const Moment& last(std::size_t body) const { return tracks[body].back(); }
};

// Any seed but 0 turns and shifts the whole scene and reorders its bodies, and undoes that in the outcome.
Outcome simulate(const Rig& rig, double seconds, int disguise = 0);

// Runs each experiment as it stands, and again in disguise. It must stay exact, and keep its ledger.
class Experiment : public testing::TestWithParam<int> {
protected:
    static Outcome run(const Rig& rig, double seconds);
};

double worst_along(const Track& track, const std::function<double(const Moment&)>& error);
double farthest_from_start(const Track& track);
double energy_of(const BodyDef& body, const BodyState& state, const Vec3& gravity);
double lowest_corner(const Shape& box, const BodyState& state);

// Height at a time of a body dropped from rest.
double bounce_height(double height, double e, double time);

}  // namespace carom
