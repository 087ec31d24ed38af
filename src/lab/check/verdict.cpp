#include "check/verdict.hpp"

#include "check/other_readings.hpp"
#include "explain/expression.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <tuple>

namespace carom {
namespace {

constexpr std::size_t most_witnesses = 200;

bool breaks(const Verdict& verdict, std::string_view rule) {
    return std::any_of(verdict.broken.begin(), verdict.broken.end(),
                       [&](const BrokenRule& broken) { return broken.rule == rule; });
}

// Measured by kinetic energy, so that velocity and spin can be added.
double share_of_change(const Comparison& comparison) {
    const auto size_of = [&](const Velocities& from) {
        GivenImpact at_rest = comparison.given();
        Velocities difference{};
        for (GivenBody& body : at_rest.bodies) body.state.velocity = body.state.angular_velocity = Vec3(0);
        for (std::size_t i = 0; i < 4; ++i) difference[i] = comparison.right()[i] - from[i];
        return std::sqrt(energy_gained(at_rest, difference));
    };
    const double off = size_of(comparison.theirs());
    return off == 0 ? 0 : off / size_of(motion_before(comparison.given()));
}

// The normal may point either way, so only where the bodies stand can tell parting from closing.
bool is_parting(const Comparison& comparison) {
    const GivenImpact& given = comparison.given();
    double towards_b = 0;
    for (const int i : {0, 1}) {
        if (!given.bodies[i].is_static())
            towards_b += (i == 0 ? 1 : -1) * glm::dot(given_side(given, i).arm, given.normal);
    }
    return towards_b < 0;
}

bool has_no_slip(const Comparison& comparison) {
    const GivenImpact& given = comparison.given();
    const GivenImpact& spread = comparison.record().given_spread;
    const Vec3 before = relative_velocity(given, motion_before(given));
    double slack = glm::length(before) * (2 * glm::length(spread.normal) + comparison.record().arithmetic);
    for (const int i : {0, 1}) {
        const BodyState& off = spread.bodies[i].state;
        const ImpactSide side = given_side(given, i);
        slack += glm::length(off.velocity) + glm::length(off.angular_velocity) * glm::length(side.arm) +
                 glm::length(side.angular_velocity) * (glm::length(off.position) + glm::length(spread.point));
    }
    GivenImpact frictionless = given;
    frictionless.mu = 0;
    const Vec3 pushed = relative_velocity(given, run_engine({}, frictionless));
    return std::min(glm::length(across(before, given.normal)), glm::length(across(pushed, given.normal))) <= 2 * slack;
}

std::string in_turn_message(const Comparison& comparison, std::string_view friction, double distance) {
    std::string message = fmt::format(
        "Right, by the usual method: the normal first, then friction {}. It is {}% from the "
        "coupled answer.",
        friction, value_text(std::round(1e4 * distance) / 100));
    for (const BrokenRule& broken : broken_rules(comparison)) {
        if (broken.rule == "energy") message += fmt::format(" Here that method has a cost: {}.", broken.how);
    }
    return message;
}

std::string listed(const std::vector<std::string>& items, std::string_view between = ", ") {
    return fmt::format("{}", fmt::join(items, between));
}

class Judge {
public:
    Judge(std::span<const LoggedImpact> log, const std::function<void()>& between_records)
        : between_records_(between_records) {
        for (const LoggedImpact& record : log) {
            pause();
            comparisons_.emplace_back(record);
            out_.records.push_back(first_look(comparisons_.back()));
        }
        fits_.resize(log.size());
    }

    LogVerdict judge() {
        for_each_to_diagnose([&](std::size_t i) { find_fits(i); });
        accept_round_cone_on_two_axes();

        // An axis that is free to turn fits too easily, so inside the cone it counts only once a square cone is seen.
        if (explained_[static_cast<std::size_t>(Mistake::square_cone)] > 0) {
            for_each_to_diagnose([&](std::size_t i) {
                if (out_.records[i].mistakes.empty()) add_fit(i, Mistake::square_cone, true);
            });
        }
        reopen_lucky_records();
        for_each_to_diagnose([&](std::size_t i) { rank(i); });
        for (std::size_t i = 0; i < out_.records.size(); ++i) {
            if (out_.records[i].finding == Finding::wrong) describe(i);
            if (!out_.records[i].ok()) ++out_.wrong;
        }
        gather_suspects();
        out_.summary = summary();
        return std::move(out_);
    }

private:
    void pause() const {
        if (between_records_) between_records_();
    }

