// An engine such as a game programmer writes, with bugs by name. It shares no code with Carom's law or its checker.
#pragma once

#include "core/math.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace carom {

struct TrialBody {
    double mass = 0;  // 0: static
    Vec3 inertia{0};
    Vec3 position{0};
    Quat orientation{1, 0, 0, 0};
    Vec3 velocity{0};
    Vec3 spin{0};
};

struct Trial {
    Vec3 point{0};
    Vec3 normal{0};  // from a to b
    double e = 0;
    double mu = 0;
    std::array<TrialBody, 2> bodies;
    double depth = 0;
    std::vector<Vec3> more_points;
    Vec3 warm{0};  // the impulse on a that each point starts from
};

enum class Solver : std::uint8_t {
    slip_after,     // the normal, then friction
    slip_before,    // likewise, from the slip before the normal impulse
    one_tangent,    // accumulated passes, on the axis of the first slip
    two_tangents,   // accumulated passes, on two axes that are limited together
    contact_basis,  // inverts the 3×3 response, as Millington does
    settled,        // so many passes that it reaches the coupled answer
};

struct EngineStyle {
    std::vector<std::string> bugs;
    Solver solver = Solver::slip_after;
    int passes = 1;
    bool friction_first = false;
    bool block = false;       // two normals are solved together
    double threshold = 0;     // m/s
    double static_share = 1;  // the static limit over μ
    double baumgarte = 0;
    int sharers = 1;
    Vec3 gravity{0};
};

inline constexpr double trial_dt = 1.0 / 60;
inline constexpr double trial_slop = 0.005;

// It works as engines do: its normal points from b to a, and its impulses are those on a.
template <typename Real>
class FaultyEngine {
    using V = glm::vec<3, Real>;
    using M = glm::mat<3, 3, Real>;

public:
    using Outcome = std::array<Vec3, 4>;

    FaultyEngine(const Trial& trial, EngineStyle style)
        : style_(std::move(style)),
          n_(-trial.normal),
          e_(Real(trial.e)),
          mu_(Real(trial.mu)),
          warm_(trial.warm),
          bias_(Real(style_.baumgarte / trial_dt * std::max(trial.depth - trial_slop, 0.0))) {
        std::vector<Vec3> places{trial.point};
        places.insert(places.end(), trial.more_points.begin(), trial.more_points.end());
        points_.resize(places.size());
        for (const int i : {0, 1}) {
            const TrialBody& body = trial.bodies[i];
            const M turn = has("body-inertia") ? M(1) : glm::mat3_cast(glm::qua<Real>(body.orientation));
            M own(0);
            for (int k = 0; k < 3 && body.mass > 0; ++k)
                own[k][k] = Real((has("other-inertia") ? 1.7 : 1) / body.inertia[k]);
            sides_[i] = {body.mass > 0 ? 1 / Real(body.mass) : 0,
                         has("body-inertia/half") ? turn * own : turn * own * glm::transpose(turn),
                         V(body.velocity) + V(body.mass > 0 ? style_.gravity * trial_dt : Vec3(0)), V(body.spin)};
            const V from = has("lever-arm/origin") ? V(0) : V(trial.bodies[has("lever-arm/other") ? 0 : i].position);
            for (std::size_t p = 0; p < places.size(); ++p)
                points_[p].r[i] = has("lever-arm/centre") ? from : V(places[p]) - from;
        }
    }

    Outcome run() {
        if (style_.solver <= Solver::slip_before) {
            for (const Point& point : points_) collide(point);
        } else if (style_.solver == Solver::contact_basis) {
            solve_in_contact_basis(points_[0]);
        } else {
            iterate();
        }
        return motion();
    }

    const std::vector<Outcome>& after_each_pass() const { return after_each_pass_; }

private:
    struct Side {
        Real inverse_mass;
        M inverse_inertia;
        V v, w;
    };

    struct Point {
        std::array<V, 2> r{};
        V tangent{0};
        Real target = 0;
        Real j = 0;
        V friction{0};
    };

    bool has(const char* bug) const {
        return std::find(style_.bugs.begin(), style_.bugs.end(), bug) != style_.bugs.end();
    }
    Outcome motion() const { return {Vec3(sides_[0].v), Vec3(sides_[0].w), Vec3(sides_[1].v), Vec3(sides_[1].w)}; }
    V slip_of(const V& v) const { return v - glm::dot(v, n_) * n_; }

