#include "explain/joint_impulse.hpp"

#include "explain/record_json.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace carom {
namespace {

constexpr double rule_fit_share = 1e-5;  // a difference that cannot show in four digits
constexpr std::size_t most_joints_listed = 12;

bool rule_fits(const Expression& rule, double recorded) {
    return std::abs(rule.scalar() - recorded) <= rule_fit_share * std::abs(recorded);
}

const ImpactBody* body_in(const ImpactRound& round, BodyId id) {
    const auto found = std::ranges::find(round.bodies, id, &ImpactBody::id);
    return found == round.bodies.end() || found->is_static ? nullptr : &*found;
}

const JointImpulse* own_joint(const ImpactRecord& impact) {
    if (!impact.round) return nullptr;
    const auto found = std::ranges::find(impact.round->joints, impact.joint, &JointImpulse::joint);
    return found == impact.round->joints.end() ? nullptr : &*found;
}

std::string_view joint_word(JointKind kind) { return kind == JointKind::ball ? "ball joint" : name_of(kind); }

bool write_burst(BoardWriter& board, const ImpactRecord& impact, std::span<const BodyLabel> labels) {
    const Vec3& n = impact.normal;
    const double j = glm::dot(impact.solution.impulse, n);
    const double before = glm::dot(impact.b.before.velocity - impact.a.before.velocity, n);
    const double after = glm::dot(impact.b.velocity_after - impact.a.velocity_after, n);
    const Expression energy = named("E", "The energy of the burst", j * (before + after) / 2);
    const Expression u = std::abs(before) > rule_fit_share * after
                             ? named("u", "The speed at which they already part", before)
                             : Expression();
    const Expression m_a = named("m_1", "Mass", impact.a.mass);
    const Expression m_b = impact.b.is_static ? Expression() : named("m_2", "Mass", impact.b.mass);
    board.section("The burst");
    board.give(fmt::format("1 is {} and 2 is {}. They get equal and opposite impulses J, just large enough to add the "
                           "energy E.",
                           body_name(labels, impact.a.id), body_name(labels, impact.b.id)),
               {{m_a, "kg"}, {m_b, "kg"}, {energy, "J"}, {u, "m/s"}});
    Expression m = named("m", "The mass that the burst works against", j / (after - before));
    const bool is_free = rule_fits(m_b ? m_a * m_b / (m_a + m_b) : m_a, m.scalar());
    if (!is_free) board.give("Joints hold them back, so that they part as if they had this mass", {{m, "kg"}});
    if (is_free && m_b)
        m = board.derive({"m", "They part as one body of this mass would move", "kg"}, m_a * m_b / (m_a + m_b));
    if (is_free && !m_b) m = m_a;
    const Expression impulse =
        board.derive({.name = "J",
                      .caption = u ? "The energy added is J u + J² / 2m" : "The energy added is J² / 2m",
                      .unit = "N·s",
                      .term = Term::total_impulse,
                      .recorded = j,
                      .is_conclusion = true},
                     u ? root_of(squared(m * u) + 2 * m * energy) - m * u : root_of(2 * m * energy));
    board.place(Term::total_impulse, impact.point, impact.solution.impulse);
    if (!is_free) return true;
    board.derive({"Δv_1", "The speed that 1 gains, away from 2", "m/s"}, impulse / m_a);
    if (m_b) board.derive({"Δv_2", "The speed that 2 gains, away from 1", "m/s"}, impulse / m_b);
    return true;
}

bool write_pulley_jerk(BoardWriter& board, const ImpactRecord& impact, std::span<const BodyLabel> labels) {
    const JointImpulse& rope = *own_joint(impact);
    const ImpactBody* a = body_in(*impact.round, rope.a);
    const ImpactBody* b = body_in(*impact.round, rope.b);
    const JointLoad& given = rope.impulse;
    if (a == nullptr || b == nullptr || given.force_a == Vec3(0) || given.force_b == Vec3(0)) return false;
    const auto speed = [](const ImpactBody& body, const Vec3& pull) {
        return -glm::dot(body.before.velocity, glm::normalize(pull));
    };
    const Expression e = named("e", "The rope's restitution", impact.solution.e_used);
    const Expression m_1 = named("m_1", "Mass", a->mass);
    const Expression m_2 = named("m_2", "Mass", b->mass);
    const Expression u_1 = named("u_1", "Velocity away from the pulley", speed(*a, given.force_a));
    const Expression u_2 = named("u_2", "Velocity away from the pulley", speed(*b, given.force_b));
    const Expression rule = (1 + e) * (u_1 + u_2) * m_1 * m_2 / (m_1 + m_2);
    if (!rule_fits(rule, glm::length(given.force_a)) || !rule_fits(rule, glm::length(given.force_b))) return false;
    board.section("The rope's jerk");
    board.give(fmt::format("1 is {} and 2 is {}. Each velocity counts away from the pulley.", body_name(labels, a->id),
                           body_name(labels, b->id)),
               {{m_1, "kg"}, {u_1, "m/s"}, {m_2, "kg"}, {u_2, "m/s"}, {e}});
    const Expression j = board.derive({.name = "J",
                                       .caption = "The rope gives both the same impulse, so that it gets no longer",
                                       .unit = "N·s",
                                       .term = Term::total_impulse,
                                       .is_conclusion = true},
                                      rule);
    board.derive({"v_1", "Velocity of 1 afterwards", "m/s"}, u_1 - j / m_1);
    board.derive({"v_2", "Velocity of 2 afterwards", "m/s"}, u_2 - j / m_2);
    board.place(Term::total_impulse, impact.point, impact.solution.impulse);
    return true;
}

double moment_about(const ImpactBody& body, const Vec3& axis) {
    return glm::dot(axis,
                    spin_momentum(body.inertia, {.orientation = body.before.orientation, .angular_velocity = axis}));
}

bool write_clutch(BoardWriter& board, const ImpactRecord& impact, std::span<const BodyLabel> labels) {
    Vec3 axis = glm::normalize(impact.a.before.angular_velocity - impact.b.before.angular_velocity);
    if (axis.x + axis.y + axis.z < 0) axis = -axis;
    const Expression i_1 = named("I_1", "Moment of inertia about the axis", moment_about(impact.a, axis));
    const Expression i_2 = named("I_2", "Moment of inertia about the axis", moment_about(impact.b, axis));
    const Expression w_1 = named("ω_1", "Spin before", glm::dot(impact.a.before.angular_velocity, axis));
    const Expression w_2 = named("ω_2", "Spin before", glm::dot(impact.b.before.angular_velocity, axis));
    const Expression rule = (i_1 * w_1 + i_2 * w_2) / (i_1 + i_2);
    if (!rule_fits(rule - w_1, glm::dot(impact.a.angular_velocity_after, axis) - w_1.scalar())) return false;
    board.section("Angular momentum is conserved");
    board.give(fmt::format("1 is {} and 2 is {}.", body_name(labels, impact.a.id), body_name(labels, impact.b.id)),
               {{i_1, "kg·m²"}, {w_1, "rad/s"}, {i_2, "kg·m²"}, {w_2, "rad/s"}});
    const Expression spin =
        board.derive({.name = "ω", .caption = "Their shared spin", .unit = "rad/s", .is_conclusion = true}, rule);
    board.derive({"H", "The angular impulse on 2. 1 takes the opposite one", "N·m·s"}, i_2 * (spin - w_2));
    return true;
}

// A free body that hits one which turns on a fixed pivot.
class PivotedHit {
public:
    PivotedHit(const ImpactRecord& impact, const JointImpulse& pivot)
        : impact_(impact),
          pivot_(pivot),
          held_(pivot.a == impact.a.id ? impact.a : impact.b),
          free_(pivot.a == impact.a.id ? impact.b : impact.a),
          push_(&held_ == &impact.b ? impact.solution.impulse : -impact.solution.impulse),
          line_(&held_ == &impact.b ? impact.normal : -impact.normal),
          axis_(glm::normalize(held_.angular_velocity_after - held_.before.angular_velocity)) {}

