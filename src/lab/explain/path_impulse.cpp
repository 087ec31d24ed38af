// Poisson's and Stronge's laws at one point, stage by stage. A stage runs from one event to the next.
#include "explain/impact_terms.hpp"
#include "explain/inside_impact.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace carom {
namespace {

constexpr double on_cone_share = 1e-6;  // of μ; friction this near to it is sliding friction

std::string stage_title(int number, PathEvent end) {
    const std::string_view article = end == PathEvent::compression_resumes ? "" : "the ";
    return fmt::format("Stage {}: until {}{}", number, article, event_name(end));
}

class PathWriter {
public:
    PathWriter(BoardWriter& board, const ImpactRecord& impact, const ImpactTerms& terms)
        : board_(board), impact_(impact), k_(terms), inside_(look_inside(impact)), v_n_(terms.v_n), v_t_(terms.v_t) {
        const Mat3 axes(terms.n.vector(), terms.t.vector(), glm::cross(terms.n.vector(), terms.t.vector()));
        for (ImpactMoment moment : inside_.moments) {
            moment.impulse = (inside_.axes * moment.impulse) * axes;
            moment.velocity = (inside_.axes * moment.velocity) * axes;
            if (moment.event != PathEvent::none) events_.push_back(moment);
        }
        // With e = 0 the impact ends where the compression does.
        if (terms.e.scalar() == 0 && events_.size() > 1) events_.pop_back();
    }

    Expression write() {
        board_.section("Following the slip");
        board_.say(
            "The normal impulse p grows from 0. While the surfaces slip, friction grows with it at μ times its rate, "
            "along the slip of that moment.");
        const bool has_formulas = k_.coupling != Coupling::in_space &&
                                  (std::isfinite(k_.mu.scalar()) || k_.coupling == Coupling::normal_only) &&
                                  std::ranges::count(events_, PathEvent::compression_ends, &ImpactMoment::event) == 1;
        for (std::size_t i = 0; i < events_.size(); ++i) {
            board_.section(stage_title(static_cast<int>(i + 1), events_[i].event));
            if (has_formulas) {
                work_out_stage(i);
            } else {
                state_stage(i);
            }
        }
        board_.section("The whole impulse");
        const Vec3& j = events_.back().impulse;
        Expression j_s;
        if (has_formulas) {
            j_n_ = board_.derive({"j_n", "Normal impulse", "N·s", Term::normal_impulse, j.x, false, true}, j_n_);
            if (j_t_) j_t_ = board_.derive({"j_t", "Friction", "N·s", Term::impulse_along_t, j.y, false, true}, j_t_);
        } else {
            j_n_ = named("j_n", "Normal impulse", j.x, Term::normal_impulse);
            j_t_ = named("j_t", "Friction along t", j.y, Term::impulse_along_t);
            if (k_.s) j_s = named("j_s", "Friction along s", j.z, Term::impulse_along_s);
        }
        return board_.derive({"J", "It acts on b, and its opposite on a", "N·s", Term::total_impulse,
                              impact_.solution.impulse, false, true},
                             j_n_ * k_.n + j_t_ * k_.t + j_s * k_.s);
    }

private:
    bool is_stronge() const { return impact_.law_used == LawKind::stronge; }

    // A curved path has no formula, so the solver's values are given.
    void state_stage(std::size_t i) {
        const ImpactMoment& at = events_[i];
        const auto shown = [&](const Vec3& parts, int axis, double scale) {
            return std::abs(parts[axis]) > solved_noise_share * scale ? parts[axis] : 0;
        };
        const double speed = glm::length(impact_.solution.relative_velocity);
        const double size = glm::length(impact_.solution.impulse);
        if (at.event == PathEvent::impact_ends) state_end();
        board_.give(
            i == 0 ? "The solver follows the path in small steps. The impulse so far is" : "The impulse so far is",
            {{named("j_n", "Normal impulse", shown(at.impulse, 0, size)), "N·s"},
             {named("j_t", "Friction along t", shown(at.impulse, 1, size)), "N·s"},
             {k_.s ? named("j_s", "Friction along s", shown(at.impulse, 2, size)) : Expression(), "N·s"}});
        board_.give("The closing speed and the slip are now",
                    {{named("v_n", "Closing speed", shown(at.velocity, 0, speed)), "m/s"},
                     {named("v_t", "Slip along t", shown(at.velocity, 1, speed)), "m/s"},
                     {k_.s ? named("v_s", "Slip along s", shown(at.velocity, 2, speed)) : Expression(), "m/s"}});
    }

    void state_end() {
        const SlipPath& path = inside_.path;
        if (is_stronge()) {
            const Expression absorbed = named("W_c", "The work absorbed while they close", path.work_absorbed);
            board_.give("While they closed, the normal force absorbed", {{absorbed, "J"}});
            board_.derive({"W_r", "Stronge's law: it gives back this much", "J", Term::none, path.work_returned},
                          squared(k_.e) * absorbed);
        } else {
            const Expression closing = named("p_c", "The normal impulse while they close", path.closing_impulse);
            board_.give("While they closed, the normal impulse came to", {{closing, "N·s"}});
            board_.derive(
                {"p_r", "Poisson's law: this much more as they part", "N·s", Term::none, path.parting_impulse},
                k_.e * closing);
        }
    }

