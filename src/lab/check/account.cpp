#include "check/account.hpp"

#include "check/engine_fit.hpp"
#include "core/portable.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

namespace carom {
namespace {

constexpr double tailored_worth = 0.8;  // of a record that fits only with a number taken from its own result
constexpr double method_cost = 1e-4;    // for each place down the list of methods

constexpr double rival_margin = 0.045;  // a mistake that needs two more qualifiers to fit is too far-fetched for a tie

// An account is dropped unless it explains one of this many records that its forerunner did not.
constexpr std::size_t probes_of_one = 6;
constexpr std::size_t probes_of_pair = 3;

constexpr std::size_t most_traits = 5;
constexpr std::size_t most_mistakes = 3;
constexpr std::size_t seeds_grown = 3;

// A mend is advised only if its account explains this share of the records; more, where numbers were fitted to them.
constexpr double least_share = 0.75;
constexpr double least_tailored_share = 0.9;

struct Candidate {
    std::vector<std::size_t> traits;
    Engine engine;
    double score = -infinity;
    std::size_t explained = 0;
    std::vector<std::optional<Fit>> fits;  // by record

    bool is_tailored() const {
        return std::any_of(fits.begin(), fits.end(), [](const auto& fit) { return fit && fit->is_tailored; });
    }
};

// What the records' own choices say about the numbers behind them.
struct Spans {
    double fastest_dead = 0;
    double slowest_bounce = infinity;
    double hardest_grip = 0;  // in units of μ j_n
    double softest_slide = infinity;

    std::vector<double> bias_shares;  // of the closing speed
    std::vector<int> passes;
};

class AccountSearch {
public:
    AccountSearch(std::span<const Comparison> sample, const std::function<void()>& pause)
        : sample_(sample), pause_(pause), methods_(methods_for(sample)), order_(sample.size()) {
        std::iota(order_.begin(), order_.end(), 0);
        probes_ = sample.size();
        consider({});
    }

    Account run(bool has_passes) {
        if (is_complete()) return account_of(found_[0]);
        traits_ = traits_for(sample_);
        grow(Candidate(found_[0]));
        if (!is_complete()) try_pairs();
        for (double last = -infinity; !is_complete() && found_[0].score > last;) {
            last = found_[0].score;
            const std::vector seeds(found_.begin(),
                                    found_.begin() + static_cast<std::ptrdiff_t>(std::min(seeds_grown, found_.size())));
            for (const Candidate& seed : seeds) grow(seed);
        }
        const bool is_exact = found_[0].explained == sample_.size() && !found_[0].is_tailored();
        if (mistakes_in(found_[0]) > 0 && is_carried(found_[0]) && (is_exact || !has_passes))
            return account_of(found_[0]);
        return account_of(
            *std::find_if(found_.begin(), found_.end(), [&](const Candidate& c) { return is_sound_and_carried(c); }));
    }

    std::vector<Trait> single_mistakes() {
        std::erase_if(methods_, [](const Method& m) { return m.scheme != Scheme::law && m.scheme != Scheme::once; });
        for (const MistakeVariant& variant : mistake_variants()) {
            traits_.push_back(trait_of(variant));
            consider({traits_.size() - 1});
        }
        std::vector<Trait> fitting;
        for (const Candidate& candidate : found_) {
            if (!candidate.traits.empty() && !candidate.is_tailored()) fitting.push_back(traits_[candidate.traits[0]]);
        }
        return fitting;
    }

private:
    // With a fitted number in it, an account may only be standing in for a pair of exact ones.
    bool is_complete() const {
        return found_[0].explained == sample_.size() && (!found_[0].is_tailored() || has_tried_pairs_);
    }

    std::size_t mistakes_in(const Candidate& candidate) const {
        return std::count_if(candidate.traits.begin(), candidate.traits.end(),
                             [&](std::size_t t) { return traits_[t].mistake; });
    }

