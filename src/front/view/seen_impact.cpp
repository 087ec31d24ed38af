#include "view/seen_impact.hpp"

#include "explain/line_of_impact.hpp"
#include "view/frame_history.hpp"
#include "view/label_text.hpp"

namespace carom {

SeenImpact impact_as_seen(const Session& session, const Shown& shown, const NumberedImpact& impact,
                          bool is_school_level) {
    const ReferenceFrame frame = frame_in_use(session, shown);
    if (frame.is_ground()) return {impact.record, ""};
    const ComparedImpact compared = compared_in(session, frame, impact);
    const double closing = glm::length(impact.record.solution.relative_velocity);
    const bool is_jolted = without_noise(compared.frame_after - compared.frame_before, closing) != Vec3(0);
    if (!is_school_level || is_jolted || !LineOfImpact(impact.record).keeps_momentum)
        return {impact.record, "Frame of the ground"};

    SeenImpact seen{impact.record, frame.title(session.world().labels())};
    for (ImpactBody* body : {&seen.record.a, &seen.record.b}) {
        body->before.velocity -= compared.frame_before;
        body->velocity_after -= compared.frame_before;
    }
    return seen;
}

}  // namespace carom
