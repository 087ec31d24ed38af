// The numbers of the contact law, and whose numbers a pair of bodies uses.
#pragma once

#include "core/math.hpp"

#include <optional>

namespace carom {

inline constexpr double unlimited = infinity;

// What one pair of bodies uses.
struct Coefficients {
    double e = 0.5;          // restitution
    double f = 0;            // share of the slip kept: 1 slides freely, 0 grips, below 0 springs back
    double mu = 0.5;         // friction limit; may be unlimited
    double mu_static = 0.5;  // the limit while a lasting contact holds; at least mu
    double rolling = 0;      // a rolling ball slows by this times g

    bool frictionless() const { return f >= 1 || mu <= 0; }

    friend bool operator==(const Coefficients&, const Coefficients&) = default;
};

// The scene's values.
struct SceneSurface {
    double e = 0.5;
    double f = 0;
    double mu = 0.5;
    std::optional<double> mu_static;  // mu unless set
    double rolling = 0;

    friend bool operator==(const SceneSurface&, const SceneSurface&) = default;
};

// A body's own values, which win over the scene's.
struct BodySurface {
    std::optional<double> e;
    std::optional<double> f;
    std::optional<double> mu;
    std::optional<double> mu_static;
    std::optional<double> rolling;

    friend bool operator==(const BodySurface&, const BodySurface&) = default;
};

// Where both bodies set a value, the deader and more slippery surface wins.
Coefficients pair_coefficients(const SceneSurface& scene, const BodySurface& a, const BodySurface& b);

}  // namespace carom
