// How far a motion is from a record's numbers, by what the record's own precision allows.
#pragma once

#include "check/engine_model.hpp"

#include <functional>

namespace carom {

using Tolerances = std::array<double, 4>;  // for each part of a Velocities

// What is costly is worked out when it is first asked for.
class Comparison {
public:
    // `tolerance` is a share of the change that the impact makes, beside what the digits allow.
    explicit Comparison(LoggedImpact record, double tolerance = 0, const LogTerms& terms = {});

    const LoggedImpact& record() const { return record_; }  // in the docs' terms
    const GivenImpact& given() const { return record_.given; }
    double tolerance() const { return tolerance_; }

    const Velocities& right() const;  // the coupled answer, with the step's logged settings
    Velocities theirs() const;        // what was not logged is as it should be

    const Tolerances& tolerances() const;
    const Tolerances& least_tolerances() const { return least_; }  // as if the inputs were exact
    Tolerances tolerances_of(const std::function<Velocities(const GivenImpact&)>& run) const;

    // Bounds that cost little, and are well above the tolerances.
    double impulse_bound(double impulse, double mass) const;
    double relative_bound() const;

    double misfit(const Velocities& motion, const Tolerances& tolerances) const;  // 1 is just within them
    bool is_near(const Velocities& motion) const;

    // Of their result from `motion`, as a share of the change that `motion` makes. Both are measured by kinetic energy,
    // so that velocity and spin can be added.
    double distance_from(const Velocities& motion) const;

    bool is_finite() const;
    bool has_no_slip() const;

private:
    LoggedImpact record_;
    double tolerance_;
    Tolerances least_{};
    double blur_ = 0;        // the relative errors of the masses, arms and directions, added up
    double speed_blur_ = 0;  // of v_ab
    mutable std::optional<Velocities> right_;
    mutable std::optional<Tolerances> tolerances_;
};

}  // namespace carom
