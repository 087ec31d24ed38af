#include "check/engine_working.hpp"

#include "check/wording.hpp"
#include "explain/board_writer.hpp"

#include <fmt/format.h>

namespace carom {
namespace {

class InTurnWriter {
public:
    InTurnWriter(const LoggedImpact& record, const Verdict& verdict)
        : record_(record),
          verdict_(verdict),
          method_(verdict.engine.method),
          given_(facing_closing(record.given)),
          board_(working_) {
        for (const int i : {0, 1}) sides_[i] = given_side(given_, i);
        n_ = named("n", "The normal, from a to b", given_.normal, Term::normal);
    }

    Working write() {
        working_.title = record_.names[0] + " → " + record_.names[1];
        working_.form = "The normal, then friction";
        working_.notices.push_back("This is your engine's own order, with no mistake in it.");
        if (method_.is_iterated())
            working_.notices.push_back("It is the first pass only. Your engine uses " +
                                       method_words(method_, record_.is_flat, verdict_.choices.passes) + ".");
        write_givens();
        const Expression j_n = write_normal();
        write_friction(j_n);
        write_theirs();
        return std::move(working_);
    }

private:
    bool moves(int i) const { return !given_.bodies[i].is_static(); }
    static std::string of(const char* symbol, int i) { return fmt::format("{}_{}", symbol, i == 0 ? 'a' : 'b'); }

    void write_givens() {
        board_.section("What is given");
        board_.give("The normal, from a to b", {{n_}});
        board_.place(Term::normal, given_.point, given_.normal);
        for (const int i : {0, 1}) {
            const Term term = i == 0 ? Term::arm_a : Term::arm_b;
            arms_[i] =
                named(of("r", i), "Lever arm, from the centre of mass to the contact point", sides_[i].arm, term);
            if (!moves(i)) continue;
            masses_[i] = named(of("m", i), "Mass", given_.bodies[i].mass);
            board_.give(record_.names[i], {{masses_[i], "kg"}, {arms_[i], "m"}});
            board_.place(term, given_.bodies[i].state.position, sides_[i].arm);
        }
    }

    Expression relative(std::string_view name, std::string_view caption, const char* mark) {
        std::array<Expression, 2> at_point;
        for (const int i : {0, 1}) {
            const ImpactSide& side = sides_[i];
            if (moves(i) || side.point_velocity() != Vec3(0))
                at_point[i] = named(of("v", i) + mark, "Velocity", side.velocity);
            if (side.angular_velocity != Vec3(0))
                at_point[i] = at_point[i] + cross(named(of("ω", i) + mark, "Spin", side.angular_velocity), arms_[i]);
        }
        return board_.derive({name, caption, "m/s", *mark == 0 ? Term::relative_velocity : Term::none},
                             at_point[0] - at_point[1]);
    }

    Expression response(std::string_view name, std::string_view caption, const Expression& direction) {
        Expression sum;
        for (const int i : {0, 1}) {
            if (!moves(i)) continue;
            sum = sum + 1 / masses_[i];
            const Mat3& ease = sides_[i].inverse_inertia;
            if (ease == Mat3(0)) continue;
            const Expression lever = cross(arms_[i], direction);
            const MathValue value = record_.is_flat ? MathValue(ease[2][2]) : MathValue(ease);
            sum = sum + dot(lever, named(of("I", i) + "⁻¹", "Inverse inertia, in world axes", value) * lever);
        }
        return board_.derive({.name = name, .caption = caption, .unit = "/kg", .term_by_term = true}, sum);
    }

    Expression write_normal() {
        board_.section("First, the normal");
        v_ = relative("v_ab", "How a moves against b at the contact point", "");
        board_.place(Term::relative_velocity, given_.point, v_.vector());
        const Expression closing = board_.derive({"v_n", "Closing speed", "m/s", Term::closing_speed}, dot(v_, n_));
        const Expression k_n = response("k_n", "Closing speed removed by 1 N·s along n", n_);
        const Expression e = named("e", "Restitution", verdict_.choices.bounces ? given_.e : 0.0);
        Expression j_n = board_.derive({.name = "j_n",
                                        .caption = "The normal impulse",
                                        .unit = "N·s",
                                        .term = Term::normal_impulse,
                                        .is_conclusion = true},
                                       (1 + e) * closing / k_n);
        board_.place(Term::normal_impulse, given_.point, j_n.scalar() * given_.normal);
        return j_n;
    }

