// The verdict on a whole log, and the advice that its evidence carries.
#include "check/wording.hpp"
#include "explain/expression.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace carom {
namespace {

constexpr std::size_t records_to_a_stray = 20;  // rarer strays than this leave a log right
constexpr double near_share = 0.05;             // of the change; a tolerance this wide still shows the listed mistakes

template <typename Value>
void add_once(std::vector<Value>& values, Value value) {
    if (std::find(values.begin(), values.end(), value) == values.end()) values.push_back(value);
}

std::string names_of(const std::vector<Mistake>& mistakes, std::string_view between) {
    std::vector<std::string_view> names;
    names.reserve(mistakes.size());
    for (const Mistake mistake : mistakes) names.push_back(text_of(mistake).name);
    return fmt::format("{}", fmt::join(names, between));
}

class Summariser {
public:
    Summariser(LogSummary& summary, const Account& account, const LogTally& tally)
        : out_(summary),
          account_(account),
          tally_(tally),
          has_account_(2 * account.explained >= account.sampled && account.explained > 0) {}

    void run() {
        out_.wrong = tally_.of(Finding::wrong) + tally_.of(Finding::spoilt);
        out_.unexplained = tally_.of(Finding::unsure);
        const bool is_in_doubt = tally_.of(Finding::other_terms) > 0 ||
                                 records_to_a_stray * out_.unexplained > out_.records ||
                                 tally_.of(Finding::approximate) == out_.records;
        out_.outcome = out_.wrong > 0 ? LogOutcome::wrong : is_in_doubt ? LogOutcome::unsure : LogOutcome::right;
        if (out_.outcome == LogOutcome::right ||
            (has_account_ && out_.outcome == LogOutcome::unsure && 4 * out_.unexplained < out_.records))
            out_.examples.clear();
        if (out_.outcome == LogOutcome::wrong)
            std::erase_if(out_.examples,
                          [](const JudgedRecord& judged) { return judged.verdict.finding != Finding::wrong; });
        if (out_.outcome == LogOutcome::unsure && out_.examples.size() > 1) out_.examples.resize(1);
        say_outcome();
        if (out_.outcome == LogOutcome::wrong) say_mistakes();
        if (has_account_) say_method();
        if (has_account_) say_habits();
        say_logging();
        say_leftovers();
        std::sort(out_.notes.begin(), out_.notes.end());
        find_up();
    }

private:
    static void append(std::string& text, const std::string& sentence) {
        if (!sentence.empty()) text.append(text.empty() ? "" : " ").append(sentence);
    }
    void say(const std::string& sentence) { append(out_.findings, sentence); }
    void advise(const std::string& sentence) { append(out_.advice, sentence); }
    std::size_t count_of(Mistake mistake) const { return tally_.mistakes[static_cast<std::size_t>(mistake)]; }

    void say_outcome() {
        const std::size_t all = out_.records;
        if (out_.outcome == LogOutcome::unsure) return say("Unsure: this log cannot be judged as it stands.");
        if (all == 1) return say(out_.wrong == 0 ? "The record is right." : "The record is wrong.");
        if (out_.wrong == 0) return say(fmt::format("None of the {} records is wrong.", all));
        say(fmt::format("{} of {} records {} wrong.", out_.wrong, all, out_.wrong == 1 ? "is" : "are"));
    }

    void say_account_mistakes() {
        for (const Trait& trait : account_.traits) {
            if (trait.mistake && count_of(*trait.mistake) > 0) out_.mistakes.push_back(*trait.mistake);
        }
        const std::vector<Mistake> own = out_.mistakes;
        const std::size_t explained = tally_.wrong_by_account;
        say(fmt::format("{} {} {}.", names_of(own, " and "), own.size() > 1 ? "together explain" : "explains",
                        explained < out_.wrong ? std::to_string(explained)
                        : explained == 1       ? "it"
                                               : "all of them"));
        std::vector<std::string_view> rivals;
        for (const Trait& rival : account_.rivals) {
            if (rival.mistake) add_once(out_.mistakes, *rival.mistake);
            if (rival.mistake || rival.note)
                rivals.push_back(rival.mistake ? text_of(*rival.mistake).name : note_name(*rival.note));
        }
        out_.is_tie = !rivals.empty();
        if (out_.is_tie) {
            say(fmt::format("It is a tie: the same numbers come of {}.", fmt::join(rivals, ", or of ")));
            advise(fmt::format(
                "Look for {} first, but this log cannot tell which it is. Off-centre impacts between two moving "
                "bodies, such as those of carom cases, may tell them apart.",
                names_of(own, " and ")));
        }
        for (const Trait& trait : account_.traits) {
            if (!trait.mistake || count_of(*trait.mistake) == 0) continue;
            const MistakeText& text = text_of(*trait.mistake);
            const std::string where = trait.words.empty() ? "" : " (" + trait.words + ")";
            advise(fmt::format("{}{}{}.", out_.is_tie ? "" : fmt::format("Mend {}. ", text.name), text.what, where));
            if (trait.mistake == Mistake::mu_as_share && out_.best && own.size() == 1)
                advise(fmt::format("In record {}, {}", out_.best->index + 1,
                                   coulomb_contrast(out_.best->record, out_.best->verdict)));
        }
        if (!out_.is_tie) out_.to_mend = own;
    }