    V relative(const Point& p) const {
        const auto at = [&](int i) {
            return sides_[i].v +
                   (has("cross-order") ? glm::cross(p.r[i], sides_[i].w) : glm::cross(sides_[i].w, p.r[i]));
        };
        return at(0) - at(1);
    }

    V response(const Point& p, const V& d) const {
        V change(0);
        for (const int i : {0, 1}) {
            const Side& s = sides_[i];
            change += (s.inverse_mass == 0 && has("static-mass") ? 1 : s.inverse_mass) * d;
            if (has("no-angular-term")) continue;
            change += has("inertia-order") ? s.inverse_inertia * glm::cross(glm::cross(p.r[i], d), p.r[i])
                                           : glm::cross(s.inverse_inertia * glm::cross(p.r[i], d), p.r[i]);
        }
        return change;
    }

    Real mass_along(const Point& p, const V& d) const { return 1 / glm::dot(d, response(p, d)); }

    void push(const Point& p, const V& impulse) {
        const std::array<V, 2> each{impulse, has("one-sided/none") ? V(0) : has("one-sided/sign") ? impulse : -impulse};
        for (const int i : {0, 1}) {
            sides_[i].v += each[i] * sides_[i].inverse_mass;
            if (!has("spin-not-applied")) sides_[i].w += sides_[i].inverse_inertia * glm::cross(p.r[i], each[i]);
        }
    }

    // The parting speed to aim at.
    Real target_of(const V& v) const {
        const Real closing = std::max(-glm::dot(v, n_), Real(0));
        const Real e = closing > Real(style_.threshold) ? e_ : 0;
        return (has("missing-one-plus-e") ? e - 1 : e) * closing + bias_;
    }

    std::array<V, 2> axes() const {
        const V usual = std::abs(n_.x) >= Real(0.577) ? V(n_.y, -n_.x, 0) : V(0, n_.z, -n_.y);
        const V first = glm::normalize(has("square-cone/own axes") || has("two axes") || has("two axes/block")
                                           ? glm::cross(n_, V(0.3, -0.5, 0.8))
                                           : usual);
        return {first, glm::cross(n_, first)};
    }

    // What friction along t would add, before any limit.
    Real wanted_along(const Point& p, const V& v, const V& t) const {
        const Real share = has("mu-as-share") ? mu_ : has("mu-as-share/rebound") ? mu_ * (1 + e_) : 1;
        return (has("friction-sign") ? share : -share) * glm::dot(v, t) * mass_along(p, has("tangent-mass") ? n_ : t) /
               Real(style_.sharers);
    }

    V limited(const V& friction, Real j) const {
        const Real limit = (has("unlisted") ? Real(0.6) : 1) * mu_ * j;
        const Real size = glm::length(friction);
        if (has("square-cone") || has("square-cone/own axes")) {
            V inside(0);
            for (const V& t : axes()) inside += std::clamp(glm::dot(friction, t), -limit, limit) * t;
            return inside;
        }
        if (has("mu-as-share") || has("mu-as-share/rebound") || size == 0) return friction;
        return size > Real(style_.static_share) * limit || has("friction-uncapped") ? limit / size * friction
                                                                                    : friction;
    }

    void collide(const Point& p) {
        const V before = relative(p);
        const Real j = (target_of(before) - glm::dot(before, n_)) * mass_along(p, n_) / Real(style_.sharers);
        if (glm::dot(before, n_) >= 0) return;
        const std::array<Side, 2> unpushed = sides_;
        push(p, j * n_);
        for (int i = 0; i < 2 && has("spin-not-applied/normal"); ++i) sides_[i].w = unpushed[i].w;
        const V v = style_.solver == Solver::slip_after ? relative(p) : before;
        const auto [t1, t2] = axes();
        if (has("two axes/block")) {
            const V solved = glm::inverse(M(slip_of(response(p, t1)), slip_of(response(p, t2)), n_)) * slip_of(v);
            return push(p, limited(-solved.x * t1 - solved.y * t2, j));
        }
        if (has("square-cone") || has("square-cone/own axes") || has("two axes"))
            return push(p, limited(wanted_along(p, v, t1) * t1 + wanted_along(p, v, t2) * t2, j));
        if (glm::length(slip_of(v)) < Real(1e-6) && !has("zero-slip")) return;
        const V t = slip_of(v) / glm::length(slip_of(v));
        push(p, limited(wanted_along(p, v, t) * t, std::abs(j)));
    }

