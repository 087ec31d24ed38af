#include "check/engine_model.hpp"

#include "dynamics/sliding.hpp"

#include <algorithm>

namespace carom {
namespace {

// An engine leaves friction out where there is no slip to take a direction from.
Vec3 direction_or_zero(const Vec3& slip, double speed) {
    return glm::length(slip) > 1e-12 * speed ? glm::normalize(slip) : Vec3(0);
}

class ModelledEngine {
public:
    ModelledEngine(const EngineModel& model, const GivenImpact& given)
        : method_(model.method),
          faults_(model.faults),
          given_(given),
          n_(glm::normalize(given.normal)),
          before_(motion_before(given)) {
        for (const int i : {0, 1}) {
            masses_[i] = {1 / given.bodies[i].mass, tensor(i, faults_.tensor_in_masses),
                          lever(i, faults_.lever_in_masses[i])};
            updates_[i] = {1 / given.bodies[i].mass, tensor(i, faults_.tensor_in_update),
                           lever(i, faults_.lever_in_update[i])};
        }
    }

    Velocities run() {
        const Vec3 v = seen_velocity(before_, !faults_.cross_order_in_friction_only);
        if (glm::dot(v, n_) < 0 && faults_.pulls) n_ = -n_;
        if (glm::dot(v, n_) <= 0) return before_;
        const Vec3 impulse = is_coupled(method_) ? solve_together(v) : solve_in_turn(v);
        const Vec3 normal_part = glm::dot(impulse, n_) * n_;
        return applied(applied(before_, normal_part, !faults_.shares_in_friction_only), impulse - normal_part,
                       !faults_.shares_in_normal_only);
    }

private:
    Vec3 lever(int body, Lever kind) const {
        if (kind == Lever::from_origin) return given_.point;
        const Vec3& centre = given_.bodies[kind == Lever::from_other ? 1 - body : body].state.position;
        if (kind == Lever::centre) return centre;
        return kind == Lever::reversed ? centre - given_.point : given_.point - centre;
    }

    Mat3 tensor(int body, Faults::Tensor kind) const {
        if (!given_.rotation) return Mat3(0);
        const Mat3 own = given_.bodies[body].inverse_inertia();
        if (kind == Faults::Tensor::body) return own;
        const Mat3 axes = given_.bodies[body].axes();
        if (kind == Faults::Tensor::turned_out) return axes * own;
        if (kind == Faults::Tensor::turned_in) return own * glm::transpose(axes);
        return kind == Faults::Tensor::world ? axes * own * glm::transpose(axes) : glm::transpose(axes) * own * axes;
    }

    Vec3 seen_velocity(const Velocities& motion, bool with_cross_order) const {
        const auto at_point = [&](std::size_t i) {
            const Vec3 turning =
                glm::cross(motion[2 * i + 1], lever(static_cast<int>(i), faults_.lever_in_velocity[i]));
            return motion[2 * i] + (with_cross_order ? faults_.cross_order[i] : 1) * turning;
        };
        return at_point(0) - at_point(1);
    }

    Velocities applied(Velocities motion, const Vec3& impulse, bool with_shares) const {
        for (const std::size_t i : {0U, 1U}) {
            const ImpactSide change = after_impulse(updates_[i], i == 0 ? -impulse : impulse);
            motion[2 * i] += (with_shares ? faults_.velocity_share[i] : 1) * change.velocity;
            motion[2 * i + 1] += (with_shares ? faults_.spin_share[i] : 1) * change.angular_velocity;
        }
        return motion;
    }

    double response(const Vec3& direction, bool without_inertia) const {
        double k = 0;
        for (const ImpactSide& side : masses_) {
            k += side.inverse_mass +
                 (without_inertia ? 0 : turning_response(side.inverse_inertia, side.arm, direction, direction));
        }
        return k;
    }

    double tangent_response(const Vec3& t) const {
        return faults_.normal_mass_for_tangent ? response(n_, faults_.no_inertia_in_normal)
                                               : response(t, faults_.no_inertia_in_tangent);
    }

    double limit_for(double j_n) const { return std::isinf(given_.mu) ? infinity : given_.mu * std::abs(j_n); }

    std::array<Vec3, 2> square_axes() const {
        const Vec3 first = glm::normalize(across(faults_.square_axis, n_));
        return {first, glm::cross(n_, first)};
    }

    Vec3 inside_square(const Vec3& friction, double limit) const {
        Vec3 out(0);
        for (const Vec3& axis : square_axes()) out += std::clamp(glm::dot(friction, axis), -limit, limit) * axis;
        return out;
    }

    Vec3 friction_on_two_axes(const Vec3& slip, double limit) const {
        const auto removed_by = [&](const Vec3& impulse) { return -seen_velocity(applied({}, impulse, true), true); };
        Vec3 friction(0);
        if (faults_.square == Faults::Square::both_axes) {
            const auto [u, w] = square_axes();
            friction = glm::inverse(Mat3(across(removed_by(u), n_), across(removed_by(w), n_), n_)) * slip;
            friction = friction.x * u + friction.y * w;
        } else {
            for (const Vec3& axis : square_axes()) {
                const Vec3 left = faults_.square == Faults::Square::in_turn ? slip - removed_by(friction) : slip;
                const double wanted = glm::dot(left, axis) / tangent_response(axis);
                friction += (faults_.square_made_round ? wanted : std::clamp(wanted, -limit, limit)) * axis;
            }
        }
        if (!faults_.square_made_round) return inside_square(friction, limit);
        return glm::length(friction) > limit ? limit * glm::normalize(friction) : friction;
    }

