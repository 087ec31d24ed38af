// Whether a modelled engine gives a record's numbers, with some choice of what the engine leaves open.
#pragma once

#include "check/comparison.hpp"

namespace carom {

struct Fit {
    Choices choices;
    EngineSolution solution;
    double closing = 0;        // at the first point
    bool is_tailored = false;  // a number was taken from the record's own result, so the fit shows less
};

// One record and one engine, to be tried with any method. Both must outlive it.
class EngineFitter {
public:
    EngineFitter(const Comparison& comparison, const Engine& engine);

    // False if no impulse at all, applied as this engine applies it, could give the record.
    bool is_possible() const { return !readings_.empty(); }

    std::optional<Fit> fit(const Method& method) const;

private:
    struct Reading {
        InverseInertias inertias;
        EngineContact contact;
        bool is_tailored = false;
    };
    class Attempt;

    void add_reading(const InverseInertias& inertias, bool is_tailored);
    void add_other_inertias();
    bool explains_changes(const EngineContact& contact) const;

    const Comparison& comparison_;
    const Engine& engine_;
    std::optional<Vec3> impulse_;  // on b, as a body that took all of it shows it
    Vec3 push_{0};                 // the same, or zero if it may be only rounding
    double bound_ = infinity;      // an impulse further from it than this cannot fit
    std::vector<Reading> readings_;
};

std::optional<Fit> fit_engine(const Comparison& comparison, const Engine& engine);

}  // namespace carom