    template <typename Visit>
    void for_each_to_diagnose(const Visit& visit) {
        for (std::size_t i = 0; i < out_.records.size(); ++i) {
            pause();
            if (out_.records[i].finding == Finding::wrong && comparisons_[i].record().points.empty()) visit(i);
        }
    }

    static Verdict first_look(const Comparison& comparison) {
        const LoggedImpact& record = comparison.record();
        Verdict verdict{.right = comparison.right()};
        const auto found = [&](Finding finding, std::string message) {
            verdict.finding = finding;
            verdict.message = std::move(message);
            return verdict;
        };
        if (record.is_spoilt)
            return found(Finding::spoilt, "Its inputs already hold the NaN that an earlier record made.");
        if (record.is_approximate)
            return found(Finding::approximate, "Not judged: it is marked as approximate (\"exact\": false).");
        if (!record.points.empty()) {
            verdict.broken = broken_rules_of_round(comparison, verdict.right);
            if (!verdict.broken.empty()) return verdict;
            return found(Finding::several_points,
                         "Right: the rules hold at each of the points that were solved together.");
        }
        verdict.distance = share_of_change(comparison);
        if (const std::optional<Method> method = comparison.sound_method()) {
            if (*method == Method::coupled) return found(Finding::matches_law, "Right: it matches the contact law.");
            const std::string friction = fmt::format("along one tangent, from the slip {} the normal impulse",
                                                     *method == Method::slip_before ? "before" : "after");
            return found(Finding::normal_then_friction, in_turn_message(comparison, friction, verdict.distance));
        }
        if (is_parting(comparison) && comparison.is_near(motion_before(comparison.given()))) {
            verdict.right = motion_before(comparison.given());
            verdict.distance = 0;
            return found(Finding::not_closing, "Right: the bodies are already parting, so there is no impulse.");
        }
        verdict.broken = broken_rules(comparison);
        return verdict;
    }

    void add_fit(std::size_t i, Mistake mistake, bool any_axes) {
        if (mistake != Mistake::zero_slip) {
            const std::optional<Fit> fit = comparisons_[i].fit(mistake, any_axes);
            if (!fit) return;
            fits_[i].emplace(mistake, *fit);
        }
        out_.records[i].mistakes.push_back(mistake);
        ++explained_[static_cast<std::size_t>(mistake)];
    }

    void find_fits(std::size_t i) {
        if (breaks(out_.records[i], "finite")) {
            if (has_no_slip(comparisons_[i])) add_fit(i, Mistake::zero_slip, false);
            return;
        }

        // Kane's paradox needs no mistake, and a mistake that changes nothing here must not be named for it.
        if (comparisons_[i].reproduces({Method::coupled_unlowered, {}})) return;
        for (std::size_t m = 0; m + 1 < mistake_count; ++m)
            add_fit(i, static_cast<Mistake>(m), breaks(out_.records[i], "cone"));
    }

    // The engine's axes are unknown and fit easily, so they must explain all wrong records, where no mistake does.
    void accept_round_cone_on_two_axes() {
        bool is_needed = *std::max_element(explained_.begin(), explained_.end()) < count(Finding::wrong);
        for_each_to_diagnose(
            [&](std::size_t i) { is_needed = is_needed && comparisons_[i].fits_round_cone_on_two_axes(); });
        if (!is_needed) return;
        for_each_to_diagnose([&](std::size_t i) {
            Verdict& verdict = out_.records[i];
            verdict.finding = Finding::normal_then_friction;
            verdict.message =
                in_turn_message(comparisons_[i], "on two tangent axes, limited together", verdict.distance);
            verdict.mistakes.clear();
            verdict.broken.clear();
            fits_[i].clear();
        });
        explained_ = {};
    }

    // A mistake can pass for a rare but sound way of mixing the slips before and after, or for bodies that part.
    // Where the same engine's other records show that mistake, it is the likelier reading.
    void reopen_lucky_records() {
        std::map<std::pair<const MistakeVariant*, Method>, EngineModel> seen;
        for (const std::map<Mistake, Fit>& fits : fits_) {
            for (const auto& [mistake, fit] : fits) seen.try_emplace({fit.variant, fit.model.method}, fit.model);
        }
        for (std::size_t i = 0; i < out_.records.size() && !seen.empty(); ++i) {
            const Comparison& comparison = comparisons_[i];
            const Finding finding = out_.records[i].finding;
            const bool is_mixed =
                finding == Finding::normal_then_friction && comparison.sound_method() >= Method::tangent_before;
            if (!is_mixed && finding != Finding::not_closing) continue;
            const bool is_explained = std::any_of(seen.begin(), seen.end(), [&](const auto& entry) {
                return comparison.reproduces(entry.second) && !comparison.reproduces({entry.second.method, {}});
            });
            if (!is_explained) continue;
            out_.records[i] = {.broken = broken_rules(comparison),
                               .right = comparison.right(),
                               .distance = share_of_change(comparison)};
            find_fits(i);
        }
    }

