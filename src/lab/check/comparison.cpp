#include "check/comparison.hpp"

#include <algorithm>
#include <numbers>

namespace carom {
namespace {

constexpr double least_sine_squared = 1e-4;  // an axis nearer to the normal than this gives no clear tangent

std::vector<double*> numbers_in(GivenImpact& given) {
    std::vector<double*> numbers{&given.e, &given.f, &given.mu};
    const auto add = [&](Vec3& v) { numbers.insert(numbers.end(), {&v.x, &v.y, &v.z}); };
    add(given.point);
    add(given.normal);
    for (GivenBody& body : given.bodies) {
        Quat& q = body.state.orientation;
        numbers.insert(numbers.end(), {&body.mass, &q.w, &q.x, &q.y, &q.z});
        for (Vec3* v :
             {&body.moments, &body.products, &body.state.position, &body.state.velocity, &body.state.angular_velocity})
            add(*v);
    }
    return numbers;
}

// What the engine's own arithmetic and the printing of its results may add.
Tolerances least_tolerances(const LoggedImpact& record, const GivenImpact& given, const Velocities& result) {
    const Velocities before = motion_before(given);
    Tolerances least{};
    for (const std::size_t i : {0U, 2U}) {
        const GivenBody& body = given.bodies[i / 2];
        if (body.is_static()) continue;
        const ImpactSide side = given_side(given, static_cast<int>(i / 2));
        const double change = glm::distance(result[i], before[i]);
        const Mat3& turn = side.inverse_inertia;
        const double spin_change =
            change * body.mass * glm::length(side.arm) * (turn[0][0] + turn[1][1] + turn[2][2]) / 3;
        least[i] = record.after_spread[i] + record.arithmetic * (glm::length(before[i]) + change);
        least[i + 1] = record.after_spread[i + 1] + record.arithmetic * (glm::length(before[i + 1]) + spin_change);
    }
    return least;
}

}  // namespace

Comparison::Comparison(const LoggedImpact& record)
    : record_(&record), given_(facing_closing(record.given)), right_(run_engine({}, given_)), theirs_(right_) {
    for (std::size_t i = 0; i < 4; ++i) theirs_[i] = record.is_logged[i] ? record.after[i] : right_[i];

    // Most records of a right engine pass before the costly part.
    tolerances_ = least_tolerances(record, given_, right_);
    if (!is_near(right_)) tolerances_ = tolerances_of({});
}

Vec3 Comparison::their_impulse() const {
    return impulse_shown(given_, theirs_, given_.bodies[0].mass <= given_.bodies[1].mass ? 0 : 1);
}

double Comparison::misfit(const Velocities& motion) const {
    double worst = 0;
    for (std::size_t i = 0; i < 4; ++i) {
        const double distance = record_->is_logged[i] ? glm::distance(motion[i], theirs_[i]) : 0;
        if (std::isnan(distance)) return infinity;
        if (distance > 0) worst = std::max(worst, distance / (tolerances_[i] + 1e-300));
    }
    return worst;
}

// Moves each input by as much as it may be off, and sees how far the results move.
Tolerances Comparison::tolerances_of(const EngineModel& model) const {
    const Velocities centre = run_engine(model, given_);
    GivenImpact moved = given_;
    GivenImpact spread = record_->given_spread;
    const std::vector<double*> numbers = numbers_in(moved);
    const std::vector<double*> spreads = numbers_in(spread);
    Tolerances sum{};
    Tolerances squares{};
    for (std::size_t k = 0; k < numbers.size(); ++k) {
        if (*spreads[k] == 0) continue;
        const double kept = *numbers[k];
        *numbers[k] = kept + *spreads[k];
        const Velocities above = run_engine(model, moved);
        *numbers[k] = kept - *spreads[k];
        const Velocities below = run_engine(model, moved);
        *numbers[k] = kept;
        for (std::size_t i = 0; i < 4; ++i) {
            const double shift = std::fmax(glm::distance(above[i], centre[i]), glm::distance(below[i], centre[i]));
            sum[i] += std::isfinite(shift) ? shift : 0;
            squares[i] += std::isfinite(shift) ? square(shift) : 0;
        }
    }

    // Many roundings are never all at their worst: three times the root of the squares is five standard deviations.
    Tolerances out = least_tolerances(*record_, given_, centre);
    for (std::size_t i = 0; i < 4; ++i) out[i] += std::min(1.1 * sum[i], 3 * std::sqrt(squares[i]));
    return out;
}

// A model may be more sensitive than the law. But where it jumps, as at zero slip, it must not pass for anything.
bool Comparison::within_reach(const EngineModel& model, double tolerances, double share) const {
    const Velocities result = run_engine(model, given_);
    const Velocities before = motion_before(given_);
    const auto within = [&](const auto& tolerance) {
        for (std::size_t i = 0; i < 4; ++i) {
            if (record_->is_logged[i] && !(glm::distance(result[i], theirs_[i]) <= tolerance(i))) return false;
        }
        return true;
    };
    if (is_near(result)) return true;
    if (!within(
            [&](std::size_t i) { return tolerances * tolerances_[i] + share * glm::distance(theirs_[i], before[i]); }))
        return false;
    const Tolerances own = tolerances_of(model);
    return within([&](std::size_t i) { return own[i]; });
}

bool Comparison::reproduces(const EngineModel& model) const { return within_reach(model, 10, 0.02); }

std::vector<Method> Comparison::methods() const {
    std::vector<Method> all{Method::coupled,
                            Method::slip_before,
                            Method::slip_after,
                            Method::tangent_before,
                            Method::coupled_unlowered,
                            Method::aim_before,
                            Method::aim_and_tangent_before};
    if (given_.f == 0) std::erase_if(all, [](Method method) { return method >= Method::aim_before; });
    return all;
}

std::optional<Method> Comparison::sound_method() const {
    for (const Method method : methods()) {
        if (method != Method::coupled_unlowered && within_reach({method, {}}, 8, 0.002)) return method;
    }
    return std::nullopt;
}

std::vector<Vec3> Comparison::usual_axes() const {
    std::vector<Vec3> axes;
    const Vec3& n = given_.normal;
    const auto add = [&](const Vec3& axis) {
        if (length_squared(across(axis, n)) > least_sine_squared) axes.insert(axes.end(), {axis, glm::cross(n, axis)});
    };
    for (const Vec3& axis : {Vec3(1, 0, 0), Vec3(0, 1, 0), Vec3(0, 0, 1)}) add(axis);

    // The basis without a branch, of Frisvad and of Duff and others.
    const double sign = std::copysign(1.0, n.z);
    add({1 - sign * n.x * n.x / (sign + n.z), -sign * n.x * n.y / (sign + n.z), -sign * n.x});
    return axes;
}

// The misfit has several dips as the axis turns, and the deepest may lie between two coarse steps.
std::vector<Vec3> Comparison::best_axes(EngineModel model) const {
    constexpr std::size_t coarse_steps = 90;
    constexpr std::size_t most_dips = 4;
    constexpr double coarse_step = std::numbers::pi / coarse_steps;
    const Vec3 first = any_perpendicular(given_.normal);
    const auto axis_at = [&](double angle) {
        return std::cos(angle) * first + std::sin(angle) * glm::cross(given_.normal, first);
    };
    using Attempt = std::pair<double, double>;  // the misfit, and the angle
    const auto attempt = [&](double angle) {
        model.faults.square_axis = axis_at(angle);
        return Attempt(misfit(run_engine(model, given_)), angle);
    };
    std::array<Attempt, coarse_steps> coarse;
    for (std::size_t i = 0; i < coarse_steps; ++i) coarse[i] = attempt(static_cast<double>(i) * coarse_step);
    std::vector<Attempt> dips;
    for (std::size_t i = 0; i < coarse_steps; ++i) {
        if (coarse[i] < coarse[(i + 1) % coarse_steps] && coarse[i] < coarse[(i + coarse_steps - 1) % coarse_steps])
            dips.push_back(coarse[i]);
    }
    std::sort(dips.begin(), dips.end());
    dips.resize(std::min(dips.size(), most_dips));

    // Friction beyond the cone lies on a side of the square, which leaves two angles.
    const Vec3 impulse = their_impulse();
    const double reach = given_.mu * glm::dot(impulse, given_.normal) / glm::length(across(impulse, given_.normal));
    if (reach > 0 && reach < 1) {
        const double along = std::atan2(glm::dot(impulse, glm::cross(given_.normal, first)), glm::dot(impulse, first));
        for (const double side : {-1.0, 1.0}) {
            const double angle = along + side * std::acos(reach);
            dips.push_back(std::min(attempt(angle), attempt(angle + std::numbers::pi / 2)));
        }
    }
    std::vector<Vec3> axes;
    for (Attempt best : dips) {
        for (int halving = 1; halving <= 26; ++halving) {
            const double step = std::ldexp(coarse_step, -halving);
            best = std::min({best, attempt(best.second - step), attempt(best.second + step)});
        }
        axes.push_back(axis_at(best.second));
    }
    return axes;
}

bool Comparison::find_square_axis(EngineModel& model, bool any_axes) const {
    const auto any_fits = [&](const std::vector<Vec3>& axes) {
        return std::any_of(axes.begin(), axes.end(), [&](const Vec3& axis) {
            model.faults.square_axis = axis;
            return reproduces(model);
        });
    };
    return !record_->is_flat && (any_fits(usual_axes()) || (any_axes && any_fits(best_axes(model))));
}

std::optional<Fit> Comparison::fit(Mistake mistake, bool any_axes) const {
    for (const MistakeVariant& variant : mistake_variants()) {
        if (variant.mistake != mistake) continue;
        Fit fit{&variant, {}};
        variant.make(fit.model.faults);
        for (const Method method : methods()) {
            fit.model.method = method;
            if (mistake == Mistake::square_cone ? find_square_axis(fit.model, any_axes) : reproduces(fit.model))
                return fit;
        }
    }
    return std::nullopt;
}

bool Comparison::fits_round_cone_on_two_axes() const {
    using Square = Faults::Square;
    for (const Square square : {Square::both_axes, Square::each_axis, Square::in_turn}) {
        for (const Method method : {Method::slip_after, Method::slip_before}) {
            EngineModel model{method, {.square = square, .square_made_round = true}};
            if (find_square_axis(model, square != Square::both_axes)) return true;
        }
    }
    return false;
}

std::optional<std::array<Mistake, 2>> Comparison::fit_pair() const {
    std::vector<const MistakeVariant*> plain;
    for (const MistakeVariant& variant : mistake_variants()) {
        if (plain.empty() || plain.back()->mistake != variant.mistake) plain.push_back(&variant);
    }
    std::erase_if(plain, [](const MistakeVariant* variant) { return variant->mistake == Mistake::square_cone; });
    for (std::size_t i = 0; i < plain.size(); ++i) {
        for (std::size_t j = 0; j < i; ++j) {
            EngineModel model;
            plain[i]->make(model.faults);
            plain[j]->make(model.faults);
            for (const Method method : methods()) {
                model.method = method;
                if (reproduces(model)) return {{plain[j]->mistake, plain[i]->mistake}};
            }
        }
    }
    return std::nullopt;
}

}  // namespace carom
