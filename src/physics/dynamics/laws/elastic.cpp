// The motion is integrated by velocity Verlet, in steps that are sized from the forces' own rates of change.
#include "dynamics/laws/elastic.hpp"

#include "core/assert.hpp"
#include "core/portable.hpp"
#include "dynamics/laws/spring_bed.hpp"
#include "dynamics/sliding.hpp"

#include <algorithm>
#include <span>

namespace carom {
namespace {

// The angle, in radians, through which a step takes the main contact's swing. Errors go as its square.
constexpr double swing_per_step = 0.025;
constexpr double step_growth = 1.25;
constexpr double stable_swing_squared = 2;  // Verlet's method needs (ω h)² below 4
constexpr double stable_damping = 0.7;      // and the damping's rate times h below 1

// Of the fastest closing speed. A point whose squeeze and motion are worth less than this has finished.
constexpr double finished_speed_share = 1e-4;
constexpr double longest_tail_share = 0.1;       // of the time so far, for which such a point may yet stay squeezed
constexpr double idle_impulse_share = 1e-9;      // of the largest; a point with less was squeezed only by rounding
constexpr double gripping_impulse_share = 0.02;  // of a point's normal impulse, taken while its centre stuck
constexpr double largest_correction = 0.03;      // an impulse that is further out than this was not followed properly

// A stack rings for a long time after the blow. Each time that this much work has gone, the steps grow and the speed
// that counts as finished rises, so that the faint remainder costs little.
constexpr double patient_work = 2000;

// Work is counted in springs. A point costs this many, and this many make one of the solver's units.
constexpr std::int64_t springs_per_point = 12;
constexpr std::int64_t springs_per_work = 30;

// c v, for a pair that closes at v and is to return e. With x = c v, the motion keeps x − ln(1 + x) the same at both
// ends of the impact, so x (1 + e) = ln((1 + x) / (1 − e x)).
double damping_for(double e) {
    constexpr double nearly_elastic = 1e-4;  // nearer to 1 than this, the series' first term beats the rounding
    constexpr int halvings = 36;
    if (1 - e < nearly_elastic) return 1.5 * (1 - e);
    double low = (1 - e) / e;
    double high = std::min(2 * low, 1 / e);
    for (int i = 0; i < halvings; ++i) {
        const double x = (low + high) / 2;
        (portable::log1p(x * (1 + e) / (1 - e * x)) > x * (1 + e) ? high : low) = x;
    }
    return low;
}

Vec3 velocity_at(const SqueezePoint& point, const Motion& a, const Motion& b) {
    return a.linear + glm::cross(a.angular, point.arm_a) - b.linear - glm::cross(b.angular, point.arm_b);
}

// How each body's motion changes when the points take these impulses, or how fast it does under these forces.
template <class AmountAt>
void respond(const Squeeze& squeeze, const AmountAt& amount_at, std::vector<Motion>& changes) {
    changes.assign(squeeze.bodies.size(), {});
    for (std::size_t i = 0; i < squeeze.points.size(); ++i) {
        const SqueezePoint& point = squeeze.points[i];
        const Vec3& amount = amount_at(i);
        if (amount == Vec3(0)) continue;
        add_to(changes[point.a], {-amount, glm::cross(amount, point.arm_a)});
        add_to(changes[point.b], {amount, glm::cross(point.arm_b, amount)});
    }
    for (std::size_t i = 0; i < changes.size(); ++i)
        changes[i] = velocity_change(squeeze.bodies[i].mobility, changes[i]);
}

class SqueezeFollower {
public:
    SqueezeFollower(Squeeze& squeeze, SqueezeTrace* trace) : squeeze_(squeeze), trace_(trace) {}

    bool follow(std::int64_t most_work) {
        if (!start()) return false;
        do {
            take_sample();
            if (work() > most_work || !(step_ > 0)) return false;
            size_step();
            take_step();
        } while (!has_finished());
        take_sample();
        return conclude();
    }

