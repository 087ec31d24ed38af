#include "check/judge.hpp"

#include "check/engine_fit.hpp"

#include <algorithm>

namespace carom {
namespace {

constexpr std::size_t batch_records = 512;
constexpr std::size_t sample_records = 24;
constexpr std::size_t added_records = 8;  // that the account missed, for each further search
constexpr std::size_t most_searches = 4;
constexpr std::size_t first_tried_alone = 48;  // strays; more are tried only if most of these show a mistake
constexpr std::size_t most_tried_alone = 2000;
constexpr std::size_t most_examples = 3;
constexpr std::size_t fewest_for_habit = 3;  // records; fewer do not show that a difference is the engine's rule

constexpr double slowest_moving = 1e-3;  // m/s
constexpr double shortest_step = 1e-3;   // s

constexpr double slight_share = 0.05;  // of the change; damping and the like stay below it
constexpr double gross_share = 0.5;    // from both the coupled answer and a single pass, which no method is

constexpr std::array<Method, 7> plain_methods{{{Scheme::law},
                                               {Scheme::once, Tangent::first, true},
                                               {Scheme::once},
                                               {Scheme::once, Tangent::first},
                                               {Scheme::law_unlowered},
                                               {Scheme::poisson},
                                               {Scheme::stronge}}};

bool has_same_bodies(const LoggedImpact& a, const LoggedImpact& b) {
    const auto same = [&](std::size_t i) {
        return a.given.bodies[i].mass == b.given.bodies[i].mass &&
               a.given.bodies[i].state.position == b.given.bodies[i].state.position;
    };
    return a.points.empty() && b.points.empty() && same(0) && same(1);
}

// Two points of one contact, each logged with the velocities of the whole step.
bool is_same_step(const LoggedImpact& a, const LoggedImpact& b) {
    return has_same_bodies(a, b) && a.given.point != b.given.point && a.after == b.after &&
           motion_before(a.given) == motion_before(b.given) && !a.given.has_several_points() &&
           !b.given.has_several_points();
}

// Whether the last record strikes a point again, with the bodies unmoved since a record shortly before it.
bool is_further_pass(std::span<const LoggedImpact> records) {
    const LoggedImpact& last = records.back();
    const std::size_t moving = last.is_logged[0] ? 0 : 2;
    const Vec3 velocity = motion_before(last.given)[moving];

    // A body that is all but at rest stays where it is from one step to the next too.
    const double place_spread = glm::length(last.given_spread.bodies[moving / 2].state.position);
    if (last.given.is_whole_step() || glm::length(velocity) < slowest_moving + place_spread / shortest_step)
        return false;
    for (std::size_t back = 1; back < records.size() && back <= most_step_points; ++back) {
        const LoggedImpact& earlier = records[records.size() - 1 - back];
        if (has_same_bodies(earlier, last) && earlier.given.point == last.given.point)
            return records[records.size() - 2].after[moving] == velocity;
    }
    return false;
}

LoggedImpact as_one_step(std::span<const LoggedImpact> records) {
    LoggedImpact step = records[0];
    if (records.size() == 1) return step;
    for (GivenImpact LoggedImpact::*member : {&LoggedImpact::given, &LoggedImpact::given_spread}) {
        (step.*member).points.clear();
        for (const LoggedImpact& record : records) {
            const GivenImpact& own = record.*member;
            (step.*member).points.push_back(own.points.empty() ? StepPoint{own.point, own.normal} : own.points[0]);
        }
    }
    return step;
}

std::optional<std::pair<Method, Fit>> plain_fit(const Comparison& comparison) {
    const Engine engine;
    const EngineFitter fitter(comparison, engine);
    for (const Method& method : plain_methods) {
        if (const std::optional<Fit> fit = fitter.fit(method)) return {{method, *fit}};
    }
    return std::nullopt;
}

// Whether no sound solver could have made it, whatever its method. Where most records are strays, changes that no one
// impulse gives are likelier to come of other forces and contacts in the step.
bool is_beyond_doubt(const Comparison& comparison, bool is_the_rule) {
    const GivenImpact& given = comparison.given();
    if (given.is_whole_step()) return false;
    const Engine engine;
    if (!EngineFitter(comparison, engine).is_possible()) return !is_the_rule;
    const double slack = is_the_rule ? slight_share : 0;

    const std::size_t lighter = given.bodies[0].mass <= given.bodies[1].mass ? 0 : 1;
    const Vec3 impulse = impulse_shown(given, comparison.record().after, lighter);
    const double j_n = std::abs(glm::dot(impulse, given.normal));
    const double excess = glm::length(across(impulse, given.normal)) - std::max(given.mu, given.mu_static) * j_n;
    const double unlogged_grip = given.mu_static == 0 ? (highest_usual_static - 1) * given.mu * j_n : 0;
    if (excess > slack * j_n + comparison.impulse_bound(glm::length(impulse), given.bodies[lighter].mass))
        return excess > unlogged_grip;

    // A bias or a soft contact makes bodies part faster than e asks.
    const auto closing = [&](const Velocities& motion) {
        return glm::dot(relative_velocity(given, motion), given.normal);
    };
    if (is_the_rule && closing(comparison.theirs()) < closing(comparison.right()) - comparison.impulse_bound(0, 1))
        return false;

    // Where the normal and the tangent are not coupled, every method gives the same answer.
    const double distance = comparison.distance_from(comparison.right());
    const Mat3 k = response_matrix(given_side(given, 0), given_side(given, 1));
    if (glm::length(across(k * given.normal, given.normal)) < 1e-3 * glm::length(k * given.normal))
        return distance > std::max(slack, 1e-3);
    return std::min(distance, comparison.distance_from(run_engine({{Scheme::once}}, given))) > gross_share;
}

}  // namespace

// A record, or several that are one step.
struct Judge::Entry {
    Comparison comparison;
    std::vector<int> lines;
    bool is_further_pass = false;
    bool is_open = false;  // it is for the account to explain
    bool is_stray = false;
    std::optional<Comparison> read_otherwise;
    Verdict verdict;
    RecordGrounds grounds;

