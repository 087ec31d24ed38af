#include "explain/school_working.hpp"

#include "explain/impact_terms.hpp"
#include "explain/joint_impulse.hpp"
#include "explain/law_words.hpp"
#include "explain/line_of_impact.hpp"
#include "explain/record_json.hpp"

#include <fmt/format.h>

#include <functional>

namespace carom {
namespace {

constexpr double axis_alignment = 1 - 1e-9;  // the cosine beyond which a direction is called an axis

struct Withheld {
    bool velocity = false;
    bool momentum = false;
    bool energy = false;
    bool impulse = false;
    bool e = false;
    bool inside = false;  // which law ran, and what it found within the hit
};

Withheld withheld_by(const Secrets& secrets, const ImpactRecord& impact) {
    const auto of_either = [&](auto what) {
        return secrets.hides(what, impact.a.id) || secrets.hides(what, impact.b.id);
    };
    return {
        .velocity = of_either(Derived::velocity),
        .momentum = of_either(Derived::momentum),
        .energy = of_either(Derived::energy),
        .impulse = of_either(Derived::impulse),
        .e = secrets.hides("e") || of_either(std::string_view("e")) || (is_jerk(impact) && secrets.hides_in_part("e")),
        .inside = secrets.hides(Derived::working)};
}

struct SchoolSymbols {
    std::string name;
    Expression m, u, v;
};

class SchoolWriter {
public:
    SchoolWriter(const ImpactRecord& impact, std::span<const BodyLabel> labels, const Secrets& secrets)
        : impact_(impact), labels_(labels), line_(impact), withheld_(withheld_by(secrets, impact)), board_(working_) {
        for (const int i : {0, 1}) {
            const BodyOnLine& body = line_.bodies[i];
            const bool is_a = body.record == &impact.a;
            const std::string index = line_.second_is_fixed ? "" : fmt::format("_{}", i + 1);
            const Term before = is_a ? Term::velocity_a : Term::velocity_b;
            const Term after = is_a ? Term::velocity_a_after : Term::velocity_b_after;
            bodies_[i] = {is_a ? body_name(labels, impact.a.id) : partner_name(impact, labels),
                          named("m" + index, "Mass", body.record->mass),
                          named("u" + index, "Velocity before the hit", body.before, before),
                          named("v" + index, "Velocity after the hit", body.after, after)};
            board_.place(before, body.record->before.position, body.before * line_.direction);
            board_.place(after, body.record->before.position, body.after * line_.direction);
        }
        working_.title = impact_title(impact, labels);
    }

    Working write() {
        working_.is_school_level = true;
        if (withheld_.velocity)
            return {
                .title = working_.title, .form = "This lab hides the velocities in this hit.", .is_school_level = true};
        working_.verdict = verdict();
        working_.form = introduction();
        const bool has_own_rules = has_joint_rules(impact_);
        if (!has_own_rules) write_notices();
        if (has_own_rules && is_clutch(impact_)) {
            working_.form = "They lock together, which changes only their spins.";
        } else {
            write_tables();
            if (line_.keeps_momentum) write_momentum();
        }
        if (has_own_rules) {
            if (!withheld_.inside) write_joint_rules(board_, impact_, labels_);
            if (!withheld_.energy && !impact_.is_burst && !is_jerk(impact_)) write_energy();
            return std::move(working_);
        }
        if (line_.centres_follow_e) write_restitution();
        if (line_.keeps_momentum && line_.centres_follow_e && !withheld_.momentum && !withheld_.e) write_solution();
        if (!withheld_.impulse) write_impulse();
        if (impact_.squeeze && !withheld_.inside) {
            write_force_and_time(board_, impact_,
                                 named(line_.has_friction ? "j_n" : "J", "The impulse along the line of the hit",
                                       glm::dot(impact_.solution.impulse, impact_.normal)));
        }
        if (!withheld_.energy) write_energy();
        return std::move(working_);
    }

private:
    int moving_count() const { return line_.second_is_fixed ? 1 : 2; }

    std::string verdict() const {
        const double e = impact_.solution.e_used;
        if (withheld_.e || impact_.is_burst || is_sticking(impact_)) return "";
        return e == 0 ? "no bounce" : e == 1 && !line_.has_friction ? "elastic" : "inelastic";
    }

    std::string introduction() const {
        const auto& [first, second] = bodies_;
        std::string positive = fmt::format("from {} towards {}", first.name, second.name);
        if (line_.second_is_fixed) {
            const bool towards = (line_.bodies[0].record == &impact_.a) == (line_.direction == impact_.normal);
            positive = (towards != is_jerk(impact_) ? "towards " : "away from ") + second.name;
        } else if (is_jerk(impact_)) {
            positive = fmt::format("from {} towards {}", second.name, first.name);
        }
        for (const int axis : {0, 1, 2}) {
            if (line_.direction[axis] > axis_alignment) positive += fmt::format(" (+{})", "xyz"[axis]);
        }
        const std::string line = impact_.is_burst ? "their centres" : is_jerk(impact_) ? "the jerk" : "the hit";
        return "Velocities are along the line of " + line + ", and positive " + positive + ".";
    }

