// Finds the impulses of all the rigid contacts of a stack at once, however many of them the blow closes.
//
// At each point, let λ be the normal impulse and s the speed by which it closes more slowly than it may. Neither can be
// negative, and one must be zero. Methods that guess which are zero learn of one more layer in each round. An interior
// point method keeps both positive, and takes Newton steps while it lowers every product λ s towards zero. That needs
// some 15 rounds for any number of layers (S. Mehrotra, "On the Implementation of a Primal-Dual Interior Point Method",
// 1992).
//
// Friction is μ λ w, with w = slip / √(slip² + ε²) and an ε that falls with s. Newton's method copes with so sharp a
// bend if w is an unknown of its own (T. Chan, G. Golub and P. Mulet, 1999). Its λ is that of the round before, which
// keeps the matrix symmetric.
#pragma once

#include "core/rows.hpp"
#include "solver/bulk/stacks/envelope_matrix.hpp"

namespace carom {

struct StackProblem {
    static constexpr int fixed = -1;

    struct Body {
        double mass;
        Mat3 inertia;  // world axes
        Motion free;   // with no impulse
        Motion motion;
    };

    struct Link {
        int a;
        int b;        // may be `fixed`
        Vec3 offset;  // from a's centre to b's
        Vec3 normal;
        double mu;
        IndexRange points;
    };

    struct Point {
        Vec3 arm;         // from a's centre
        double limit;     // the greatest closing speed
        Vec3 slip;        // that friction aims at
        Vec3 impulse{0};  // on b
    };

    std::vector<Body> bodies;
    std::vector<Link> links;
    std::vector<Point> points;

    std::span<const Point> points_of(const Link& link) const {
        return std::span(points).subspan(link.points.first, link.points.end - link.points.first);
    }
};

// v_ab at a's centre, and ω_a − ω_b. `motion_of` takes a body's index.
template <class MotionOf>
Motion relative_motion(const StackProblem::Link& link, const MotionOf& motion_of) {
    const Motion& a = motion_of(link.a);
    if (link.b == StackProblem::fixed) return a;
    const Motion& b = motion_of(link.b);
    return {a.linear - b.linear + glm::cross(b.angular, link.offset), a.angular - b.angular};
}

inline Vec3 velocity_at(const Motion& motion, const Vec3& arm) {
    return motion.linear + glm::cross(motion.angular, arm);
}

// Holds only scratch memory.
class InteriorPointSolver {
public:
    // Sets the motions and impulses, to within about `tolerance` in m/s. False if the limits could not be met.
    // With `must_hold` it takes a few more rounds, so that contacts that grip do not creep.
    bool solve(StackProblem& problem, double tolerance, bool must_hold);

    // What one round would cost, in layers of a plain stack.
    double work_of_round(const StackProblem& problem);

private:
    struct PointState {
        double push;  // λ
        double room;  // s
        Vec3 grip;    // w

        Vec3 slip;        // less the one aimed at
        double per_slip;  // 1 / √(slip² + ε²)
        double excess;    // by how much the closing speed and s together pass the limit
        double per_room;

        double wanted_change;  // of λ s
        double more_push;
        double more_room;
        Vec3 more_velocity;
    };

    void find_firsts(const StackProblem& problem);
    double worst_excess() const;
    void begin(double speed);
    void fill_matrix();
    void add_link(const StackProblem::Link& link, const Mat3& linear, const Mat3& mixed, const Mat3& angular);
    double find_step();
    double take_step(double share);

    StackProblem* problem_ = nullptr;
    double give_ = 0;  // m/s for each N·s
    std::vector<PointState> states_;
    std::vector<int> firsts_;
    std::vector<Motion> step_;
    EnvelopeMatrix matrix_;
};

}  // namespace carom