    bool write(BoardWriter& board, std::span<const BodyLabel> labels) const {
        Working trial;
        BoardWriter scratch(trial);
        if (!write_turn(scratch, labels)) return false;
        write_turn(board, labels);
        write_reaction(board);
        return true;
    }

private:
    Expression inertia_about_pivot(BoardWriter& board, const ImpactBody& body, const std::string& index) const {
        const double own = moment_about(body, axis_);
        const double arm = glm::length(across(body.before.position - pivot_.point_a, axis_));
        return board.derive(
            {"I_" + index,
             &body == &held_ ? "The moment of inertia of 2 about the pivot"
                             : "The moment of inertia of 1 about the pivot",
             "kg·m²"},
            named("I_c", "Its moment of inertia about its own centre", own) +
                named("m_" + index, "Mass", body.mass) * squared(named("r", "From the pivot to its centre", arm)));
    }

    // Whether the rule gave the spin that was recorded.
    bool write_turn(BoardWriter& board, std::span<const BodyLabel> labels) const {
        const bool sticks = is_sticking(impact_);
        const double spin_before = glm::dot(held_.before.angular_velocity, axis_);
        const double spin_after = glm::dot(held_.angular_velocity_after, axis_);
        const double speed = sticks ? glm::length(free_.before.velocity) : glm::dot(free_.before.velocity, line_);
        const Vec3 way = sticks && speed > 0 ? free_.before.velocity / speed : line_;
        const Vec3 arm = (sticks ? free_.before.position : impact_.point) - pivot_.point_a;
        const Expression m = named("m_1", "Mass", free_.mass);
        const Expression u = named("u", "Its velocity before the hit", speed);
        const Expression d =
            named("d", "The lever arm of the hit about the pivot", glm::dot(glm::cross(arm, way), axis_));
        const Expression w_0 = std::abs(spin_before) > rule_fit_share * std::abs(spin_after)
                                   ? named("ω_0", "Spin before the hit", spin_before)
                                   : Expression();
        board.section("Turning about the pivot");
        board.give(fmt::format("1 is {} and 2 is {}, which turns on its {}.", body_name(labels, free_.id),
                               body_name(labels, held_.id), joint_word(pivot_.kind)),
                   {{m, "kg"}, {u, "m/s"}, {d, "m"}, {w_0, "rad/s"}});
        const Expression i_2 = inertia_about_pivot(board, held_, "2");
        LineSpec spin{.name = "ω", .unit = "rad/s", .is_conclusion = true};
        if (sticks) {
            const Expression i_1 = inertia_about_pivot(board, free_, "1");
            spin.caption = "The pivot has no lever arm about itself, so the angular momentum there is kept";
            return rule_fits(board.derive(spin, (m * u * d + i_2 * w_0) / (i_1 + i_2)), spin_after);
        }
        const Expression e =
            named("e", "Restitution: the share of the closing speed that comes back", impact_.solution.e_used);
        const Expression j = board.derive({.name = "J",
                                           .caption = "At the point of the hit, 2 gives way as a mass of I / d² would",
                                           .unit = "N·s",
                                           .term = Term::total_impulse,
                                           .is_conclusion = true},
                                          (1 + e) * (u - w_0 * d) / (1 / m + squared(d) / i_2));
        board.derive({"v", "Velocity of 1 after the hit", "m/s"}, u - j / m);
        spin.caption = "Spin of 2 after the hit";
        return rule_fits(board.derive(spin, w_0 + j * d / i_2), spin_after) && rule_fits(j, glm::length(push_));
    }

