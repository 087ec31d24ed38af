// The law at one point, in each of its forms. docs/law.md derives them in the same order.
#include "explain/impact_terms.hpp"

#include "core/portable.hpp"

namespace carom {
namespace {

class LoneImpulseWriter {
public:
    LoneImpulseWriter(BoardWriter& board, const ImpactRecord& impact, const ImpactTerms& terms)
        : board_(board), solution_(impact.solution), k_(terms), grips_(impact.solution.state == FrictionState::grip) {}

    Expression write() {
        board_.section("Normal impulse");
        if (k_.coupling == Coupling::normal_only || k_.coupling == Coupling::apart) {
            j_n_ = board_.derive(applied_normal("Stops the closing, and gives the share e of it back"),
                                 rebound() / k_.k_n);
        } else {
            j_0_ =
                board_.derive({"j_0", "Without friction, this would stop the closing and give the share e back", "N·s"},
                              rebound() / k_.k_n);
        }
        board_.section("Friction");
        switch (k_.coupling) {
            case Coupling::normal_only:
                board_.give(k_.f.scalar() >= 1 ? "f = 1 keeps all of the slip, so there is no friction"
                                               : "μ = 0 allows no friction",
                            {{named("j_t", "Tangential impulse", 0.0, Term::tangential_impulse), "N·s"}});
                break;
            case Coupling::apart: write_apart(); break;
            case Coupling::in_plane: write_in_plane(); break;
            case Coupling::in_space: write_in_space(); break;
        }
        board_.section("The whole impulse");
        return board_.derive({.name = "J",
                              .caption = "It acts on b, and its opposite on a",
                              .unit = "N·s",
                              .term = Term::total_impulse,
                              .recorded = solution_.impulse,
                              .is_conclusion = true},
                             j_n_ * k_.n + j_t_ * k_.t + j_s_ * k_.s);
    }

private:
    Expression rebound() const { return (1 + k_.e) * k_.v_n; }
    bool is_limited() const { return std::isfinite(k_.mu.scalar()); }

    LineSpec applied(std::string_view name, std::string_view caption, Term term, const Expression& axis) const {
        return {name, caption, "N·s", term, glm::dot(solution_.impulse, axis.vector()), false, true};
    }
    LineSpec applied_normal(std::string_view caption) const {
        return applied("j_n", caption, Term::normal_impulse, k_.n);
    }
    LineSpec applied_tangent(std::string_view caption) const {
        return applied("j_t", caption, Term::impulse_along_t, k_.t);
    }
    LineSpec applied_side(std::string_view caption) const {
        return applied("j_s", caption, Term::impulse_along_s, k_.s);
    }

    LineSpec wanted(std::string_view name, std::string_view caption, const Expression& axis) const {
        return {name, caption, "N·s", &axis == &k_.n ? Term::wanted_normal_impulse : Term::wanted_impulse,
                glm::dot(solution_.grip_impulse, axis.vector())};
    }

    void write_verdict(const Expression& tangential, const Expression& normal) {
        if (!is_limited()) {
            board_.say(grips_ ? "μ is unlimited, so friction gets what it wants: the contact grips."
                              : "To grip, the contact would have to pull, so it slides however large μ is.");
            return;
        }
        const Expression limit =
            board_.evaluate({.caption = "The most that friction can give", .unit = "N·s"}, k_.mu * normal);
        board_.compare(grips_ ? "What is wanted is within the limit, so the contact grips"
                              : "What is wanted is beyond the limit, so the contact slides",
                       tangential, grips_, limit, "N·s");
    }

    void write_apart() {
        const Expression want = board_.derive(wanted("j_t*", "Wanted: what would leave the share f of the slip", k_.t),
                                              (1 - k_.f) * k_.v_t / k_.k_t);
        write_verdict(want, j_n_);
        j_t_ = grips_ ? board_.derive(applied_tangent("Friction gets all it wants"), want)
                      : board_.derive(applied_tangent("Friction gives all it can"), k_.mu * j_n_);
    }

    // The slip that friction is asked to remove along t.
    Expression write_slip_to_remove() {
        Expression left =
            board_.derive({"u_t", "The slip that this push alone would leave", "m/s"}, k_.v_t - k_.k_nt * j_0_);
        if (k_.f.scalar() == 0) return left;
        return board_.derive({"d_t", "The slip to remove, so that the share f is kept", "m/s"},
                             k_.f.scalar() > 0 ? (1 - k_.f) * left : left - k_.f * k_.v_t);
    }

