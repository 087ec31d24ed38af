#include "dynamics/surface.hpp"

#include <algorithm>

namespace carom {
namespace {

using Setting = std::optional<double>;

double smaller_set(const Setting& a, const Setting& b, double otherwise) {
    return a && b ? std::min(*a, *b) : a.value_or(b.value_or(otherwise));
}

double larger_set(const Setting& a, const Setting& b, double otherwise) {
    return a && b ? std::max(*a, *b) : a.value_or(b.value_or(otherwise));
}

}  // namespace

Coefficients pair_coefficients(const SceneSurface& scene, const BodySurface& a, const BodySurface& b) {
    const double mu = smaller_set(a.mu, b.mu, scene.mu);
    return {.e = smaller_set(a.e, b.e, scene.e),
            .f = larger_set(a.f, b.f, scene.f),
            .mu = mu,
            .mu_static = std::max(mu, smaller_set(a.mu_static, b.mu_static, scene.mu_static.value_or(mu))),
            .rolling = larger_set(a.rolling, b.rolling, scene.rolling)};
}

}  // namespace carom
