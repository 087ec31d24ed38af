// Finds the impulse as a modelled engine would. All vectors are in a point's own frame: x is the normal.
#include "check/engine_model.hpp"
#include "dynamics/sliding.hpp"

#include <algorithm>

namespace carom {
namespace {

constexpr int most_passes = 100;
constexpr double settled_share = 1e-7;   // of the impulse; a pass that changes less is the last
constexpr double slowest_approach = 30;  // the way that passes have still to go, over the last step

const Vec3 own_normal(1, 0, 0);

Vec3 tangential(const Vec3& v) { return {0, v.y, v.z}; }
double tangential_size(const Vec3& v) { return std::sqrt(v.y * v.y + v.z * v.z); }

// An engine leaves friction out where there is no slip to take a direction from.
Vec3 tangent_or_zero(const Vec3& v, double scale) {
    const double size = tangential_size(v);
    return size > 1e-12 * std::abs(scale) ? Vec3(0, v.y / size, v.z / size) : Vec3(0);
}

class EngineSolver {
public:
    EngineSolver(const EngineContact& contact, const Engine& engine, const Choices& choices)
        : contact_(contact),
          given_(*contact.given),
          method_(engine.method),
          faults_(engine.faults),
          habits_(engine.habits),
          choices_(choices),
          count_(contact.points.size()),
          e_(choices.bounces ? habits_.e.value_or(given_.e) : 0),
          mu_(habits_.mu.value_or(given_.mu)),
          mu_static_(std::max(mu_, choices.grips && mu_ > 0 ? habits_.static_below * mu_ : given_.mu_static)) {
        for (std::size_t p = 0; p < count_; ++p) velocities_[p] = contact.points[p].velocity;
    }

    EngineSolution solve(const Vec3* sought) {
        if (method_.is_direct()) {
            out_.impulses[0] = direct_impulse() / static_cast<double>(choices_.sharers);
            return out_;
        }
        for (std::size_t p = 0; p < count_ && method_.scheme == Scheme::accumulated; ++p) {
            const Vec3& warm = contact_.points[p].warm_impulse;
            if (warm.x == 0) continue;
            push(p, warm.x);
            rub(p, tangential(warm));
        }
        if (method_.is_iterated() && sought != nullptr) return nearest_pass(*sought);
        out_.passes = method_.is_iterated() ? choices_.passes : 1;
        for (int pass = 0; pass < out_.passes; ++pass) run_pass();
        return out_;
    }

private:
    EngineSolution nearest_pass(const Vec3& sought) {
        run_pass();
        EngineSolution best = out_;
        double least = infinity;
        Vec3 last = contact_.total(out_.impulses);
        for (out_.passes = 2; out_.passes <= most_passes; ++out_.passes) {
            run_pass();
            const Vec3 total = contact_.total(out_.impulses);
            const double step = glm::distance(total, last);
            const double distance = glm::distance(total, sought);
            out_.has_settled = step <= settled_share * glm::length(total);
            if (distance < least) best = out_;
            least = std::min(least, distance);
            if (out_.has_settled || (count_ == 1 && !(slowest_approach * step > distance))) break;
            last = total;
        }
        return best;
    }

    // The closing speed that the normal impulse aims to leave.
    double target(std::size_t p, double closing) const {
        const EngineContact::Point& point = contact_.points[p];
        const StepSettings& step = given_.step;
        const double approach = std::max(closing - point.unseen_closing, 0.0);
        double bounce = approach > std::max(step.threshold, habits_.threshold) ? e_ * approach : 0;
        if (faults_.rebound != Faults::Rebound::whole) bounce -= approach;
        double bias = choices_.bias;
        if (step.dt > 0 && point.depth < habits_.deepest_biased)
            bias += step.baumgarte / step.dt * std::max(point.depth - step.slop, 0.0);
        if (step.dt > 0 && habits_.closes_gaps) bias += std::min(point.depth, 0.0) / step.dt;
        return habits_.takes_larger_of_bias_and_bounce ? -std::max(bounce, bias) : -bounce - bias;
    }