    const Candidate& best_sound() const {
        return *std::find_if(found_.begin(), found_.end(), [&](const Candidate& c) { return mistakes_in(c) == 0; });
    }

    const Comparison& record_in(const LogTerms& terms, std::size_t index) {
        if (terms == LogTerms()) return sample_[index];
        const Comparison& plain = sample_[index];
        return read_otherwise_.try_emplace({terms, index}, plain.record(), plain.tolerance(), terms).first->second;
    }

    void probe_misses_of(const Candidate& seed, std::size_t most) {
        const auto is_open = [&](std::size_t i) { return !seed.fits[i] || seed.fits[i]->is_tailored; };
        std::iota(order_.begin(), order_.end(), 0);
        probes_ =
            std::min<std::size_t>(most, std::stable_partition(order_.begin(), order_.end(), is_open) - order_.begin());
    }

    void grow(const Candidate& seed) {
        probe_misses_of(seed, probes_of_one);
        if (seed.traits.size() == most_traits || probes_ == 0) return;
        for (std::size_t t = 0; t < traits_.size(); ++t) {
            if (traits_[t].mistake && mistakes_in(seed) == most_mistakes) continue;

            // A trait takes the place of another of its group.
            std::vector<std::size_t> traits = seed.traits;
            std::erase_if(traits, [&](std::size_t other) { return traits_[other].group == traits_[t].group; });
            traits.insert(std::upper_bound(traits.begin(), traits.end(), t), t);
            consider(traits);
        }
    }

    // Either of two traits may explain nothing without the other.
    void try_pairs() {
        has_tried_pairs_ = true;
        probe_misses_of(found_[0], probes_of_pair);
        for (std::size_t b = 0; b < traits_.size(); ++b) {
            for (std::size_t a = 0; a < b; ++a) {
                const bool is_own_square = traits_[a].group == "axes" && traits_[b].mistake == Mistake::square_cone;
                if ((traits_[a].is_common && traits_[b].is_common) || is_own_square) consider({a, b});
            }
        }
    }

    Spans spans_of(const Candidate& candidate) const {
        Spans spans;
        for (std::size_t i = 0; i < sample_.size(); ++i) {
            if (!candidate.fits[i]) continue;
            const Fit& fit = *candidate.fits[i];
            const GivenImpact& given = sample_[i].given();
            const Vec3& j = fit.solution.impulses[0];
            if (!fit.solution.has_settled) spans.passes.push_back(fit.choices.passes);
            if (fit.choices.bias > 0) spans.bias_shares.push_back(fit.choices.bias / fit.closing / (1 + given.e));
            if (!fit.choices.bounces) spans.fastest_dead = std::max(spans.fastest_dead, fit.closing);
            if (given.has_several_points()) continue;
            const bool bounced =
                fit.choices.bounces && fit.choices.bias == 0 && given.e * fit.closing > sample_[i].impulse_bound(0, 1);
            if (bounced) spans.slowest_bounce = std::min(spans.slowest_bounce, fit.closing);
            if (fit.choices.grips)
                spans.hardest_grip = std::max(spans.hardest_grip, portable::hypot(j.y, j.z) / j.x / given.mu);
            const double wanted = fit.solution.grip_ratio / given.mu;
            if (!fit.choices.grips && wanted > 1 + sample_[i].relative_bound())
                spans.softest_slide = std::min(spans.softest_slide, wanted);
        }
        return spans;
    }

    // One threshold and one static limit must serve for all records, and a bias does not grow with the speed.
    bool is_consistent(const Candidate& candidate) const {
        const Spans spans = spans_of(candidate);
        const std::vector<double>& shares = spans.bias_shares;
        const auto [least, most] = std::minmax_element(shares.begin(), shares.end());
        if (shares.size() > 2 && *least > 0 && *most < 1.01 * *least) return false;
        const double threshold = std::isinf(spans.slowest_bounce) ? highest_usual_threshold : spans.slowest_bounce;
        const double limit = std::isinf(spans.softest_slide) ? highest_usual_static : spans.softest_slide;
        return spans.fastest_dead <= threshold && spans.hardest_grip <= limit;
    }

