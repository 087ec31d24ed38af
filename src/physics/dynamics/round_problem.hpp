// A round of impacts, as the exact solver hands it to a law: the points that are solved together at one instant.
#pragma once

#include "dynamics/constraint_row.hpp"
#include "dynamics/surface.hpp"

#include <span>

namespace carom {

struct RoundPoint {
    const Coefficients* pair = nullptr;
    bool strikes = false;  // false for a support: a lasting contact, which takes part with e = 0
    double e = 0;          // the law leaves here the value that it used
    double f = 0;          // see impact_f
    Vec3 before{0};        // v_ab
    Vec3 slip_aimed_at{0};
    int point = 0;    // for the solver's own use: its place among the island's points,
    int cluster = 0;  // and which points it is solved with
};

// A law sets the rows' targets and friction limits and calls solve(), as often as it likes. The last solve stands.
class RoundProblem {
public:
    std::span<RoundPoint> points;
    std::span<ConstraintRow> rows;  // the points' rows, in their order

    // Finds the rows' impulses, starting from the velocities before the round.
    virtual void solve() = 0;

    // What the last solve found. Jammed means that friction wedged the bodies, and that they were brought to rest.
    virtual Vec3 velocity_after(const ConstraintRow& row) const = 0;
    virtual bool jammed() const = 0;

    virtual bool out_of_work() const = 0;

protected:
    ~RoundProblem() = default;
};

}  // namespace carom
