#include "explain/working.hpp"

#include "core/tolerances.hpp"
#include "explain/impact_terms.hpp"
#include "explain/joint_impulse.hpp"
#include "explain/law_words.hpp"
#include "explain/record_json.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace carom {
namespace {

constexpr double same_impulse_share = 1e-7;  // a round's solver and the law at one point agree as closely as this

std::string form_used(const ImpactRecord& impact, const ImpactTerms& terms) {
    if (!impact.exact) return "Solved in bulk, among its neighbours.";
    if (impact.is_burst) return "A burst: equal and opposite impulses along the line of the two centres.";
    if (is_jerk(impact)) return "A joint's jerk. It is an impact whose normal runs the way that a would have gone on.";
    if (is_sticking(impact)) return "A joint makes them stick, in place of their bounce.";
    if (involves_joints(impact)) return "The contact and the joints that hold its bodies, solved together.";
    if (impact.law_used != LawKind::newton) return std::string(law_words(impact.law_used).summary);
    if (impact.round) return "Several contacts at one instant, solved together.";
    if (!impact.rotation) return "Rotation is off, so only the masses matter.";
    switch (terms.coupling) {
        case Coupling::normal_only:
            return terms.translates_only ? "A central hit without friction, so only the masses matter."
                                         : "An off-centre hit without friction, so inertia shares the impulse.";
        case Coupling::apart: return "The normal and the tangent are not coupled, so they are solved one by one.";
        case Coupling::in_plane:
            return "An off-centre hit: the normal and the tangent are coupled, and solved together.";
        default: return "An off-centre hit in 3D: the normal and two tangents are coupled, and solved together.";
    }
}

std::vector<std::string> notices_of(const ImpactRecord& impact) {
    if (impact.squeeze) return elastic_notices(impact);
    std::vector<std::string> notices;
    if (impact.law_used != impact.law_chosen) notices.push_back(fallback_notice(impact));
    if (!impact.exact) {
        notices.emplace_back(
            "Approximate: this impact is in a group too large to solve exactly, so its numbers follow the law only "
            "roughly.");
    }
    if (impact.ended_chain) {
        notices.emplace_back("This impulse ends an endless chain of impacts, so it uses e = 0.");
    } else if (impact.exact && impact.solution.e_used < impact.law.e) {
        notices.push_back(
            fmt::format("e was lowered from {} to {}: the full rebound would have added energy (Kane's paradox).",
                        value_text(impact.law.e), value_text(impact.solution.e_used)));
    }
    if (!impact.round) return notices;
    const std::vector<ImpactPoint>& points = impact.round->points;
    const auto own =
        std::count_if(points.begin(), points.end(), [&](const ImpactPoint& p) { return joins(p, impact); });
    const auto supports =
        std::count_if(points.begin(), points.end(), [](const ImpactPoint& p) { return p.is_support; });
    const auto others = std::count_if(points.begin(), points.end(),
                                      [&](const ImpactPoint& p) { return !p.is_support && !joins(p, impact); });
    if (own > 1)
        notices.push_back(fmt::format("Several points: they touch at {}, and the working is at their centre.", own));
    if (others > 0) {
        notices.push_back(fmt::format("Several points: {} more between other bodies {} hit at the same instant.",
                                      others, others == 1 ? "is" : "are"));
    }
    if (supports > 0) {
        notices.push_back(fmt::format("Supports: {} of lasting contact {} part, without a bounce.",
                                      supports == 1 ? "1 point" : fmt::format("{} points", supports),
                                      supports == 1 ? "takes" : "take"));
    }
    return notices;
}

void place_impulses(BoardWriter& board, const ImpactRecord& impact, const ImpactTerms& terms) {
    const Vec3& j = impact.solution.impulse;
    const Vec3 t = terms.t.vector();
    const Vec3 friction = across(j, impact.normal);
    board.place(Term::total_impulse, impact.point, j);
    board.place(Term::normal_impulse, impact.point, j - friction);
    board.place(Term::tangential_impulse, impact.point, friction);
    board.place(Term::impulse_along_t, impact.point, glm::dot(j, t) * t);
    board.place(Term::impulse_along_s, impact.point, across(friction, t));
    board.place(Term::wanted_impulse, impact.point, across(impact.solution.grip_impulse, impact.normal));
    board.place(Term::wanted_normal_impulse, impact.point,
                glm::dot(impact.solution.grip_impulse, impact.normal) * impact.normal);
    board.place(Term::velocity_a_after, impact.a.before.position, impact.a.velocity_after);
    board.place(Term::velocity_b_after, impact.b.before.position, impact.b.velocity_after);
    board.place(Term::spin_a_after, impact.a.before.position, impact.a.angular_velocity_after);
    board.place(Term::spin_b_after, impact.b.before.position, impact.b.angular_velocity_after);
}

// A body at rest is left with a speed such as 1e-18 by rounding, which would only clutter the board.
ImpactRecord without_residues(ImpactRecord impact) {
    for (ImpactBody* body : {&impact.a, &impact.b}) {
        if (body->is_static) continue;
        const double noise = solved_noise_share * glm::length(impact.solution.relative_velocity);
        const double reach = std::sqrt(glm::length(body->inertia.moments) / body->mass);
        for (Vec3* v : {&body->before.velocity, &body->velocity_after}) {
            if (glm::length(*v) <= noise) *v = Vec3(0);
        }
        for (Vec3* spin : {&body->before.angular_velocity, &body->angular_velocity_after}) {
            if (glm::length(*spin) * reach <= noise) *spin = Vec3(0);
        }
    }
    if (!impact.round) return impact;

    // Likewise a support that had nothing to do, such as the track under two carts, is left with a trace of impulse.
    auto round = std::make_shared<ImpactRound>(*impact.round);
    const double trace = solved_noise_share * glm::length(impact.solution.impulse);
    std::erase_if(round->points, [&](const ImpactPoint& point) {
        return point.is_support && !joins(point, impact) && glm::length(point.impulse) <= trace;
    });
    impact.round = std::move(round);
    return impact;
}

// A round in which only one point came to push is the law at that point, and can be shown as such.
ImpactRecord alone_if_it_was(ImpactRecord impact) {
    if (!impact.round || impact.round->points.size() != 1 || involves_joints(impact) || impact.squeeze) return impact;
    Coefficients law = impact.law;
    law.e = impact.solution.e_used;
    const ImpactSolution alone =
        solve_impact(side_of(impact.a, impact.point, impact.rotation), side_of(impact.b, impact.point, impact.rotation),
                     impact.normal, law, impact.law_used);
    if (glm::distance(alone.impulse, impact.solution.impulse) > same_impulse_share * glm::length(alone.impulse))
        return impact;
    impact.solution.grip_impulse = alone.grip_impulse;
    impact.solution.state = alone.state;
    impact.round.reset();
    return impact;
}

ConePoint cone_point(const Vec3& push, const Vec3& normal) {
    const double along = glm::dot(push, normal);
    const double sideways = glm::length(across(push, normal));
    return {along, sideways > solved_noise_share * std::abs(along) ? sideways : 0};
}

void write_grip_used(BoardWriter& board, const ContactRecord& contact, const Expression& normal,
                     const Expression& friction) {
    board.section("How near it is to slipping");
    if (contact.state == FrictionState::frictionless) {
        board.say("There is no friction here, so nothing resists a slip.");
    } else if (std::isinf(contact.limit)) {
        board.say("μ is unlimited, so friction never reaches a limit.");
    } else if (contact.limit * normal.scalar() > 0) {
        const Expression mu =
            named("μ", "The friction limit in force: the static one while the contact holds", contact.limit);
        const Expression most = board.derive({"F_max", "The most that friction can give", "N"}, mu * normal);
        board.derive({.name = "q", .caption = "The share of that in use: at 1 it slips", .is_conclusion = true},
                     friction / most);
    }
    const double speed = glm::length(contact.slip);
    if (contact.state == FrictionState::grip && speed < holding_speed) {
        board.say("The surfaces do not slip: the contact holds, or rolls.");
    } else {
        board.give("The surfaces slip", {{named("v_t", "Slip", speed < holding_speed ? 0 : speed, Term::slip), "m/s"}});
    }
}

}  // namespace

