// The working copy of an island during one exact step, which the stages of the step share.
#pragma once

#include "collision/contact_points.hpp"
#include "core/tolerances.hpp"
#include "solver/exact/exact_solver.hpp"
#include "solver/exact/rigging.hpp"
#include "solver/exact/row_solver.hpp"

#include <vector>

namespace carom {

struct IslandBody {
    BodyId id = no_body;
    int member = 0;      // its place in the task's members
    bool moves = false;  // when it is pushed
    bool turns = false;
    bool driven = false;          // it goes on as it is, whatever pushes it
    bool rigged = false;          // a joint or a force acts on it
    JointId wheel_of = no_joint;  // if it stands for a pulley's wheel, and has no id
    double mass = 0;
    double outer_radius = 0;
    InertiaTensor inertia;
    Quat orientation{1, 0, 0, 0};
    MovingShape now;  // its axes are kept up only if turning moves its surface

    Vec3 outside_acceleration{0};  // from gravity, the hand and forces
    Vec3 outside_torque{0};
    Motion applied;        // the force and the torque of the scene's forces
    Vec3 acceleration{0};  // the same, plus the lasting contacts: what it follows in this interval
    Vec3 torque{0};

    MemberPath path;
    Vec3 first_velocity{0};
    Vec3 off_course{0};     // from where that velocity would have taken it
    bool disturbed = true;  // its path has changed since its pairs were last searched

    BodyState state() const { return {now.position, orientation, now.velocity, now.angular_velocity}; }
    Motion motion() const { return {now.velocity, now.angular_velocity}; }
    bool orientation_matters() const { return now.shape.turning_moves_surface(); }
};

// A pair's latest run of strikes in quick succession. See collapse.hpp.
struct Rattle {
    int strikes = 0;
    double rebound = 1;  // the product of their e
    double speed = 0;    // of the last one,
    double last_time = 0;
    bool collapsed = false;
};

// Body a always moves.
struct IslandPair {
    int a = 0;
    int b = 0;
    Coefficients law;
    double size = 0;     // the smaller body's outer radius
    int shape_work = 0;  // what finding its points costs beyond the work for balls, boxes and planes
    bool clear = false;  // on their present paths, the two do not touch in this step
    bool bears_weight = false;
    Vec3 bearing_normal{0};  // in which it last pushed, if it bears weight
    bool engaged = false;    // it was in lasting contact in the last interval, loaded or not
    int first_point = 0;     // in ExactIsland::points, if it touches
    int point_count = 0;
    Rattle rattle;
    bool joined = false;        // by a joint that keeps them from colliding
    bool yields = false;        // a driven body is crushing the other, and passes through it for the rest of the step
    double dead_at = infinity;  // the instant at which their touch made a joint, and at which they do not bounce

    bool collides() const { return !joined && !yields; }

    // Rounding and curved motion open a loaded contact by a little, which must not count as leaving.
    static constexpr double loaded_slack = 1e-5;  // of the size
    double loaded_reach() const { return touching_distance + loaded_slack * size; }
    double reach() const { return bears_weight ? loaded_reach() : touching_distance; }
};

struct IslandPoint {
    int pair = 0;
    ContactPoint contact;
    bool touches = false;
    bool lasting = false;  // it takes part in this interval's forces
};

// What a lasting contact last carried, which is the warm start of the next solve.
struct Load {
    int pair = 0;
    Vec3 point{0};
    Vec3 force{0};
    Vec3 rolling_torque{0};
    int record = 0;  // its place in the previous contacts, at the start of the step
};

struct ExactIsland {
    const Settings* settings = nullptr;
    std::span<const BodyModel> models;  // of the whole world, by id
    double start_time = 0;
    double elapsed = 0;
    bool record_impacts = true;
    std::int64_t work_budget = 0;
    std::int64_t squeeze_work = 0;  // what the elastic law has spent in this step, beside the budget
    const AbandonFlag* abandon = nullptr;
    OutsideLaw* outside_law = nullptr;
    int pushed = -1;           // the body that the hand holds
    int settlings = 0;         // instants in this step at which something landed too slowly for an impact
    double worst_error = 0;    // m/s, of this step's solves
    double allowed_error = 0;  // m/s, of lasting contact; it is crash_error() after an impact or a landing

