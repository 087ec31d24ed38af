// Whether a model of an engine gives a record's numbers, to within what the record's own precision allows.
#pragma once

#include "check/mistakes.hpp"

namespace carom {

using Tolerances = std::array<double, 4>;  // for each part of a Velocities

struct Fit {
    const MistakeVariant* variant = nullptr;
    EngineModel model;
};

class Comparison {
public:
    explicit Comparison(const LoggedImpact& record);

    const LoggedImpact& record() const { return *record_; }
    const GivenImpact& given() const { return given_; }  // facing closing
    const Velocities& right() const { return right_; }
    const Velocities& theirs() const { return theirs_; }  // what was not logged is as it should be
    const Tolerances& tolerances() const { return tolerances_; }

    Vec3 their_impulse() const;  // on b, as the lighter body shows it

    bool is_near(const Velocities& motion) const { return misfit(motion) <= 1; }
    bool reproduces(const EngineModel& model) const;

    // The sound method that gives their numbers, if there is one.
    std::optional<Method> sound_method() const;

    // A square cone's axes are the engine's own. The usual ones are always tried, and with `any_axes` all others.
    std::optional<Fit> fit(Mistake mistake, bool any_axes) const;

    // Whether friction on two tangent axes, limited together, gives their numbers: a square cone, once it is mended.
    bool fits_round_cone_on_two_axes() const;

    // Two mistakes that give their numbers together.
    std::optional<std::array<Mistake, 2>> fit_pair() const;

private:
    double misfit(const Velocities& motion) const;  // in tolerances
    Tolerances tolerances_of(const EngineModel& model) const;
    std::vector<Method> methods() const;
    std::vector<Vec3> usual_axes() const;
    std::vector<Vec3> best_axes(EngineModel model) const;
    bool find_square_axis(EngineModel& model, bool any_axes) const;
    bool within_reach(const EngineModel& model, double tolerances, double share) const;

    const LoggedImpact* record_;
    GivenImpact given_;
    Velocities right_;
    Velocities theirs_;
    Tolerances tolerances_{};
};

}  // namespace carom