std::string impact_title(const ImpactRecord& impact, std::span<const BodyLabel> labels) {
    const std::string a = body_name(labels, impact.a.id);
    const std::string b = partner_name(impact, labels);
    if (impact.is_burst) return a + " and " + b + " burst apart";
    if (is_jerk(impact)) return a + " is jerked by " + b;
    if (!is_sticking(impact)) return a + " → " + b;
    return impact.b.is_static || impact.a.mass <= impact.b.mass ? a + " sticks to " + b : b + " sticks to " + a;
}

Working work_out(const ImpactRecord& record, std::span<const BodyLabel> labels) {
    const ImpactRecord impact = alone_if_it_was(without_residues(record));
    const ImpactSolution& solution = impact.solution;
    const bool alone = impact.exact && !impact.round;
    const bool frictionless = solution.state == FrictionState::frictionless;
    Working working{.title = impact_title(impact, labels),
                    .verdict = impact.is_burst || impact.joint != no_joint ? ""
                               : frictionless                              ? "no friction"
                               : solution.state == FrictionState::grip     ? "grips"
                                                                           : "slides",
                    .notices = notices_of(impact),
                    .changes = change_tables(impact, labels),
                    .cone = {.mu = frictionless ? 0 : impact.law.mu,
                             .applied = cone_point(solution.impulse, impact.normal),
                             .state = solution.state}};
    if (alone && !frictionless && impact.law_used == LawKind::newton)
        working.cone.wanted = cone_point(solution.grip_impulse, impact.normal);

    BoardWriter board(working);
    const ImpactTerms terms = write_impact_terms(board, impact, labels, !alone || frictionless || impact.squeeze);
    working.has_cone = !impact.is_burst && impact.joint == no_joint;
    for (BoardSection& section : working.sections) section.is_groundwork = true;
    working.form = form_used(impact, terms);
    place_impulses(board, impact, terms);
    if (alone && terms.v_n.scalar() <= 0) {
        board.section("No impulse");
        board.say("The bodies are not closing, and a contact never pulls.");
        return working;
    }
    if (impact.is_burst) {
        write_joint_rules(board, impact, labels);
        write_joint_impulses(board, impact, labels);
        write_outcome(board, impact, terms,
                      named("J", "The burst's impulse on b", solution.impulse, Term::total_impulse));
        return working;
    }
    const Expression impulse = impact.squeeze ? write_elastic_impulse(board, impact, terms, labels)
                               : !alone       ? write_shared_impulse(board, impact, terms, labels)
                               : impact.law_used == LawKind::newton ? write_lone_impulse(board, impact, terms)
                                                                    : write_path_impulse(board, impact, terms);
    if (impact.exact) write_outcome(board, impact, terms, impulse);
    return working;
}