    void consider(const std::vector<std::size_t>& traits) {
        if (!tried_.emplace(traits, order_[0]).second) return;
        for (std::size_t b = 0; b < traits.size(); ++b) {
            for (std::size_t a = 0; a < b; ++a) {
                if (!go_together(traits_[traits[a]], traits_[traits[b]])) return;
            }
        }
        if (pause_) pause_();
        Candidate best{traits};
        double cost = 0;
        for (const std::size_t t : traits) {
            traits_[t].make(best.engine);
            cost += traits_[t].cost;
        }
        const Engine engine = best.engine;
        const bool is_faulty = mistakes_in(best) > 0;
        if (engine.habits.has_bias && mistakes_in(best) > 1) return;

        // Accounts a little behind the best are kept, as rivals and as seeds. So is the best without a mistake.
        const double floor = found_.empty() ? -infinity : (is_faulty ? found_[0] : best_sound()).score - 1;
        std::vector<std::optional<EngineFitter>> fitters(sample_.size());
        for (std::size_t m = 0; m < methods_.size(); ++m) {
            const Method& method = methods_[m];
            const bool is_costly = method.is_iterated() && method.tangent >= Tangent::axes && !engine.faults.square;
            if (!suits(method, engine) || (is_costly && is_faulty && traits.size() > 1 && probes_ <= probes_of_pair))
                continue;
            Candidate next{traits, engine,
                           static_cast<double>(sample_.size()) - cost - method_cost * static_cast<double>(m)};
            next.engine.method = method;
            next.fits.resize(sample_.size());
            std::size_t tried = 0;
            for (; tried < order_.size() && next.score > std::max(floor, best.score); ++tried) {
                if (tried == probes_ && next.explained == 0) break;
                const std::size_t i = order_[tried];
                if (!fitters[i]) fitters[i].emplace(record_in(engine.terms, i), engine);
                const std::optional<Fit>& fit = next.fits[i] = fitters[i]->fit(method);
                next.explained += fit ? 1 : 0;
                next.score -= !fit ? 1 : fit->is_tailored ? 1 - tailored_worth : 0;
            }
            const bool is_whole = tried == order_.size() && (next.explained > 0 || traits.empty());
            if (is_whole && next.score > std::max(floor, best.score) && is_consistent(next)) best = std::move(next);
        }
        if (best.fits.empty()) return;
        std::erase_if(found_,
                      [&](const Candidate& other) { return other.traits == traits && other.score <= best.score; });
        const auto place =
            std::find_if(found_.begin(), found_.end(), [&](const Candidate& c) { return c.score < best.score; });
        found_.insert(place, std::move(best));
    }

    // How many of the records that it explains are lost without this trait.
    std::size_t need_of(const Candidate& candidate, std::size_t trait) {
        Engine engine{candidate.engine.method};
        for (const std::size_t t : candidate.traits) {
            if (t != trait) traits_[t].make(engine);
        }
        std::size_t need = 0;
        for (std::size_t i = 0; i < sample_.size(); ++i)
            need += candidate.fits[i] && !fit_engine(record_in(engine.terms, i), engine) ? 1 : 0;
        return need;
    }

    bool is_carried(const Candidate& candidate) {
        const std::size_t missed = sample_.size() - candidate.explained;
        const double share = static_cast<double>(candidate.explained) / static_cast<double>(sample_.size());
        const std::size_t sound = best_sound().explained;
        if (candidate.is_tailored() && (share < least_tailored_share || candidate.explained <= sound)) return false;
        const std::size_t gain =
            candidate.explained - std::min(candidate.explained, best_sound().is_tailored() ? 0 : sound);
        return share >= least_share && gain >= 2 * missed;
    }

