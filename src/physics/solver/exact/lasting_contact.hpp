// Resting, sliding and rolling contact over one interval between impacts.
//
// The scheme is RATTLE with friction. Steady forces are found that keep the contacts closed through the interval, and
// the bodies follow them. The second half of each force is then found anew where the bodies have arrived. That is
// exact for steady accelerations, and keeps energy to second order on curved paths.
#pragma once

#include "solver/exact/group.hpp"

#include <vector>

namespace carom {

inline bool drags(const Coefficients& law) { return law.f > 0 && !law.frictionless(); }

inline Vec3 slip_of(const ConstraintRow& row, const Vec3& velocity) { return across(velocity, row.normal); }

class LastingContact {
public:
    void begin_step() { stops_timed_ = landings_timed_ = 0; }

    // Sets the bodies' accelerations and torques, and returns for how long they hold.
    double plan(Group& group);

    // Finds only which pairs bear weight, as the supports of an impact at the very start of a step.
    void weigh(Group& group);

    // Moves the bodies on by at most what plan() returned.
    void advance(Group& group, double seconds);

    void record_contacts(Group& group) const;

private:
    // Goes with the group's row of the same index.
    struct Hold {
        int point = 0;
        Vec3 velocity{0};  // v_ab at the start
        bool holding = false;
        bool hops = false;
        double gap_to_close = 0;
        bool loaded = false;
        Vec3 force{0};
        double share = 1;  // of its body's drag
        ContactPoint arrived;
    };

    void choose_points(bool closing_ones_too);
    double steady_time() const;
    double time_to_land();
    double fit_to_step(double seconds) const;
    void solve_forces(double seconds);
    void aim_rows(double seconds);
    void solve_from_free_motion(double seconds, Unknowns unknowns);
    bool break_away();
    bool share_drag();
    void set_drag(ConstraintRow& row, const Hold& hold, double seconds) const;
    double time_to_stop(double seconds);
    void correct_for_curves(double seconds);
    void adopt_forces();
    void keep_loads();
    void move_body(int index, double seconds);
    void finish_forces(double seconds);
    void book(const ConstraintRow& row, const Vec3& impulse, const Vec3& before, const Vec3& after);

    Group* group_ = nullptr;
    int stops_timed_ = 0;
    int landings_timed_ = 0;
    bool any_hops_ = false;
    std::vector<Hold> holds_;
    std::vector<MovingShape> shapes_;  // by body
    std::vector<int> points_of_body_;
    std::vector<double> shared_load_;
    std::vector<Motion> halfway_;  // after the first half of the forces
    std::vector<Motion> turned_;   // the same, once the body has tumbled
    std::vector<std::size_t> stopping_;
};

}  // namespace carom
