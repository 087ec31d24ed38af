#include "fit/fit.hpp"

#include "fit/report.hpp"
#include "fit/rivals.hpp"
#include "fit/search.hpp"
#include "fit/setup.hpp"
#include "fit/uncertainty.hpp"
#include "scene/parts.hpp"
#include "scene/secrets.hpp"
#include "text/errors.hpp"
#include "text/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace carom {
namespace {

constexpr std::size_t most_unknowns = 200;  // each costs a run in every step of the descent

// A length starts from the distance between the joint's ends. Any other number needs a size for a search to start from.
double first_guess_at(const Tunable& number, const PartDef& part, const Scene& scene) {
    const auto* joint = std::get_if<JointDef>(&part);
    if (number.key->name == "stiffness") return JointModel().stiffness;
    if (joint == nullptr || number.key->name != "length") return number.key->name == "e" ? 0.5 : 1;
    const JointModel& model = joint->model;
    const JoinedStates bodies{scene.bodies[model.a].state,
                              model.b == no_body ? BodyState() : scene.bodies[model.b].state};
    return place_of(model, fixed_to_bodies(*joint, bodies).anchors, bodies).distance;
}

// With a made-up track, a fit that used a hidden value could be made to print it. So each is put back to its default,
// and those that are single numbers are fitted, as the student would measure them.
Scene without_secrets(const Scene& scene, std::vector<std::string>& free, std::vector<std::string>& notes) {
    Scene known = scene;
    known.lab = {};
    known.lesson = {};
    const Secrets secrets(scene);
    if (!secrets.hides_anything()) return known;
    const auto forget = [&](auto& owner, const auto& table, BodyId body) {
        for (const auto* key : table.leaves()) {
            const bool has_default =
                key->info.takes_null || !std::holds_alternative<std::monostate>(key->info.default_value);
            if (secrets.hides(key->info.name, body) && key->applies_to(owner) && has_default)
                key->set(owner, key->info.default_value);
        }
    };
    forget(known.settings, setting_keys(), no_body);
    for (BodyId id = 0; id < known.bodies.size(); ++id) forget(known.bodies[id], body_keys(), id);
    for (const PartDef& part : all_parts(scene.mechanism)) {
        for (const Tunable& one : tunables_of(part)) {
            if (secrets.hides_in_part(one.key->name, one.owner))
                set_tunable(known, one, first_guess_at(one, part, scene));
        }
    }
    for (const std::string& key : scene.lab.hidden) {
        const bool is_number = find_tunable(known, key).has_value();
        if (is_number) free.push_back(key);
        notes.push_back(fmt::format("The lab hides {}, so {}.", key,
                                    is_number ? "it is found from the track" : "the fit starts from its default"));
    }
    return known;
}

// Weighs each series by its own scatter about the run, and leaves out the strays.
Weighing weighing_of(const Track& track, std::span<const SeriesSize> sizes, const Numbers& residuals,
                     const std::vector<bool>& strays, std::size_t unknowns) {
    constexpr double finest = 1e-4;  // of the motion: the slopes are no better, so no error is claimed to be
    const auto kept = static_cast<double>(std::ranges::count(strays, false));
    const double freedom = std::max(kept - static_cast<double>(unknowns), 1.0) / std::max(kept, 1.0);
    Numbers errors;
    for (std::size_t s = 0, i = 0; s < sizes.size(); ++s) {
        double sum = 0;
        double count = 0;
        for (const std::size_t end = i + track.series[s].times.size(); i < end; ++i) {
            sum += strays[i] ? 0 : square(residuals[i]);
            count += strays[i] ? 0 : 1;
        }
        errors.push_back(std::max(std::sqrt(sum / (freedom * std::max(count, 1.0))), finest * sizes[s].span));
    }
    Weighing weighing = weighing_by(track, errors, infinity, false);
    for (std::size_t i = 0; i < strays.size(); ++i) weighing.weights[i] *= strays[i] ? 0 : 1;
    return weighing;
}

// Residuals that follow one another are worth fewer independent points, so their errors are taken as larger.
Weighing allowing_for_drift(Weighing weighing, const Numbers& residuals) {
    constexpr double beyond_chance = 2.5;  // standard errors of the correlation
    Numbers terms = weighing.weighted(residuals);
    std::erase(terms, 0.0);
    const auto count = static_cast<double>(terms.size());
    double product = 0;
    for (std::size_t i = 1; i < terms.size(); ++i) product += terms[i] * terms[i - 1];
    const double correlation = product / std::max(sum_of_squares(terms), count);
    if (!(correlation * std::sqrt(count) > beyond_chance)) return weighing;
    const double points_in_one = std::min((1 + correlation) / (1 - correlation), count / 3);
    for (double& weight : weighing.weights) weight /= std::sqrt(points_in_one);
    return weighing;
}

class Fitter {
public:
    Fitter(const Scene& scene, const FitOptions& options, std::span<const std::string> free, FitResult& result)
        : result_(result),
          track_(result.track),
          sizes_(series_sizes(track_)),
          unknowns_(scene, track_, sizes_, free),
          trials_(track_, unknowns_, options.threads, options.stop, [this, &options](int runs) {
              constexpr int final_runs = 150;
              if (options.progress) options.progress(runs, std::max(search_budget(unknowns_.all()), runs) + final_runs);
          }) {
        const std::size_t count = unknowns_.all().size();
        if (count > most_unknowns)
            throw InputError(
                fmt::format("{} numbers would have to be fitted, and the limit is {}", count, most_unknowns));
        constexpr std::size_t fewest_spare = 3;  // to tell the scatter by
        if (point_count(track_) < count + fewest_spare) {
            throw InputError(fmt::format("the track has only {} numbers, and fitting {} takes at least {}",
                                         point_count(track_), count, count + fewest_spare));
        }
    }

