// A set of bodies and rows, handed straight to the solver.
#pragma once

#include "dynamics/joint_rows.hpp"
#include "solver/exact/row_solver.hpp"
#include "support/dice.hpp"

#include <gtest/gtest.h>

#include <vector>

namespace carom {

inline constexpr Vec3 x_axis{1, 0, 0};
inline constexpr Vec3 y_axis{0, 1, 0};
inline constexpr Vec3 z_axis{0, 0, 1};

inline testing::AssertionResult close_to(const Vec3& found, const Vec3& wanted, double tolerance = 1e-9) {
    if (glm::distance(found, wanted) <= tolerance) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "(" << found.x << ", " << found.y << ", " << found.z << ") is "
                                       << glm::distance(found, wanted) << " from (" << wanted.x << ", " << wanted.y
                                       << ", " << wanted.z << ")";
}

struct RowProblem {
    static constexpr int ground = 0;

    std::vector<Mobility> bodies{Mobility{}};
    std::vector<Motion> motions{Motion{}};
    std::vector<Vec3> centres{Vec3(0)};
    std::vector<ConstraintRow> rows;
    SolveVerdict verdict;

    // An infinite inertia is rotation off.
    int add_body(double mass, const Vec3& inertia, const Vec3& centre, const Motion& motion = {},
                 const Quat& orientation = {1, 0, 0, 0}) {
        bodies.push_back({1 / mass, world_tensor(orientation, 1.0 / inertia)});
        motions.push_back(motion);
        centres.push_back(centre);
        return static_cast<int>(bodies.size()) - 1;
    }

    int add_random_body(Dice& dice, const Vec3& centre) {
        const double mass = dice.spread(0.1, 10);
        const Vec3 inertia = mass * (Vec3(0.2) + dice.vector(0.1));
        const Motion motion{dice.vector(2), dice.vector(2)};
        return add_body(mass, inertia, centre, motion, dice.orientation());
    }

    ConstraintRow& add_contact(int a, int b, const Vec3& point, const Vec3& normal, double mu) {
        rows.push_back(
            {.a = a, .b = b, .jacobian = {point - centres[a], point - centres[b]}, .normal = normal, .mu = mu});
        return rows.back();
    }

    // The rows of a real joint, whose points and axis are in world axes.
    void add_joint(int a, int b, const JointDef& def) {
        const JoinedStates states{{centres[a]}, {centres[b]}};
        for (const JointRow& row : joint_rows(def.model, fixed_to_bodies(def, states).anchors, states, {})) {
            if (!row.is_stop)
                rows.push_back({.kind = row.kind, .a = a, .b = b, .jacobian = row.jacobian, .normal = row.normal});
        }
    }

    // A rod or a rope. Its row's velocity is the rate at which it lengthens.
    ConstraintRow& add_link(JointKind kind, int a, int b, const Vec3& at_a, const Vec3& at_b) {
        add_joint(a, b, {.model = {.kind = kind}, .at_a = at_a, .at_b = at_b});
        return rows.back();
    }

    void add_ball_joint(int a, int b, const Vec3& at) {
        add_joint(a, b, {.model = {.kind = JointKind::ball}, .at = at});
    }

    void add_hinge(int a, int b, const Vec3& at, const Vec3& axis) {
        add_joint(a, b, {.model = {.kind = JointKind::hinge}, .at = at, .axis = axis});
    }

    void solve() {
        constexpr std::int64_t ample_work = 10'000'000;
        RowSolver solver;
        solver.solve(bodies, motions, rows, Unknowns::impulses, ample_work);
        verdict = solver.verdict();
    }

    Vec3 velocity_at(int body, const Vec3& point) const {
        return motions[body].linear + glm::cross(motions[body].angular, point - centres[body]);
    }

    // Of all the moving bodies, with the angular part about the origin.
    Motion momentum() const {
        Motion sum;
        for (std::size_t i = 1; i < bodies.size(); ++i) {
            const Vec3 linear = motions[i].linear / bodies[i].inverse_mass;
            add_to(sum, {linear, glm::cross(centres[i], linear) +
                                     glm::inverse(bodies[i].inverse_inertia) * motions[i].angular});
        }
        return sum;
    }
};

}  // namespace carom
