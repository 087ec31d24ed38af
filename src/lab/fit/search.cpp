#include "fit/search.hpp"

#include "fit/rivals.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace carom {
namespace {

constexpr std::array strides{1.4, 1.15, 2.0};  // how far a stage looks, as a multiple of the time of parting
constexpr double exact_share = 5e-4;           // of the motion: a run that comes this near has no better rival

// Halton's sequence, which fills a cube evenly however few of its points are taken.
double halton(std::size_t index, std::size_t dimension) {
    constexpr auto primes = std::to_array<std::size_t>({2, 3, 5, 7, 11, 13, 17, 19});
    const std::size_t base = primes[dimension % primes.size()];
    double share = 0;
    double digit = 1;
    for (index += dimension / primes.size(); index > 0; index /= base) {
        digit /= static_cast<double>(base);
        share += digit * static_cast<double>(index % base);
    }
    return share;
}

class FitSearch {
public:
    FitSearch(Trials& trials, const Track& track, std::span<const SeriesSize> sizes)
        : trials_(trials), track_(track), sizes_(sizes), budget_(search_budget(trials.unknowns())) {
        for (std::size_t j = 0; j < trials.unknowns().size(); ++j) {
            if (!trials.unknowns()[j].scan.empty()) keys_.push_back(j);
        }
    }

    SearchResult search(const Numbers& first_guess, const Numbers& hasty_guess) {
        advance(first_guess, strides[0], keys_, least_parting_share);
        // From no friction, the first impact is fitted once by sliding and once by gripping.
        if (const std::optional<FrictionPair> pair = friction_pair(trials_.unknowns())) {
            const Unknown& f = trials_.unknowns()[pair->f];
            const Unknown& mu = trials_.unknowns()[pair->mu];
            for (const auto& [f_guess, mu_guess] :
                 {std::pair(f.least, mu.scan.front()), std::pair(f.scan.back(), mu.scan.back())}) {
                Numbers start = first_guess;
                for (const std::size_t key : keys_) start[key] = best_.guess[key];
                start[pair->f] = f_guess;
                start[pair->mu] = mu_guess;
                if (!is_exact_ && has_budget()) advance(start, strides[1], {pair->f, pair->mu}, exact_share);
            }
        }
        // Later attempts start from other keys, look less far or farther ahead, and in turn trust the first two points.
        const std::size_t most_attempts = keys_.empty() ? 2 : 8;
        for (std::size_t attempt = 1; attempt < most_attempts && !fits_ && has_budget(); ++attempt) {
            advance(spread_keys(attempt % 2 == 0 ? first_guess : hasty_guess), strides[attempt % strides.size()], keys_,
                    least_parting_share);
        }
        // Each of those fits reached beyond the parting, and so bent towards what follows it.
        for (int round = 0; round < 2 && !fits_; ++round) {
            const double until = round == 0 ? parting_.time : parting_.clear_at;
            keep(trials_.run(trials_.descend(longest_, weighing(until), {2, 0, 0.02}).guess, infinity));
        }
        if (!fits_) keep(trials_.descend(best_, weighing(infinity), {4, 0, 0.002}));
        return {best_, fits_ ? std::nullopt : std::optional(parting_)};
    }

private:
    bool has_budget() const { return trials_.runs() < budget_; }

    Weighing weighing(double until) const {
        Numbers widths;
        for (const SeriesSize& size : sizes_) widths.push_back(size.tolerance(3, 0.01));
        return weighing_by(track_, widths, until, true);
    }

    std::optional<Parting> parting_of(const Trial& trial, double until, double least_share) const {
        return find_parting(track_, sizes_, trial.residuals, until, least_share);
    }

    // Remembers a whole run if it is the best or the longest so far.
    void keep(const Trial& trial) {
        const std::optional<Parting> parting = parting_of(trial, infinity, least_parting_share);
        const double cost = weighing(infinity).cost(trial.residuals);
        if (std::pair(parting.has_value(), cost) < std::pair(!fits_, best_cost_) || best_.guess.empty()) {
            best_ = trial;
            best_cost_ = cost;
            fits_ = !parting;
            is_exact_ = fits_ && !parting_of(trial, infinity, exact_share);
        }
        if (parting &&
            (longest_.guess.empty() || parting->time + parting->clear_at > parting_.time + parting_.clear_at)) {
            longest_ = trial;
            parting_ = *parting;
        }
    }