    void push(std::size_t struck, double j_n) {
        out_.impulses[struck].x += j_n;
        for (std::size_t p = 0; p < count_; ++p)
            velocities_[p] -= j_n * contact_.couplings[p * count_ + struck].of_normal;
    }

    void rub(std::size_t struck, const Vec3& friction) {
        out_.impulses[struck] += friction;
        for (std::size_t p = 0; p < count_; ++p)
            velocities_[p] -= contact_.couplings[p * count_ + struck].of_friction * friction;
    }

    double excess_closing(std::size_t p) const {
        const bool is_fixed = method_.scheme == Scheme::accumulated;
        return velocities_[p].x - target(p, is_fixed ? contact_.points[p].velocity.x : velocities_[p].x);
    }

    double normal_step(std::size_t p) {
        const double excess = excess_closing(p);
        const double wanted = excess / contact_.points[p].response[0].x / choices_.sharers;
        if (method_.scheme == Scheme::accumulated) return std::max(wanted, -out_.impulses[p].x);
        seen_by_normal_[p] = velocities_[p];
        return last_push_[p] = excess > 0 ? wanted : 0;
    }

    // Two normals at once: both push, or one, or neither.
    void solve_normal_block() {
        const auto k = [&](std::size_t seen, std::size_t struck) {
            return seen == struck ? contact_.points[seen].response[0].x
                                  : contact_.couplings[2 * seen + struck].of_normal.x;
        };
        const double had_0 = out_.impulses[0].x;
        const double had_1 = out_.impulses[1].x;
        const double b_0 = excess_closing(0) + k(0, 0) * had_0 + k(0, 1) * had_1;
        const double b_1 = excess_closing(1) + k(1, 0) * had_0 + k(1, 1) * had_1;
        const double determinant = k(0, 0) * k(1, 1) - k(0, 1) * k(1, 0);
        double j_0 = (k(1, 1) * b_0 - k(0, 1) * b_1) / determinant;
        double j_1 = (k(0, 0) * b_1 - k(1, 0) * b_0) / determinant;
        if (!(j_0 >= 0 && j_1 >= 0)) {
            const bool first_alone = b_0 > 0 && b_1 <= k(1, 0) * b_0 / k(0, 0);
            j_0 = first_alone ? b_0 / k(0, 0) : 0;
            j_1 = first_alone ? 0 : std::max(b_1 / k(1, 1), 0.0);
        }
        push(0, j_0 - had_0);
        push(1, j_1 - had_1);
    }

    void solve_normals() {
        if (method_.order == Method::Order::normals_as_block && count_ == 2) return solve_normal_block();
        const bool is_at_once = method_.order == Method::Order::normals_at_once;
        for (std::size_t p = 0; p < count_; ++p) {
            const double j_n = normal_step(p);
            if (!is_at_once) push(p, j_n);
        }
        for (std::size_t p = 0; p < count_ && is_at_once; ++p) push(p, last_push_[p]);
    }

    void run_pass() {
        if (method_.order == Method::Order::by_point) {
            for (std::size_t p = 0; p < count_; ++p) {
                if (method_.friction_first) rub(p, friction_step(p));
                push(p, normal_step(p));
                if (!method_.friction_first) rub(p, friction_step(p));
            }
            return;
        }
        if (!method_.friction_first) solve_normals();
        const bool is_at_once = method_.order == Method::Order::normals_at_once;
        PointImpulses steps{};
        for (std::size_t p = 0; p < count_; ++p) {
            steps[p] = friction_step(p);
            if (!is_at_once) rub(p, steps[p]);
        }
        for (std::size_t p = 0; p < count_ && is_at_once; ++p) rub(p, steps[p]);
        if (method_.friction_first) solve_normals();
    }

    std::array<Vec3, 2> axes_at(std::size_t p) const {
        Vec3 first = tangent_or_zero(choices_.axis * contact_.points[p].frame, 1);
        if (first == Vec3(0)) first.y = 1;
        return {first, Vec3(0, -first.z, first.y)};
    }

    static double limit_of(double mu, double j_n) { return std::isinf(mu) ? infinity : mu * std::abs(j_n); }

