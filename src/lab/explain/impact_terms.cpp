#include "explain/impact_terms.hpp"

#include "dynamics/sliding.hpp"
#include "explain/joint_impulse.hpp"
#include "explain/record_json.hpp"

#include <algorithm>

namespace carom {
namespace {

// A share this small of a term cannot show in the printed digits.
constexpr double negligible_share = 1e-8;

// Of the relative speed. A contact that held just before the impact is left with less slip than this.
constexpr double least_slip_share = 1e-5;

double response_between(const ImpactTerms& terms, const Vec3& x, const Vec3& y) {
    double k = 0;
    for (const BodyTerms& body : terms.bodies) {
        const ImpactSide& side = body.side;
        k += side.inverse_mass * glm::dot(x, y) + turning_response(side.inverse_inertia, side.arm, x, y);
    }
    return k;
}

bool are_coupled(const ImpactTerms& terms, const Vec3& x, const Vec3& y) {
    return square(response_between(terms, x, y)) >
           square(negligible_share) * response_between(terms, x, x) * response_between(terms, y, y);
}

bool has_leverage(const ImpactSide& side, const Vec3& direction) {
    return side.inverse_inertia != Mat3(0) &&
           glm::length(glm::cross(side.arm, direction)) > negligible_share * glm::length(side.arm);
}

// The moment of inertia, if pushes in all these directions turn the body as if it had only that one.
std::optional<double> single_moment(const ImpactSide& side, std::span<const Vec3> directions) {
    std::optional<double> inverse;
    for (const Vec3& direction : directions) {
        if (!has_leverage(side, direction)) continue;
        const Vec3 axis = glm::normalize(glm::cross(side.arm, direction));
        const Vec3 turn = side.inverse_inertia * axis;
        if (!inverse) inverse = glm::dot(axis, turn);
        if (glm::length(turn - *inverse * axis) > negligible_share * *inverse) return std::nullopt;
    }
    if (!inverse || *inverse == 0) return std::nullopt;
    return 1 / *inverse;
}

bool is_round(const Vec3& inertia) { return glm::length(inertia - Vec3(inertia.x)) <= negligible_share * inertia.x; }

class TermsWriter {
public:
    TermsWriter(BoardWriter& board, const ImpactRecord& impact, bool normal_only) : board_(board), impact_(impact) {
        for (const int i : {0, 1}) {
            terms_.bodies[i].record = i == 0 ? &impact.a : &impact.b;
            terms_.bodies[i].side = side_of(*terms_.bodies[i].record, impact.point, impact.rotation);
        }
        const Vec3& n = impact.normal;
        velocity_ = terms_.bodies[0].side.point_velocity() - terms_.bodies[1].side.point_velocity();
        slips_ = glm::length(across(velocity_, n)) > least_slip_share * glm::length(velocity_);
        const Vec3 t = slip_direction(slips_ ? velocity_ : impact.solution.impulse, n);
        const Vec3 s = glm::cross(n, t);
        axes_ = {n, t, s};
        if (normal_only) return;
        const bool leaves_plane =
            are_coupled(terms_, n, s) || (are_coupled(terms_, t, s) && (slips_ || are_coupled(terms_, n, t)));
        terms_.coupling = leaves_plane                ? Coupling::in_space
                          : are_coupled(terms_, n, t) ? Coupling::in_plane
                                                      : Coupling::apart;
    }

    ImpactTerms write(std::span<const BodyLabel> labels) {
        write_contact();
        for (const int i : {0, 1})
            write_body(i, i == 0 ? body_name(labels, impact_.a.id) : partner_name(impact_, labels));
        write_velocity();
        write_masses();
        return terms_;
    }

private:
    std::size_t axes_used() const {
        return terms_.coupling == Coupling::normal_only ? 1 : terms_.coupling == Coupling::in_space ? 3 : 2;
    }

    void write_contact() {
        terms_.e = named("e", "Restitution: the share of the closing speed that comes back", impact_.solution.e_used);
        terms_.f = named("f", "The share of the slip that is kept: 1 slides freely, 0 grips", impact_.law.f);
        terms_.mu = named("μ", "Friction limit: friction is at most μ times the normal impulse", impact_.law.mu);
        terms_.n = named("n", "The unit normal, from a to b", impact_.normal, Term::normal);
        point_ = named("p", "The contact point", impact_.point, Term::point);
        board_.section("What is given");
        if (impact_.law_used == LawKind::newton || impact_.law.f >= 1) {
            if (impact_.joint != no_joint) board_.give("The joint's own restitution", {{terms_.e}});
            if (impact_.joint == no_joint && !impact_.is_burst)
                board_.give("The surfaces. f is the share of slip kept, so a larger f means less friction.",
                            {{terms_.e}, {terms_.f}, {terms_.mu}});
        } else {
            board_.give("The surfaces. This law has no use for f.", {{terms_.e}, {terms_.mu}});
        }
        board_.give("The normal, from a to b, and the contact point", {{terms_.n}, {point_, "m"}});
        board_.place(Term::point, impact_.point, Vec3(0));
        board_.place(Term::normal, impact_.point, axes_[0]);
        board_.place(Term::tangent, impact_.point, axes_[1]);
        board_.place(Term::second_tangent, impact_.point, axes_[2]);
    }