    void solve_in_contact_basis(const Point& p) {
        const V v = relative(p);
        if (glm::dot(v, n_) >= 0) return;
        const V change = target_of(v) * n_ - v;
        V impulse = glm::inverse(M(response(p, {1, 0, 0}), response(p, {0, 1, 0}), response(p, {0, 0, 1}))) * change;
        if (glm::length(slip_of(impulse)) > Real(style_.static_share) * mu_ * glm::dot(impulse, n_)) {
            const V edge = n_ + mu_ * glm::normalize(slip_of(impulse));
            impulse = glm::dot(change, n_) / glm::dot(response(p, edge), n_) * edge;
        }
        push(p, impulse / Real(style_.sharers));
    }

    void solve_normal(Point& p) {
        const Real more = std::max(-p.j, (p.target - glm::dot(relative(p), n_)) * mass_along(p, n_));
        push(p, more * n_);
        p.j += more;
    }

    // Tries the answer in which both push, and else lets passes over the two find which one does.
    void solve_block() {
        const auto k = [&](const Point& seen, const Point& struck) {
            Real sum = 0;
            for (const int i : {0, 1})
                sum += sides_[i].inverse_mass +
                       glm::dot(glm::cross(seen.r[i], n_), sides_[i].inverse_inertia * glm::cross(struck.r[i], n_));
            return sum;
        };
        Point& p = points_[0];
        Point& q = points_[1];
        const glm::vec<2, Real> more =
            glm::inverse(glm::mat<2, 2, Real>(k(p, p), k(p, q), k(p, q), k(q, q))) *
            glm::vec<2, Real>(p.target - glm::dot(relative(p), n_), q.target - glm::dot(relative(q), n_));
        if (p.j + more.x >= 0 && q.j + more.y >= 0) {
            push(p, more.x * n_);
            push(q, more.y * n_);
            p.j += more.x;
            q.j += more.y;
            return;
        }
        for (int pass = 0; pass < 200; ++pass) solve_normal(points_[pass % 2]);
    }

    void solve_friction(Point& p) {
        const V v = relative(p);
        const auto [t1, t2] = axes();
        V next = p.friction;
        if (style_.solver == Solver::one_tangent && p.tangent != V(0))
            next += wanted_along(p, v, p.tangent) * p.tangent;
        if (style_.solver == Solver::two_tangents) next += wanted_along(p, v, t1) * t1 + wanted_along(p, v, t2) * t2;
        if (style_.solver == Solver::settled) next -= slip_of(v) / (1 / mass_along(p, t1) + 1 / mass_along(p, t2));
        next = limited(next, p.j);
        push(p, next - p.friction);
        p.friction = next;
    }

    void iterate() {
        for (Point& p : points_) {
            const V v = relative(p);
            p.target = target_of(v);
            p.tangent = glm::length(slip_of(v)) > Real(1e-6) ? glm::normalize(slip_of(v)) : V(0);
        }
        for (Point& p : points_) {
            push(p, warm_);
            p.j = glm::dot(warm_, n_);
            p.friction = slip_of(warm_);
        }
        for (int pass = 0; pass < (style_.solver == Solver::settled ? 5000 : style_.passes); ++pass) {
            const Outcome last = motion();
            for (Point& p : points_) {
                if (style_.friction_first) solve_friction(p);
                if (!style_.block) solve_normal(p);
                if (!style_.friction_first) solve_friction(p);
            }
            if (style_.block) solve_block();
            after_each_pass_.push_back(motion());
            if (style_.solver == Solver::settled && glm::distance(last[0], motion()[0]) < 1e-11) return;
        }
    }

    EngineStyle style_;
    V n_;
    Real e_;
    Real mu_;
    V warm_;
    Real bias_;
    std::array<Side, 2> sides_{};
    std::vector<Point> points_;
    std::vector<Outcome> after_each_pass_;
};

}  // namespace carom
