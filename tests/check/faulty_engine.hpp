// An engine such as a game programmer writes, with a bug by name. It shares no code with Carom's law or its checker.
#pragma once

#include "core/math.hpp"

#include <algorithm>
#include <array>
#include <string>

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
};

struct EngineStyle {
    std::string bug;
    bool slip_after_normal = true;
    int passes = 1;  // many passes over accumulated impulses reach the coupled answer
};

// It works as engines do: its normal points from b to a, and its impulses are those on a.
template <typename Real>
class FaultyEngine {
    using V = glm::vec<3, Real>;
    using M = glm::mat<3, 3, Real>;

public:
    FaultyEngine(const Trial& trial, EngineStyle style)
        : style_(std::move(style)),
          n_(-trial.normal),
          e_(static_cast<Real>(trial.e)),
          mu_(static_cast<Real>(trial.mu)) {
        for (const int i : {0, 1}) {
            const TrialBody& body = trial.bodies[i];
            const M turn = has("body-inertia") ? M(1) : glm::mat3_cast(glm::qua<Real>(body.orientation));
            M own(0);
            for (int k = 0; k < 3 && body.mass > 0; ++k) own[k][k] = 1 / static_cast<Real>(body.inertia[k]);
            const V from = has("lever-arm/origin") ? V(0) : V(trial.bodies[has("lever-arm/other") ? 0 : i].position);
            sides_[i] = {body.mass > 0 ? 1 / static_cast<Real>(body.mass) : 0,
                         has("body-inertia/half") ? turn * own : turn * own * glm::transpose(turn),
                         has("lever-arm/centre")     ? from
                         : has("lever-arm/reversed") ? from - V(trial.point)
                                                     : V(trial.point) - from,
                         V(body.velocity), V(body.spin)};
        }
    }

    std::array<Vec3, 4> run() {
        const V before = relative();
        if (glm::dot(before, n_) < 0) style_.passes == 1 ? collide(before) : iterate(before);
        return {Vec3(sides_[0].v), Vec3(sides_[0].w), Vec3(sides_[1].v), Vec3(sides_[1].w)};
    }

private:
    struct Side {
        Real inverse_mass;
        M inverse_inertia;
        V r, v, w;
    };

    bool has(const char* bug) const { return style_.bug == bug; }

    V relative() const {
        const auto at = [&](const Side& s) {
            return s.v + (has("cross-order") ? glm::cross(s.r, s.w) : glm::cross(s.w, s.r));
        };
        return at(sides_[0]) - at(sides_[1]);
    }

    Real mass_along(const V& d) const {
        Real k = 0;
        for (const Side& s : sides_) {
            k += s.inverse_mass;
            if (!has("no-angular-term")) k += glm::dot(d, glm::cross(s.inverse_inertia * glm::cross(s.r, d), s.r));
        }
        return 1 / k;
    }

    void push(const V& impulse) {
        const std::array<V, 2> each{impulse, has("one-sided/none") ? V(0) : has("one-sided/sign") ? impulse : -impulse};
        for (const int i : {0, 1}) {
            sides_[i].v += each[i] * sides_[i].inverse_mass;
            if (!has("spin-not-applied")) sides_[i].w += sides_[i].inverse_inertia * glm::cross(sides_[i].r, each[i]);
        }
    }

    void collide(const V& before) {
        const Real j = -(has("missing-one-plus-e") ? e_ : 1 + e_) * glm::dot(before, n_) * mass_along(n_);
        const std::array<Side, 2> unpushed = sides_;
        push(j * n_);
        for (int i = 0; i < 2 && has("spin-not-applied/normal"); ++i) sides_[i].w = unpushed[i].w;
        const V v = style_.slip_after_normal ? relative() : before;
        const Real limit = (has("unlisted") ? Real(0.6) : 1) * mu_ * j;
        if (style_.bug.starts_with("square-cone")) {
            const V t1 = glm::normalize(glm::cross(n_, has("square-cone") ? V(0, 0, 1) : V(0.3, -0.5, 0.8)));
            for (const V& t : {t1, glm::cross(n_, t1)})
                push(std::clamp(-glm::dot(v, t) * mass_along(t), -limit, limit) * t);
            return;
        }
        if (style_.bug.starts_with("two axes")) return push_on_two_axes(v, limit);
        const V slip = v - glm::dot(v, n_) * n_;
        if (glm::length(slip) < Real(1e-6) && !has("zero-slip")) return;
        const V t = slip / glm::length(slip);
        const Real wanted = glm::dot(v, t) * mass_along(has("tangent-mass") ? n_ : t);
        push((has("friction-uncapped") ? limit : std::min(wanted, limit)) * (has("friction-sign") ? t : -t));
    }

    // No bug: the two are limited together. The block form also solves them together.
    void push_on_two_axes(const V& v, Real limit) {
        const V t1 = glm::normalize(glm::cross(n_, V(0.3, -0.5, 0.8)));
        const V t2 = glm::cross(n_, t1);
        const Real k1 = 1 / mass_along(t1);
        const Real k2 = 1 / mass_along(t2);
        const Real k12 = has("two axes/block") ? 1 / mass_along(glm::normalize(t1 + t2)) - (k1 + k2) / 2 : 0;
        const Real v1 = glm::dot(v, t1);
        const Real v2 = glm::dot(v, t2);
        const V wanted = ((k12 * v2 - k2 * v1) * t1 + (k12 * v1 - k1 * v2) * t2) / (k1 * k2 - k12 * k12);
        push(wanted * std::min(Real(1), limit / glm::length(wanted)));
    }

    void iterate(const V& before) {
        const Real target = (has("missing-one-plus-e") ? 1 - e_ : -e_) * glm::dot(before, n_);
        const V t1 = glm::normalize(glm::cross(n_, V(0.3, -0.5, 0.8)));
        const Real step = 1 / (1 / mass_along(t1) + 1 / mass_along(glm::cross(n_, t1)));
        Real j = 0;
        V friction(0);
        for (int pass = 0; pass < style_.passes; ++pass) {
            const Real more = std::max(-j, (target - glm::dot(relative(), n_)) * mass_along(n_));
            push(more * n_);
            j += more;
            const V v = relative();
            V next = friction - step * (v - glm::dot(v, n_) * n_);
            if (glm::length(next) > mu_ * j) next *= mu_ * j / glm::length(next);
            push(next - friction);
            if (glm::length(next - friction) + std::abs(more) < Real(1e-12) * j) return;
            friction = next;
        }
    }

    EngineStyle style_;
    V n_;
    Real e_;
    Real mu_;
    std::array<Side, 2> sides_{};
};

}  // namespace carom
