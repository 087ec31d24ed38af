#include "check/engine_fit.hpp"

#include "core/portable.hpp"

#include <algorithm>
#include <numbers>

namespace carom {
namespace {

constexpr double least_sine_squared = 1e-4;   // an axis nearer to the normal than this gives no clear tangent
constexpr double tailored_margin = 3;         // in tolerances: a number taken from a result has that result's rounding
constexpr double most_sensitive = 8;          // a model that magnifies errors more than this times the usual is jumping
constexpr double kick_accuracy = 2e-5;        // of gravity that was inferred; it is all that a resting body feels
constexpr double least_inertia_error = 0.05;  // a fitted inertia nearer to the logged one would only soak up noise
constexpr int most_sharers = 8;

// The tangents that engines build from the normal, each as the first axis and as the second.
std::vector<Vec3> usual_axes(const Vec3& n) {
    std::vector<Vec3> axes{Vec3(0)};
    const auto add = [&](const Vec3& axis) {
        if (length_squared(across(axis, n)) < least_sine_squared) return;
        const Vec3 tangent = glm::normalize(across(axis, n));
        const auto is_same = [&](const Vec3& other) { return std::abs(glm::dot(other, tangent)) > 1 - 1e-12; };
        if (std::none_of(axes.begin(), axes.end(), is_same)) axes.insert(axes.end(), {tangent, glm::cross(n, tangent)});
    };
    for (const Vec3& axis : {Vec3(1, 0, 0), Vec3(0, 1, 0), Vec3(0, 0, 1)}) add(axis);

    // The basis without a branch, of Frisvad and of Duff and others.
    const double sign = std::copysign(1.0, n.z);
    add({1 - sign * n.x * n.x / (sign + n.z), -sign * n.x * n.y / (sign + n.z), -sign * n.x});
    return axes;
}

}  // namespace

// Tries the choices that an engine leaves open, the plainest first.
class EngineFitter::Attempt {
public:
    Attempt(const EngineFitter& fitter, const Reading& reading, const Method& method)
        : fitter_(fitter),
          reading_(reading),
          contact_(reading.contact),
          given_(*contact_.given),
          engine_(fitter.engine_) {
        engine_.method = method;
    }

    std::optional<Fit> find() {
        const Habits& habits = engine_.habits;
        const bool may_be_dead = contact_.points[0].velocity.x < habits.threshold_below && habits.threshold_below > 0;
        const int points = static_cast<int>(contact_.points.size());
        const int most = !habits.shares_impulse ? 1 : points > 1 ? points : most_sharers;
        for (int sharers = habits.shares_impulse ? points : 1; sharers <= most; ++sharers) {
            for (const bool bounces : {true, false}) {
                for (const bool grips : {false, true}) {
                    if ((!bounces && !may_be_dead) || (grips && habits.static_below == 0)) continue;
                    if (try_axes(
                            {.passes = given_.step.passes, .sharers = sharers, .bounces = bounces, .grips = grips}))
                        return found_;
                }
            }
        }
        return std::nullopt;
    }

private:
    const Vec3& normal() const { return contact_.points[0].frame[0]; }

    EngineSolution solve(const Choices& choices) const {
        const Vec3 sought = fitter_.impulse_.value_or(Vec3(0));
        return solve_as(contact_, engine_, choices, choices.passes == 0 ? &sought : nullptr);
    }

    double miss_of(const EngineSolution& solution) const {
        return fitter_.impulse_ ? glm::distance(contact_.total(solution.impulses), *fitter_.impulse_) : 0;
    }

    bool accepts(Choices choices, bool is_tailored) {
        const EngineSolution solution = solve(choices);
        if (!(miss_of(solution) <= fitter_.bound_)) return false;
        choices.passes = solution.passes;
        found_ = {choices, solution, contact_.points[0].velocity.x, is_tailored || reading_.is_tailored};

        const Comparison& comparison = fitter_.comparison_;
        const Velocities motion = contact_.motion_after(solution.impulses);
        const double margin = found_.is_tailored || engine_.habits.kick ? tailored_margin : 1;
        Tolerances least = comparison.least_tolerances();
        for (std::size_t i = 0; i < 4 && engine_.habits.kick; ++i) {
            const double arm = i % 2 == 0 ? 1 : glm::length(contact_.points[0].arms[i / 2]);
            if (arm > 0) least[i] += kick_accuracy * glm::length(*engine_.habits.kick) / arm;
        }
        if (comparison.misfit(motion, least) <= margin) return true;
        const double share = comparison.tolerance() + engine_.habits.slack;
        if (share > 0 && comparison.distance_from(motion) <= share) return true;
        const double misfit = comparison.misfit(motion, comparison.tolerances());
        if (misfit <= margin || !(misfit <= most_sensitive)) return misfit <= margin;
        const bool keeps_inertia = engine_.faults.inertia != Faults::Inertia::logged;
        const Tolerances own = comparison.tolerances_of([&](const GivenImpact& moved) {
            const EngineContact contact(moved, engine_, keeps_inertia ? reading_.inertias : logged_inertias(moved),
                                        fitter_.push_);
            return contact.motion_after(solve_as(contact, engine_, choices).impulses);
        });
        return comparison.misfit(motion, own) <= 1;
    }