    // An account that would put the whole log in doubt must gain as many records as it misses.
    bool is_sound_and_carried(const Candidate& candidate) const {
        const auto raises_doubt = [&](std::size_t t) { return !traits_[t].log_instead.empty(); };
        const auto plain =
            std::find_if(found_.begin(), found_.end(), [](const Candidate& c) { return c.traits.empty(); });
        return mistakes_in(candidate) == 0 &&
               (std::none_of(candidate.traits.begin(), candidate.traits.end(), raises_doubt) ||
                2 * candidate.explained >= plain->explained + sample_.size());
    }

    Account account_of(Candidate best) {
        std::map<std::size_t, std::size_t> needs;
        for (const std::size_t t : best.traits) needs[t] = traits_[t].mistake ? need_of(best, t) : 0;
        std::stable_sort(best.traits.begin(), best.traits.end(),
                         [&](std::size_t a, std::size_t b) { return needs[a] > needs[b]; });
        Account account{.engine = best.engine, .sampled = sample_.size(), .explained = best.explained};
        for (const std::size_t t : best.traits) account.traits.push_back(traits_[t]);
        for (const Candidate& other : found_) {
            if (other.explained < best.explained || other.traits.size() > best.traits.size() ||
                (other.is_tailored() && !best.is_tailored()))
                continue;
            for (const std::size_t t : other.traits) {
                if (traits_[t].mistake && other.score < best.score - rival_margin) continue;
                const auto is_same = [&](const Trait& known) { return known.group == traits_[t].group; };
                if (std::none_of(account.traits.begin(), account.traits.end(), is_same) &&
                    std::none_of(account.rivals.begin(), account.rivals.end(), is_same))
                    account.rivals.push_back(traits_[t]);
            }
        }

        Spans spans = spans_of(best);
        std::sort(spans.passes.begin(), spans.passes.end());
        if (2 * spans.passes.size() > best.explained / 2) account.passes = spans.passes[spans.passes.size() / 2];
        account.fastest_dead = spans.fastest_dead;
        account.hardest_grip = spans.hardest_grip;
        Habits& habits = account.engine.habits;
        if (habits.threshold_below > 0) habits.threshold_below = spans.slowest_bounce;
        if (habits.static_below > 0) habits.static_below = spans.softest_slide;
        return account;
    }

    std::span<const Comparison> sample_;
    const std::function<void()>& pause_;
    std::vector<Method> methods_;
    std::vector<Trait> traits_;
    std::vector<std::size_t> order_;  // in which the records are tried
    std::size_t probes_ = 0;
    bool has_tried_pairs_ = false;
    std::map<std::pair<LogTerms, std::size_t>, Comparison> read_otherwise_;
    std::set<std::pair<std::vector<std::size_t>, std::size_t>> tried_;  // with the first probe
    std::vector<Candidate> found_;                                      // the best first
};

}  // namespace

bool Account::has_mistakes() const {
    return std::any_of(traits.begin(), traits.end(), [](const Trait& trait) { return trait.mistake; });
}

bool Account::needs_other_log() const {
    return std::any_of(traits.begin(), traits.end(), [](const Trait& trait) { return !trait.log_instead.empty(); });
}

Engine Account::engine_without(std::optional<Mistake> mistake) const {
    Engine mended{engine.method};
    for (const Trait& trait : traits) {
        if (mistake && trait.mistake != mistake) trait.make(mended);
    }
    return {engine.method, mended.faults, engine.habits, engine.terms};
}

Account find_account(std::span<const Comparison> sample, bool has_passes, const std::function<void()>& pause) {
    return sample.empty() ? Account() : AccountSearch(sample, pause).run(has_passes);
}

std::vector<Trait> mistakes_that_fit(const Comparison& record) {
    const std::function<void()> no_pause;
    return AccountSearch({&record, 1}, no_pause).single_mistakes();
}

}  // namespace carom