    void choose_inertia(BodyTerms& body, const std::string& letter) const {
        std::vector<Vec3> pushes(axes_.begin(), axes_.begin() + static_cast<std::ptrdiff_t>(axes_used()));
        if (impact_.solution.impulse != Vec3(0)) pushes.push_back(glm::normalize(impact_.solution.impulse));
        const bool shared = impact_.round && body.side.inverse_inertia != Mat3(0);
        if (!shared &&
            std::none_of(pushes.begin(), pushes.end(), [&](const Vec3& d) { return has_leverage(body.side, d); })) {
            return;
        }
        const Vec3& moments = body.record->inertia.moments;
        const std::optional<double> moment = is_round(moments) ? moments.x
                                             : shared          ? std::nullopt
                                                               : single_moment(body.side, pushes);
        if (moment) {
            body.inertia = named("I_" + letter, "Moment of inertia about the axis of the turn", *moment);
        } else {
            body.inverse_inertia =
                named("I_" + letter + "⁻¹", "The inverse inertia tensor, in world axes", body.side.inverse_inertia);
        }
    }

    void write_body(int i, const std::string& name) {
        BodyTerms& body = terms_.bodies[i];
        const std::string letter = i == 0 ? "a" : "b";
        const Vec3& centre = body.record->before.position;
        const Term velocity = i == 0 ? Term::velocity_a : Term::velocity_b;
        const Term spin = i == 0 ? Term::spin_a : Term::spin_b;
        const Term arm = i == 0 ? Term::arm_a : Term::arm_b;
        if (!body.record->is_static) body.mass = named("m_" + letter, "Mass", body.record->mass);
        if (body.mass || body.side.velocity != Vec3(0)) {
            body.velocity = named("v_" + letter, "Velocity of the centre of mass before", body.side.velocity, velocity);
        }
        if (body.side.angular_velocity != Vec3(0)) {
            body.spin = named("ω_" + letter, "Angular velocity before", body.side.angular_velocity, spin);
        }
        choose_inertia(body, letter);

        const std::string caption =
            letter + " is " + name + (body.mass ? "" : ", which is static: its 1/m and I⁻¹ are 0.");
        board_.give(caption, {{body.mass, "kg"},
                              {body.inertia, "kg·m²"},
                              {body.velocity, "m/s"},
                              {body.spin, "rad/s"},
                              {body.inverse_inertia, "/(kg·m²)"}});
        board_.place(velocity, centre, body.side.velocity);
        board_.place(spin, centre, body.side.angular_velocity);
        if (!body.spin && !(body.mass && impact_.rotation)) return;
        body.arm = board_.derive({.name = "r_" + letter,
                                  .caption = "Lever arm, from the centre of mass to the contact point",
                                  .unit = "m",
                                  .term = arm,
                                  .noise_share = given_noise_share},
                                 point_ - named("x_" + letter, "The centre of mass", centre));
        board_.place(arm, centre, body.side.arm);
    }

    void write_velocity() {
        const auto at_point = [](const BodyTerms& body) { return body.velocity + cross(body.spin, body.arm); };
        const Vec3 slip = across(velocity_, impact_.normal);
        board_.section("Relative velocity");
        terms_.v_ab =
            board_.derive({"v_ab", "How a moves against b at the contact point", "m/s", Term::relative_velocity},
                          at_point(terms_.bodies[0]) - at_point(terms_.bodies[1]));
        terms_.v_n = board_.derive({"v_n", "Closing speed: the part along the normal", "m/s", Term::closing_speed},
                                   dot(terms_.v_ab, terms_.n));
        board_.place(Term::relative_velocity, impact_.point, velocity_);
        board_.place(Term::closing_speed, impact_.point, velocity_ - slip);
        board_.place(Term::slip, impact_.point, slip);
        const Expression rest = terms_.v_ab - terms_.v_n * terms_.n;
        if (slips_) {
            terms_.v_t = board_.derive({"v_t", "Slip: the part across the normal", "m/s", Term::slip}, size_of(rest));
            terms_.t = board_.derive({.name = "t",
                                      .caption = "The tangent points along the slip",
                                      .term = Term::tangent,
                                      .recorded = axes_[1],
                                      .noise_share = given_noise_share},
                                     rest / terms_.v_t);
        } else {
            terms_.v_t = named("v_t", "Slip: the part across the normal", 0.0, Term::slip);
            terms_.t = named("t", "A tangent", axes_[1], Term::tangent);
            board_.give("There is no slip, so any tangent will do", {{terms_.v_t, "m/s"}, {terms_.t}});
        }
        if (terms_.coupling != Coupling::in_space) return;
        terms_.s = board_.derive(
            {"s", "The impulse leaves the plane of n and t, so it takes a second tangent", "", Term::second_tangent},
            cross(terms_.n, terms_.t));
    }