    bool try_axes(Choices choices) {
        const bool has_axes = engine_.method.tangent >= Tangent::axes || engine_.faults.square;
        if (!has_axes) return try_biases(choices);
        for (const Vec3& axis : usual_axes(normal())) {
            choices.axis = axis;
            if (try_biases(choices)) return true;
        }
        return engine_.habits.has_own_axes && fitter_.impulse_ && try_any_axis(choices);
    }

    bool try_any_axis(Choices choices) {
        constexpr std::size_t coarse_steps = 48;
        constexpr int halvings = 22;
        constexpr double coarse_step = std::numbers::pi / coarse_steps;
        const Mat3& frame = contact_.points[0].frame;
        const auto turned = [&](double angle) {
            choices.axis = frame * Vec3(0, portable::cos(angle), portable::sin(angle));
            return choices;
        };

        // Friction beyond the cone lies on a side of the square, which leaves two angles.
        const Vec3 j = fitter_.push_ * frame;
        const double reach = given_.mu * j.x / portable::hypot(j.y, j.z);
        for (int side = 0; side < 4 && reach > 0 && reach < 1; ++side) {
            const double angle = portable::atan2(j.z, j.y) + (side % 2 == 0 ? 1 : -1) * portable::acos(reach);
            if (accepts(turned(angle + (side < 2 ? 0 : std::numbers::pi / 2)), true)) return true;
        }
        if (engine_.method.is_iterated()) return false;

        // The miss has several dips as the axis turns, and the deepest may lie between two coarse steps.
        const auto attempt = [&](double angle) { return std::pair(miss_of(solve(turned(angle))), angle); };
        std::array<std::pair<double, double>, coarse_steps> coarse;
        for (std::size_t i = 0; i < coarse_steps; ++i) coarse[i] = attempt(static_cast<double>(i) * coarse_step);
        for (std::size_t i = 0; i < coarse_steps; ++i) {
            auto best = coarse[i];
            const double next = coarse[(i + 1) % coarse_steps].first;
            const double last = coarse[(i + coarse_steps - 1) % coarse_steps].first;
            if (!(best.first < next && best.first < last && best.first < 0.75 * std::max(next, last))) continue;
            for (int halving = 1; halving <= halvings; ++halving) {
                const double step = std::ldexp(coarse_step, -halving);
                best = std::min({best, attempt(best.second - step), attempt(best.second + step)});
            }
            if (accepts(turned(best.second), true)) return true;
        }
        return false;
    }

    // The normal impulse is nearly linear in the bias, so the secant method finds the bias in a few steps.
    bool try_bias_from(Choices choices, double guess) {
        constexpr int most_steps = 5;
        const auto excess = [&](double bias) {
            choices.bias = bias;
            return glm::dot(contact_.total(solve(choices).impulses) - fitter_.push_, normal());
        };
        const double scale = glm::dot(fitter_.push_, normal());
        double old_bias = guess + 0.01 * scale * contact_.points[0].response[0].x;
        double old_excess = excess(old_bias);
        for (int step = 0; step < most_steps; ++step) {
            const double now = excess(guess);
            if (!(std::abs(now) > 1e-9 * scale) || now == old_excess) break;
            const double slope = (now - old_excess) / (guess - old_bias);
            old_bias = guess;
            guess -= now / slope;
            old_excess = now;
        }
        choices.bias = guess;
        return guess > 0 && accepts(choices, true);
    }

    bool try_biases(Choices choices) {
        if (accepts(choices, false)) return true;
        if (!engine_.habits.has_bias || fitter_.push_ == Vec3(0)) return false;

        // Where the normal is solved last, or the passes have settled, the bias is the parting speed beyond the bounce.
        const EngineContact::Point& point = contact_.points[0];
        const Vec3 j = fitter_.push_ * point.frame;
        const EngineContact::Coupling& own = contact_.couplings[0];
        const double parting = j.x * own.of_normal.x + (own.of_friction * j).x - point.velocity.x;
        const double guess =
            parting - (choices.bounces ? given_.e * std::max(point.velocity.x - point.unseen_closing, 0.0) : 0);
        if (!engine_.method.is_iterated() || choices.passes > 0) return try_bias_from(choices, guess);
        choices.bias = guess;
        if (guess > 0 && accepts(choices, true)) return true;
        for (const int passes : {2, 3, 4, 5, 6, 8, 10, 20}) {
            choices.passes = passes;
            if (!engine_.method.friction_first && engine_.method.tangent <= Tangent::first &&
                try_bias_from(choices, guess))
                return true;
        }
        return false;
    }

