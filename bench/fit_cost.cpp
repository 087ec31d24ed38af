// What a fit of three values to 300 rows costs, in runs of its scene: counted, and as a ratio of times in the same run.
#include "fit/fit.hpp"
#include "platform/environment.hpp"
#include "tracks/films.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

namespace carom {
namespace {

struct FitCase {
    std::string name;
    Scene scene;
    Track track;
    std::vector<std::string> free;
};

template <class Work>
double seconds_of(const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

std::vector<FitCase> fit_cases(std::uint64_t seed) {
    const Film film{Dice(seed), 100, 3};
    Dice dice(seed);
    const Track thrown = thrown_ball(film, dice.between(0.75, 0.9), dice.between(-0.7, 0), dice.spread(0.05, 0.5));
    Track caught = thrown;
    for (Series& series : caught.series)
        std::fill(series.values.begin() + 200, series.values.end(), series.values[200]);
    const Scene poor_guess = ball_scene("e: 0.1, f: 1, mu: 0");
    return {{"a thrown ball: e, f, μ", poor_guess, thrown, {"e", "f", "mu"}},
            {"the same, caught after 2 s", poor_guess, caught, {"e", "f", "mu"}},
            {"two carts: e, μ, a mass",
             carts_scene(),
             carts_track({Dice(seed), 200, 1.5}, dice.between(0, 1), dice.spread(0.3, 4)),
             {"e", "mu", "right.mass"}}};
}

void print_fit_costs() {
    constexpr std::uint64_t seeds = 20;
    const int cores = processor_count();
    fmt::print(
        "| fit | runs, median | runs, most | time in runs, 1 thread | {} threads |\n| --- | --- | --- | --- | --- |\n",
        cores);
    const std::vector<FitCase> kinds = fit_cases(0);
    for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
        Numbers runs;
        Numbers alone;
        Numbers together;
        for (std::uint64_t seed = 0; seed < seeds; ++seed) {
            const FitCase one = fit_cases(seed)[kind];
            FitResult result;
            const double fit = seconds_of([&] { result = fit_track(one.scene, one.track, {one.free}); });
            const double shared = seconds_of([&] { fit_track(one.scene, one.track, {one.free, cores}); });
            Numbers run_times(9);
            for (double& time : run_times)
                time = seconds_of([&] { track_residuals(result.scene, one.track, infinity); });
            runs.push_back(result.runs);
            alone.push_back(fit / quantile(run_times, 0.5));
            together.push_back(shared / quantile(run_times, 0.5));
        }
        fmt::print("| {} | {} | {} | {:.0f} | {:.0f} |\n", kinds[kind].name, quantile(runs, 0.5), quantile(runs, 1),
                   quantile(alone, 0.5), quantile(together, 0.5));
    }
}

}  // namespace
}  // namespace carom

int main() { carom::print_fit_costs(); }
