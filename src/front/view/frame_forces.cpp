// Lasting contact: its points, the whole force between each pair of bodies, and the free-body diagram of one body.
#include "view/arrow_pen.hpp"

#include "core/tolerances.hpp"
#include "view/label_text.hpp"

namespace carom {
namespace {

constexpr std::size_t most_forces_drawn = 24;
constexpr std::size_t most_forces_labelled = 4;
constexpr std::size_t most_neighbours_labelled = 4;

// The longest arrow of a free-body diagram is kept between these shares of the view's smaller side.
constexpr double shortest_diagram = 0.19;
constexpr double longest_diagram = 0.4;

// The scene's scale suits a typical body. It is doubled or halved to suit this one, so it seldom changes.
double diagram_scale(const FrameInProgress& work, const FreeBody& forces) {
    double largest = std::max(glm::length(forces.weight), glm::length(forces.hand.value_or(Vec3(0))));
    for (const PairForce& contact : forces.contacts) largest = std::max(largest, glm::length(contact.total()));
    for (const JointForce& joint : forces.joints) largest = std::max(largest, glm::length(joint.force));
    largest = std::max({largest, glm::length(forces.applied), glm::length(forces.drive.value_or(Vec3(0)))});
    const Lens& lens = work.lens();
    const double side =
        std::min(lens.size.x, lens.size.y) * metres_per_point(lens, work.sight.states[forces.body].position);
    const double share = largest * work.scales.force / side;
    if (!(share > 0) || work.look.shown.force_scale) return work.scales.force;
    const double doublings = share < shortest_diagram  ? std::ceil(std::log2(shortest_diagram / share))
                             : share > longest_diagram ? std::floor(std::log2(longest_diagram / share))
                                                       : 0;
    return work.scales.force * std::exp2(doublings);
}

// A force that is too small for an arrow still gets its label, since "no net force" is the point of many a diagram.
void draw_diagram_force(FrameInProgress& work, const Pen& pen, Quantity quantity, const Vec3& at, const Vec3& force) {
    if (draw_vector(work, pen, quantity, at, force) || pen.words == Words::none) return;
    if (force == Vec3(0) && quantity != Quantity::net_force) return;
    work.out.frame.dots.push_back(
        {at, faded(work.text_color(quantity), dimming(work)), 3, label_for(pen, quantity, force)});
    work.out.sources.push_back({pen.kind, pen.index, quantity, at, at, force});
}

// On the slope that bears the body most: m g sin θ along it and m g cos θ into it.
void add_weight_parts(FrameInProgress& work, const FreeBody& forces, Pen pen) {
    const auto slope = std::ranges::max_element(
        forces.contacts, {}, [](const PairForce& contact) { return length_squared(contact.pressing); });
    if (slope == forces.contacts.end()) return;
    const Vec3& centre = work.sight.states[forces.body].position;
    const Vec3 along = across(forces.weight, slope->normal);
    const Vec3 into = forces.weight - along;
    const auto whole = arrow_for(work, Quantity::weight, centre, forces.weight, true);
    const auto shows = [&](const Vec3& part) {
        return arrow_for(work, Quantity::weight, centre, part, true).has_value();
    };
    if (!whole || !shows(along) || !shows(into)) return;
    pen.weight = 0.55;
    pen.opacity = 0.8;
    for (const auto& [name, part] : {std::pair{"mg sin θ", along}, std::pair{"mg cos θ", into}}) {
        pen.name = name;
        draw_vector(work, pen, Quantity::weight, centre, part);
        const Color faint = faded(work.colors().ink, 0.35 * dimming(work));
        if (!whole->is_cut)
            work.out.frame.lines.push_back({centre + part * work.scales.force, whole->to, faint, 1, true});
    }
}

// A rope's force goes by the name that a textbook gives it, and any other by that of its joint.
std::string joint_force_name(const Joint& joint, bool is_one_of_many) {
    const bool is_cord = joint.model.kind == JointKind::rope || joint.model.kind == JointKind::pulley;
    if (!is_cord) return label_name(joint.name);
    return is_one_of_many ? "tension in " + label_name(joint.name) : "tension";
}

// On the body that the joint acts on, as it is shown.
Vec3 point_of(const FrameInProgress& work, JointId id, bool on_a) {
    const JointModel& model = work.sight.parts.mechanism->joints[id].model;
    const JointPlace at =
        place_of(model, work.sight.parts.joint_states[id].anchors, joined_states(model, work.sight.states));
    return on_a ? at.point_a : at.point_b;
}

// The forces of the selected joint, and with the switch those of the first few. `told` is as for add_pair_forces.
void add_joint_forces(FrameInProgress& work, BodyId told) {
    const PartsView& parts = work.sight.parts;
    for (JointId id = 0; id < parts.joint_states.size(); ++id) {
        const Joint& joint = parts.mechanism->joints[id];
        const JointLoad& load = parts.joint_states[id].load;
        const bool is_selected = work.emphasis_of(joint.name) == 1;
        if (!joint.exists || !(is_selected || (work.look.shown.forces && id < most_forces_drawn))) continue;
        const bool is_labelled = is_selected || parts.joint_states.size() <= most_forces_labelled;
        const Pen pen{
            .weight = 0.8, .words = is_labelled ? Words::value : Words::none, .name = joint_force_name(joint, false)};
        if (work.moves(joint.model.a) && joint.model.a != told)
            draw_vector(work, pen, Quantity::joint_force, point_of(work, id, true), load.force_a);
        if (work.moves(joint.model.b) && joint.model.b != told)
            draw_vector(work, pen, Quantity::joint_force, point_of(work, id, false), load.force_b);
    }
}

// Applied forces are drawn with the drives, diagram or no diagram.
void add_free_body(FrameInProgress& work, const FreeBody& forces) {
    const BodyState& state = work.sight.states[forces.body];
    const auto pen_for = [&](Quantity quantity, bool exact = true) {
        return Pen{.index = forces.body,
                   .words = Words::value,
                   .approximate = !exact,
                   .name = std::string(quantity_name(quantity))};
    };
    if (work.look.shown.weight_parts) add_weight_parts(work, forces, pen_for(Quantity::weight));
    std::vector<PairForce> contacts = forces.contacts;
    keep_highest(contacts, most_contacts_drawn,
                 [](const PairForce& contact) { return length_squared(contact.total()); });
    for (std::size_t rank = 0; rank < contacts.size(); ++rank) {
        const PairForce& contact = contacts[rank];
        for (const auto& [quantity, force] :
             {std::pair{Quantity::normal_force, contact.pressing}, std::pair{Quantity::friction, contact.friction}}) {
            Pen pen = pen_for(quantity, contact.exact);
            if (contacts.size() > 1)
                pen.name = (quantity == Quantity::friction ? "friction from " : "normal from ") +
                           label_name(work.name_of(contact.by));
            if (rank >= most_neighbours_labelled) pen.words = Words::none;
            draw_diagram_force(work, pen, quantity, contact.point, force);
        }
    }
    for (std::size_t rank = 0; rank < std::min(forces.joints.size(), most_forces_drawn); ++rank) {
        const JointForce& joint = forces.joints[rank];
        Pen pen = pen_for(Quantity::joint_force);
        pen.name = joint_force_name(work.sight.parts.mechanism->joints[joint.joint], forces.joints.size() > 1);
        if (rank >= most_neighbours_labelled) pen.words = Words::none;
        draw_diagram_force(work, pen, Quantity::joint_force, point_of(work, joint.joint, joint.on_a), joint.force);
    }
    if (forces.drive) {
        Pen pen = pen_for(Quantity::applied_force);
        pen.name = "drive";
        draw_diagram_force(work, pen, Quantity::applied_force, state.position, *forces.drive);
    }
    if (forces.hand) {
        draw_diagram_force(work, pen_for(Quantity::hand), Quantity::hand,
                           state.position + state.orientation * forces.hand_point, *forces.hand);
    }
    draw_diagram_force(work, pen_for(Quantity::weight), Quantity::weight, state.position, forces.weight);
    draw_diagram_force(work, pen_for(Quantity::net_force, std::ranges::all_of(forces.contacts, &PairForce::exact)),
                       Quantity::net_force, state.position, forces.net);
}

void add_contact_points(FrameInProgress& work) {
    const std::span<const ContactRecord> contacts = work.sight.contacts;
    // In a pile, the points would be no more than noise.
    const bool only_selection = contacts.size() >= most_contacts_drawn;
    std::vector<Vec3> drawn;
    for (std::size_t index = 0; index < contacts.size() && drawn.size() < most_contacts_drawn; ++index) {
        const ContactRecord& contact = contacts[index];
        if (only_selection && !work.selected(contact.a) && !work.selected(contact.b)) continue;
        if (!work.in_view(contact.point) || std::ranges::find(drawn, contact.point) != drawn.end()) continue;
        drawn.push_back(contact.point);
        draw_point(work, {ArrowSource::Kind::contact, index, 0.55}, {contact.a, contact.b}, contact.point, 2);
    }
}

// `told` is the body whose forces the free-body diagram already tells.
void add_pair_forces(FrameInProgress& work, BodyId told) {
    constexpr double direction_share = 0.55;  // n and t are quieter here than at an impact
    const Shown& shown = work.look.shown;
    if (!shown.forces && work.sight.selected.empty()) return;
    const auto of_selection = [&](const PairForce& pair) { return work.selected(pair.by) || work.selected(pair.on); };
    std::vector<PairForce> pairs = pair_forces(work.sight.contacts);
    std::erase_if(pairs, [&](const PairForce& pair) {
        return !work.in_view(pair.point) || (told != no_body && (pair.by == told || pair.on == told));
    });
    keep_highest(pairs, most_forces_drawn,
                 [&](const PairForce& pair) { return std::pair(of_selection(pair), length_squared(pair.total())); });
    for (std::size_t rank = 0; rank < pairs.size(); ++rank) {
        const PairForce pair =
            work.looks_at_a({pairs[rank].by, pairs[rank].on}, true) ? pairs[rank].reaction() : pairs[rank];
        const bool labelled = told == no_body && (pairs.size() <= most_forces_labelled ||
                                                  (rank < most_forces_labelled && of_selection(pair)));
        Pen pen{ArrowSource::Kind::contact,
                pair.record,
                told == no_body ? 1 : 0.5,
                1,
                labelled ? Words::value : Words::none,
                !pair.exact};
        if (!labelled) pen.weight = 0.75;
        if (work.moves(pair.by)) pen.name = "F on " + label_name(work.name_of(pair.on));
        if (shown.forces) draw_vector(work, pen, Quantity::force, pair.point, pair.total());
        if (!of_selection(pair)) continue;
        const Pen quiet{ArrowSource::Kind::contact, pair.record, 0.7, 0.8};
        const Vec3& slip = work.sight.contacts[pair.record].slip;
        if (shown.normals) draw_vector(work, quiet, Quantity::normal, pair.point, direction_share * pair.normal);
        if (shown.tangents && glm::length(slip) > holding_speed)
            draw_vector(work, quiet, Quantity::tangent, pair.point, direction_share * glm::normalize(slip));
    }
}

}  // namespace

void add_forces(FrameInProgress& work) {
    const FreeBody* forces = work.sight.free_body;
    const bool has_diagram = work.look.shown.free_body && forces != nullptr && work.moves(forces->body) &&
                             !work.sight.secrets.hides(Derived::force);
    if (has_diagram) work.scales.force = diagram_scale(work, *forces);
    add_contact_points(work);
    add_pair_forces(work, has_diagram ? forces->body : no_body);
    add_joint_forces(work, has_diagram ? forces->body : no_body);
    if (has_diagram) add_free_body(work, *forces);
}

}  // namespace carom
