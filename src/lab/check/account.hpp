// One account of the engine that wrote a log: its method, habits and mistakes, chosen to explain the most records.
#pragma once

#include "check/traits.hpp"

namespace carom {

// Without a faster impact that bounces, or a harder one that slides, only usual values are believed.
inline constexpr double highest_usual_threshold = 2;  // m/s
inline constexpr double highest_usual_static = 2;     // times μ

struct Account {
    Engine engine;
    std::vector<Trait> traits;  // the mistake that most records need comes first
    std::vector<Trait> rivals;  // traits of other accounts that explain as much, as simply
    std::size_t sampled = 0;
    std::size_t explained = 0;
    int passes = 0;           // of an iterated method; 0 if they had all settled
    double fastest_dead = 0;  // the closing speed of the fastest impact that did not bounce
    double hardest_grip = 0;  // the largest j_t over μ j_n

    bool has_mistakes() const;
    bool needs_other_log() const;
    Engine engine_without(std::optional<Mistake> mistake) const;  // none: without any mistake
};

// Mistakes are in it only if the records carry them. Single passes of a solver are not impacts, so a log that has
// them must fit exactly to show a mistake. `pause` may throw, to stop the search.
Account find_account(std::span<const Comparison> sample, bool has_passes, const std::function<void()>& pause);

// Each single mistake that gives this one record, the plainest first.
std::vector<Trait> mistakes_that_fit(const Comparison& record);

}  // namespace carom