    void write_notices() {
        std::vector<std::string>& notices = working_.notices;
        if (impact_.squeeze && !withheld_.inside) notices = elastic_notices(impact_);
        if (impact_.law_used != impact_.law_chosen && !withheld_.inside) notices.push_back(fallback_notice(impact_));
        if (!impact_.exact)
            notices.emplace_back("Approximate: so many bodies touch here that the rules hold only roughly.");
        if (impact_.solution.e_used < impact_.law.e && impact_.exact && !withheld_.e) {
            notices.push_back(fmt::format("This hit used e = {} in place of {}. The full level says why.",
                                          value_text(impact_.solution.e_used), value_text(impact_.law.e)));
        }
        if (!impact_.exact) return;
        if (!line_.keeps_momentum && !line_.second_is_fixed) {
            notices.emplace_back("Something else pushes at the same instant, so the momentum of these two changes.");
        }
        if (line_.has_friction) {
            notices.push_back(std::string(is_sticking(impact_) ? "The joint" : "Friction") +
                              " also pushes across the line of the hit. That is not worked out here.");
        } else if (line_.changes_spin) {
            notices.emplace_back("The hit is off-centre, so it changes the spin too. That is not worked out here.");
        } else if (line_.pushed_across && (line_.keeps_momentum || line_.second_is_fixed)) {
            notices.emplace_back("Something else pushes across the line of the hit. That is not worked out here.");
        }
        if (!line_.centres_follow_e) {
            notices.emplace_back(
                impact_.law_used == LawKind::newton
                    ? "Here the restitution rule is for the two points that touch, and not for the centres."
                    : "Under this law, the restitution rule holds only where two bodies alone meet centrally.");
        }
    }

    // A row for each body that moves, and for two of them their total.
    void add_table(std::string title, const std::function<Expression(int, bool)>& value, bool has_total) {
        ChangeTable table{std::move(title), {}};
        std::array<Expression, 2> totals;
        const auto add_row = [&](std::string name, const Expression& before, const Expression& after) {
            table.rows.push_back({.name = std::move(name),
                                  .before = value_math(before.value(), before.formula().term),
                                  .after = value_math(after.value(), after.formula().term)});
        };
        for (int i = 0; i < moving_count(); ++i) {
            add_row(bodies_[i].name, value(i, false), value(i, true));
            totals = {totals[0] + value(i, false), totals[1] + value(i, true)};
        }
        if (has_total && moving_count() == 2) {
            add_row("total", totals[0], totals[1]);
            table.rows.back().is_total = true;
        }
        working_.changes.push_back(std::move(table));
    }

    Expression energy(int i, bool after) const {
        const BodyOnLine& body = line_.bodies[i];
        return named("E", "Kinetic energy", after ? body.energy_after : body.energy_before);
    }

    void write_tables() {
        const auto velocity = [&](int i, bool after) { return after ? bodies_[i].v : bodies_[i].u; };
        const auto sideways = [&](int i, bool after) {
            return named("s", "", after ? line_.bodies[i].across_after : line_.bodies[i].across_before);
        };
        add_table("Velocity, m/s", velocity, false);
        bool moves_across = false;
        for (int i = 0; i < moving_count(); ++i)
            moves_across = moves_across || sideways(i, false).scalar() + sideways(i, true).scalar() > 0;
        if (moves_across) add_table("Speed across, m/s", sideways, false);
        if (withheld_.momentum) return;
        add_table(
            "Momentum, kg·m/s", [&](int i, bool after) { return bodies_[i].m * velocity(i, after); }, true);
        if (withheld_.energy) return;
        add_table(
            "Kinetic energy, J", [&](int i, bool after) { return energy(i, after); }, true);
    }

    void write_momentum() {
        const auto& [one, two] = bodies_;
        board_.section("Momentum is conserved");
        board_.equate(fmt::format("1 is {} and 2 is {}. u is before the hit, and v is after.", one.name, two.name),
                      one.m * one.u + two.m * two.u, one.m * one.v + two.m * two.v, "kg·m/s", !withheld_.momentum);
    }