    bool has_cylinder = false;
    int member_count = 0;
    int driven_count = 0;
    int ground = -1;                 // the body that stands for the world, if there are joints
    bool has_drives = false;         // a driven body or a belt
    std::vector<IslandBody> bodies;  // the members, then the driven and the static bodies, each from the lowest up
    std::vector<Mobility> mobility;
    std::vector<IslandPair> pairs;
    std::vector<IslandPoint> points;  // all those of the pairs that touch, in the pairs' order
    std::vector<Load> loads;          // in the pairs' order
    Rigging rigging;
    ExactResult result;

    // One problem for the row solver, by body.
    std::vector<ConstraintRow> rows;
    std::vector<Motion> motions;
    RowSolver solver;
    ContactPoints found;  // scratch for one pair

    void begin(const ExactTask& task);
    void find_points();
    int index_of(BodyId id) const;    // in `bodies`, or −1
    int pair_of(int a, int b) const;  // in `pairs`, or −1

    bool out_of_work() const { return result.work > work_budget || is_raised(abandon); }
    double remaining() const { return settings->time_step - elapsed; }
    bool ends_step(double interval) const;

    // In a crash, forces last only until the next impact or landing. So the more the step has already cost, the less
    // finely they are solved, though always well below the rest speed. Impacts are not affected.
    double crash_error() const;

    // A point that parts more slowly than this stays within touching distance for a step.
    double still_speed() const;
    double least_arrival_speed() const;  // a point that closes more slowly may owe that to the solver's error

    // Bodies in lasting contact rock and chatter without end. A corner that hops more slowly than this, and no higher,
    // stays in lasting contact: the forces catch it where it lands, and no instant is spent on it.
    double hop_speed(const IslandPair& pair) const;
    double hop_height(const IslandPair& pair) const;

    std::span<const IslandPoint> points_of(const IslandPair& pair) const {
        return std::span(points).subspan(pair.point_count > 0 ? pair.first_point : 0, pair.point_count);
    }
    std::span<const Load> loads_of(int pair) const;

    // Rounds number the points, and then the links. This is null for a point.
    const Link* link_at(std::size_t place) const {
        return place < points.size() ? nullptr : &rigging.links[place - points.size()];
    }

    double closing(const IslandPoint& point) const;
    ConstraintRow row_at(const IslandPair& pair, const ContactPoint& contact) const;
    ImpactSide side_of(int index, const Vec3& point) const;
    Vec3 row_velocity(const ConstraintRow& row) const { return row.relative_velocity(motions[row.a], motions[row.b]); }
    void read_motions();
    void solve_rows(Unknowns unknowns = Unknowns::impulses, double error = 0);
    void write_motions();                                         // of the bodies in the rows
    void add_force(const ConstraintRow& row, const Vec3& force);  // to the accelerations of the row's bodies

    // Books the work that a driven body or a belt does through this impulse of the row.
    void book_drive(const ConstraintRow& row, const Vec3& impulse);

    // A belt has a body of its own in each of its pairs, which runs along the surface where they touch.
    void run_belt(const IslandPair& pair, const Vec3& normal);

    void set_orientation(int index, const Quat& orientation);

private:
    void add_bodies(const ExactTask& task);
    void add_body(BodyId id, const ExactTask& task);
    void add_wheels(const ExactParts& parts);
    void add_belts();
    void recall_loads(const ExactTask& task);

    std::vector<BodyId> ids_;
    std::vector<std::pair<BodyId, int>> indices_;  // of the bodies, in the order of their ids
};

// The gap between the balls around the two bodies, which is quick to find, and the direction across it from a to b.
double rough_gap(const IslandBody& a, const IslandBody& b, Vec3& normal);

// The body after `seconds` on its path, with the torque given as a kick before the turn. `closing_kick` adds the kick
// after it, without which the angular velocity is that of half way.
BodyState state_after(const IslandBody& body, double seconds, bool closing_kick);
MovingShape shape_after(const IslandBody& body, double seconds);

// The work that it costs to turn the body through that time.
std::int64_t tumble_work(const IslandBody& body, double seconds);

// If a round part closes only because it skims a round or an edge and will not dent it, the time until it has passed;
// else 0.
double skimming_time(const ContactPoint& contact, const MovingShape& a, const MovingShape& b, double closing);

// The velocity at which the point travels over the surfaces.
Vec3 travel_velocity(const ContactPoint& contact, const MovingShape& a, const MovingShape& b);

}  // namespace carom