    std::int64_t work() const { return springs_moved_ / springs_per_work; }

private:
    struct Contact : SqueezeSample {
        Vec3 before{0};
        Vec3 acceleration{0};  // of v_ab
        Vec3 t{0};             // two directions across the normal
        Vec3 s{0};
        double stiffness = 0;        // k
        double shear_stiffness = 0;  // of the whole patch when it sticks, over √δ
        double k_n = 0;              // n·K n
        double k_t = 0;              // the rest of K's trace, which bounds the response across the normal
        bool strikes = false;        // its pair was closing at the start
        bool is_central = false;     // friction cannot change the closing speed
        double gripping_impulse = 0;
    };

    double haste() const { return std::max(1.0, static_cast<double>(work()) / patient_work); }

    // c. A light body that is pinned under a heavy blow is damped far beyond what stills it, and following that would
    // take thousands of steps. So in haste, a point that the blow is passed on to is damped no faster than it swings.
    double damping_at(std::size_t i, double depth) const {
        const Contact& contact = contacts_[i];
        const double own = squeeze_.points[i].damping;
        if (contact.strikes || haste() == 1) return own;
        return std::min(own, std::sqrt(1.5 / (contact.stiffness * contact.k_n * std::sqrt(depth))) / depth);
    }

    void describe(const SqueezePoint& point, Contact& contact) const {
        const SqueezeBody& a = squeeze_.bodies[point.a];
        const SqueezeBody& b = squeeze_.bodies[point.b];
        const Mat3 k = response_matrix({a.mobility.inverse_mass, a.mobility.inverse_inertia, point.arm_a},
                                       {b.mobility.inverse_mass, b.mobility.inverse_inertia, point.arm_b});
        contact.velocity = contact.before = velocity_at(point, a.before, b.before);
        contact.t = any_perpendicular(point.normal);
        contact.s = glm::cross(point.normal, contact.t);
        contact.stiffness = point.spring.stiffness();
        contact.shear_stiffness = point.mu > 0 ? 8 * point.spring.shear_modulus * std::sqrt(point.spring.radius) : 0;
        contact.k_n = glm::dot(point.normal, k * point.normal);
        contact.k_t = k[0][0] + k[1][1] + k[2][2] - contact.k_n;
        contact.is_central =
            point.mu == 0 || glm::length(across(k * point.normal, point.normal)) <= idle_impulse_share * contact.k_n;
    }

    bool start() {
        std::vector<SqueezePoint>& points = squeeze_.points;
        contacts_.resize(points.size());
        squeeze_.pairs.clear();
        for (std::size_t i = 0; i < points.size(); ++i) {
            describe(points[i], contacts_[i]);
            points[i].fastest = glm::dot(contacts_[i].before, points[i].normal);
            speed_ = std::max(speed_, points[i].fastest);
            if (i == 0 || points[i].a != points[i - 1].a || points[i].b != points[i - 1].b)
                squeeze_.pairs.push_back({.first_point = static_cast<int>(i)});
            ++squeeze_.pairs.back().point_count;
        }
        if (!(speed_ > 0)) return false;

        beds_.reserve(points.size());
        double last_e = 1;
        double last_damping = 0;
        for (SqueezedPair& pair : squeeze_.pairs) {
            const auto own = std::span(points).subspan(pair.first_point, pair.point_count);
            const double closing = std::ranges::max(own, {}, &SqueezePoint::fastest).fastest;
            // A pair that the blow has yet to reach is damped as if it took all of it.
            const bool strikes = closing > std::max(squeeze_.rest_speed, finished_speed_share * speed_);
            const double speed = strikes ? closing : speed_;
            pair.start = strikes ? 0 : infinity;
            if (own[0].e != last_e) last_damping = damping_for(std::max(last_e = own[0].e, least_elastic_e));
            for (SqueezePoint& point : own) {
                Contact& contact = contacts_[beds_.size()];
                contact.strikes = strikes;
                const double hertz_depth = portable::pow(1.25 * square(speed) / (contact.k_n * contact.stiffness), 0.4);
                point.damping = last_damping / speed;
                beds_.emplace_back(point.spring, std::sqrt(point.spring.radius * hertz_depth));
                if (!(hertz_depth > 0 && hertz_depth < infinity)) return false;
                if (point.fastest > 0) step_ = std::min(step_, swing_per_step * hertz_depth / point.fastest);
            }
        }
        springs_moved_ = 20 * springs_per_point * std::ssize(points);
        return true;
    }