    void write_restitution() {
        const auto& [one, two] = bodies_;
        board_.section("The restitution rule");
        if (line_.second_is_fixed) {
            board_.equate(fmt::format("{} does not give way, so {} leaves at e times the speed at which it came. u is "
                                      "before the hit, and v is after.",
                                      two.name, one.name),
                          one.v, -(e_ * one.u), "m/s", !withheld_.e);
        } else {
            board_.equate(is_sticking(impact_) ? "They stick, so they leave with one velocity: e is 0."
                          : is_jerk(impact_)   ? "They close at e times the speed at which they were parting."
                                               : "They part at e times the speed at which they met.",
                          two.v - one.v, e_ * (one.u - two.u), "m/s", !withheld_.e);
        }
    }

    void write_solution() {
        const auto& [one, two] = bodies_;
        const Expression total = one.m * one.u + two.m * two.u;
        const Expression closing = one.u - two.u;
        board_.section("Solving the two together");
        if (is_sticking(impact_)) {
            board_.derive({"v", "Their shared velocity", "m/s", two.v.formula().term, two.v.value()},
                          total / (one.m + two.m));
            return;
        }
        board_.derive({"v_1", "Velocity of 1 after the hit", "m/s", one.v.formula().term, one.v.value()},
                      (total - e_ * two.m * closing) / (one.m + two.m));
        board_.derive({"v_2", "Velocity of 2 after the hit", "m/s", two.v.formula().term, two.v.value()},
                      (total + e_ * one.m * closing) / (one.m + two.m));
    }

    void write_impulse() {
        if (!line_.keeps_momentum && !school_level_suffices(impact_)) return;
        const SchoolSymbols& body = bodies_[moving_count() - 1];
        const Term term = line_.has_friction ? Term::normal_impulse : Term::total_impulse;
        board_.section("Impulse");
        const Expression impulse = board_.derive(
            {line_.has_friction ? "j_n" : "J",
             is_jerk(impact_) && line_.second_is_fixed ? "The impulse of the jerk is the change of momentum."
             : line_.second_is_fixed ? "The impulse is the change of momentum. The surface takes the opposite one."
                                     : "The impulse on 2 is its change of momentum. 1 takes the opposite one.",
             "N·s", term},
            body.m * body.v - body.m * body.u);
        board_.place(term, impact_.point, impulse.scalar() * line_.direction);
    }

    void write_energy() {
        const auto total = [&](bool after) { return energy(0, after).scalar() + energy(1, after).scalar(); };
        board_.section("Energy");
        board_.derive({"E_lost", "The kinetic energy that the hit takes away", "J"},
                      named("E_before", "Kinetic energy before the hit", total(false)) -
                          named("E_after", "Kinetic energy after the hit", total(true)));
    }

    const ImpactRecord& impact_;
    std::span<const BodyLabel> labels_;
    const LineOfImpact line_;
    const Withheld withheld_;
    const Expression e_ =
        named("e", "Restitution: the share of the closing speed that comes back", impact_.solution.e_used);
    std::array<SchoolSymbols, 2> bodies_;
    Working working_;
    BoardWriter board_;
};

// The first conclusion of a working, with its steps on lines of their own.
std::vector<Math> first_conclusion(const Working& working) {
    const Math equals = math_leaf(Math::Kind::sign, "=");
    for (const BoardSection& section : working.sections) {
        for (const BoardLine& line : section.lines) {
            if (!line.is_conclusion) continue;
            std::vector<Math> lines{line.left};
            lines.insert(lines.end(), line.restated.begin(), line.restated.end());
            if (line.result.empty()) return lines;
            if (!line.formula.empty()) lines[0] = math_row({line.left, equals, line.formula});
            const Math result = math_row({equals, line.result, math_leaf(Math::Kind::word, " " + line.unit)});
            lines.push_back(line.numbers.empty() ? result : math_row({equals, line.numbers, result}));
            return lines;
        }
    }
    return {};
}

}  // namespace

bool school_level_suffices(const ImpactRecord& impact) {
    if (has_joint_rules(impact)) return true;
    const LineOfImpact line(impact);
    if (!impact.exact || !line.centres_follow_e || line.changes_spin || line.pushed_across) return false;
    if (line.keeps_momentum) return true;

    // A body that is wedged, or that hits two things at once, changes its momentum by more than this one impulse.
    const BodyOnLine& body = line.bodies[0];
    const double change = body.record->mass * std::abs(body.after - body.before);
    constexpr double same_share = 1e-5;
    return line.second_is_fixed && std::abs(change - glm::length(impact.solution.impulse)) <= same_share * change;
}

Working school_working(const ImpactRecord& impact, std::span<const BodyLabel> labels, const Secrets& secrets) {
    return SchoolWriter(impact, labels, secrets).write();
}

std::vector<Math> headline_of(const ImpactRecord& impact, std::span<const BodyLabel> labels, const Secrets& secrets) {
    const bool is_school = secrets.hides(Derived::working) || school_level_suffices(impact);
    return first_conclusion(is_school ? school_working(impact, labels, secrets) : work_out(impact, labels));
}

}  // namespace carom