    void write_reaction(BoardWriter& board) const {
        const Vec3& reaction = pivot_.impulse.force_a;
        const auto along = [&](const Vec3& vector) { return glm::dot(vector, line_); };
        board.section("The pivot's impulse");
        board.derive(
            {"R", "Along the hit: the momentum that 2 gains, less what the hit gave it. Below 0, the pivot pushes back",
             "N·s"},
            named("m_2", "Mass", held_.mass) * named("Δv", "The change in the velocity of its centre",
                                                     along(held_.velocity_after - held_.before.velocity)) -
                named("J", "The impulse of the hit on 2", along(push_), Term::total_impulse));
        const double sideways = glm::length(across(reaction, line_));
        if (sideways > rule_fit_share * glm::length(push_))
            board.give("At right angles to the hit, it also gives",
                       {{named("R_⊥", "The pivot's impulse across the hit", sideways), "N·s"}});
        board.place(Term::total_impulse, impact_.point, impact_.solution.impulse);
    }

    const ImpactRecord& impact_;
    const JointImpulse& pivot_;
    const ImpactBody& held_;
    const ImpactBody& free_;
    Vec3 push_;  // on the held body
    Vec3 line_;  // into it
    Vec3 axis_;
};

// Null unless the only other joint that acts is a pivot on one of the two bodies.
const JointImpulse* lone_pivot(const ImpactRecord& impact) {
    const JointImpulse* pivot = nullptr;
    for (const JointImpulse& joint : impact.round->joints) {
        if (joint.joint == impact.joint) continue;
        const bool turns = joint.kind == JointKind::hinge || joint.kind == JointKind::ball;
        const bool is_of_pair = joint.a == impact.a.id || joint.a == impact.b.id;
        if (pivot != nullptr || !turns || !is_of_pair || body_in(*impact.round, joint.b) != nullptr) return nullptr;
        pivot = &joint;
    }
    if (pivot == nullptr) return nullptr;
    const ImpactBody& held = pivot->a == impact.a.id ? impact.a : impact.b;
    return held.angular_velocity_after == held.before.angular_velocity ? nullptr : pivot;
}

}  // namespace