Working work_out(std::span<const ContactRecord> points, std::span<const BodyLabel> labels) {
    const ContactRecord whole = whole_contact(points);
    const bool holds = whole.state == FrictionState::grip && glm::length(whole.slip) < holding_speed;
    Working working{.title = body_name(labels, whole.a) + " → " + body_name(labels, whole.b),
                    .verdict = whole.state == FrictionState::frictionless ? "no friction"
                               : holds                                    ? "holds"
                                                                          : "slides",
                    .form = "A lasting contact: forces in place of impulses, and no bounce.",
                    .cone = {.mu = whole.state == FrictionState::frictionless ? 0 : whole.limit,
                             .applied = cone_point(whole.force, whole.normal),
                             .state = whole.state,
                             .of_forces = true}};
    if (!whole.exact)
        working.notices.emplace_back("Approximate: this contact is in a group too large to solve exactly.");
    if (points.size() > 1) working.form += fmt::format(" The forces at their {} points are added up.", points.size());

    BoardWriter board(working);
    const Expression n = named("n", "The unit normal, from a to b", whole.normal, Term::normal);
    const Expression force = named("F", "The force on b", whole.force, Term::force);
    board.section("Forces");
    board.give("The normal, from a to b, and the force on b", {{n}, {force, "N"}});
    const Expression normal = board.derive(
        {.name = "F_n", .caption = "Normal force", .unit = "N", .term = Term::normal_force, .is_conclusion = true},
        dot(force, n));
    const Expression friction = board.derive(
        {.name = "F_t", .caption = "Friction force", .unit = "N", .term = Term::friction_force, .is_conclusion = true},
        size_of(force - normal * n));
    write_grip_used(board, whole, normal, friction);
    board.place(Term::normal, whole.point, whole.normal);
    board.place(Term::force, whole.point, whole.force);
    board.place(Term::normal_force, whole.point, normal.scalar() * whole.normal);
    board.place(Term::friction_force, whole.point, across(whole.force, whole.normal));
    board.place(Term::slip, whole.point, whole.slip);
    return working;
}

ContactRecord whole_contact(std::span<const ContactRecord> points) {
    const auto load = [](const ContactRecord& point) { return glm::dot(point.force, point.normal); };
    ContactRecord whole =
        *std::max_element(points.begin(), points.end(),
                          [&](const ContactRecord& a, const ContactRecord& b) { return load(a) < load(b); });
    Vec3 force(0);
    Vec3 centre(0);
    double total = 0;
    for (const ContactRecord& point : points) {
        force += point.a == whole.a ? point.force : -point.force;
        centre += load(point) * point.point;
        total += load(point);
    }
    whole.force = force;
    if (total > 0) whole.point = centre / total;
    return whole;
}

}  // namespace carom