    // Tries a longer step than the last, and shortens it by as much as its worst measure is too large. Each measure
    // grows at least as the square of the step.
    void size_step() {
        const double h = step_ * step_growth;
        const double allowed = swing_per_step * haste();
        double worst = 1;
        loads_.assign(squeeze_.bodies.size(), {});
        for (std::size_t i = 0; i < contacts_.size(); ++i) {
            const Contact& contact = contacts_[i];
            const SqueezePoint& point = squeeze_.points[i];
            const double closing = glm::dot(contact.velocity, point.normal);
            const double speeding = glm::dot(contact.acceleration, point.normal);
            const double depth = contact.depth + std::max(0.0, (closing + speeding * h / 2) * h);
            if (depth <= 0) continue;
            const double root = std::sqrt(depth);
            const double damping = damping_at(i, depth);
            const double damped = std::max(0.0, 1 + damping * closing);
            const double swing = 1.5 * contact.stiffness * root * contact.k_n * h * h;
            const double shear = contact.shear_stiffness * root * contact.k_t * h * h;
            const double drag = damping * contact.stiffness * depth * root * contact.k_n * h;
            // What the change of force within the step, and the change of that, do to the velocity.
            const double first = swing * damped * std::abs(closing) + drag * std::abs(speeding) * h;
            const double second = swing * std::abs(speeding) * h;
            const double sideways = shear * glm::length(across(contact.acceleration, point.normal)) * h / 8;
            worst = std::max(worst, (first + (second + sideways) / allowed) / (square(allowed) * speed_));
            for (const int body : {point.a, point.b}) {
                if (squeeze_.bodies[body].mobility.inverse_mass == 0) continue;
                loads_[body].swing += swing * std::max(damped, 1.0) + shear;
                loads_[body].drag += drag;
            }
        }
        for (const SqueezePoint& point : squeeze_.points) {
            worst = std::max({worst, (loads_[point.a].swing + loads_[point.b].swing) / stable_swing_squared,
                              square((loads_[point.a].drag + loads_[point.b].drag) / stable_damping)});
        }
        step_ = h / std::sqrt(worst);
    }

    Vec3 force_after(std::size_t i, const Vec3& shift, double closing) {
        Contact& contact = contacts_[i];
        const SqueezePoint& point = squeeze_.points[i];
        const bool was_apart = contact.depth <= 0;
        contact.depth += glm::dot(shift, point.normal);
        if (was_apart && contact.depth <= 0) return Vec3(0);
        const double depth = std::max(contact.depth, 0.0);
        const double damped = std::max(0.0, 1 + damping_at(i, depth) * closing);
        const Vec3 push = contact.stiffness * depth * std::sqrt(depth) * damped * point.normal;
        springs_moved_ += springs_per_point;
        if (point.mu == 0) return push;
        SpringBed& bed = beds_[i];
        const SpringBed::Vec2 friction =
            bed.move(std::sqrt(point.spring.radius * depth), {glm::dot(shift, contact.t), glm::dot(shift, contact.s)},
                     std::min(point.mu, largest_followed_mu) * damped);
        contact.stuck_radius = bed.stuck_radius();
        springs_moved_ += bed.springs_in_use();
        return push + friction.x * contact.t + friction.y * contact.s;
    }

