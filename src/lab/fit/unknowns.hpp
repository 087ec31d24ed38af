// The numbers that a fit varies: the keys that were asked for, and the start of whatever is tracked.
#pragma once

#include "fit/supports.hpp"
#include "scene/tunable.hpp"

#include <string>

namespace carom {

// A guess has a number for each unknown, in units that make 1 a large change: a share of its usual range, or for a mass
// or a size its logarithm.
struct Unknown {
    std::string key;                 // as for --set
    std::optional<Tunable> tunable;  // none for an angle
    const Series* start_of = nullptr;
    bool is_asked = false;

    bool is_logarithm = false;
    double unit = 1;
    double least = -infinity;
    double most = infinity;
    Numbers scan;  // guesses that cover what a key is likely to be, in rising order

    double value_of(double guess) const;
    double guess_of(double value) const;
};

// The number that a key of --set names. Throws InputError.
Tunable fittable_key(const Scene& scene, const std::string& key);

class Unknowns {
public:
    // Keeps references to the track's series. Throws InputError.
    Unknowns(Scene scene, const Track& track, std::span<const SeriesSize> sizes, std::span<const std::string> keys);

    const std::vector<Unknown>& all() const { return all_; }

    // The scene's values, and a start that is read off the first smooth stretch or off the first two points.
    const Numbers& first_guess() const { return first_guess_; }
    const Numbers& hasty_guess() const { return hasty_guess_; }

    Scene scene_of(const Numbers& guess) const;

private:
    void add_key(const std::string& key, double span);
    void add_start(const Series& series, const SeriesSize& size, double duration);
    void add(Unknown unknown, double first, double hasty);

    Scene scene_;
    std::vector<Support> supports_;
    std::vector<Unknown> all_;
    Numbers first_guess_;
    Numbers hasty_guess_;
};

double tunable_value(const Scene& scene, const Tunable& tunable);
void set_tunable(Scene& scene, const Tunable& tunable, double value);

}  // namespace carom