    void fit() {
        SearchResult found = search_fit(trials_, unknowns_, track_, sizes_);
        best_ = std::move(found.best);
        parting_ = found.parting;
        polish();
        // Where the law does not fit, no test could tell a rival from the best.
        std::vector<Trial> rivals = parting_ ? std::vector<Trial>() : find_rivals(trials_, best_, weighing_);
        if (!rivals.empty()) {
            rivals.push_back(best_);
            take_if_better(
                *std::ranges::min_element(rivals, {}, [&](const Trial& one) { return weighing_.cost(one.residuals); }));
        }
        const auto probe = [&] {
            return find_uncertainties(trials_, best_, allowing_for_drift(weighing_, best_.residuals), rivals);
        };
        Uncertainties uncertainties = probe();
        if (uncertainties.better && take_if_better(*uncertainties.better)) uncertainties = probe();
        for (const KeyUncertainty& key : uncertainties.keys) {
            if (!key.is_settled) restore_if_idle(key.unknown);
        }
        result_.scene = unknowns_.scene_of(best_.guess);
        result_.residuals = best_.residuals;
        result_.runs = trials_.runs();
        write_values(uncertainties.keys);
        write_scatter();
        if (parting_) write_misfit(*parting_);
    }

private:
    // Where the law does not fit, least squares would let the worst part of the track spoil the rest, so the search's
    // robust answer stands.
    void polish() {
        constexpr int most_rounds = 3;
        const Descent to_the_bottom{8, 0.02, 0};
        double cost_before = 0;
        for (int round = 0;; ++round) {
            const std::vector<bool> strays = find_strays(track_, sizes_, best_.residuals);
            const bool is_settled =
                round > 0 && strays == result_.strays && weighing_.cost(best_.residuals) > 0.8 * cost_before;
            result_.strays = strays;
            weighing_ = weighing_of(track_, sizes_, best_.residuals, strays, best_.guess.size());
            if (parting_ || is_settled || round == most_rounds) return;
            cost_before = weighing_.cost(best_.residuals);
            best_ = trials_.descend(best_, weighing_, to_the_bottom);
        }
    }

    bool take_if_better(const Trial& trial) {
        const bool is_better = weighing_.cost(trial.residuals) < weighing_.cost(best_.residuals) - 1;
        if (!is_better || (parting_ && find_parting(track_, sizes_, trial.residuals, infinity))) return false;
        parting_.reset();
        best_ = trial;
        polish();
        return true;
    }

    // A key that the track says nothing of keeps the scene's value, and not wherever the search left it.
    void restore_if_idle(std::size_t unknown) {
        constexpr double within_chance = 4;
        Numbers guess = best_.guess;
        guess[unknown] = unknowns_.first_guess()[unknown];
        if (guess == best_.guess) return;
        Trial restored = trials_.run(guess, infinity);
        if (weighing_.cost(restored.residuals) < weighing_.cost(best_.residuals) + within_chance)
            best_ = std::move(restored);
    }

    std::string why_unsettled(const KeyUncertainty& key) const {
        const Unknown& unknown = unknowns_.all()[key.unknown];
        const auto text = [&](double guess) { return rounded_text(unknown.value_of(guess), 2); };
        if (!key.has_effect) return "it changes nothing in this motion";
        if (key.rival)
            return fmt::format("{} and {} fit about equally well", text(best_.guess[key.unknown]), text(*key.rival));
        if (key.at_least && key.at_most)
            return fmt::format("it could be anything from {} to {}", text(*key.at_least), text(*key.at_most));
        if (key.at_least) return "the track shows only that it is above " + text(*key.at_least);
        if (key.at_most) return "the track shows only that it is below " + text(*key.at_most);
        if (key.traded_with) return "a change in it can be made up for by " + unknowns_.all()[*key.traded_with].key;
        return "very different values fit about equally well";
    }