    const EngineFitter& fitter_;
    const Reading& reading_;
    const EngineContact& contact_;
    const GivenImpact& given_;
    Engine engine_;
    Fit found_;
};

EngineFitter::EngineFitter(const Comparison& comparison, const Engine& engine)
    : comparison_(comparison), engine_(engine) {
    const GivenImpact& given = comparison.given();
    const auto weight = [&](std::size_t i) {
        if (engine.faults.velocity_share[i] == 1) return given.bodies[i].mass;
        return infinity;
    };
    const std::size_t witness = weight(0) <= weight(1) ? 0 : 1;
    const Velocities& after = comparison.record().after;
    if (const double mass = weight(witness); std::isfinite(mass)) {
        impulse_ = impulse_shown(given, after, witness) + (witness == 0 ? mass : -mass) * kick_of(given, engine.habits);
        const double size = glm::length(*impulse_);
        bound_ = comparison.impulse_bound(size, mass) + 4 * engine.habits.slack * size;
        if (size > 2 * mass * comparison.least_tolerances()[2 * witness]) push_ = *impulse_;
    }
    if (engine.faults.inertia == Faults::Inertia::logged) {
        add_reading(logged_inertias(given), false);
    } else if (given.rotation) {
        add_other_inertias();
    }
}

void EngineFitter::add_reading(const InverseInertias& inertias, bool is_tailored) {
    EngineContact contact(comparison_.given(), engine_, inertias, push_);
    if (explains_changes(contact)) readings_.push_back({inertias, std::move(contact), is_tailored});
}

void EngineFitter::add_other_inertias() {
    const Faults& faults = engine_.faults;
    const LoggedImpact& record = comparison_.record();
    const InverseInertias logged = logged_inertias(record.given);
    InverseInertias other = logged;
    InverseInertias by_axis = logged;
    for (const std::size_t i : {0U, 1U}) {
        const GivenBody& body = record.given.bodies[i];
        if (body.is_static()) continue;
        const bool is_meant =
            !faults.scaled_shape || (record.shapes[i] && record.shapes[i]->kind == faults.scaled_shape);
        if (faults.inertia == Faults::Inertia::scaled && is_meant) other[i] /= faults.inertia_scale;
        if (faults.inertia == Faults::Inertia::one_or_logged) other[i] = Mat3(1);
        if (faults.inertia == Faults::Inertia::inverted && std::isfinite(length_squared(body.moments)))
            other[i] = symmetric_tensor(body.moments, body.products);
        if (faults.inertia != Faults::Inertia::any || !record.is_logged[2 * i + 1]) continue;

        // The impulse and the change of spin tell the inertia that was used.
        const Vec3 twist = glm::cross(record.given.point - body.state.position, i == 0 ? -push_ : push_) * body.axes();
        const Vec3 turn = (record.after[2 * i + 1] - body.state.angular_velocity) * body.axes();
        const Vec3 due = logged[i] * twist;
        const double noise = tailored_margin * comparison_.tolerances()[2 * i + 1];
        if (glm::distance(turn, due) < least_inertia_error * glm::length(due) + noise) continue;
        if (const double scale = glm::dot(turn, due) / length_squared(due); scale > 0) other[i] *= scale;
        for (int axis = 0; axis < 3; ++axis) {
            if (turn[axis] * twist[axis] > 0) by_axis[i][axis][axis] = turn[axis] / twist[axis];
        }
    }
    const bool is_fitted = faults.inertia == Faults::Inertia::any;
    if (!is_fitted && faults.inertia != Faults::Inertia::one_or_logged) return add_reading(other, false);

    // A fitted reading is given a wider margin, which the logged inertia must not borrow.
    add_reading(logged, false);
    if (other[0] != logged[0] && other[1] != logged[1]) {
        add_reading({other[0], logged[1]}, is_fitted);
        add_reading({logged[0], other[1]}, is_fitted);
    }
    if (other != logged) add_reading(other, is_fitted);
    if (by_axis != logged && !record.is_flat) add_reading(by_axis, true);
}

bool EngineFitter::explains_changes(const EngineContact& contact) const {
    if (!impulse_) return true;
    const LoggedImpact& record = comparison_.record();
    const EngineContact::Point& point = contact.points[0];
    const Velocities motion = contact.motion_after({*impulse_ * point.frame});
    for (std::size_t i = 0; i < 4; ++i) {
        if (!record.is_logged[i] || (i % 2 == 1 && contact.points.size() > 1)) continue;
        const Mat3& turning = contact.turning[i / 2];
        const double ease = i % 2 == 0
                                ? 1 / record.given.bodies[i / 2].mass
                                : glm::length(point.arms[i / 2]) *
                                      (glm::length(turning[0]) + glm::length(turning[1]) + glm::length(turning[2]));
        const double allowed = 2 * ease * bound_ + 2 * tailored_margin * comparison_.least_tolerances()[i];
        if (!(glm::distance(motion[i], record.after[i]) <= allowed)) return false;
    }
    return true;
}

std::optional<Fit> EngineFitter::fit(const Method& method) const {
    if (method.is_direct() && comparison_.given().has_several_points()) return std::nullopt;
    for (const Reading& reading : readings_) {
        if (const std::optional<Fit> fit = Attempt(*this, reading, method).find()) return fit;
    }
    return std::nullopt;
}

std::optional<Fit> fit_engine(const Comparison& comparison, const Engine& engine) {
    return EngineFitter(comparison, engine).fit(engine.method);
}

}  // namespace carom