    const Comparison& as_read() const { return read_otherwise ? *read_otherwise : comparison; }
};

void Judge::add(LoggedImpact record) {
    waiting_.push_back(std::move(record));
    if (waiting_.size() == batch_records) judge_batch(false);
}

std::vector<Judge::Entry> Judge::take_entries(bool is_last) {
    std::vector<Entry> entries;
    entries.reserve(waiting_.size());
    const std::span<const LoggedImpact> all = waiting_;
    std::size_t first = 0;
    for (std::size_t end = 0; first < all.size(); first = end) {
        for (end = first + 1;
             end < all.size() && end - first < most_step_points && is_same_step(all[end - 1], all[end]);)
            ++end;
        if (end == all.size() && !is_last) break;  // the step may go on
        Entry& entry =
            entries.emplace_back(Entry{Comparison(as_one_step(all.subspan(first, end - first)), options_.tolerance)});
        for (std::size_t i = first; i < end; ++i) entry.lines.push_back(all[i].line);
        entry.is_further_pass = is_further_pass(all.first(first + 1));
    }
    waiting_.erase(waiting_.begin(), waiting_.begin() + static_cast<std::ptrdiff_t>(first));
    return entries;
}

// What can be told without an account of the engine.
void Judge::look_at(Entry& entry) const {
    const Comparison& comparison = entry.comparison;
    const LoggedImpact& record = comparison.record();
    Verdict& verdict = entry.verdict;
    if (record.is_spoilt || record.is_approximate || record.has_joints) {
        verdict.finding = record.is_spoilt ? Finding::spoilt : Finding::approximate;
    } else if (!record.points.empty()) {
        verdict.broken = broken_rules_of_round(comparison, verdict.right);
        verdict.finding = verdict.broken.empty() ? Finding::several_points : Finding::wrong;
    } else if (!comparison.is_finite()) {
        if (comparison.has_no_slip()) verdict.mistakes = {Mistake::zero_slip};
    } else if (const GivenImpact& given = comparison.given();
               !given.is_whole_step() && normal_towards_b(given) < 0 && comparison.is_near(motion_before(given))) {
        verdict.finding = Finding::not_closing;
        verdict.right = motion_before(given);
    } else {
        entry.is_open = entry.is_stray = true;
    }
}

void Judge::explain(Entry& entry) const {
    if (options_.pause) options_.pause();
    const Engine& engine = account_.engine;
    entry.read_otherwise.reset();
    if (engine.terms != LogTerms())
        entry.read_otherwise.emplace(entry.comparison.record(), options_.tolerance, engine.terms);
    const Comparison& comparison = entry.as_read();
    Verdict& verdict = entry.verdict = {.engine = account_.engine_without(std::nullopt)};
    entry.is_stray = false;
    entry.grounds = {.is_by_account = true};
    if (const std::optional<Fit> fit = fit_engine(comparison, engine)) {
        verdict.choices = fit->choices;
        const bool is_faulty = account_.has_mistakes() && !fit_engine(comparison, verdict.engine);
        for (const Trait& trait : account_.traits) {
            const bool is_alone = account_.traits.size() == 1;
            if (is_faulty && trait.mistake &&
                (is_alone || !fit_engine(comparison, account_.engine_without(trait.mistake))))
                entry.grounds.traits.push_back(&trait);
        }
        if (is_faulty && entry.grounds.traits.empty()) entry.grounds.traits.push_back(account_.traits.data());
        for (const Trait* trait : entry.grounds.traits) verdict.mistakes.push_back(*trait->mistake);

        // A coefficient that only a record or two suggest is a hint, and those records still contradict themselves.
        const bool is_guess = (engine.habits.e || engine.habits.mu || engine.terms.mass_inverted) &&
                              account_.explained < fewest_for_habit;
        verdict.finding = is_faulty || is_guess        ? Finding::wrong
                          : account_.needs_other_log() ? Finding::other_terms
                                                       : Finding::recognised;
        return;
    }
    entry.grounds.is_by_account = false;
    verdict.engine = {};
    if (const auto plain = plain_fit(comparison)) {
        verdict.finding = Finding::recognised;
        verdict.engine.method = plain->first;
        return;
    }
    const bool is_accepted =
        options_.tolerance > 0 && comparison.distance_from(comparison.right()) <= options_.tolerance;
    verdict.finding = is_accepted ? Finding::recognised : Finding::unsure;
    entry.is_stray = !is_accepted;
}

// The sample is spread over the batch. Later searches add records that the account has missed.
void Judge::search(std::vector<Entry>& entries) {
    std::vector<const Comparison*> strays;
    for (const Entry& entry : entries) {
        if (entry.is_stray) strays.push_back(&entry.comparison);
    }
    const std::size_t taken = std::min(strays.size(), searches_ == 0 ? sample_records : added_records);
    if (taken == 0) return;

    // Records that the plain law gives tell little, and a log of resting bodies has few others.
    if (searches_ == 0 && strays.size() > taken) {
        const auto is_telling = [](const Comparison* c) { return !c->is_near(c->right()); };
        const auto telling = std::stable_partition(strays.begin(), strays.end(), is_telling) - strays.begin();
        strays.resize(std::max(taken, static_cast<std::size_t>(telling)));
    }
    for (std::size_t i = 0; i < taken; ++i) sample_.push_back(*strays[i * strays.size() / taken]);
    const bool has_passes =
        std::any_of(entries.begin(), entries.end(), [](const Entry& e) { return e.is_further_pass; });
    Account found = find_account(sample_, has_passes, options_.pause);
    if (found.has_mistakes() || tally_.wrong_by_account == 0) account_ = std::move(found);
    ++searches_;
    strays_since_search_ = 0;
    for (Entry& entry : entries) {
        if (entry.is_open) explain(entry);
    }
}

// Records that the account misses are wrong if they break the rules beyond doubt, or if most have a mistake of their
// own.
void Judge::weigh_strays(std::vector<Entry>& entries) {
    std::vector<Entry*> strays;
    std::size_t open = 0;
    bool is_excused = account_.needs_other_log();
    for (Entry& entry : entries) {
        open += entry.is_open ? 1 : 0;
        if (entry.is_stray) strays.push_back(&entry);
        is_excused = is_excused || (entry.is_stray && entry.is_further_pass);
    }
    if (is_excused && !options_.is_of_lone_impacts) return;
    const bool is_the_rule = !options_.is_of_lone_impacts && open >= fewest_for_habit && 2 * strays.size() > open;
    std::size_t tried = 0;
    std::size_t named = 0;
    std::size_t damning = 0;
    for (Entry* entry : strays) {
        if (options_.pause) options_.pause();
        if (is_beyond_doubt(entry->as_read(), is_the_rule)) entry->verdict.finding = Finding::wrong;
        damning += entry->verdict.finding == Finding::wrong ? 1 : 0;
        const std::size_t all_tried = tried_alone_ + tried;
        const bool is_fruitful = 3 * (tally_.named_alone + named) >= 2 * all_tried;
        if (all_tried >= (is_fruitful ? most_tried_alone : first_tried_alone)) continue;
        entry->grounds.alone = mistakes_that_fit(entry->as_read());
        ++tried;
        named += entry->grounds.alone.empty() ? 0 : 1;
    }
    tried_alone_ += tried;
    for (Entry* entry : strays) {
        if (is_the_rule && 2 * damning < strays.size()) entry->verdict.finding = Finding::unsure;
        if (3 * named < 2 * tried) entry->grounds.alone.clear();
        for (const Trait& trait : entry->grounds.alone) {
            std::vector<Mistake>& mistakes = entry->verdict.mistakes;
            if (std::count(mistakes.begin(), mistakes.end(), *trait.mistake) == 0) mistakes.push_back(*trait.mistake);
            entry->verdict.finding = Finding::wrong;
        }
    }
}

void Judge::count(Entry& entry) {
    const Comparison& comparison = entry.as_read();
    const GivenImpact& given = comparison.given();
    Verdict& verdict = entry.verdict;
    const std::size_t records = entry.lines.size();
    if (entry.is_open) {
        verdict.right = comparison.right();
        verdict.distance = comparison.distance_from(verdict.right);
    }
    if (verdict.finding == Finding::recognised) {
        const bool is_plain =
            !entry.grounds.is_by_account || (account_.traits.empty() && account_.engine.method.scheme == Scheme::law);
        if ((is_plain && verdict.engine.method.scheme == Scheme::law && options_.tolerance == 0) ||
            comparison.is_near(verdict.right)) {
            verdict.finding = given.has_several_points() ? Finding::several_points : Finding::matches_law;
        } else {
            if (verdict.engine.method.scheme == Scheme::once) verdict.finding = Finding::normal_then_friction;
            const Choices& choices = verdict.choices;
            if (choices.bounces && !choices.grips) tally_.farthest = std::max(tally_.farthest, verdict.distance);
        }
    }
    tally_.findings[static_cast<std::size_t>(verdict.finding)] += records;
    if (verdict.finding == Finding::wrong && entry.grounds.is_by_account && !verdict.mistakes.empty())
        tally_.wrong_by_account += records;
    for (const Mistake mistake : verdict.mistakes) tally_.mistakes[static_cast<std::size_t>(mistake)] += records;
    if (!entry.grounds.alone.empty()) tally_.named_alone += records;
    if (entry.is_stray) {
        tally_.strays += records;
        tally_.farthest_stray = std::max(tally_.farthest_stray, verdict.distance);
        if (!given.is_whole_step() && !EngineFitter(comparison, {}).is_possible()) tally_.beyond_one_impulse += records;
    }
    if (records > 1) tally_.in_manifolds += records;
    if (entry.is_further_pass && (entry.is_stray || verdict.choices.bias > 0)) tally_.further_passes += records;
    if (given.is_whole_step()) tally_.whole_steps += records;
    if (entry.is_open && verdict.ok()) tally_.note_habits_of(comparison);
    tally_.note_up(given);
    tally_.is_flat = tally_.is_flat && comparison.record().is_flat;
}

void Judge::publish(Entry& entry) {
    const Verdict& verdict = entry.verdict;
    const bool is_named = !verdict.mistakes.empty();
    const auto has_same_mistake = [&](const JudgedRecord& other) {
        return other.verdict.mistake_name() == verdict.mistake_name();
    };
    const bool is_example =
        !verdict.ok() && verdict.finding != Finding::spoilt &&
        (summary_.examples.size() < most_examples ||
         (is_named && std::none_of(summary_.examples.begin(), summary_.examples.end(), has_same_mistake)));

    // The clearest record has the account's mistakes, and is far from right.
    const double kind = verdict.finding == Finding::wrong
                            ? 2 + (is_named ? 1 : 0) + static_cast<double>(entry.grounds.traits.size())
                        : entry.is_open && !entry.is_stray ? 1
                                                           : 0;
    const double rank = kind + (verdict.distance > 0 ? 0.9 / (1 + 1 / verdict.distance) : 0);
    const bool is_best = rank > 1.001 * best_rank_ || best_rank_ < 0;
    const std::size_t first = summary_.records;
    summary_.records += entry.lines.size();
    if (!is_example && !is_best && !options_.each_record) return;

    describe(entry.verdict, entry.as_read(), account_, entry.grounds);
    JudgedRecord judged{first, entry.as_read().record(), verdict};
    if (is_example) summary_.examples.push_back(judged);
    if (is_best) {
        best_rank_ = rank;
        summary_.best = judged;
    }
    for (std::size_t i = 0; i < entry.lines.size() && options_.each_record; ++i) {
        judged.index = first + i;
        judged.record.line = entry.lines[i];
        options_.each_record(judged);
    }
}

void Judge::judge_batch(bool is_last) {
    std::vector<Entry> entries = take_entries(is_last);
    for (Entry& entry : entries) look_at(entry);
    const bool is_first = searches_ == 0;
    if (is_first) search(entries);
    for (Entry& entry : entries) {
        if (entry.is_open && !is_first) explain(entry);
        strays_since_search_ += entry.is_stray ? 1 : 0;
    }

    // Each search waits for eight times as many strays as the last, so that their cost does not grow with the log.
    const bool saw_all = is_first && sample_.size() < sample_records;
    if (searches_ > 0 && searches_ < most_searches && !saw_all && 2 * account_.explained >= account_.sampled &&
        strays_since_search_ >= std::size_t{1} << (3 * (searches_ - 1)))
        search(entries);
    weigh_strays(entries);
    for (Entry& entry : entries) {
        count(entry);
        publish(entry);
    }
}

LogSummary Judge::finish(std::size_t other_lines) {
    judge_batch(true);
    summary_.other_lines = other_lines;
    summarise(summary_, account_, tally_);
    return std::move(summary_);
}

LogVerdict check_log(std::span<const LoggedImpact> log, double tolerance) {
    LogVerdict out;
    Judge judge({.tolerance = tolerance,
                 .each_record = [&](const JudgedRecord& judged) { out.records.push_back(judged.verdict); }});
    for (const LoggedImpact& record : log) judge.add(record);
    out.summary = judge.finish();
    return out;
}

bool is_plainly_right(const LoggedImpact& record, double tolerance) {
    return plain_fit(Comparison(record, tolerance)).has_value();
}

}  // namespace carom