    void say_mistakes() {
        if (tally_.wrong_by_account >= std::max<std::size_t>(1, 2 * tally_.strays)) {
            say_account_mistakes();
        } else if (3 * (tally_.named_alone + tally_.wrong_by_account) >= std::min<std::size_t>(2 * tally_.strays, 64)) {
            std::vector<std::string> counts;
            for (std::size_t m = 0; m < mistake_count; ++m) {
                if (tally_.mistakes[m] > 0 && static_cast<Mistake>(m) != Mistake::zero_slip)
                    out_.mistakes.push_back(static_cast<Mistake>(m));
            }
            std::stable_sort(out_.mistakes.begin(), out_.mistakes.end(),
                             [&](Mistake a, Mistake b) { return count_of(a) > count_of(b); });
            for (const Mistake m : out_.mistakes)
                counts.push_back(fmt::format("{} ({})", text_of(m).name, count_of(m)));
            if (!counts.empty()) {
                say(fmt::format("No one account explains the whole log. Taken one by one, records fit: {}.",
                                fmt::join(counts, ", ")));
                advise(
                    "That is too little to advise a mend. Log the impacts of carom cases, with one version of the "
                    "engine.");
            }
        }
        if (const std::size_t nans = count_of(Mistake::zero_slip)) {
            out_.mistakes.push_back(Mistake::zero_slip);
            out_.to_mend.push_back(Mistake::zero_slip);
            say(fmt::format("zero-slip explains the NaN in {}.", nans));
            advise(fmt::format("Mend zero-slip. {}.", text_of(Mistake::zero_slip).what));
        }
        if (!out_.mistakes.empty() || account_.needs_other_log()) return;
        say("No listed mistake, and no pair of them, explains the log.");
        advise(
            "Start from the broken rules. If these records span a whole step, or a body has other contacts in it, log "
            "just around one impulse instead.");
    }

    void say_method() {
        const Method& method = account_.engine.method;
        if (method.scheme == Scheme::once) out_.notes.push_back(Note::normal_then_friction);
        if (method.scheme == Scheme::poisson) out_.notes.push_back(Note::poisson);
        if (method.scheme == Scheme::stronge) out_.notes.push_back(Note::stronge);
        if (method.is_iterated()) out_.notes.push_back(Note::iterated);
        if (method.scheme == Scheme::grip_direction || method.scheme == Scheme::grip_cut)
            out_.notes.push_back(Note::grip_direction);
        if (!tally_.is_flat &&
            (method.scheme == Scheme::slip_direction || (!method.is_direct() && method.tangent == Tangent::first)))
            out_.notes.push_back(Note::one_tangent);
        if (method.scheme == Scheme::law) return;
        const std::string far =
            out_.outcome == LogOutcome::right
                ? fmt::format(", and is at most {} from the coupled answer", percent_text(tally_.farthest))
                : "";
        say(fmt::format("The engine uses {}. That is not a mistake{}.",
                        method_words(method, tally_.is_flat, account_.passes), far));
    }

    void say_habits() {
        const Habits& habits = account_.engine.habits;
        for (const Note note : tally_.logged_habits) add_once(out_.notes, note);
        for (const Trait& trait : account_.traits) {
            if (trait.mistake) continue;
            if (trait.note) add_once(out_.notes, *trait.note);
            say(trait.words);
            advise(trait.log_instead);
        }
        if (habits.threshold_below > 0) {
            const std::string above = std::isinf(habits.threshold_below)
                                          ? ""
                                          : fmt::format(", and does from {} m/s", value_text(habits.threshold_below));
            say(fmt::format("It does not bounce at closing speeds up to {} m/s{}: a threshold.",
                            value_text(account_.fastest_dead), above));
        }
        if (habits.static_below > 0) {
            say(
                fmt::format("It grips up to at least {} times μ j_n, and slides with μ: static friction, which you "
                            "can log as mu_static.",
                            value_text(account_.hardest_grip)));
        }
    }

