#include "dynamics/constraint_row.hpp"

namespace carom {
namespace {

// The matrix by which a body's spin adds to the velocity of a contact's row.
Mat3 spin_to_velocity(const Jacobian& jacobian, const Vec3& r) {
    return jacobian.angular ? Mat3(1) : Mat3(0, -r.z, r.y, r.z, 0, -r.x, -r.y, r.x, 0);
}

}  // namespace

ConstraintRow rolling_row(const ConstraintRow& contact, int parent, double lever) {
    ConstraintRow row{.kind = RowKind::rolling,
                      .parent = parent,
                      .a = contact.a,
                      .b = contact.b,
                      .jacobian = contact.jacobian,
                      .normal = contact.normal,
                      .mu = lever};
    row.jacobian.angular = true;
    return row;
}

Vec3 joint_velocity(const ConstraintRow& row, const Motion& of_a, const Motion& of_b) {
    const Jacobian& jacobian = row.jacobian;
    const auto velocity = [&](const Motion& body, const Vec3& arm) {
        return jacobian.angular ? body.angular : body.linear + glm::cross(body.angular, arm);
    };
    const double along_a = glm::dot(velocity(of_a, jacobian.arm_a), row.normal);
    return (along_a - glm::dot(velocity(of_b, jacobian.arm_b), jacobian.normal_b)) * row.normal;
}

Mat3 row_response(const ConstraintRow& row, const Mobility& a, const Mobility& b) {
    if (row.is_joint()) {
        const Vec3 change = row.relative_velocity(velocity_change(a, row.momentum_of_a(row.normal)),
                                                  velocity_change(b, row.momentum_of_b(row.normal)));
        return glm::outerProduct(-change, row.normal);
    }
    Mat3 response(row.jacobian.angular ? 0 : a.inverse_mass + b.inverse_mass);
    const auto add_turning = [&](const Mobility& body, const Vec3& arm) {
        if (body.inverse_inertia == Mat3(0)) return;
        const Mat3 by_spin = spin_to_velocity(row.jacobian, arm);
        response += by_spin * body.inverse_inertia * glm::transpose(by_spin);
    };
    add_turning(a, row.jacobian.arm_a);
    add_turning(b, row.jacobian.arm_b);
    return response;
}

}  // namespace carom
