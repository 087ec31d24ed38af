// How the bodies move, in the frame of reference: velocity, momentum, spin, the centre of mass, and their labels.
#include "view/arrow_pen.hpp"

#include "view/label_text.hpp"

#include <fmt/format.h>

#include <numbers>

namespace carom {
namespace {

constexpr std::size_t most_motion_arrows = 40;
constexpr std::size_t most_motion_labels = 5;
constexpr std::size_t most_body_labels = 20;

// An arc around the spin's axis, as long as its arrow.
bool draw_spin_arc(FrameInProgress& work, BodyId id) {
    const BodyState& state = work.sight.states[id];
    const double point = metres_per_point(work.lens(), state.position);
    const double radius = std::min(work.sight.models[id].shape.outer_radius() + 9 * point, 64 * point);
    const double sweep =
        std::min(glm::length(state.angular_velocity) * work.scales.spin / radius, 1.6 * std::numbers::pi);
    return draw_arc(work, {state.position, glm::normalize(state.angular_velocity), radius, sweep}, Quantity::spin, 1,
                    label_for({.words = Words::value}, Quantity::spin, state.angular_velocity));
}

// Zero if it is hidden.
Vec3 motion_of(const FrameInProgress& work, Quantity quantity, BodyId id) {
    const Secrets& secrets = work.sight.secrets;
    if (quantity == Quantity::spin)
        return secrets.hides(Derived::spin, id) ? Vec3(0) : work.sight.states[id].angular_velocity;
    if (quantity == Quantity::velocity) return secrets.hides(Derived::velocity, id) ? Vec3(0) : work.velocity_of(id);
    return secrets.hides(Derived::momentum, id) ? Vec3(0) : work.sight.models[id].mass * work.velocity_of(id);
}

// The bodies in view with the longest arrows, the selected ones first.
std::vector<BodyId> liveliest(const FrameInProgress& work, Quantity quantity, bool for_all) {
    const auto size = [&](BodyId id) { return length_squared(motion_of(work, quantity, id)); };
    const auto rank = [&](BodyId id) { return std::pair(work.selected(id), size(id)); };
    double least = square(shortest_arrow / work.lens().zoom / arrow_scale(work, quantity, work.lens().target));
    std::vector<BodyId> ids;
    for (BodyId id = 0; id < work.sight.states.size(); ++id) {
        const bool wanted = work.moves(id) && (work.selected(id) || (for_all && size(id) > least));
        if (!wanted || !work.in_view(work.sight.states[id].position)) continue;
        ids.push_back(id);
        if (ids.size() < 4 * most_motion_arrows) continue;
        keep_highest(ids, most_motion_arrows, rank);
        least = std::max(least, size(ids.back()));
    }
    keep_highest(ids, most_motion_arrows, rank);
    return ids;
}

void add_motion_arrows(FrameInProgress& work, Quantity quantity, bool for_all) {
    const bool is_spin = quantity == Quantity::spin;
    // Dragging a velocity arrow sets the velocity over the ground, so it is a handle only in the ground's frame.
    const bool can_aim = quantity == Quantity::velocity && work.sight.frame.is_ground();
    const auto kind = is_spin   ? ArrowSource::Kind::spin
                      : can_aim ? ArrowSource::Kind::velocity
                                : ArrowSource::Kind::reading;
    std::vector<BodyId> ids = liveliest(work, quantity, for_all);
    const bool few = ids.size() <= most_motion_labels;
    // In a steady order, two arrows do not swap places as one outgrows the other.
    if (few) std::ranges::sort(ids);
    for (const BodyId id : ids) {
        const Vec3 value = motion_of(work, quantity, id);
        if (value == Vec3(0)) continue;
        const bool labelled = few || (work.selected(id) && id == ids.front());
        Pen pen{kind, id, 1, labelled ? 1 : 0.7, labelled ? Words::value : Words::none};
        if (labelled && quantity == Quantity::velocity && work.look.shown.speeds) pen.words = Words::symbol;
        if (is_spin && labelled && draw_spin_arc(work, id)) pen.words = Words::none;
        draw_vector(work, pen, quantity, work.sight.states[id].position, value);
    }
}

// With its sign if it lies along one axis, and otherwise in parts. A part that is zero is left out.
std::string velocity_label(const Vec3& velocity) {
    constexpr double least_share = 5e-4;  // of the speed; a smaller part would not change its three digits
    std::string text;
    for (int axis = 0; axis < 3; ++axis) {
        if (std::abs(velocity[axis]) <= least_share * glm::length(velocity)) continue;
        text += fmt::format("{}v_{} = {}", text.empty() ? "" : ", ", "xyz"[axis], label_number(velocity[axis]));
    }
    return (text.empty() ? "v = 0" : text) + " m/s";
}

std::string body_label(const FrameInProgress& work, BodyId id) {
    const Shown& shown = work.look.shown;
    const Secrets& secrets = work.sight.secrets;
    std::string text = shown.names ? label_name(work.name_of(id)) : "";
    if (!work.moves(id)) return text;
    const auto append = [&](std::string_view between, const std::string& more) {
        text += std::string(text.empty() ? "" : between) + more;
    };
    if (shown.masses) {
        append(" · ", secrets.hides("mass", id) ? "mass " + std::string(hidden_text)
                                                : label_number(work.sight.models[id].mass, 4) + " kg");
    }
    if (shown.speeds) {
        append("\n", secrets.hides(Derived::velocity, id) ? "v " + std::string(hidden_text)
                                                          : velocity_label(work.velocity_of(id)));
    }
    return text;
}

}  // namespace

Vec3 FrameInProgress::velocity_of(BodyId id) const {
    const Vec3 velocity = sight.states[id].velocity - sight.frame_motion.velocity;
    return without_noise(velocity, lens().size.y / lens().zoom / scales.velocity);  // an arrow as tall as the view
}

void add_motion(FrameInProgress& work) {
    const Sight& sight = work.sight;
    const Shown& shown = work.look.shown;
    if (shown.spin) add_motion_arrows(work, Quantity::spin, true);
    if (shown.momentum) add_motion_arrows(work, Quantity::momentum, true);
    if (shown.velocity || (sight.aiming && !sight.selected.empty()))
        add_motion_arrows(work, Quantity::velocity, shown.velocity);
    if (!shown.centre_of_mass || sight.secrets.hides(Derived::centre_of_mass)) return;
    const MassSum all = mass_sum(sight.models, sight.states, sight.gone);
    if (all.mass() > 0)
        work.out.frame.dots.push_back({all.centre().position, work.colors().ink, 8, "", DotStyle::quartered});
}

void add_body_labels(FrameInProgress& work) {
    const Shown& shown = work.look.shown;
    if (!shown.names && !shown.masses && !shown.speeds) return;
    std::vector<BodyId> ids;
    for (BodyId id = 0; id < work.sight.states.size(); ++id) {
        // What is fixed is scenery, and is named only while it is selected.
        const bool wanted = work.moves(id) || (work.exists(id) && work.selected(id));
        if (wanted && work.in_view(work.sight.states[id].position)) ids.push_back(id);
    }
    if (ids.size() > most_body_labels) {
        std::erase_if(ids, [&](BodyId id) { return !work.selected(id); });
        if (ids.empty()) work.out.frame.notices.emplace_back("Too many bodies to label: select some");
        if (ids.size() > most_body_labels) ids.erase(ids.begin() + most_body_labels, ids.end());
    }
    const Lens& lens = work.lens();
    for (const BodyId id : ids) {
        const PlacedShape body = place(work.sight.models[id].shape, work.sight.states[id]);
        // The label hangs on the top of the body, or on its middle if something lies there.
        Vec3 at = body.position + lens.up * extent_along(body, lens.up);
        if (work.is_hidden(at + 3 * metres_per_point(lens, at) * lens.up + body.shape.outer_radius() * lens.forward))
            at = body.position;
        work.out.frame.dots.push_back({at, faded(work.colors().ink, dimming(work)), 0, body_label(work, id)});
    }
}

}  // namespace carom