    void say_logging() {
        if (tally_.further_passes > 0) {
            add_once(out_.notes, Note::increments);
            say(
                fmt::format("In {} records a point is struck again before the bodies have moved: those are single "
                            "passes of a solver.",
                            tally_.further_passes));
            advise("Log once around all of the passes.");
        }
        if (tally_.in_manifolds > 0) {
            add_once(out_.notes, Note::one_manifold);
            say(fmt::format(
                "{} records are points of one contact with the velocities of the whole step, and are judged together.",
                tally_.in_manifolds));
        }
        if (out_.unexplained == 0) return;
        const std::string far = tally_.farthest_stray < 1 ? fmt::format("; they are up to {} from the coupled answer",
                                                                        percent_text(tally_.farthest_stray))
                                                          : "";
        say(fmt::format("No method or mistake that Carom knows gives {} of the {} records{}.", out_.unexplained,
                        out_.records, far));
        if (tally_.beyond_one_impulse > 0) {
            say(fmt::format(
                "In {}, no one impulse at the point gives the logged changes: either gravity, damping or other "
                "contacts act in between, or the impulse is applied wrongly.",
                tally_.beyond_one_impulse));
        }
        if (out_.outcome != LogOutcome::unsure || tally_.further_passes > 0) return;
        if (tally_.farthest_stray < near_share)
            advise(fmt::format("If that is near enough, --tolerance {:g} accepts them.",
                               std::ceil(1e3 * tally_.farthest_stray) / 1e3));
        advise(tally_.whole_steps > 0
                   ? "Log one pair of bodies that touch nothing else, with damping, warm starting and position "
                     "correction off."
                   : R"(Log just around one impulse, or log the whole step with its "points", "dt" and "gravity".)");
    }

    void say_leftovers() {
        if (tally_.pulled > 0 && out_.outcome == LogOutcome::right) {
            say(
                fmt::format("In {}, the centres lie as if the bodies were already parting: an impulse then makes them "
                            "stick, so skip it.",
                            tally_.pulled));
        }
        if (const std::size_t spoilt = tally_.of(Finding::spoilt))
            say(fmt::format("Spoilt by an earlier NaN: {}.", spoilt));
        if (const std::size_t skipped = tally_.of(Finding::approximate))
            say(fmt::format("Marked as approximate, elastic or jointed, and not judged: {}.", skipped));
        if (out_.other_lines > 0)
            say(fmt::format("Passed over {} line{} of other output.", out_.other_lines,
                            out_.other_lines == 1 ? "" : "s"));
    }

    // Walls cancel out, and floors add up.
    void find_up() {
        const Vec3& sum = tally_.up;
        const int axis = std::abs(sum.z) > std::abs(sum.y) ? 2 : 1;
        if (account_.engine.terms.spin_reversed && tally_.is_flat) out_.up = {0, -1, 0};
        if (4 * std::abs(sum[axis]) > tally_.up_votes) out_.up = Mat3(1)[axis] * (sum[axis] < 0 ? -1.0 : 1.0);
    }

    LogSummary& out_;
    const Account& account_;
    const LogTally& tally_;
    bool has_account_;  // that explains enough to be worth telling
};

}  // namespace

std::string_view outcome_name(LogOutcome outcome) {
    return outcome == LogOutcome::right ? "right" : outcome == LogOutcome::wrong ? "wrong" : "unsure";
}

void LogTally::note_habits_of(const Comparison& right_record) {
    const GivenImpact& given = right_record.given();
    const StepSettings& step = given.step;
    if (step.gravity != Vec3(0)) add_once(logged_habits, Note::gravity_included);
    if (step.baumgarte > 0 && step.dt > 0 && !given.points.empty()) add_once(logged_habits, Note::bias);
    if (step.threshold > 0 && given.e > 0) add_once(logged_habits, Note::threshold);
    if (given.mu_static > given.mu) add_once(logged_habits, Note::static_friction);
    if (given.rotation && !given.is_whole_step() && normal_towards_b(given) < 0) ++pulled;
}

void LogTally::note_up(const GivenImpact& given) {
    const bool has_floor = given.bodies[0].is_static() || given.bodies[1].is_static();
    if (given.step.gravity == Vec3(0) && !has_floor) return;
    const double side = (normal_towards_b(given) < 0) == given.bodies[1].is_static() ? 1 : -1;
    up += glm::normalize(given.step.gravity == Vec3(0) ? side * given.normal : -given.step.gravity);
    ++up_votes;
}

void summarise(LogSummary& summary, const Account& account, const LogTally& tally) {
    Summariser(summary, account, tally).run();
}

}  // namespace carom