    void take_step() {
        const double h = step_;
        time_ += h;
        for (std::size_t i = 0; i < contacts_.size(); ++i) {
            Contact& contact = contacts_[i];
            const Vec3& n = squeeze_.points[i].normal;
            const double closing_after = glm::dot(contact.velocity + contact.acceleration * h, n);
            contact.velocity += contact.acceleration * (h / 2);
            const Vec3 force = force_after(i, contact.velocity * h, closing_after);
            const Vec3 impulse = (contact.force + force) * (h / 2);
            contact.impulse += impulse;
            contact.force = force;
            if (contact.stuck_radius > 0) contact.gripping_impulse += glm::dot(impulse, n);
        }
        respond(
            squeeze_, [&](std::size_t i) -> const Vec3& { return contacts_[i].force; }, changes_);
        for (std::size_t i = 0; i < contacts_.size(); ++i) {
            Contact& contact = contacts_[i];
            SqueezePoint& point = squeeze_.points[i];
            contact.acceleration = velocity_at(point, changes_[point.a], changes_[point.b]);
            contact.velocity += contact.acceleration * (h / 2);
            point.fastest = std::max(point.fastest, glm::dot(contact.velocity, point.normal));
        }
        springs_moved_ += springs_per_point * std::ssize(contacts_);
        for (SqueezedPair& pair : squeeze_.pairs) measure(pair);
    }

    // Until the end, `duration` holds the time at which the surfaces are due to come apart.
    void measure(SqueezedPair& pair) const {
        double force = 0;
        for (int i = pair.first_point; i < pair.first_point + pair.point_count; ++i) {
            const Contact& contact = contacts_[i];
            const Vec3& n = squeeze_.points[i].normal;
            if (contact.depth <= 0) continue;
            const double parting = -glm::dot(contact.velocity, n);
            force += glm::dot(contact.force, n);
            pair.depth = std::max(pair.depth, contact.depth);
            if (pair.start > time_ && glm::dot(contact.impulse, n) * contact.k_n > finished_speed_share * speed_)
                pair.start = time_ - step_;
            const double tail = parting > 0 ? std::min(contact.depth / parting, longest_tail_share * time_) : 0;
            pair.duration = time_ + tail;
        }
        pair.peak_force = std::max(pair.peak_force, force);
    }

    // Points that are apart and closing do not hold it up: they meet in the scene's next round.
    bool has_finished() const {
        const double faint = finished_speed_share * speed_ * square(haste());
        for (std::size_t i = 0; i < contacts_.size(); ++i) {
            const Contact& contact = contacts_[i];
            if (contact.depth <= 0) continue;
            const double closing = std::max(0.0, glm::dot(contact.velocity, squeeze_.points[i].normal));
            const double stored = 0.4 * contact.stiffness * square(contact.depth) * std::sqrt(contact.depth);
            if (square(closing) + 2 * contact.k_n * stored > square(faint)) return false;
        }
        return true;
    }

    void take_sample() {
        if (trace_ == nullptr) return;
        trace_->times.push_back(time_);
        trace_->samples.insert(trace_->samples.end(), contacts_.begin(), contacts_.end());
    }

    // The integration leaves an error of about one part in ten thousand. All the impulses are scaled by one factor,
    // which keeps momentum, so that what is known exactly holds exactly: a lone central hit returns e, an impact with
    // no damping or friction keeps its energy, and no impact adds any.
    double correction() const {
        const std::vector<Motion> after = squeeze_.motions_after();
        double taken = 0;
        double given_back = 0;
        double lone = 1;
        int pushing = 0;
        bool lossless = true;
        for (std::size_t i = 0; i < contacts_.size(); ++i) {
            const SqueezePoint& point = squeeze_.points[i];
            const Contact& contact = contacts_[i];
            const double j_n = glm::dot(point.impulse, point.normal);
            if (j_n == 0) continue;
            ++pushing;
            taken += glm::dot(point.impulse, contact.before);
            given_back += glm::dot(point.impulse, contact.before - velocity_at(point, after[point.a], after[point.b]));
            if (contact.is_central) lone = (1 + point.e) * glm::dot(contact.before, point.normal) / (contact.k_n * j_n);
            lossless = lossless && point.e == 1 &&
                       glm::length(across(point.impulse, point.normal)) <= idle_impulse_share * j_n;
        }
        const double keeps_energy = 2 * taken / given_back;
        return lossless ? keeps_energy : std::min(keeps_energy, pushing == 1 ? lone : 1);
    }

