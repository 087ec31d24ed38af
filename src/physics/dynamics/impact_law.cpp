#include "dynamics/impact_law.hpp"

#include "core/assert.hpp"
#include "dynamics/sliding.hpp"

namespace carom {

extern const ImpactLaw newton_law;
extern const ImpactLaw poisson_law;
extern const ImpactLaw stronge_law;
extern const ImpactLaw elastic_law;

namespace {

const ImpactLaw& law_of_kind(LawKind kind) {
    switch (kind) {
        case LawKind::newton: return newton_law;
        case LawKind::poisson: return poisson_law;
        case LawKind::stronge: return stronge_law;
        case LawKind::elastic: return elastic_law;
    }
    assertion_failed("every kind has a law", __FILE__, __LINE__);
}

bool has_form(const ImpactLaw& law, LawForm form) {
    if (form == LawForm::one_point) return law.solve_point != nullptr;
    return form == LawForm::many_points ? law.solve_round != nullptr : law.bounce_in_bulk != nullptr;
}

}  // namespace

const ImpactLaw& impact_law(LawKind chosen, LawForm form) {
    const ImpactLaw& wanted = law_of_kind(chosen);
    const ImpactLaw& law = has_form(wanted, form) ? wanted : law_of_kind(wanted.fallback);
    CAROM_ASSERT(wanted.kind == chosen && has_form(law, form));
    return law;
}

std::string_view law_name(LawKind kind) { return law_of_kind(kind).name; }

ImpactSolution impact_geometry(const ImpactSide& a, const ImpactSide& b, const Vec3& normal) {
    const Vec3 velocity = a.point_velocity() - b.point_velocity();
    return {
        .relative_velocity = velocity, .response = response_matrix(a, b), .tangent = slip_direction(velocity, normal)};
}

ImpactSolution solve_impact(const ImpactSide& a, const ImpactSide& b, const Vec3& normal, const Coefficients& pair,
                            LawKind law) {
    ImpactSolution impact = impact_geometry(a, b, normal);
    impact.e_used = pair.e;
    if (glm::dot(impact.relative_velocity, normal) <= 0 || a.inverse_mass + b.inverse_mass == 0) return impact;
    impact_law(law).solve_point(impact, normal, pair);
    return impact;
}

}  // namespace carom
