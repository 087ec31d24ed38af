#include "check/comparison.hpp"

#include "check/rules.hpp"

#include <algorithm>
#include <utility>

namespace carom {
namespace {

constexpr int settling_passes = 200;  // for the coupled answer at several points
constexpr double bound_margin = 6;    // rebound, friction and coupling can each magnify an error

std::vector<double*> numbers_in(GivenImpact& given) {
    std::vector<double*> numbers{&given.e, &given.f, &given.mu, &given.step.dt};
    const auto add = [&](Vec3& v) { numbers.insert(numbers.end(), {&v.x, &v.y, &v.z}); };
    add(given.point);
    add(given.normal);
    for (StepPoint& point : given.points) {
        numbers.push_back(&point.depth);
        for (Vec3* v : {&point.point, &point.normal, &point.warm_impulse}) add(*v);
    }
    for (GivenBody& body : given.bodies) {
        Quat& q = body.state.orientation;
        numbers.insert(numbers.end(), {&body.mass, &q.w, &q.x, &q.y, &q.z});
        for (Vec3* v :
             {&body.moments, &body.products, &body.state.position, &body.state.velocity, &body.state.angular_velocity})
            add(*v);
    }
    return numbers;
}

void read_in_terms(LoggedImpact& record, std::size_t body, const LogTerms& terms) {
    GivenBody& own = record.given.bodies[body];
    GivenBody& spread = record.given_spread.bodies[body];
    if (const std::optional<EulerAngles>& euler = record.euler[body]; euler && !terms.euler_order.empty()) {
        const Vec3& a = euler->angles;
        const Vec3 angles = terms.euler_roll_about_x ? Vec3(a.z, a.x, a.y) : a;
        own.state.orientation =
            euler_turn(euler->is_in_degrees || terms.euler_in_degrees ? glm::radians(angles) : angles,
                       euler->order.empty() ? terms.euler_order : euler->order);
    }
    for (Quat* q : {&spread.state.orientation, &own.state.orientation}) {
        if (terms.w_last && own.state.orientation != Quat(1, 0, 0, 0)) *q = Quat(q->z, q->w, q->x, q->y);
    }
    const double unit = terms.degrees ? glm::radians(1.0) : 1;
    for (Vec3* spin : {&own.state.angular_velocity, &record.after[2 * body + 1]}) {
        *spin *= terms.spin_reversed ? -unit : unit;
        if (terms.spin_in_body_axes) *spin = own.axes() * *spin;
    }
    spread.state.angular_velocity *= unit;
    record.after_spread[2 * body + 1] *= unit;
    if (terms.mass_inverted && !own.is_static()) {
        spread.mass /= square(own.mass);
        own.mass = 1 / own.mass;
    }
}

double relative_spread(double spread, double value) { return value > 0 && std::isfinite(value) ? spread / value : 0; }

}  // namespace

Comparison::Comparison(LoggedImpact record, double tolerance, const LogTerms& terms)
    : record_(std::move(record)), tolerance_(tolerance) {
    for (const std::size_t body : {0U, 1U}) {
        if (terms != LogTerms()) read_in_terms(record_, body, terms);
    }
    if (!given().is_whole_step()) record_.given = facing_closing(std::move(record_.given));
    const GivenImpact& spread = record_.given_spread;
    const Velocities before = motion_before(given());
    blur_ = glm::length(spread.normal) + spread.e + relative_spread(spread.mu, given().mu) + spread.f;
    speed_blur_ = (glm::length(spread.normal) + record_.arithmetic) * glm::length(relative_velocity(given(), before));
    if (const StepSettings& step = given().step; step.dt > 0) {
        speed_blur_ += spread.step.dt * glm::length(step.gravity);
        for (std::size_t p = 0; p < spread.points.size(); ++p)
            speed_blur_ +=
                (spread.points[p].depth + std::abs(given().points[p].depth) * spread.step.dt / step.dt) / step.dt;
    }
    for (const std::size_t i : {0U, 2U}) {
        const GivenBody& body = given().bodies[i / 2];
        const GivenBody& off = spread.bodies[i / 2];
        const double arm = glm::distance(given().point, body.state.position);
        const double arm_off = glm::length(spread.point) + glm::length(off.state.position);
        speed_blur_ += glm::length(off.state.velocity) + glm::length(before[i + 1]) * arm_off;
        if (body.is_static()) continue;
        speed_blur_ += glm::length(off.state.angular_velocity) * arm;
        blur_ += off.mass / body.mass + relative_spread(arm_off, arm) + glm::length(off.state.orientation);
        double ease = 0;
        for (int axis = 0; axis < 3; ++axis) {
            blur_ += relative_spread(off.moments[axis] + off.products[axis], body.moments[axis]) / 3;
            ease += 1 / body.moments[axis] / 3;
        }

        // What the engine's own arithmetic and the printing of its results may add.
        const double change = is_finite() ? glm::distance(record_.after[i], before[i] + kick_of(given(), {})) : 0;
        least_[i] = record_.after_spread[i] + record_.arithmetic * (glm::length(before[i]) + change);
        least_[i + 1] = record_.after_spread[i + 1] +
                        record_.arithmetic * (glm::length(before[i + 1]) + change * body.mass * arm * ease);
    }
}

const Velocities& Comparison::right() const {
    if (!right_) {
        const Method method{given().has_several_points() ? Scheme::accumulated : Scheme::law};
        right_ = run_engine({method}, given(), {.passes = settling_passes});
    }
    return *right_;
}

Velocities Comparison::theirs() const {
    Velocities motion = right();
    for (std::size_t i = 0; i < 4; ++i) motion[i] = record_.is_logged[i] ? record_.after[i] : motion[i];
    return motion;
}

const Tolerances& Comparison::tolerances() const {
    if (!tolerances_)
        tolerances_ = tolerances_of([](const GivenImpact& moved) { return run_engine({{Scheme::once}}, moved); });
    return *tolerances_;
}

// Moves each input by as much as it may be off, and sees how far the results move.
Tolerances Comparison::tolerances_of(const std::function<Velocities(const GivenImpact&)>& run) const {
    GivenImpact moved = given();
    GivenImpact spread = record_.given_spread;
    const Velocities centre = run(moved);
    const std::vector<double*> numbers = numbers_in(moved);
    const std::vector<double*> spreads = numbers_in(spread);
    Tolerances sum{};
    Tolerances squares{};
    for (std::size_t k = 0; k < numbers.size(); ++k) {
        if (*spreads[k] == 0) continue;
        const double kept = std::exchange(*numbers[k], *numbers[k] + *spreads[k]);
        const Velocities result = run(moved);
        *numbers[k] = kept;
        for (std::size_t i = 0; i < 4; ++i) {
            const double shift = glm::distance(result[i], centre[i]);
            sum[i] += std::isfinite(shift) ? shift : 0;
            squares[i] += std::isfinite(shift) ? square(shift) : 0;
        }
    }

    // Many roundings are never all at their worst: three times the root of the squares is five standard deviations.
    Tolerances out = least_;
    for (std::size_t i = 0; i < 4; ++i) out[i] += std::min(1.1 * sum[i], 3 * std::sqrt(squares[i]));
    return out;
}

double Comparison::relative_bound() const { return bound_margin * (blur_ + record_.arithmetic + tolerance_); }

double Comparison::impulse_bound(double impulse, double mass) const {
    return impulse * relative_bound() + bound_margin * mass * (speed_blur_ + std::max(least_[0], least_[2]));
}

double Comparison::misfit(const Velocities& motion, const Tolerances& tolerances) const {
    double worst = 0;
    for (std::size_t i = 0; i < 4; ++i) {
        const double distance = record_.is_logged[i] ? glm::distance(motion[i], record_.after[i]) : 0;
        if (std::isnan(distance)) return infinity;
        if (distance > 0) worst = std::max(worst, distance / (tolerances[i] + 1e-300));
    }
    return worst;
}

bool Comparison::is_near(const Velocities& motion) const {
    if (misfit(motion, least_) <= 1) return true;
    for (const std::size_t i : {0U, 2U}) {
        const double change = glm::distance(record_.after[i], given().bodies[i / 2].state.velocity);
        if (record_.is_logged[i] && !(glm::distance(motion[i], record_.after[i]) <= impulse_bound(change, 1)))
            return false;
    }
    return misfit(motion, tolerances()) <= 1;
}

double Comparison::distance_from(const Velocities& motion) const {
    const Velocities before = motion_before(given());
    Velocities off{};
    Velocities change{};
    for (std::size_t i = 0; i < 4; ++i) {
        if (record_.is_logged[i]) off[i] = motion[i] - record_.after[i];
        change[i] = motion[i] - before[i] - (i % 2 == 0 ? kick_of(given(), {}) : Vec3(0));
    }
    const double energy = energy_of(given(), off);
    return energy == 0 ? 0 : std::sqrt(energy / energy_of(given(), change));
}

bool Comparison::is_finite() const {
    return std::all_of(record_.after.begin(), record_.after.end(),
                       [](const Vec3& v) { return std::isfinite(length_squared(v)); });
}

bool Comparison::has_no_slip() const {
    const auto slip = [&](const Velocities& motion) {
        return glm::length(across(relative_velocity(given(), motion), glm::normalize(given().normal)));
    };
    const Velocities pushed = run_engine({.method = {Scheme::once}, .habits = {.mu = 0}}, given());
    return std::min(slip(motion_before(given())), slip(pushed)) <= 4 * speed_blur_;
}

}  // namespace carom