    // How many right records this form of a mistake would have got wrong.
    std::size_t contradictions(const Fit& fit) {
        const auto [entry, is_new] = contradictions_.try_emplace({fit.variant, fit.model.method}, 0);
        if (!is_new || fit.variant->mistake == Mistake::square_cone) return entry->second;
        for (std::size_t i = 0, asked = 0; i < out_.records.size() && asked < most_witnesses; ++i) {
            if (out_.records[i].finding > Finding::normal_then_friction) continue;
            ++asked;
            if (!comparisons_[i].reproduces(fit.model)) ++entry->second;
        }
        return entry->second;
    }

    // First what explains most of the log, then what its right records allow, then the plainer form.
    void rank(std::size_t i) {
        std::vector<Mistake>& mistakes = out_.records[i].mistakes;
        if (mistakes.size() < 2) return;
        const auto doubt = [&](Mistake mistake) {
            const auto unexplained = out_.records.size() - explained_[static_cast<std::size_t>(mistake)];
            const Fit& fit = fits_[i].at(mistake);
            const std::string& where = fit.variant->where;
            const auto qualifiers = where.empty() ? 0 : 1 + std::count(where.begin(), where.end(), ',');
            return std::tuple(unexplained, contradictions(fit), qualifiers);
        };
        std::stable_sort(mistakes.begin(), mistakes.end(), [&](Mistake a, Mistake b) { return doubt(a) < doubt(b); });
    }

    std::string unknown_message(std::size_t i) const {
        const Comparison& comparison = comparisons_[i];
        std::string message = "No listed mistake gives these numbers.";
        if (!comparison.record().points.empty() || breaks(out_.records[i], "finite")) return message;
        if (comparison.reproduces({Method::coupled_unlowered, {}})) {
            return message + fmt::format(
                                 " They follow the rules of the law, but here the full rebound adds energy (Kane's "
                                 "paradox): lower e to {}.",
                                 value_text(right_record(comparison.given()).solution.e_used));
        }
        if (const std::optional<std::string> reading = reading_that_fits(comparison))
            return message + fmt::format(" They would be right {}.", *reading);
        if (const auto pair = comparison.fit_pair()) {
            message += fmt::format(" Two together do: {} and {}.", text_of((*pair)[0]).name, text_of((*pair)[1]).name);
        }
        return message;
    }

    std::string diagnosis(std::size_t i) const {
        const Verdict& verdict = out_.records[i];
        if (verdict.mistakes.empty()) return unknown_message(i);
        const MistakeText& text = text_of(verdict.mistakes.front());
        const auto fit = fits_[i].find(verdict.mistakes.front());
        const std::string where =
            fit == fits_[i].end() || fit->second.variant->where.empty() ? "" : " (" + fit->second.variant->where + ")";
        std::vector<std::string> others;
        for (std::size_t m = 1; m < verdict.mistakes.size(); ++m)
            others.emplace_back(text_of(verdict.mistakes[m]).name);
        std::string message = fmt::format("{}{}.", text.what, where);
        if (!others.empty()) message += " These numbers also fit: " + listed(others) + ".";
        const auto& [a, b] = comparisons_[i].given().bodies;
        if (verdict.mistakes.front() == Mistake::body_inertia && (a.products != Vec3(0) || b.products != Vec3(0)))
            message +=
                " If the logged tensor is in world axes already, call it world_inertia or inverse_world_inertia.";
        return message;
    }

    void describe(std::size_t i) {
        pause();
        Verdict& verdict = out_.records[i];
        std::vector<std::string> rules;
        for (const BrokenRule& broken : verdict.broken)
            rules.push_back(fmt::format("{} ({})", broken.rule, broken.how));
        verdict.diagnosis = diagnosis(i);
        verdict.message = fmt::format("{}: {}", verdict.mistake_name(), verdict.diagnosis);
        if (!rules.empty()) verdict.message += " Broken: " + listed(rules, "; ") + ".";
        if (!verdict.mistakes.empty())
            verdict.message.append(" Correct: ").append(text_of(verdict.mistakes.front()).formula);
    }

