// The bulk form of Newton's law of impact (dynamics/laws/newton.cpp), one impact to a lane.
//
// With v the closing speed and k the response along the normal, the normal impulse is j = (1 + e) v / k, which takes
// the energy j v (1 − e) / 2. Then the impulse across the normal leaves the share f of the slip, unless that would take
// more than μ j. Neither part can add energy, so no chain of them can. Unlike the exact form, it ignores how friction
// changes the closing speed at a point off the line of centres.
#pragma once

#include "solver/bulk/wide_impacts.hpp"

namespace carom::CAROM_WIDE {

struct WideNewton {
    CAROM_INLINE static WideImpulse apply(const Slice& slice, const WideImpact& impact, MotionPair& pair) {
        const auto& [masses, arm, offset, hits] = impact;
        const BatchLaw& law = *slice.batch.law;
        const WideVec& normal = slice.normal;
        const AngularJacobian jacobian = masses.at(arm, offset, normal);
        const Wide closing = only_if(hits, dot(pair.linear(), normal) + pair.angular(jacobian));
        const Wide j = (1 + slice.of(law.e)) * closing / (masses.inverse_mass + response(jacobian, jacobian));
        pair.apply_angular(jacobian, j);
        pair.apply_linear(normal * j);

        const WideVec& tangent = slice.patch.tangent;
        const WideVec other = cross(normal, tangent);
        PlaneConstraint plane =
            plane_constraint(masses.at(arm, offset, tangent), masses.at(arm, offset, other), masses.inverse_mass);
        const PlaneValues slip = slip_of(pair, plane, tangent, other);
        const auto [friction, slid] = solve_plane(plane, pair, slip, slice.of(law.f), slice.of(law.mu) * j);
        const WideVec across = tangent * friction.first + other * friction.second;
        pair.apply_linear(across);
        const PlaneValues after = slip_of(pair, plane, tangent, other);
        return {normal * j + across, slid, j * closing * (1 - slice.of(law.e)) * 0.5F,
                (friction.first * (slip.first + after.first) + friction.second * (slip.second + after.second)) * 0.5F};
    }
};

}  // namespace carom::CAROM_WIDE