    void write_in_plane() {
        const Expression remove = write_slip_to_remove();
        const Expression want_t =
            board_.derive(wanted("j_t*", "Wanted: what removes that slip and keeps the rebound", k_.t),
                          remove / (k_.k_t - squared(k_.k_nt) / k_.k_n));
        const Expression want_n = board_.derive(wanted("j_n*", "The normal impulse that would go with it", k_.n),
                                                j_0_ - k_.k_nt * want_t / k_.k_n);
        write_verdict(size_of(want_t), want_n);
        const bool forwards = glm::dot(solution_.impulse, k_.t.vector()) >= 0;
        if (grips_) {
            j_n_ = board_.derive(applied_normal("So the impulse is the one wanted"), want_n);
            j_t_ = board_.derive(applied_tangent(""), want_t);
        } else if (is_limited()) {
            const Expression lean = k_.mu * k_.k_nt;
            j_n_ = board_.derive(applied_normal("Sliding friction changes the closing speed too, through the coupling"),
                                 rebound() / (forwards ? k_.k_n + lean : k_.k_n - lean));
            j_t_ =
                board_.derive(applied_tangent("Friction gives all it can"), forwards ? k_.mu * j_n_ : -(k_.mu * j_n_));
        } else {
            j_t_ = board_.derive(applied_tangent("Friction alone makes the rebound, through the coupling"),
                                 rebound() / k_.k_nt);
        }
    }

    Expression write_reduced(std::string_view name, std::string_view caption, const Expression& formula) {
        return board_.derive({.name = name, .caption = caption, .unit = "/kg"}, formula);
    }

    void write_in_space() {
        const Expression d_t = write_slip_to_remove();
        Expression d_s = board_.derive({"u_s", "The slip that it would start along s", "m/s"}, -(k_.k_ns * j_0_));
        if (k_.f.scalar() > 0) d_s = board_.derive({"d_s", "The slip to remove along s", "m/s"}, (1 - k_.f) * d_s);
        const Expression h_t = write_reduced("h_t", "Slip removed by 1 N·s along t while the rebound is kept",
                                             k_.k_t - squared(k_.k_nt) / k_.k_n);
        const Expression h_s = write_reduced("h_s", "The same along s", k_.k_s - squared(k_.k_ns) / k_.k_n);
        const Expression h_ts = write_reduced("h_ts", "And their coupling", k_.k_ts - k_.k_nt * k_.k_ns / k_.k_n);
        const Expression both = h_t * h_s - squared(h_ts);
        const Expression want_t =
            board_.derive(wanted("j_t*", "Wanted along t: what removes that slip and keeps the rebound", k_.t),
                          (h_s * d_t - h_ts * d_s) / both);
        const Expression want_s =
            board_.derive(wanted("j_s*", "Wanted along s", k_.s), (h_t * d_s - h_ts * d_t) / both);
        const Expression want_n = board_.derive(wanted("j_n*", "The normal impulse that would go with them", k_.n),
                                                j_0_ - (k_.k_nt * want_t + k_.k_ns * want_s) / k_.k_n);
        write_verdict(board_.derive({"j_⊥*", "All that is wanted across the normal", "N·s", Term::wanted_impulse},
                                    root_of(squared(want_t) + squared(want_s))),
                      want_n);
        if (grips_) {
            j_n_ = board_.derive(applied_normal("So the impulse is the one wanted"), want_n);
            j_t_ = board_.derive(applied_tangent(""), want_t);
            j_s_ = board_.derive(applied_side(""), want_s);
            return;
        }
        write_sliding_in_space();
        const Expression missed_t =
            board_.derive({.name = "w_t", .caption = "The slip that is left over along t", .unit = "m/s"},
                          d_t - h_t * j_t_ - h_ts * j_s_);
        const Expression missed_s =
            board_.derive({.name = "w_s", .caption = "And along s", .unit = "m/s"}, d_s - h_ts * j_t_ - h_s * j_s_);
        if (missed_t.scalar() == 0 && missed_s.scalar() == 0) return;
        board_.derive({.name = "cos φ", .caption = "Check: it does lie at the angle φ"},
                      missed_t / root_of(squared(missed_t) + squared(missed_s)));
    }

    void write_sliding_in_space() {
        const double angle =
            portable::atan2(glm::dot(solution_.impulse, k_.s.vector()), glm::dot(solution_.impulse, k_.t.vector()));
        const Expression along_t = named("cos φ", "The share of the friction that lies along t", portable::cos(angle));
        const Expression along_s = named("sin φ", "The share of the friction that lies along s", portable::sin(angle));
        board_.give(
            "Friction lies along the slip that is left over, at the angle φ from t. The solver searches for it.",
            {{along_t}, {along_s}});
        const Expression lean = k_.k_nt * along_t + k_.k_ns * along_s;
        Expression friction;
        if (is_limited()) {
            j_n_ = board_.derive(applied_normal("Sliding friction changes the closing speed too, through the coupling"),
                                 rebound() / (k_.k_n + k_.mu * lean));
            friction = k_.mu * j_n_;
        } else {
            friction = board_.derive(
                {"j_⊥", "Friction alone makes the rebound, through the coupling", "N·s", Term::tangential_impulse},
                rebound() / lean);
        }
        j_t_ = board_.derive(applied_tangent("Friction gives all it can"), friction * along_t);
        j_s_ = board_.derive(applied_side(""), friction * along_s);
    }

    BoardWriter& board_;
    const ImpactSolution& solution_;
    const ImpactTerms& k_;
    bool grips_;
    Expression j_0_, j_n_, j_t_, j_s_;
};

}  // namespace

Expression write_lone_impulse(BoardWriter& board, const ImpactRecord& impact, const ImpactTerms& terms) {
    return LoneImpulseWriter(board, impact, terms).write();
}

}  // namespace carom