    void write_friction(const Expression& j_n) {
        board_.section("Then friction");
        working_.cone = {given_.mu, {j_n.scalar(), 0}};
        working_.verdict = "no friction";
        for (const int i : {0, 1})
            sides_[i] = after_impulse(sides_[i], (i == 0 ? -1 : 1) * j_n.scalar() * given_.normal);
        const Expression v =
            method_.slip_before ? v_ : relative("u", "The same velocity, after the normal impulse", "′");
        const Expression& pointer = method_.tangent == Tangent::first ? v_ : v;
        const Vec3 slip = across(pointer.vector(), given_.normal);
        if (glm::length(slip) <= 1e-9 * glm::length(v_.vector()))
            return board_.say("There is no slip, so there is no friction.");
        const Expression s = board_.derive({"s", "The slip: the part across the normal", "m/s", Term::slip},
                                           pointer - dot(pointer, n_) * n_);
        const Expression t =
            board_.derive({"t", "The tangent points along the slip", "", Term::tangent}, s / size_of(s));
        board_.place(Term::slip, given_.point, slip);
        board_.place(Term::tangent, given_.point, t.vector());
        const Expression k_t = response("k_t", "Slip removed by 1 N·s along t", t);
        const Expression share =
            given_.f == 0 ? dot(v, t) : (1 - named("f", "The share of slip kept", given_.f)) * dot(v, t);
        const Expression wanted = board_.derive({"j_t*", "The impulse that would grip", "N·s"}, share / k_t);
        double j_t = wanted.scalar();
        if (std::isfinite(given_.mu)) {
            const Expression most = board_.derive({"j_max", "The most that friction can give", "N·s"},
                                                  named("μ", "The friction limit", given_.mu) * j_n);
            const bool grips =
                std::abs(j_t) <= std::max(most.scalar(), given_.mu_static * j_n.scalar()) || verdict_.choices.grips;
            j_t = grips ? j_t : std::copysign(most.scalar(), j_t);
        }
        const bool grips = j_t == wanted.scalar();
        board_.give(grips ? "It grips" : "It slides, with friction at its limit",
                    {{named("j_t", "The friction impulse", j_t, Term::tangential_impulse), "N·s"}});
        board_.place(Term::tangential_impulse, given_.point, j_t * t.vector());
        working_.verdict = grips ? "grips" : "slides";
        working_.cone = {given_.mu,
                         {j_n.scalar(), std::abs(j_t)},
                         ConePoint{j_n.scalar(), std::abs(wanted.scalar())},
                         grips ? FrictionState::grip : FrictionState::slide};
        tangent_ = t.vector();
    }

    void write_theirs() {
        const Vec3 impulse =
            impulse_shown(given_, record_.after, given_.bodies[0].mass <= given_.bodies[1].mass ? 0 : 1);
        if (!std::isfinite(length_squared(impulse))) return;
        board_.section("Your engine's impulse");
        board_.give("As the logged change of velocity shows it",
                    {{named("j_n", "Your normal impulse", glm::dot(impulse, given_.normal)), "N·s"},
                     {named("j_t", "Your friction impulse", glm::dot(impulse, tangent_)), "N·s"}});
    }

    const LoggedImpact& record_;
    const Verdict& verdict_;
    const Method& method_;
    GivenImpact given_;
    Working working_;
    BoardWriter board_;
    std::array<ImpactSide, 2> sides_;
    std::array<Expression, 2> arms_;
    std::array<Expression, 2> masses_;
    Expression n_;
    Expression v_;
    Vec3 tangent_{0};
};

}  // namespace

std::optional<Working> work_out_in_turn(const LoggedImpact& record, const Verdict& verdict) {
    if (verdict.engine.method.is_direct() || record.given.is_whole_step()) return std::nullopt;
    return InTurnWriter(record, verdict).write();
}

}  // namespace carom