bool is_sticking(const ImpactRecord& impact) { return impact.joint != no_joint && !impact.law.frictionless(); }

bool is_clutch(const ImpactRecord& impact) {
    const JointImpulse* joint = own_joint(impact);
    if (joint == nullptr || !is_sticking(impact) || impact.b.is_static) return false;
    const double span = glm::distance(impact.a.before.position, impact.b.before.position);
    return glm::length(impact.solution.impulse) * span < rule_fit_share * glm::length(joint->impulse.torque_a) &&
           impact.a.before.angular_velocity != impact.b.before.angular_velocity;
}

bool is_jerk(const ImpactRecord& impact) { return impact.joint != no_joint && !is_sticking(impact); }

bool involves_joints(const ImpactRecord& impact) {
    return impact.is_burst || (impact.round && !impact.round->joints.empty());
}

std::string partner_name(const ImpactRecord& impact, std::span<const BodyLabel> labels) {
    const JointImpulse* joint = own_joint(impact);
    if (joint == nullptr || impact.a.id != impact.b.id) return body_name(labels, impact.b.id);
    return "its " + std::string(joint_word(joint->kind));
}

bool write_joint_rules(BoardWriter& board, const ImpactRecord& impact, std::span<const BodyLabel> labels) {
    if (impact.is_burst) return write_burst(board, impact, labels);
    if (!involves_joints(impact) || !impact.exact) return false;
    if (is_clutch(impact)) return write_clutch(board, impact, labels);
    if (is_jerk(impact)) {
        const JointImpulse* rope = own_joint(impact);
        return rope != nullptr && rope->kind == JointKind::pulley && write_pulley_jerk(board, impact, labels);
    }
    const JointImpulse* pivot = impact.b.is_static || !impact.rotation ? nullptr : lone_pivot(impact);
    return pivot != nullptr && PivotedHit(impact, *pivot).write(board, labels);
}

bool has_joint_rules(const ImpactRecord& impact) {
    Working trial;
    BoardWriter scratch(trial);
    return write_joint_rules(scratch, impact, {});
}

void write_joint_impulses(BoardWriter& board, const ImpactRecord& impact, std::span<const BodyLabel> labels) {
    if (!impact.round || impact.round->joints.empty()) return;
    const std::vector<JointImpulse>& joints = impact.round->joints;
    const double noise = solved_noise_share * glm::length(impact.solution.impulse);
    const auto unless_zero = [&](std::string_view name, std::string_view meaning, const Vec3& value) {
        return glm::length(value) > noise ? named(name, meaning, value) : Expression();
    };
    board.section("The joints that took part");
    for (std::size_t i = 0; i < std::min(joints.size(), most_joints_listed); ++i) {
        const JointImpulse& joint = joints[i];
        board.give(
            fmt::format("{}. The {} to {} gives {}, at {} m", i + 1, joint_word(joint.kind),
                        joint.b == no_body ? "the world" : body_name(labels, joint.b), body_name(labels, joint.a),
                        value_text(joint.point_a)),
            {{unless_zero("R", "The joint's impulse", joint.impulse.force_a), "N·s"},
             {unless_zero("H", "The joint's angular impulse, about its own point", joint.impulse.torque_a), "N·m·s"}});
    }
    if (joints.size() > most_joints_listed) board.say(fmt::format("And {} more.", joints.size() - most_joints_listed));
}

RoundImpulse round_impulse_on(const ImpactRecord& impact, const ImpactBody& body) {
    RoundImpulse all;
    const auto add = [&](BodyId id, const Vec3& at, const Vec3& impulse, const Vec3& torque) {
        if (id != body.id) return;
        all.sum += impulse;
        all.torque += glm::cross(at - body.before.position, impulse) + torque;
    };
    for (const ImpactPoint& point : impact.round->points) {
        add(point.a, point.point, -point.impulse, Vec3(0));
        add(point.b, point.point, point.impulse, Vec3(0));
    }
    for (const JointImpulse& joint : impact.round->joints) {
        add(joint.a, joint.point_a, joint.impulse.force_a, joint.impulse.torque_a);
        add(joint.b, joint.point_b, joint.impulse.force_b, joint.impulse.torque_b);
    }
    if (impact.is_burst) {
        add(impact.a.id, impact.a.before.position, -impact.solution.impulse, Vec3(0));
        add(impact.b.id, impact.b.before.position, impact.solution.impulse, Vec3(0));
    }
    return all;
}

}  // namespace carom
