// Joints over one interval between impacts. Their rows follow those of the lasting contacts, in the same two solves.
//
// A rigid link takes the force F that leaves no gap at the end of the interval, found by Newton's method on the path
// that the bodies will really take, and then the force F′ that leaves the gap still. So it neither stretches nor
// drifts. A spring follows the trapezoidal rule: both F and F′ are the mean of its force at the two ends of the
// interval. That keeps its energy, and is stable however stiff it is.
#pragma once

#include "solver/exact/island.hpp"

#include <optional>
#include <vector>

namespace carom {

// The longest interval that is accurate, and the longest that is stable.
struct JointPace {
    double accurate = infinity;
    double stable = infinity;
    double of_bumpers = infinity;  // accurate for the bumpers that are pressed
};

class LastingJoints {
public:
    void begin_step() {
        intervals_ = 0;
        first_energy_.reset();
        guess_.clear();
    }

    // Adds rows to the island's for the links that can bear a force.
    void choose(ExactIsland& island, bool closing_ones_too);

    // How long an interval may be at the velocities in island.motions, and the least that it need ever be.
    double steady_time(double& shortest) const;

    // Sets the rows' targets from a guess at the bodies' paths. It overwrites their accelerations.
    void aim(double seconds);

    // Mends the targets by where the bodies' accelerations really take them. Returns the worst error over that allowed.
    double correct(double seconds);

    // Whether the forces just found show that the joints are locking. They must then be found again.
    bool gives_up(double seconds);

    // Whether a spring turns through much of its swing in this time, and whether the plan holds if it is cut short.
    bool has_stiff_spring(double seconds) const { return fastest_spring_ * seconds > resolved_phase; }
    bool may_end_after(double seconds) const {
        return !has_stiff_spring(planned_) || fastest_spring_ * std::min(seconds, planned_ - seconds) < harmless_phase;
    }

    void warm_start(double seconds);
    void take_forces(double seconds);
    void add_forces_to_bodies() const;

    // Once the bodies have moved, and then once the second solve is done.
    void begin_closing(double seconds);
    void end_closing();

    void record_loads() const;

private:
    static constexpr double resolved_phase = 0.05;  // rad
    static constexpr double harmless_phase = 1e-3;

    struct Entry {
        int link = 0;
        double closing = 0;  // at the start
        double ease = 0;     // the row's response
        double aim = 0;      // its gap at the end
    };

    Link& link_of(const Entry& entry) const { return island_->rigging.links[entry.link]; }
    ConstraintRow& row_of(const Entry& entry) const { return island_->rows[first_row_ + (&entry - entries_.data())]; }
    double follow_paths(double seconds);
    void close_spring(const Entry& entry, double gap_before, double seconds);
    bool has_made_energy();
    void give_up();
    JointPace pace() const;
    double coarseness() const;

    ExactIsland* island_ = nullptr;
    std::size_t first_row_ = 0;
    int intervals_ = 0;
    double planned_ = 0;
    double fastest_spring_ = 0;           // rad/s
    std::optional<double> first_energy_;  // since the step began, or a loop closed in it
    bool mends_ = true;                   // false while the forces are only being measured
    bool strained_ = false;
    std::vector<Entry> entries_;
    std::vector<Motion> guess_;             // by body: its acceleration and torque in the last interval
    std::vector<double> gaps_;              // by entry
    mutable std::vector<double> tautness_;  // by body: the square of the frequency at which its loads would shake it
};

// A bumper this near to its length is at it. That is far less than it is ever pressed, however stiff it is.
inline double bumper_margin(double closing) {
    constexpr double instant = 1e-12;  // s
    constexpr double least_margin = 1e-14;
    return least_margin + std::abs(closing) * instant;
}

// The first time within `horizon` at which a slack rope goes taut, or a bumper is met or left.
double time_to_next_link(ExactIsland& island, double horizon);

}  // namespace carom