    // The friction for each unit of normal impulse, and the rates that follow from it. They hold until the slip is 0.
    void write_rates(const Vec3& change, const std::string& index) {
        if (k_.coupling == Coupling::normal_only) {
            closing_rate_ = k_.k_n;
            return;
        }
        const double ratio = change.y / change.x;
        const bool slides = std::abs(ratio) >= (1 - on_cone_share) * k_.mu.scalar();
        if (slides) {
            ratio_ = board_.derive({"q" + index, ratio > 0 ? "Friction for each unit of normal impulse, sliding along t"
                                                           : "Friction cannot hold it, so it slides against t"},
                                   ratio > 0 ? k_.mu : -k_.mu);
        } else if (k_.k_nt) {
            ratio_ = board_.derive({"q" + index, "Less than μ keeps the slip at 0, so the contact grips"},
                                   -(k_.k_nt / k_.k_t));
        } else {
            board_.say("There is no slip now, and it takes no friction to keep it so.");
            ratio_ = {};
        }
        closing_rate_ = k_.k_nt ? board_.derive({"c" + index, "The closing speed that each N·s of p removes", "/kg"},
                                                k_.k_n + ratio_ * k_.k_nt)
                                : k_.k_n;
        slip_rate_ = slides ? board_.derive({"d" + index, "The slip that each N·s of p removes", "/kg"},
                                            k_.k_nt + ratio_ * k_.k_t)
                            : Expression();
    }

    Expression write_last_stage(const LineSpec& spec, const std::string& index) {
        LineSpec last = spec;
        if (!is_stronge()) {
            last.caption = "Poisson's law: as they part, e times the impulse that they took while closing";
            return board_.derive(last, k_.e * closing_impulse_ - parting_impulse_);
        }
        const Expression owed = board_.derive({"W_r", "Stronge's law: the work that is still to be given back", "J"},
                                              squared(k_.e) * work_absorbed_ + work_parting_);
        const Expression speed =
            board_.derive({"v_n" + index.substr(1), "The closing speed once it has been given back", "m/s"},
                          -root_of(squared(v_n_) + 2 * closing_rate_ * owed));
        last.caption = "The normal impulse that leads there";
        return board_.derive(last, (v_n_ - speed) / closing_rate_);
    }

    void work_out_stage(std::size_t i) {
        const PathEvent event = events_[i].event;
        const std::string index = fmt::format("_{}", i + 1);
        const std::string name = "p" + index;
        const Vec3 change = events_[i].impulse - (i == 0 ? Vec3(0) : events_[i - 1].impulse);
        if (i == 0 || events_[i - 1].event != PathEvent::compression_ends) write_rates(change, index);

        const bool turns = event == PathEvent::compression_ends;
        const LineSpec spec{
            name, turns ? "The normal impulse that stops the closing" : "The normal impulse that stops the slip", "N·s",
            Term::normal_impulse, change.x};
        const Expression p = event == PathEvent::impact_ends ? write_last_stage(spec, index)
                             : turns                         ? board_.derive(spec, v_n_ / closing_rate_)
                                                             : board_.derive(spec, v_t_ / slip_rate_);
        j_n_ = j_n_ + p;
        j_t_ = j_t_ + ratio_ * p;
        if (i + 1 == events_.size()) return;

        Expression closing;
        if (!turns) {
            closing = board_.derive({"v_n" + index.substr(1), "The closing speed that is left", "m/s"},
                                    v_n_ - closing_rate_ * p);
        } else if (events_[i + 1].event != PathEvent::impact_ends) {
            v_t_ = board_.derive({"v_t" + index.substr(1), "The slip that is left", "m/s"}, v_t_ - slip_rate_ * p);
        }
        (closes_ ? closing_impulse_ : parting_impulse_) = (closes_ ? closing_impulse_ : parting_impulse_) + p;
        if (is_stronge()) {
            Expression& work = closes_ ? work_absorbed_ : work_parting_;
            work =
                work + board_.derive({"W" + index, "The work absorbed: the impulse times the mean closing speed", "J"},
                                     p * (v_n_ + closing) / 2);
        }
        v_n_ = closing;
        closes_ = closes_ && !turns;
    }

    BoardWriter& board_;
    const ImpactRecord& impact_;
    const ImpactTerms& k_;
    const InsideImpact inside_;
    std::vector<ImpactMoment> events_;

    // As they stand at the start of a stage. An empty one is 0.
    Expression v_n_, v_t_;
    Expression ratio_, closing_rate_, slip_rate_;
    Expression closing_impulse_, parting_impulse_, work_absorbed_, work_parting_;
    Expression j_n_, j_t_;
    bool closes_ = true;
};

}  // namespace

Expression write_path_impulse(BoardWriter& board, const ImpactRecord& impact, const ImpactTerms& terms) {
    return PathWriter(board, impact, terms).write();
}

}  // namespace carom
