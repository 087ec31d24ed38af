#include "view/squeeze_sight.hpp"

#include "view/arrow_pen.hpp"

#include <map>

namespace carom {
namespace {

constexpr double shown_squeeze_share = 0.5;  // of the radius, at most
constexpr double shown_gap_share = 0.3;      // of the radius: a magnified gap grows no wider
constexpr int pressing_sweeps = 200;         // enough for a row of twenty bodies to settle to a point on the screen
constexpr double greatest_force_points = 110;
constexpr double greatest_glow_points = 13;

void add_force_arrow(FrameInProgress& work, Quantity quantity, const Vec3& at, const Vec3& force, bool has_label) {
    const double points = glm::length(force) / work.sight.squeeze->greatest_force * greatest_force_points;
    if (!(points >= shortest_arrow)) return;
    work.out.frame.arrows.push_back({.from = at,
                                     .to = at + glm::normalize(force) * points * metres_per_point(work.lens(), at),
                                     .color = work.color_of(quantity),
                                     .label = has_label ? label_for({.words = Words::value}, quantity, force) : "",
                                     .label_color = work.text_color(quantity)});
}

}  // namespace

double squeeze_magnification(double deepest, double radius) {
    return deepest > 0 ? std::max(1.0, round_number_below(shown_squeeze_share * radius / deepest)) : 1;
}

// Each sweep mends every pair in turn, and moves the lighter body the more, so the centre of mass stays where it is.
void press_together(SqueezeSight& squeeze, std::span<const BodyModel> models, std::span<BodyState> states) {
    const auto give = [&](BodyId id) { return models[id].moves() ? 1 / models[id].mass : 0; };
    std::map<BodyId, Vec3> shifts;
    for (const SqueezedContact& contact : squeeze.contacts)
        shifts[contact.bodies.a] = shifts[contact.bodies.b] = Vec3(0);
    for (int sweep = 0; sweep < pressing_sweeps; ++sweep) {
        for (const SqueezedContact& contact : squeeze.contacts) {
            const BodyId a = contact.bodies.a;
            const BodyId b = contact.bodies.b;
            const double wanted =
                std::max(contact.depth * squeeze.magnification, -shown_gap_share * models[a].shape.inner_radius());
            const double missing = wanted - glm::dot(shifts[a] - shifts[b], contact.normal);
            if (give(a) + give(b) == 0) continue;
            shifts[a] += missing * give(a) / (give(a) + give(b)) * contact.normal;
            shifts[b] -= missing * give(b) / (give(a) + give(b)) * contact.normal;
        }
    }
    for (const auto& [id, shift] : shifts) states[id].position += shift;
    for (SqueezedContact& contact : squeeze.contacts) {
        if (give(contact.bodies.b) > 0) contact.point += (shifts[contact.bodies.a] + shifts[contact.bodies.b]) / 2.0;
    }
}

// Only the strongest contact's arrows have labels, and a glow that grows with the force shows the wave travel.
void add_squeeze(FrameInProgress& work) {
    const SqueezeSight& squeeze = *work.sight.squeeze;
    const auto strongest = std::ranges::max_element(
        squeeze.contacts, {}, [](const SqueezedContact& contact) { return length_squared(contact.force); });
    for (const SqueezedContact& contact : squeeze.contacts) {
        const Vec3 felt = work.moves(contact.bodies.b) ? contact.force : -contact.force;
        const Vec3 friction = across(felt, contact.normal);
        add_force_arrow(work, Quantity::normal_force, contact.point, felt - friction, &contact == &*strongest);
        add_force_arrow(work, Quantity::friction, contact.point, friction, &contact == &*strongest);
        if (contact.depth <= 0) continue;
        const double glow = greatest_glow_points * std::sqrt(glm::length(felt) / squeeze.greatest_force);
        if (squeeze.contacts.size() > 1)
            work.out.frame.dots.push_back({contact.point, faded(work.color_of(Quantity::contact_point), 0.35), glow});
        work.out.frame.dots.push_back({contact.point, work.color_of(Quantity::contact_point), 2.5});
    }
    work.out.frame.notices.push_back(squeeze.notice);
}

}  // namespace carom