    bool conclude() {
        double largest = 0;
        for (const Contact& contact : contacts_) largest = std::max(largest, glm::length(contact.impulse));
        for (std::size_t i = 0; i < contacts_.size(); ++i) {
            const Contact& contact = contacts_[i];
            SqueezePoint& point = squeeze_.points[i];
            point.impulse = glm::length(contact.impulse) > idle_impulse_share * largest ? contact.impulse : Vec3(0);
            point.grips = contact.gripping_impulse > gripping_impulse_share * glm::dot(contact.impulse, point.normal);
        }
        const double scale = correction();
        if (!(std::abs(scale - 1) < largest_correction)) return false;
        for (SqueezePoint& point : squeeze_.points) point.impulse *= scale;
        for (SqueezedPair& pair : squeeze_.pairs) {
            if (pair.start == infinity) pair.start = 0;
            pair.duration -= pair.start;
            pair.peak_force *= scale;
        }
        if (trace_ == nullptr) return true;
        for (std::size_t i = 0; i < trace_->samples.size(); ++i) {
            SqueezeSample& sample = trace_->samples[i];
            sample.force *= scale;
            sample.impulse *= scale;
            sample.velocity += (scale - 1) * (sample.velocity - contacts_[i % contacts_.size()].before);
        }
        return true;
    }

    // The sums, over a body's points, that bound how fast it can swing and be damped.
    struct Load {
        double swing = 0;
        double drag = 0;
    };

    Squeeze& squeeze_;
    SqueezeTrace* trace_;
    std::vector<Contact> contacts_;
    std::vector<SpringBed> beds_;
    std::vector<Load> loads_;
    std::vector<Motion> changes_;
    double speed_ = 0;  // the fastest closing speed at the start
    double time_ = 0;
    double step_ = infinity;
    std::int64_t springs_moved_ = 0;
};

}  // namespace

const SqueezedPair& Squeeze::pair_of(BodyId one, BodyId other) const {
    const auto found = std::ranges::find_if(pairs, [&](const SqueezedPair& pair) {
        const SqueezePoint& point = points[pair.first_point];
        return std::minmax(bodies[point.a].id, bodies[point.b].id) == std::minmax(one, other);
    });
    CAROM_ASSERT(found != pairs.end());
    return *found;
}

std::vector<Motion> Squeeze::motions_after() const {
    std::vector<Motion> motions;
    respond(
        *this, [&](std::size_t i) -> const Vec3& { return points[i].impulse; }, motions);
    for (std::size_t i = 0; i < motions.size(); ++i) add_to(motions[i], bodies[i].before);
    return motions;
}

bool follow_squeeze(Squeeze& squeeze, std::int64_t most_work, std::int64_t& work, SqueezeTrace* trace) {
    SqueezeFollower follower(squeeze, trace);
    const bool followed = follower.follow(most_work);
    work += follower.work();
    return followed;
}

LoneImpact solve_lone_impact(const ImpactSide& a, const ImpactSide& b, const Vec3& normal, Coefficients pair,
                             LawKind law, const ContactSpring& spring) {
    const auto body = [](BodyId id, const ImpactSide& side) {
        return SqueezeBody{id, {side.inverse_mass, side.inverse_inertia}, {side.velocity, side.angular_velocity}};
    };
    pair.f = impact_f(law, pair.f);
    if (law == LawKind::elastic) {
        Squeeze squeeze{.bodies = {body(0, a), body(1, b)},
                        .points = {{0, 1, a.arm, b.arm, normal, pair.e, pair.frictionless() ? 0 : pair.mu, spring}}};
        if (std::int64_t work = 0; follow_squeeze(squeeze, most_squeeze_work, work)) {
            ImpactSolution solution = impact_geometry(a, b, normal);
            solution.impulse = solution.grip_impulse = squeeze.points[0].impulse;
            solution.e_used = pair.e;
            if (!pair.frictionless())
                solution.state = squeeze.points[0].grips ? FrictionState::grip : FrictionState::slide;
            return {solution, law, std::make_shared<const Squeeze>(std::move(squeeze))};
        }
    }
    return {solve_impact(a, b, normal, pair, law), impact_law(law).kind};
}

// It has none of the rigid forms: the exact solver calls follow_squeeze, and falls back where that fails.
extern const ImpactLaw elastic_law{.kind = LawKind::elastic, .name = "elastic"};

}  // namespace carom
