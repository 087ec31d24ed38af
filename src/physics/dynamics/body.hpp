// A body: the model that stays fixed, and the state that changes.
#pragma once

#include "collision/shape.hpp"
#include "dynamics/surface.hpp"

#include <optional>

namespace carom {

struct BodyState {
    Vec3 position{0};
    Quat orientation{1, 0, 0, 0};
    Vec3 velocity{0};
    Vec3 angular_velocity{0};

    Vec3 velocity_at(const Vec3& point) const { return velocity + glm::cross(angular_velocity, point - position); }

    friend bool operator==(const BodyState&, const BodyState&) = default;
};

// How stiff a body's material is, for the elastic law. The default is a hard plastic, such as acrylic.
struct Elasticity {
    double young = 3e9;  // Pa
    double poisson_ratio = 0.35;

    friend bool operator==(const Elasticity&, const Elasticity&) = default;
};

struct BodyModel {
    Shape shape;
    bool is_static = false;
    double mass = 1;
    std::optional<Vec3> own_inertia;  // moments about its own axes, where they are not those of the solid shape
    BodySurface surface;
    bool driven = false;       // it keeps its velocity and spin whatever touches it
    Vec3 surface_velocity{0};  // of a static body: a belt
    Elasticity elasticity;

    bool moves() const { return !is_static && !shape.is_plane(); }
    InertiaTensor inertia() const;

    friend bool operator==(const BodyModel&, const BodyModel&) = default;
};

double kinetic_energy(double mass, const InertiaTensor& inertia, const BodyState& state);
Vec3 spin_momentum(const InertiaTensor& inertia, const BodyState& state);  // I ω, about the centre of mass

// A torque of rolling × load × this slows a rolling body by exactly rolling × g. It is zero for what cannot roll.
double rolling_arm(const Shape& shape, double mass, const InertiaTensor& inertia);

inline double potential_energy(double mass, const Vec3& gravity, const Vec3& position) {
    return -mass * glm::dot(gravity, position);
}

inline PlacedShape place(const Shape& shape, const BodyState& state) {
    return {shape, state.position, glm::mat3_cast(state.orientation)};
}

}  // namespace carom