    Vec3 solve_in_turn(const Vec3& v) const {
        const double rebound = faults_.rebound == Faults::Rebound::whole ? 1 + given_.e : given_.e;
        const double j_n = rebound * glm::dot(v, n_) / response(n_, faults_.no_inertia_in_normal);
        const double limit = limit_for(j_n);
        const bool shares = !faults_.shares_in_friction_only && !faults_.shares_at_the_end;
        const Velocities pushed = applied(before_, j_n * n_, shares);
        const Vec3 slip_before = across(seen_velocity(before_, true), n_);
        const bool crossed = !faults_.cross_order_at_first_only;
        const Vec3 slip_after =
            slip_before + across(seen_velocity(pushed, crossed) - seen_velocity(before_, crossed), n_);
        const Vec3 slip = method_ == Method::slip_before ? slip_before : slip_after;
        const Vec3 to_remove = slip - given_.f * (method_ >= Method::aim_before ? slip_before : slip);
        const bool keeps_tangent = method_ == Method::tangent_before || method_ == Method::aim_and_tangent_before;
        const Vec3 t = direction_or_zero(keeps_tangent                   ? slip_before
                                         : method_ == Method::aim_before ? to_remove
                                                                         : slip,
                                         glm::length(v));
        const double wanted = glm::dot(to_remove, t) / tangent_response(t);

        Vec3 friction = (faults_.friction_unlimited ? wanted : std::clamp(wanted, -limit, limit)) * t;
        if (faults_.limits_from_above_only) friction = std::min(wanted, std::copysign(limit, j_n)) * t;
        if (faults_.full_friction != Faults::Full::no) friction = limit * t;
        if (faults_.square == Faults::Square::one_tangent) friction = inside_square(wanted * t, limit);
        if (faults_.square > Faults::Square::one_tangent) friction = friction_on_two_axes(to_remove, limit);
        return j_n * n_ + (faults_.friction_reversed ? -friction : friction);
    }

    // What the law gives at e itself, where Carom would lower it.
    void keep_e(ImpactSolution& solution, double e) const {
        const Vec3 wanted_change = solution.response * solution.grip_impulse;
        const Vec3 k_n = solution.response * n_;
        const double more = (e - solution.e_used) * glm::dot(solution.relative_velocity, n_);
        const Vec3 change = wanted_change + more * (n_ + std::max(given_.f, 0.0) * across(k_n, n_) / glm::dot(k_n, n_));
        solution.grip_impulse = glm::inverse(solution.response) * change;
        const bool grips = inside_cone(solution.grip_impulse, n_, given_.mu);
        solution.impulse = grips ? solution.grip_impulse : sliding_impulse(solution.response, n_, change, given_.mu);
    }

    // Passes over the normal and the two axes until they agree, as an iterative solver does.
    Vec3 settled_in_square(const ImpactSolution& solution) const {
        const Mat3& k = solution.response;
        const auto missing = [&](const Vec3& j, const Vec3& axis) {
            return glm::dot(axis, k * (solution.grip_impulse - j)) / glm::dot(axis, k * axis);
        };
        const std::array<Vec3, 2> axes = square_axes();
        Vec3 j(0);
        for (int pass = 0; pass < 60; ++pass) {
            j += missing(j, n_) * n_;
            const double limit = limit_for(glm::dot(j, n_));
            for (const Vec3& axis : axes)
                j = across(j, axis) + std::clamp(glm::dot(j, axis) + missing(j, axis), -limit, limit) * axis;
        }
        return j;
    }

    Vec3 solve_together(const Vec3& v) const {
        std::array<ImpactSide, 2> sides = masses_;
        sides[0].velocity = v;
        if (faults_.no_inertia_in_normal) sides[0].inverse_inertia = sides[1].inverse_inertia = Mat3(0);
        const double e = faults_.rebound == Faults::Rebound::e_alone ? given_.e - 1 : given_.e;
        ImpactSolution solution = solve_impact(sides[0], sides[1], n_, {e, given_.f, given_.mu});
        if (method_ == Method::coupled_unlowered && solution.e_used != e) keep_e(solution, e);

        double j_n = glm::dot(solution.impulse, n_);
        Vec3 friction = across(solution.impulse, n_);
        const Vec3 t = direction_or_zero(across(v, n_), glm::length(v));
        if (faults_.full_friction == Faults::Full::with_rebound) {
            j_n = (1 + solution.e_used) * glm::dot(v, n_) / glm::dot(n_, solution.response * (n_ + given_.mu * t));
        }
        if (faults_.full_friction != Faults::Full::no) {
            friction = limit_for(j_n) *
                       (faults_.full_friction == Faults::Full::along_friction ? direction_or_zero(friction, j_n) : t);
        }
        if (faults_.normal_mass_for_tangent) {
            friction = std::min((1 - given_.f) * glm::dot(v, t) / tangent_response(t), limit_for(j_n)) * t;
        }
        if (faults_.square == Faults::Square::in_turn) return settled_in_square(solution);
        if (faults_.square == Faults::Square::each_axis) j_n = glm::dot(solution.grip_impulse, n_);
        if (faults_.square != Faults::Square::no) friction = inside_square(solution.grip_impulse, limit_for(j_n));
        if (faults_.rebound >= Faults::Rebound::normal_scaled) j_n *= e / (1 + e);
        if (faults_.rebound == Faults::Rebound::all_scaled) friction *= e / (1 + e);
        return j_n * n_ + (faults_.friction_reversed ? -friction : friction);
    }

    Method method_;
    const Faults& faults_;
    const GivenImpact& given_;
    Vec3 n_;
    Velocities before_;
    std::array<ImpactSide, 2> masses_;
    std::array<ImpactSide, 2> updates_;
};

}  // namespace

Velocities run_engine(const EngineModel& model, const GivenImpact& given) { return ModelledEngine(model, given).run(); }

}  // namespace carom
