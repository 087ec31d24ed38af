// Fits a scene to a measured track. docs/fitting.md gives the method and its limits.
#pragma once

#include "fit/residuals.hpp"

#include <optional>
#include <string>

namespace carom {

struct FitOptions {
    std::vector<std::string> free;  // keys as for --set
    int threads = 1;
    FitStop stop;
    std::function<void(int runs, int expected_runs)> progress;  // on the calling thread
};

struct FittedValue {
    std::string key;  // as it was asked for
    std::string_view unit;
    double value = 0;
    double error = 0;       // one standard error
    std::string unsettled;  // why the track cannot settle it; then the two numbers mean nothing
};

struct Misfit {
    double time = 0;  // by the file's clock: the law can follow the track up to here
    std::string key;  // of the series that shows it first, such as "ball.y"
};

struct FitResult {
    std::vector<FittedValue> values;
    std::vector<FittedValue> start;  // without errors
    Scene scene;                     // with all of those; for a students' copy, only what may be known of it
    Track track;                     // the points that were fitted; its time 0 is the scene's
    Numbers residuals;               // as track_residuals gives them
    std::vector<bool> strays;        // for each residual: it was left out
    double rms = 0;                  // m, of the positions
    std::optional<Misfit> misfit;
    std::vector<std::string> notes;  // whole sentences on what was left out, or looks wrong
    int runs = 0;
};

// Throws InputError and FitStopped. It never reads a value that a students' copy hides.
FitResult fit_track(const Scene& scene, const Track& track, const FitOptions& options);

}  // namespace carom
