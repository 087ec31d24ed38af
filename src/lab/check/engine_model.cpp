// How a modelled engine sees a contact, and how it applies an impulse. engine_solver.cpp finds that impulse.
#include "check/engine_model.hpp"

#include "dynamics/sliding.hpp"

namespace carom {
namespace {

// The matrix that takes x to v × x.
Mat3 crossing(const Vec3& v) { return {0, v.z, -v.y, -v.z, 0, v.x, v.y, -v.x, 0}; }

Vec3 lever_of(const GivenImpact& given, const Vec3& point, std::size_t body, Lever kind) {
    if (kind == Lever::from_origin) return point;
    const Vec3& centre = given.bodies[kind == Lever::from_other ? 1 - body : body].state.position;
    if (kind == Lever::centre) return centre;
    return kind == Lever::reversed ? centre - point : point - centre;
}

Mat3 turned_tensor(const GivenBody& body, const Mat3& own, Faults::Tensor kind) {
    if (kind == Faults::Tensor::body || body.is_static()) return own;
    const Mat3 axes = body.axes();
    if (kind == Faults::Tensor::turned_out) return axes * own;
    if (kind == Faults::Tensor::turned_in) return own * glm::transpose(axes);
    return kind == Faults::Tensor::world ? axes * own * glm::transpose(axes) : glm::transpose(axes) * own * axes;
}

// One Newton step of the implicit form of Euler's equations, which is how engines keep tumbling stable.
Vec3 gyroscopic_change(const GivenBody& body, double dt) {
    if (!std::isfinite(length_squared(body.moments))) return Vec3(0);
    const Mat3 inertia = symmetric_tensor(body.moments, body.products);
    const Vec3 spin = glm::transpose(body.axes()) * body.state.angular_velocity;
    const Mat3 slope = inertia + dt * (crossing(spin) * inertia - crossing(inertia * spin));
    return body.axes() * (glm::inverse(slope) * (-dt * glm::cross(spin, inertia * spin)));
}

Vec3 seen_velocity(const GivenImpact& given, const Faults& faults, const Vec3& point, const Velocities& motion,
                   bool is_crossed) {
    Vec3 seen = motion[0] - motion[2];
    for (const std::size_t i : {0U, 1U}) {
        const double sign = (i == 0 ? 1 : -1) * (is_crossed ? faults.cross_order[i] : 1);
        seen += sign * glm::cross(motion[2 * i + 1], lever_of(given, point, i, faults.lever_in_velocity[i]));
    }
    return seen;
}

// The normal and friction may each have their own idea of the velocity.
Vec3 seen_at(const GivenImpact& given, const Faults& faults, const StepPoint& at, const Velocities& motion,
             bool is_change) {
    const bool is_crossed = !is_change || !faults.cross_order_at_first_only;
    const Vec3 seen = seen_velocity(given, faults, at.point, motion, is_crossed);
    if (!faults.cross_order_in_friction_only) return seen;
    return across(seen, at.normal) +
           glm::dot(seen_velocity(given, faults, at.point, motion, false), at.normal) * at.normal;
}

void find_responses(EngineContact::Point& point, const GivenImpact& given, const Faults& faults, const Vec3& place,
                    const InverseInertias& tensors) {
    double linear = 0;
    Mat3 angular(0);
    for (const std::size_t i : {0U, 1U}) {
        linear += given.bodies[i].is_static() ? faults.static_inverse_mass : 1 / given.bodies[i].mass;
        if (given.bodies[i].is_static()) continue;
        const Mat3 arm = crossing(lever_of(given, place, i, faults.lever_in_masses[i]));
        angular -= faults.inertia_outside ? tensors[i] * arm * arm : arm * tensors[i] * arm;
    }
    const Mat3 whole = Mat3(linear) + glm::transpose(point.frame) * angular * point.frame;
    point.response = faults.no_inertia_in_normal ? Mat3(linear) : whole;
    point.tangent_response = faults.normal_mass_for_tangent ? Mat3(point.response[0][0])
                             : faults.no_inertia_in_tangent ? Mat3(linear)
                                                            : whole;
}

// The logged normal may point either way. Only a bias or another point can push bodies that are not closing.
bool is_reversed(const GivenImpact& given, const Engine& engine, const Velocities& motion, const Vec3& push) {
    const bool is_pushed = push != Vec3(0);
    if (given.is_whole_step() || engine.habits.has_bias)
        return (is_pushed ? glm::dot(push, given.normal) : normal_towards_b(given)) < 0;
    const Vec3 seen = is_pushed
                          ? seen_at(given, engine.faults, {given.point, glm::normalize(given.normal)}, motion, false)
                          : relative_velocity(given, motion);
    return glm::dot(seen, given.normal) < 0;
}

}  // namespace

InverseInertias logged_inertias(const GivenImpact& given) {
    if (!given.rotation) return {Mat3(0), Mat3(0)};
    return {given.bodies[0].inverse_inertia(), given.bodies[1].inverse_inertia()};
}

Vec3 kick_of(const GivenImpact& given, const Habits& habits) {
    return habits.kick.value_or(given.step.gravity * given.step.dt);
}

EngineContact::EngineContact(const GivenImpact& impact, const Engine& engine, const InverseInertias& inertias,
                             const Vec3& push)
    : given(&impact), faults(&engine.faults) {
    const Habits& habits = engine.habits;
    const Velocities before = motion_before(impact);
    InverseInertias in_masses{};
    unstruck = before;
    for (const std::size_t i : {0U, 1U}) {
        const GivenBody& body = impact.bodies[i];
        turning[i] = turned_tensor(body, inertias[i], faults->tensor_in_update);
        const bool is_same = faults->tensor_in_masses == faults->tensor_in_update;
        in_masses[i] = is_same ? turning[i] : turned_tensor(body, inertias[i], faults->tensor_in_masses);
        if (!body.is_static()) unstruck[2 * i] += kick_of(impact, habits);
        if (habits.is_gyroscopic) unstruck[2 * i + 1] += gyroscopic_change(body, impact.step.dt);
    }
    const Velocities& start = habits.kick_order == Habits::Kick::last ? before : unstruck;
    const double facing = is_reversed(impact, engine, start, push) ? -1 : 1;

    std::vector<StepPoint> places = impact.points;
    if (places.empty()) places.push_back({impact.point, impact.normal});
    for (StepPoint& place : places) {
        const Vec3 n = place.normal = facing * glm::normalize(place.normal);
        const Vec3 seen = seen_at(impact, *faults, place, start, false);
        const Vec3 t = slip_direction(seen, n);
        Point& point = points.emplace_back(Point{.frame = Mat3(n, t, glm::cross(n, t)), .depth = place.depth});
        point.slips = has_slip(seen, n);
        point.velocity = {glm::dot(seen, n), point.slips ? glm::dot(seen, t) : 0, 0};
        if (habits.friction_misses_tumbling) {
            const Vec3 slip =
                seen_at(impact, *faults, place, {start[0], before[1], start[2], before[3]}, false) * point.frame;
            point.velocity = {point.velocity.x, slip.y, slip.z};
        }
        if (habits.kick_order == Habits::Kick::unseen_by_bounce)
            point.unseen_closing = point.velocity.x - glm::dot(seen_at(impact, *faults, place, before, false), n);
        point.warm_impulse = place.warm_impulse * point.frame * (glm::dot(place.warm_impulse, n) < 0 ? -1.0 : 1.0);
        for (const std::size_t i : {0U, 1U})
            point.arms[i] = lever_of(impact, place.point, i, faults->lever_in_update[i]);
        find_responses(point, impact, *faults, place.point, in_masses);
    }

    couplings.resize(points.size() * points.size());
    for (std::size_t struck = 0; struck < points.size(); ++struck) {
        for (int axis = 0; axis < 3; ++axis) {
            const bool is_spared = axis == 0 ? faults->shares_in_friction_only : faults->shares_in_normal_only;
            Velocities change{};
            apply(change, points[struck], points[struck].frame[axis], !is_spared && !faults->shares_at_the_end);
            for (std::size_t seen = 0; seen < points.size(); ++seen) {
                Coupling& coupling = couplings[seen * points.size() + struck];
                (axis == 0 ? coupling.of_normal : coupling.of_friction[axis]) =
                    -seen_at(impact, *faults, places[seen], change, true) * points[seen].frame;
            }
        }
    }
}

void EngineContact::apply(Velocities& motion, const Point& point, const Vec3& impulse, bool with_shares) const {
    for (const std::size_t i : {0U, 1U}) {
        if (given->bodies[i].is_static()) continue;
        const double sign = i == 0 ? -1 : 1;
        motion[2 * i] += sign * (with_shares ? faults->velocity_share[i] : 1) / given->bodies[i].mass * impulse;
        motion[2 * i + 1] +=
            sign * (with_shares ? faults->spin_share[i] : 1) * (turning[i] * glm::cross(point.arms[i], impulse));
    }
}

Velocities EngineContact::motion_after(const PointImpulses& impulses) const {
    Velocities motion = unstruck;
    for (std::size_t p = 0; p < points.size(); ++p) {
        const Vec3& j = impulses[p];
        apply(motion, points[p], j.x * points[p].frame[0], !faults->shares_in_friction_only);
        apply(motion, points[p], points[p].frame * Vec3(0, j.y, j.z), !faults->shares_in_normal_only);
    }
    return motion;
}

Vec3 EngineContact::total(const PointImpulses& impulses) const {
    Vec3 sum = points[0].frame * impulses[0];
    for (std::size_t p = 1; p < points.size(); ++p) sum += points[p].frame * impulses[p];
    return sum;
}

Velocities run_engine(const Engine& engine, const GivenImpact& given, const Choices& choices) {
    const EngineContact contact(given, engine, logged_inertias(given), Vec3(0));
    return contact.motion_after(solve_as(contact, engine, choices).impulses);
}

}  // namespace carom