    Vec3 limited(std::size_t p, const Vec3& friction, double j_n) {
        const double size = tangential_size(friction);
        out_.grip_ratio = size / j_n;
        if (faults_.mu_share != Faults::Share::no)
            return faults_.share_stops_at_j_n && size > j_n ? j_n / size * friction : friction;
        if (faults_.friction_unlimited) return friction;
        const double limit = limit_of(mu_, j_n);
        if (!faults_.square) return size <= limit_of(mu_static_, j_n) ? friction : limit / size * friction;
        Vec3 inside(0);
        for (const Vec3& axis : axes_at(p)) inside += std::clamp(glm::dot(friction, axis), -limit, limit) * axis;
        return inside;
    }

    // The impulse that would remove `slip`. `had` is the friction so far.
    Vec3 wanted_friction(std::size_t p, const Vec3& slip, const Vec3& had, double j_n) const {
        const EngineContact::Point& point = contact_.points[p];
        const Mat3& k = point.tangent_response;
        const auto along = [&](const Vec3& t, const Vec3& v) {
            const double k_t = t.y * (k[1].y * t.y + k[2].y * t.z) + t.z * (k[1].z * t.y + k[2].z * t.z);
            return k_t == 0 ? t : (v.y * t.y + v.z * t.z) / k_t * t;
        };
        if (method_.tangent == Tangent::slip) return along(tangent_or_zero(slip, point.velocity.x), slip);
        if (method_.tangent == Tangent::first) return along({0, point.slips ? 1 : 0, 0}, slip);
        if (method_.tangent == Tangent::block) {
            return Vec3(0, k[2].z * slip.y - k[2].y * slip.z, k[1].y * slip.z - k[1].z * slip.y) /
                   (k[1].y * k[2].z - k[1].z * k[2].y);
        }
        const auto [u, w] = axes_at(p);
        Vec3 first = along(u, slip);
        if (method_.tangent == Tangent::axes) return first + along(w, slip);
        const double limit = faults_.square ? limit_of(mu_, j_n) : infinity;
        first = (std::clamp(glm::dot(had + first, u), -limit, limit) - glm::dot(had, u)) * u;
        return first + along(w, slip - contact_.couplings[p * count_ + p].of_friction * first);
    }

    Vec3 friction_step(std::size_t p) {
        const bool accumulates = method_.scheme == Scheme::accumulated;
        const double j_n = accumulates ? out_.impulses[p].x : last_push_[p];
        const Vec3 had = accumulates ? tangential(out_.impulses[p]) : Vec3(0);
        if (j_n == 0) return -had;
        const Vec3& first = contact_.points[p].velocity;
        Vec3 slip = method_.slip_before ? seen_by_normal_[p] : velocities_[p];
        if (given_.f != 0) slip -= given_.f * (method_.aims_from_before || accumulates ? first : slip);

        Vec3 step = wanted_friction(p, slip, had, j_n);
        if (choices_.sharers > 1) step /= choices_.sharers;
        if (faults_.mu_share != Faults::Share::no)
            step *= mu_ * (faults_.mu_share == Faults::Share::plain ? 1 : 1 + e_);
        if (faults_.friction_reversed) step = -step;
        if (faults_.full_friction == Faults::Full::no) return limited(p, had + step, j_n) - had;
        const bool keeps_tangent =
            method_.tangent == Tangent::first && faults_.full_friction == Faults::Full::along_slip;
        const Vec3 direction = keeps_tangent ? (faults_.friction_reversed ? -first : first) : step;
        return limit_of(mu_, j_n) * tangent_or_zero(direction, keeps_tangent ? 0 : j_n) - had;
    }