    // r × d for each direction, and for a tensor the turn I⁻¹ (r × d) that it gives.
    void write_levers(int i) {
        const BodyTerms& body = terms_.bodies[i];
        const std::array<Expression, 3> directions{terms_.n, terms_.t, terms_.s};
        const bool coupled = terms_.coupling >= Coupling::in_plane;
        for (std::size_t d = 0; d < axes_used(); ++d) {
            if (!has_leverage(body.side, axes_[d])) continue;
            terms_.translates_only = false;
            const Expression lever = cross(body.arm, directions[d]);
            const LineSpec spec{.caption = d == 0   ? "Leverage of a push along n"
                                           : d == 1 ? "Leverage of a push along t"
                                                    : "Leverage of a push along s",
                                .unit = "m"};
            levers_[i][d] = board_.evaluate(spec, body.inertia && !coupled ? size_of(lever) : lever);
            if (body.inertia) continue;
            turns_[i][d] = board_.evaluate({.caption = "The spin that 1 N·s gives there", .unit = "/(kg·m)"},
                                           body.inverse_inertia * levers_[i][d]);
        }
    }

    Expression response(std::size_t x, std::size_t y) const {
        Expression sum = x == y ? 1 / terms_.bodies[0].mass + 1 / terms_.bodies[1].mass : Expression();
        for (const int i : {0, 1}) {
            const Expression& lever = levers_[i][x];
            if (!lever) continue;
            if (!terms_.bodies[i].inertia) {
                sum = sum + dot(lever, turns_[i][y]);
            } else if (x != y) {
                sum = sum + dot(lever, levers_[i][y]) / terms_.bodies[i].inertia;
            } else {
                const bool is_length = std::holds_alternative<double>(lever.value());
                sum = sum + squared(is_length ? lever : size_of(lever)) / terms_.bodies[i].inertia;
            }
        }
        return sum;
    }

    Expression write_response(std::string_view name, std::string_view caption, std::size_t x, std::size_t y) {
        const Expression formula = response(x, y);
        if (!formula) {
            Expression zero = named(name, caption, 0.0);
            board_.give(std::string(caption), {{zero, "/kg"}});
            return zero;
        }
        return board_.derive({.name = name, .caption = caption, .unit = "/kg", .term_by_term = true}, formula);
    }

    void write_masses() {
        board_.section("Effective masses");
        for (const int i : {0, 1}) write_levers(i);
        if (terms_.translates_only) {
            terms_.k_n = terms_.k_t = response(0, 0);
            board_.derive({"m_eff", "Nothing is set turning, so the masses alone resist", "kg"}, 1 / terms_.k_n);
            return;
        }
        terms_.k_n = write_response("k_n", "Closing speed removed by 1 N·s along n", 0, 0);
        board_.derive({"m_n", "The mass that the contact feels along n", "kg"}, 1 / terms_.k_n);
        if (terms_.coupling == Coupling::normal_only) return;
        terms_.k_t = write_response("k_t", "Slip removed by 1 N·s along t", 1, 1);
        board_.derive({"m_t", "The mass that the contact feels along t", "kg"}, 1 / terms_.k_t);
        if (terms_.coupling == Coupling::apart) return;
        terms_.k_nt = write_response("k_nt", "Coupling: off-centre, a push along n changes the slip too", 0, 1);
        if (terms_.coupling == Coupling::in_plane) return;
        terms_.k_s = write_response("k_s", "Slip removed by 1 N·s along s", 2, 2);
        terms_.k_ns = write_response("k_ns", "Coupling of n and s", 0, 2);
        terms_.k_ts = write_response("k_ts", "Coupling of t and s", 1, 2);
    }

    BoardWriter& board_;
    const ImpactRecord& impact_;
    ImpactTerms terms_;
    Vec3 velocity_{0};
    bool slips_ = false;
    std::array<Vec3, 3> axes_{};
    Expression point_;
    std::array<std::array<Expression, 3>, 2> levers_;
    std::array<std::array<Expression, 3>, 2> turns_;
};

}  // namespace

ImpactSide side_of(const ImpactBody& body, const Vec3& point, bool rotation) {
    return body.is_static ? impact_side(infinity, Vec3(infinity), body.before, point, rotation)
                          : impact_side(body.mass, body.inertia, body.before, point, rotation);
}

ImpactTerms write_impact_terms(BoardWriter& board, const ImpactRecord& impact, std::span<const BodyLabel> labels,
                               bool normal_only) {
    return TermsWriter(board, impact, normal_only).write(labels);
}

}  // namespace carom
