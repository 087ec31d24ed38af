// What must hold for any impact at one point.
#include "dynamics/impact_law.hpp"

#include "support/dice.hpp"

#include <gtest/gtest.h>

namespace carom {
namespace {

struct Striker {
    double mass = 0;
    Vec3 inertia{0};
    BodyState state;
};

struct RandomImpact {
    Striker a;
    Striker b;
    Vec3 point{0};
    Vec3 normal{0};
    Coefficients law;
    ImpactSolution solution;
    Striker a_after;
    Striker b_after;

    Vec3 before() const { return a.state.velocity_at(point) - b.state.velocity_at(point); }
    Vec3 after() const { return a_after.state.velocity_at(point) - b_after.state.velocity_at(point); }
};

Striker random_striker(Dice& dice) {
    const double mass = dice.spread(0.01, 100);
    const Vec3 size{dice.spread(0.1, 2), dice.spread(0.1, 2), dice.spread(0.1, 2)};
    return {mass,
            solid_inertia(Shape::box(size), mass).moments,
            {dice.vector(0.7), dice.orientation(), dice.vector(5), dice.vector(8)}};
}

RandomImpact random_impact(Dice& dice, const Coefficients& law) {
    RandomImpact hit{random_striker(dice), random_striker(dice), dice.vector(0.2), dice.direction(), law};
    if (glm::dot(hit.before(), hit.normal) < 0) hit.normal = -hit.normal;
    const auto side = [&](const Striker& body) {
        return impact_side(body.mass, body.inertia, body.state, hit.point, true);
    };
    hit.solution = solve_impact(side(hit.a), side(hit.b), hit.normal, law);
    const auto struck = [&](Striker body, const Vec3& impulse) {
        const ImpactSide after = after_impulse(side(body), impulse);
        body.state.velocity = after.velocity;
        body.state.angular_velocity = after.angular_velocity;
        return body;
    };
    hit.a_after = struck(hit.a, -hit.solution.impulse);
    hit.b_after = struck(hit.b, hit.solution.impulse);
    return hit;
}

std::vector<RandomImpact> any_impacts() {
    Dice dice(7);
    std::vector<RandomImpact> hits;
    for (int i = 0; i < 5000; ++i) {
        const double e = dice.chance(0.3) ? 1 : dice.between(0, 1);
        const double f = dice.chance(0.4) ? dice.below(3) - 1 : dice.between(-1, 1);
        const double mu = dice.chance(0.2) ? unlimited : dice.spread(0.01, 5);
        hits.push_back(random_impact(dice, {e, f, mu, mu}));
    }
    return hits;
}

Vec3 momentum_of(const Striker& body) { return body.mass * body.state.velocity; }

Vec3 angular_momentum_of(const Striker& body) {
    return glm::cross(body.state.position, momentum_of(body)) + spin_momentum(body.inertia, body.state);
}

double kinetic_of(const Striker& body) { return kinetic_energy(body.mass, body.inertia, body.state); }

TEST(ContactLaw, KeepsMomentumAndAngularMomentum) {
    for (const RandomImpact& hit : any_impacts()) {
        ASSERT_LT(
            glm::distance(momentum_of(hit.a) + momentum_of(hit.b), momentum_of(hit.a_after) + momentum_of(hit.b_after)),
            1e-10);
        ASSERT_LT(glm::distance(angular_momentum_of(hit.a) + angular_momentum_of(hit.b),
                                angular_momentum_of(hit.a_after) + angular_momentum_of(hit.b_after)),
                  1e-9);
    }
}

TEST(ContactLaw, StaysInsideTheCone) {
    for (const RandomImpact& hit : any_impacts()) {
        const Vec3& j = hit.solution.impulse;
        const double pushing = glm::dot(j, hit.normal);
        ASSERT_GE(pushing + 1e-12 * glm::length(j), glm::length(across(j, hit.normal)) / hit.law.mu);
    }
}

TEST(ContactLaw, AddsNoEnergy) {
    for (const RandomImpact& hit : any_impacts()) {
        ASSERT_LE(kinetic_of(hit.a_after) + kinetic_of(hit.b_after),
                  (kinetic_of(hit.a) + kinetic_of(hit.b)) * (1 + 1e-11));
    }
}

TEST(ContactLaw, ReboundsAndThenGripsOrSlides) {
    for (const RandomImpact& hit : any_impacts()) {
        const ImpactSolution& solution = hit.solution;
        ASSERT_NEAR(glm::dot(hit.after(), hit.normal), -solution.e_used * glm::dot(hit.before(), hit.normal), 1e-8);
        const Vec3 missed = across(hit.after(), hit.normal) - solution.slip_aimed_at;
        const Vec3 friction = across(solution.impulse, hit.normal);
        if (solution.state == FrictionState::frictionless) {
            ASSERT_LT(glm::length(friction), 1e-10);
        } else if (solution.state == FrictionState::grip) {
            ASSERT_LT(glm::length(missed), 1e-8);
        } else {
            ASSERT_NEAR(glm::length(friction) / hit.law.mu, glm::dot(solution.impulse, hit.normal), 1e-9);
            ASSERT_LT(glm::distance(missed, glm::length(missed) * glm::normalize(friction)), 1e-7);
        }
    }
}

TEST(ContactLaw, LowersEJustUntilNoEnergyIsAdded) {
    Dice dice(3);
    int lowered = 0;
    for (int i = 0; i < 1000; ++i) {
        const RandomImpact hit = random_impact(dice, {.e = 1, .f = 0, .mu = 1});
        if (hit.solution.e_used == 1) continue;
        ++lowered;
        ASSERT_NEAR((kinetic_of(hit.a_after) + kinetic_of(hit.b_after)) / (kinetic_of(hit.a) + kinetic_of(hit.b)), 1,
                    1e-9);
    }
    EXPECT_GT(lowered, 0);
}

TEST(ContactLaw, LeavesPartingBodiesAlone) {
    EXPECT_EQ(solve_impact({.inverse_mass = 1, .velocity = {-1, 2, 0}}, {}, {1, 0, 0}, {}).impulse, Vec3(0));
}

TEST(ImpactLaws, NewtonsHasEveryFormAndIsTheDefault) {
    for (const LawForm form : {LawForm::one_point, LawForm::many_points, LawForm::bulk}) {
        EXPECT_EQ(impact_law(Settings{}.law, form).name, "newton");
    }
    const ImpactLaw& law = impact_law(LawKind::newton, LawForm::bulk);
    EXPECT_EQ(law.bounce_in_bulk({3, -4, 0}, {0, 1, 0}, {.e = 0.5, .f = 1}), Vec3(3, 2, 0));
}

// At its surface a solid ball has its whole mass along the normal, and 2/7 of it across.
TEST(Response, OfABallAtItsSurface) {
    const Mat3 k = response_matrix(impact_side(2, Vec3(0.4 * 2 * 9), {}, {0, -3, 0}, true), {});
    const Mat3 wanted(7.0 / 4, 0, 0, 0, 1.0 / 2, 0, 0, 0, 7.0 / 4);
    for (int i = 0; i < 3; ++i) EXPECT_LT(glm::distance(k[i], wanted[i]), 1e-14);
}

TEST(Surfaces, TheDeaderAndMoreSlipperyOneWins) {
    const SceneSurface scene{.e = 0.1, .f = 0.9, .mu = 0.05};
    const BodySurface one{.e = 0.9, .f = -0.5, .mu = 0.3, .mu_static = 0.8, .rolling = 0.02};
    const BodySurface other{.e = 0.6, .f = 0.2, .mu = 0.7, .mu_static = 0.75, .rolling = 0.01};
    EXPECT_EQ(pair_coefficients(scene, one, other), (Coefficients{0.6, 0.2, 0.3, 0.75, 0.02}));
    EXPECT_EQ(pair_coefficients(scene, {}, one), (Coefficients{0.9, -0.5, 0.3, 0.8, 0.02}));
    EXPECT_EQ(pair_coefficients(scene, {.mu = 0.4}, {}), (Coefficients{0.1, 0.9, 0.4, 0.4, 0}));
}

}  // namespace
}  // namespace carom
