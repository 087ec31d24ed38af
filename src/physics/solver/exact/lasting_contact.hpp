// Resting, sliding and rolling contact over one interval between impacts.
//
// The scheme is RATTLE (Andersen, 1983), with friction added. Over an interval h, a body of mass m at x with the
// velocity v, under the outside acceleration g and the contact forces F, moves to
//
//     x′ = x + v h + (g + F/m) h²/2,      v′ = v + g h + (F + F′) h / 2m.
//
// F is chosen so that the contacts are still closed at x′, and F′, found where the bodies have arrived, so that none is
// left closing at v′. That is exact for steady accelerations, and keeps energy to second order on curved paths.
#pragma once

#include "solver/exact/island.hpp"
#include "solver/exact/lasting_joints.hpp"

#include <vector>

namespace carom {

// With 0 < f < 1, friction in lasting contact is a viscous drag on the slip.
inline bool drags(const Coefficients& law) { return law.f > 0 && !law.frictionless(); }

inline double holding_limit(const Coefficients& law) { return drags(law) ? law.mu : law.mu_static; }

inline Vec3 slip_of(const ConstraintRow& row, const Vec3& velocity) { return across(velocity, row.normal); }

class LastingContact {
public:
    void begin_step() {
        stops_timed_ = landings_timed_ = cuts_ = refinements_ = 0;
        horizon_ = infinity;
        joints_.begin_step();
    }

    // Sets the bodies' accelerations and torques, and returns for how long they hold.
    double plan(ExactIsland& island, double longest = infinity);
    bool may_end_after(double seconds) const { return joints_.may_end_after(seconds); }

    // Finds only which pairs bear weight, as the supports of an impact at the very start of a step.
    void weigh(ExactIsland& island);

    // Moves the bodies on by at most what plan() returned.
    void advance(ExactIsland& island, double seconds);

    void record_contacts(ExactIsland& island) const;

    // Last of all, as it finds the forces anew.
    void record_joints(ExactIsland& island);

private:
    // What is known about the island's row of the same index.
    struct LastingRow {
        int point = 0;
        Vec3 velocity{0};         // v_ab at the start
        bool sticking = false;    // it is not slipping, so mu_static applies
        bool hops = false;        // it is off the surface or leaving it, too slightly to count as flight
        double gap_to_close = 0;  // in this interval
        bool loaded = false;      // it bears weight
        Vec3 force{0};            // on b; a torque for a rolling row
        double share = 1;         // of its body's drag
        ContactPoint arrived;     // the point at the end of the interval
    };

    void choose_points(bool closing_ones_too);
    double steady_time() const;
    double swing_time() const;
    double joint_time();
    void note_interval(double seconds);
    bool is_busy() const;
    double allowed_error() const;
    double time_to_land();
    double fit_to_step(double seconds) const;
    void solve_forces(double seconds);
    void aim_rows(double seconds);
    void solve_from_free_motion(double seconds, Unknowns unknowns);
    bool break_away();
    bool share_drag();
    void set_drag(ConstraintRow& row, const LastingRow& entry, double seconds) const;
    double time_to_stop(double seconds);
    double refine(double seconds);
    double correct_for_curves(double seconds);
    double misplaced_energy(std::size_t index, const ContactPoint& later, double meant, double seconds) const;
    double racing_energy(double seconds) const;
    double response_at(const ConstraintRow& row, const ContactPoint& contact) const;
    bool correct_creep(std::size_t index, double seconds);
    void correct_joints(double seconds);
    void adopt_forces();
    void keep_loads();
    void move_body(int index, double seconds);
    void move_rigged_bodies(double seconds);
    void book_applied_work(double seconds);
    void finish_forces(double seconds);

    ExactIsland* island_ = nullptr;
    int stops_timed_ = 0;
    int landings_timed_ = 0;
    int cuts_ = 0;  // intervals of this step that a new contact cut short
    int refinements_ = 0;
    double planned_ = 0;
    double longest_ = infinity;  // that the present plan may be
    double horizon_ = infinity;  // s; in a busy step, no interval is planned for longer
    double shortest_ = 0;        // nor, in any step, for less
    bool any_hops_ = false;
    std::vector<LastingRow> entries_;
    LastingJoints joints_;
    std::vector<MovingShape> shapes_;  // by body
    std::vector<int> points_of_body_;
    std::vector<double> shared_load_;
    std::vector<Motion> halfway_;  // after the first half of the forces
    std::vector<Motion> turned_;   // the same, once the body has tumbled
    std::vector<std::size_t> stopping_;

    // A member at the start of the interval, for the work of the scene's forces.
    struct Start {
        BodyState state;
        Motion applied;
    };
    std::vector<Start> starts_;
};

}  // namespace carom
