// The states inside a step, from its two ends and the impacts between. It is exact for parabolas.
#pragma once

#include "session/views.hpp"

namespace carom {

struct StepMotion {
    double begin = 0;
    double end = 0;
    std::span<const BodyState> from;
    std::span<const BodyState> to;
    std::span<const NumberedImpact> impacts;  // of this step

    // Whether those are all of them. Otherwise bodies go straight, as a curve could dip through what they hit.
    bool complete = true;
};

// The states at `time`, with the impacts up to number `passed` applied.
void states_inside(const StepMotion& motion, double time, std::uint64_t passed, std::vector<BodyState>& states);

// Calls visit(const ImpactBody&) for each moving body that took part.
template <typename Visit>
void for_each_impact_body(const ImpactRecord& record, Visit visit) {
    if (record.round) {
        for (const ImpactBody& body : record.round->bodies) {
            if (!body.is_static) visit(body);
        }
        return;
    }
    if (!record.a.is_static) visit(record.a);
    if (!record.b.is_static) visit(record.b);
}

}  // namespace carom
