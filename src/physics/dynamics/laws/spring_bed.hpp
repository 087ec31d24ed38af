// The friction of a Hertzian contact, whose rim slips while its centre sticks (Mindlin, 1949).
//
// A row of independent springs gives the same forces (Popov and Heß, Method of Dimensionality Reduction, 2015). The
// spring at x from the centre is squeezed by δ − x²/R. Its stiffness is E* dx along the normal and 4 G* dx across it,
// and it slips at μ times its own load. The row is symmetric, so only one half is kept.
#pragma once

#include "dynamics/laws/contact_spring.hpp"

#include <glm/vec2.hpp>

#include <algorithm>
#include <array>

namespace carom {

class SpringBed {
public:
    using Vec2 = glm::dvec2;

    SpringBed(const ContactSpring& spring, double expected_radius)
        : spring_(spring), spacing_(expected_radius / (springs - 1)) {}

    // Moves the surfaces sideways by `shift`, while the patch's radius changes to `radius`. Returns the friction.
    Vec2 move(double radius, const Vec2& shift, double mu) {
        while (radius >= springs * spacing_) widen();
        const double was_covered = covered_;
        covered_ = radius / spacing_;
        const double across = 4 * spring_.shear_modulus;
        const double stretch_allowed = mu * spring_.modulus / across * square(spacing_) / spring_.radius;
        Vec2 sum(0);
        stuck_ = 0;
        for (int i = 0; i < covered_; ++i) {
            // The outermost spring is only partly in the patch, and what joins it starts unstretched.
            const double width = std::min(covered_ - i, 1.0);
            const double kept = was_covered - i >= width ? 1 : std::max(was_covered - i, 0.0) / width;
            Vec2& stretch = stretch_[i];
            stretch = kept * stretch + (1 + kept) / 2 * shift;
            const double most = stretch_allowed * (square(covered_) - i * (i + width) - square(width) * (1.0 / 3));
            const double length = stretch.x * stretch.x + stretch.y * stretch.y;
            if (length > square(most)) {
                stretch *= most / std::sqrt(length);
            } else if (stuck_ == i) {
                stuck_ += width;
            }
            sum += width * stretch;
        }
        return 2 * across * spacing_ * sum;
    }

    double stuck_radius() const { return stuck_ * spacing_; }
    int springs_in_use() const { return static_cast<int>(covered_); }

private:
    // On each side. Each spring's load is exact, so the number only sets how finely the slipping rim is found.
    static constexpr int springs = 32;

    void widen() {
        for (std::size_t i = 0; i < springs / 2; ++i) {
            const bool both = static_cast<double>(2 * i + 2) <= covered_;
            stretch_[i] = both ? (stretch_[2 * i] + stretch_[2 * i + 1]) / 2.0 : stretch_[2 * i];
        }
        spacing_ *= 2;
        covered_ /= 2;
    }

    ContactSpring spring_;
    double spacing_;      // m
    double covered_ = 0;  // the patch's radius, in springs,
    double stuck_ = 0;    // and that of its centre, which does not slip
    std::array<Vec2, springs> stretch_{};
};

}  // namespace carom