    void write_values(const std::vector<KeyUncertainty>& keys) {
        const auto value_of = [&](std::size_t j) {
            const Unknown& unknown = unknowns_.all()[j];
            return FittedValue{unknown.key, unknown.tunable ? unknown.tunable->range().unit : "rad",
                               unknown.value_of(best_.guess[j])};
        };
        for (const KeyUncertainty& key : keys) {
            const Unknown& unknown = unknowns_.all()[key.unknown];
            FittedValue& value = result_.values.emplace_back(value_of(key.unknown));
            value.error = key.error * (unknown.is_logarithm ? value.value : unknown.unit);
            if (!key.is_settled) value.unsettled = why_unsettled(key);
        }
        for (std::size_t j = 0; j < best_.guess.size(); ++j) {
            if (unknowns_.all()[j].start_of != nullptr) result_.start.push_back(value_of(j));
        }
    }

    void write_scatter() {
        std::set<double> stray_times;
        std::size_t i = 0;
        for (const Series& series : track_.series) {
            for (const double time : series.times) {
                if (result_.strays[i++]) stray_times.insert(track_.clock + time);
            }
        }
        result_.rms = position_rms(track_, best_.residuals, result_.strays);
        if (stray_times.empty()) return;
        constexpr std::size_t most_listed = 6;
        std::vector<std::string> times;
        for (const double time : stray_times) {
            if (times.size() <= most_listed) times.push_back(times.size() < most_listed ? time_text(time) : "…");
        }
        result_.notes.push_back(fmt::format("{} stray {} left out, at {} s.", stray_times.size(),
                                            stray_times.size() == 1 ? "point was" : "points were",
                                            fmt::join(times, ", ")));
    }

    void write_misfit(const Parting& parting) {
        const Scene& scene = result_.scene;
        const Series& series = track_.series[parting.series];
        result_.misfit = {track_.clock + parting.time,
                          fmt::format("{}.{}", scene.bodies[series.body].label.name, series.name())};
        if (parting.time < track_.duration() / 4) {
            note_wrong_fall();
            result_.notes.emplace_back("If a hand still held it at the start, fit from just after it was let go.");
        }
        for (BodyId id = 0; id < scene.bodies.size() && !series.is_angle(); ++id) {
            if (!scene.bodies[id].model.shape.is_plane()) continue;
            const double depth = -least_gap(scene, track_, id);
            if (depth <= sizes_[parting.series].tolerance(5, 2 * least_parting_share)) continue;
            result_.notes.push_back(fmt::format(
                "The track goes {0} into {1}. If its origin is not the scene's, fit the position of {1} too.",
                length_text(depth), scene.bodies[id].label.name));
        }
    }

    // The commonest cause of a misfit is not in the physics.
    void note_wrong_fall() {
        constexpr double allowed = 0.05;
        const Scene& scene = result_.scene;
        const std::vector<Support> supports = find_supports(scene, track_, sizes_);
        for (std::size_t s = 0; s < sizes_.size(); ++s) {
            const Series& series = track_.series[s];
            const double gravity = scene.settings.gravity[series.axis()];
            if (series.is_angle() || gravity == 0 || support_of(supports, series.body) != nullptr) continue;
            const double shown = usual_acceleration(series, sizes_[s]);
            if (shown == 0 || std::abs(shown / gravity - 1) < allowed) continue;
            result_.notes.push_back(fmt::format(
                "In the track {} accelerates at {} m/s² along {}, where gravity gives {}. Check the scale, the frame "
                "rate and the direction of the axis.",
                scene.bodies[series.body].label.name, rounded_text(shown, 3), series.name(), rounded_text(gravity, 3)));
            return;
        }
    }

    FitResult& result_;
    const Track& track_;
    std::vector<SeriesSize> sizes_;
    Unknowns unknowns_;
    Trials trials_;
    Trial best_;
    Weighing weighing_;
    std::optional<Parting> parting_;
};

}  // namespace

FitResult fit_track(const Scene& scene, const Track& track, const FitOptions& options) {
    FitResult result;
    std::vector<std::string> free = options.free;
    const Scene known = without_secrets(scene, free, result.notes);
    std::vector<Tunable> keys;
    keys.reserve(free.size());
    for (const std::string& key : free) keys.push_back(fittable_key(known, key));
    FitSetup setup = set_up_fit(known, track, keys);
    if (!is_short_enough_to_fit(known, setup.track)) {
        throw InputError(
            fmt::format("the track lasts {} s, which is more than {} steps of the scene. Check its unit of "
                        "time, or fit a part of it",
                        rounded_text(track.duration()), most_fitted_steps));
    }
    result.track = std::move(setup.track);
    result.notes.insert(result.notes.end(), setup.notes.begin(), setup.notes.end());
    Fitter(setup.scene, options, free, result).fit();
    if (!scene.lab.is_students_copy) {
        result.scene.lab = scene.lab;
        result.scene.lesson = scene.lesson;
    }
    return result;
}

}  // namespace carom