    void gather_suspects() {
        std::array<std::size_t, mistake_count> first{};
        for (const Verdict& verdict : out_.records) {
            if (!verdict.mistakes.empty()) ++first[static_cast<std::size_t>(verdict.mistakes.front())];
        }
        for (std::size_t m = 0; m < mistake_count; ++m) {
            if (explained_[m] > 0) out_.suspects.push_back({static_cast<Mistake>(m), explained_[m]});
        }
        const auto weight = [&](const Suspect& s) {
            return std::pair(s.explains, first[static_cast<std::size_t>(s.mistake)]);
        };
        std::stable_sort(out_.suspects.begin(), out_.suspects.end(),
                         [&](const Suspect& a, const Suspect& b) { return weight(a) > weight(b); });
    }

    std::size_t count(Finding finding) const {
        return std::count_if(out_.records.begin(), out_.records.end(),
                             [&](const Verdict& v) { return v.finding == finding; });
    }

    std::string summary_of_right() const {
        std::string text;
        double farthest = 0;
        for (const Verdict& v : out_.records)
            farthest = std::max(farthest, v.finding == Finding::normal_then_friction ? v.distance : 0);
        if (const std::size_t in_turn = count(Finding::normal_then_friction)) {
            text += fmt::format(
                " Recognised in {}: the usual method, the normal first and then friction, which is not a mistake; it "
                "is at most {}% from the coupled answer.",
                in_turn, value_text(std::round(1e4 * farthest) / 100));
        }
        std::size_t pulled = 0;
        for (std::size_t i = 0; i < comparisons_.size(); ++i) {
            const Comparison& comparison = comparisons_[i];
            if (out_.records[i].finding <= Finding::normal_then_friction && comparison.given().rotation &&
                is_parting(comparison) && !comparison.is_near(motion_before(comparison.given())))
                ++pulled;
        }
        if (pulled > 0) {
            text += fmt::format(
                " In {}, the centres lie as if the bodies were already parting: an impulse then makes them stick, so "
                "skip it.",
                pulled);
        }
        if (const std::size_t skipped = count(Finding::approximate))
            text += fmt::format(" Marked as approximate, and not judged: {}.", skipped);
        return text;
    }

    std::string summary() const {
        const std::size_t all = out_.records.size();
        const std::size_t wrong = count(Finding::wrong);
        if (out_.wrong == 0)
            return (all == 1 ? "The record is right." : fmt::format("None of the {} records is wrong.", all)) +
                   summary_of_right();
        std::string text =
            all == 1 ? "The record is wrong."
                     : fmt::format("{} of {} records {} wrong.", out_.wrong, all, out_.wrong == 1 ? "is" : "are");
        std::vector<std::string> whole;
        std::vector<std::string> partial;
        for (const Suspect& suspect : out_.suspects) {
            const std::string name(text_of(suspect.mistake).name);
            (suspect.explains == wrong ? whole : partial)
                .push_back(suspect.explains == wrong ? name : fmt::format("{} ({})", name, suspect.explains));
        }
        if (whole.size() == 1) text += fmt::format(" {} explains {}.", whole[0], wrong == 1 ? "it" : "all of them");
        if (whole.size() > 1)
            text += fmt::format(" Each of these explains {}: {}. The impacts of carom cases tell them apart.",
                                wrong == 1 ? "it" : "all of them", listed(whole));
        const auto leaves_cone = [](const Verdict& v) { return breaks(v, "cone"); };
        if (!whole.empty() && out_.suspects[0].mistake == Mistake::square_cone &&
            std::none_of(out_.records.begin(), out_.records.end(), leaves_cone)) {
            text += " Two axes that are limited together would too, and are no mistake: log an impact that slides.";
        }
        if (!partial.empty()) text += fmt::format(" Fitting only some: {}.", listed(partial));
        const auto unknown = std::count_if(out_.records.begin(), out_.records.end(), [](const Verdict& v) {
            return v.finding == Finding::wrong && v.mistakes.empty();
        });
        if (unknown > 0) text += fmt::format(" The mistake is unknown in {}.", unknown);
        if (const std::size_t spoilt = count(Finding::spoilt))
            text += fmt::format(" Spoilt by an earlier NaN: {}.", spoilt);
        return text + summary_of_right();
    }

    const std::function<void()>& between_records_;
    std::vector<Comparison> comparisons_;
    std::vector<std::map<Mistake, Fit>> fits_;
    std::array<std::size_t, mistake_count> explained_{};
    std::map<std::pair<const MistakeVariant*, Method>, std::size_t> contradictions_;
    LogVerdict out_;
};

}  // namespace

LogVerdict check_log(std::span<const LoggedImpact> log, const std::function<void()>& between_records) {
    return Judge(log, between_records).judge();
}

}  // namespace carom