    // What the law gives where the closing speed must fall by `change`.
    Vec3 law_impulse(const Vec3& v, const Mat3& k, double change) const {
        const bool is_share = faults_.mu_share != Faults::Share::no;
        const double share = mu_ * (faults_.mu_share == Faults::Share::plain ? 1 : 1 + e_);
        const double f = is_share ? 1 - share : given_.f;
        double mu = mu_;
        if (is_share) mu = unlimited;
        if (method_.follows_slip()) {
            // These laws have no use for f, so they must not excuse an engine that was given one and ignored it.
            if (!(v.x > 0 && change >= v.x && change <= 2 * v.x) || (f != 0 && f != 1)) return Vec3(std::nan(""));
            ImpactSolution solution{.relative_velocity = v, .response = k};
            impact_law(method_.scheme == Scheme::poisson ? LawKind::poisson : LawKind::stronge)
                .solve_point(solution, own_normal, {change / v.x - 1, f, mu});
            return solution.impulse;
        }
        if (method_.scheme == Scheme::law && v.x > 0 && change <= 2 * v.x && std::abs(f) <= 1 && mu_static_ == mu_) {
            const bool is_scaled = faults_.rebound >= Faults::Rebound::normal_scaled;
            const double e = is_scaled ? e_ : change / v.x - 1;
            ImpactSolution solution{.relative_velocity = v, .response = k, .tangent = {0, 1, 0}, .e_used = e};
            impact_law(LawKind::newton).solve_point(solution, own_normal, {e, f, mu});
            return solution.impulse;
        }
        if (mu == 0 || f == 1) return change / k[0].x * own_normal;
        const Vec3 wanted = wanted_change(v, k, change, f);
        const Vec3 grip = glm::inverse(k) * wanted;
        return inside_cone(grip, own_normal, std::max(mu, mu_static_)) ? grip
                                                                       : sliding_impulse(k, own_normal, wanted, mu);
    }

    // For f > 0 the slip aimed at is a share of what a frictionless impact would leave.
    static Vec3 wanted_change(const Vec3& v, const Mat3& k, double change, double f) {
        return change * own_normal + (1 - f) * tangential(v) + std::max(f, 0.0) * change / k[0].x * tangential(k[0]);
    }

    Vec3 direct_impulse() {
        const Vec3& v = contact_.points[0].velocity;
        const Mat3& k = contact_.points[0].response;
        const double change = v.x - target(0, v.x);
        if (!(change > 0)) return Vec3(0);
        const Vec3 t = tangent_or_zero(v, 0);
        const bool is_full = faults_.full_friction != Faults::Full::no;
        Vec3 j = glm::inverse(k) * wanted_change(v, k, change, given_.f);
        out_.grip_ratio = j.x > 0 ? tangential_size(j) / j.x : infinity;
        if (method_.scheme <= Scheme::law_unlowered) {
            j = law_impulse(v, k, change);
        } else if (method_.scheme == Scheme::grip_cut) {
            j = j.x * own_normal + limited(0, tangential(j), j.x);
        } else if (is_full || out_.grip_ratio > mu_static_) {
            const Vec3 edge = own_normal + mu_ * (method_.scheme == Scheme::grip_direction ? tangent_or_zero(j, 0) : t);
            j = change / (k * edge).x * edge;
        }

        Vec3 friction = tangential(j);
        if (is_full)
            friction =
                limit_of(mu_, j.x) * (faults_.full_friction == Faults::Full::along_slip ? t : tangent_or_zero(j, j.x));
        if (faults_.normal_mass_for_tangent) friction = limited(0, (1 - given_.f) * v.y / k[0].x * t, j.x);
        if (faults_.rebound >= Faults::Rebound::normal_scaled) j.x *= e_ / (1 + e_);
        if (faults_.rebound == Faults::Rebound::all_scaled) friction *= e_ / (1 + e_);
        return j.x * own_normal + (faults_.friction_reversed ? -friction : friction);
    }

    const EngineContact& contact_;
    const GivenImpact& given_;
    const Method& method_;
    const Faults& faults_;
    const Habits& habits_;
    const Choices& choices_;
    std::size_t count_;
    double e_;
    double mu_;
    double mu_static_;
    std::array<Vec3, most_step_points> velocities_{};
    std::array<Vec3, most_step_points> seen_by_normal_{};
    std::array<double, most_step_points> last_push_{};
    EngineSolution out_;
};

}  // namespace

EngineSolution solve_as(const EngineContact& contact, const Engine& engine, const Choices& choices,
                        const Vec3* sought) {
    return EngineSolver(contact, engine, choices).solve(sought);
}

}  // namespace carom