    Numbers spread_keys(Numbers guess) {
        ++spread_count_;
        for (std::size_t k = 0; k < keys_.size(); ++k) {
            const Numbers& scan = trials_.unknowns()[keys_[k]].scan;
            const double place = halton(spread_count_, k) * static_cast<double>(scan.size() - 1);
            const auto below = static_cast<std::size_t>(place);
            guess[keys_[k]] = std::lerp(scan[below], scan[below + 1], place - std::floor(place));
        }
        return guess;
    }

    // The best of other values for these keys: each alone, and then all at once, as one may hide another.
    Trial scan_keys(Trial best, const Weighing& by, const std::vector<std::size_t>& keys) {
        constexpr std::size_t joint_tries = 3;  // for each key
        const auto try_all = [&](std::vector<Numbers> guesses) {
            for (Trial& trial : trials_.run_all(std::move(guesses), by.until)) {
                if (by.cost(trial.residuals) < by.cost(best.residuals)) best = std::move(trial);
            }
        };
        for (const std::size_t key : keys) {
            std::vector<Numbers> guesses;
            for (const double value : trials_.unknowns()[key].scan) guesses.emplace_back(best.guess)[key] = value;
            try_all(guesses);
        }
        std::vector<Numbers> spread;
        while (keys == keys_ && keys.size() > 1 && spread.size() < joint_tries * keys.size())
            spread.push_back(spread_keys(best.guess));
        try_all(spread);
        return best;
    }

    double time_beyond(const Parting& parting, double stride) const {
        constexpr std::ptrdiff_t fewest_points = 5;
        const Numbers& times = track_.series[parting.series].times;
        const std::ptrdiff_t point = std::ranges::lower_bound(times, parting.clear_at) - times.begin() + fewest_points;
        return std::max(stride * parting.clear_at, times[std::min(point, std::ssize(times) - 1)]);
    }

    void advance(const Numbers& start, double stride, const std::vector<std::size_t>& scanned_keys,
                 double least_share) {
        constexpr double nearly_all = 0.85;
        const Descent brief{3, 0, 0.03};
        const Descent thorough{5, 0, 0.02};
        Trial trial = trials_.run(start, infinity);
        double until = 0;
        for (bool has_kept_up = true;;) {
            keep(trial);
            const std::optional<Parting> parting = parting_of(trial, infinity, least_share);
            if (!parting || until == infinity) return;
            until = std::max(time_beyond(*parting, stride), until * (has_kept_up ? stride : 2));
            if (until > nearly_all * track_.duration() || !has_budget()) until = infinity;
            const Weighing by = weighing(until);
            Trial found = trials_.descend(trial, by, brief);
            if (!scanned_keys.empty() && has_budget() && parting_of(found, until, least_share)) {
                const Trial scanned = scan_keys(trial, by, scanned_keys);
                Trial other = trials_.descend(scanned.guess == trial.guess ? found : scanned, by, thorough);
                if (by.cost(other.residuals) < by.cost(found.residuals)) found = std::move(other);
            }
            has_kept_up = !parting_of(found, until, least_share);
            trial = until == infinity ? std::move(found) : trials_.run(found.guess, infinity);
        }
    }

    Trials& trials_;
    const Track& track_;
    std::span<const SeriesSize> sizes_;
    int budget_;
    std::vector<std::size_t> keys_;  // the unknowns that the track gives no first guess of
    std::size_t spread_count_ = 0;

    bool fits_ = false;
    bool is_exact_ = false;  // it fits as well as the noise lets it
    Trial best_;
    double best_cost_ = infinity;
    Trial longest_;
    Parting parting_;
};

}  // namespace

int search_budget(const std::vector<Unknown>& unknowns) {
    constexpr int usual = 250;  // leaves a fit of three keys within 500 runs
    const auto keys =
        static_cast<int>(std::ranges::count_if(unknowns, [](const Unknown& one) { return !one.scan.empty(); }));
    return std::max({usual, usual * keys / 3, usual * static_cast<int>(unknowns.size()) / 15});
}

SearchResult search_fit(Trials& trials, const Unknowns& unknowns, const Track& track,
                        std::span<const SeriesSize> sizes) {
    return FitSearch(trials, track, sizes).search(unknowns.first_guess(), unknowns.hasty_guess());
}

}  // namespace carom
