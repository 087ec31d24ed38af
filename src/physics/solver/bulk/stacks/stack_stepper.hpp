// Takes a stack through a step with rigid contacts, in a few sub-steps (after J. J. Moreau, 1988, and D. Stewart and
// J. Trinkle, 1996). In each of them
//
//   1. the bodies fly, and are moved by the least that keeps every gap from closing too far, and
//   2. the contacts that are then closed take their impulses, all at once.
//
// Moving adds no velocity, and nothing is kept as a spring, so there is nothing to throw the stack back up. The points
// are those that bulk found for the step, and are carried along with the bodies (stack_pairs.cpp). What was done is
// written down in stack_records.cpp.
#pragma once

#include "solver/bulk/stacks/interior_point.hpp"
#include "solver/bulk/wall_guard.hpp"

namespace carom {

struct StackContact {
    BodyId a;
    BodyId b;
    const Manifold* manifold;
};

struct StackPlan {
    std::uint32_t layers = 0;
    bool stays_rigid = false;  // even at rest
    bool is_calm = false;
};

struct StackResult {
    std::vector<BodyState> states;
    GuardLog log;
    EnergyFlow work;  // of the hand and of drives
    StoredContacts bearing;
};

// Holds only scratch memory, and its result.
class StackStepper {
public:
    // The bodies come from the bottom up, and `places` has each one's index by id. False if the stack is too costly or
    // is jammed, and must be left to the soft contacts.
    bool step(const BulkTask& task, std::span<const BodyId> ids, std::span<const int> places,
              std::span<const StackContact> contacts, const StackPlan& plan);

    const StackResult& result() const { return result_; }

private:
    static constexpr std::uint32_t most_pair_points = 8;
    static constexpr int nobody = -1;

    // In inner radii. A smaller gap counts as closed.
    static constexpr double closed_gap = 0.02;

    // The method has no use for an endless μ, and this much holds anything that lies in a stack.
    static constexpr double greatest_mu = 20;

    // Static and driven bodies come after the stack's own.
    struct Body {
        BodyId id;
        BodyState state;
        Mat3 turn{1};  // of its surface, since the step began
    };

    // The face belongs to one body, and the points to the other.
    struct Pair {
        StackContact contact;
        int a;
        int b;
        bool has_face_on_a;
        std::uint32_t count;
        Vec3 normal;
        Vec3 arms[most_pair_points];
        double gaps[most_pair_points];  // less the part that follows from the bodies' places
        Coefficients law;
        bool holds = false;                 // as the sub-step began
        std::uint32_t closed = 0;           // a bit for each point
        std::optional<double> e_used = {};  // if it was struck in this sub-step
    };

    struct Touch {
        Vec3 point;
        double gap;
    };

    bool is_fixed(int body) const { return body >= std::ssize(ids_); }
    int place_of(BodyId id) const;
    void choose_pairs(std::span<const StackContact> contacts);
    void turn_surfaces();
    Vec3 drive_velocity(const Pair& pair, const Vec3& point, const Vec3& normal) const;
    Pair pair_for(const StackContact& contact) const;
    Vec3 normal_of(const Pair& pair) const;
    Touch touch_of(const Pair& pair, const Vec3& normal, std::uint32_t point) const;
    template <class Wanted>
    bool take_in(const Wanted& is_wanted);
    bool take_in_crossed();

    void begin(std::span<const StackContact> contacts);
    bool sub_step(int index, int count);
    Motion hand_gain(int body) const;
    void push_by_hand();
    template <class Visit>
    void pose(const Vec3& gain, const Visit& set_point);
    bool move();
    bool part_overlaps();
    void shift_bodies();
    void find_closed();
    bool strike(bool is_lively);
    void take_velocities();
    bool rebound();
    double share_of_rebound(double lively_loss) const;

    double energy_lost() const;
    double drive_work() const;
    double hand_work() const;
    void book();
    void record(double seconds);
    SolvedContact solved_contact(const StackProblem::Link& link, const Pair& pair) const;
    void keep_forces();

    const BulkTask* task_ = nullptr;
    std::span<const BodyId> ids_;
    std::span<const int> places_;
    StackPlan plan_;
    int held_ = nobody;
    Vec3 up_{0};
    double seconds_ = 0;    // of a sub-step
    double tolerance_ = 0;  // m/s
    double most_work_ = 0;  // of a round
    double struck_speed_ = 0;

    std::vector<InertiaTensor> inertias_;
    std::vector<Body> bodies_;
    std::vector<Body> before_;  // the sub-step
    std::vector<Body> moved_;
    std::vector<Pair> pairs_;
    std::vector<StackContact> spare_;          // those left out, as other bodies lie between
    std::vector<float> nearest_;               // for each body, the least gap below it and above it
    std::vector<std::uint32_t> linked_pairs_;  // by link
    std::vector<Vec3> drive_velocities_;       // by point
    std::vector<std::uint32_t> roots_;         // of the bodies that touch, by union-find
    std::vector<int> loose_counts_;            // by root
    StackProblem problem_;
    StackProblem lively_;
    InteriorPointSolver solver_;
    StackResult result_;
};

}  // namespace carom
