// Which islands go the exact way, and how much work they may spend. Work is counted and never timed, so runs repeat.
//
// Each body has a budget, which works as a token bucket. Exact work draws on it, and each step refills it by the body's
// share of the step's allowance. It holds several steps' worth, for a burst of impacts. An island that runs out goes in
// bulk, and waits twice as long each time before it tries again (exponential backoff).
#pragma once

#include "world/islands.hpp"
#include "world/world_state.hpp"

namespace carom {

class WorkBudget {
public:
    void plan(const Islands& islands);

    // Whether an island is small enough to be tried.
    bool admits(const IslandSize& size) const;

    // Whether a member's last failure still holds it back.
    static bool must_wait(const BodyStatus& status, std::uint32_t island_size) {
        return status.wait > 0 && island_size >= status.barred_size;
    }

    double remaining(const BodyStatus& status) const { return (1 - status.budget_used) * budget_per_body_; }
    static void charge(BodyStatus& status, double share_of_budget);
    void note_failure(BodyStatus& status, std::uint32_t island_size) const;
    void note_too_large(BodyStatus& status, std::uint32_t island_size) const;

    // Once a step, for every body that is awake.
    void recover(BodyStatus& status) const {
        if (status.wait > 0) {
            const int passed = status.calm_seconds > 0 ? calm_haste : 1;
            status.wait = static_cast<std::uint16_t>(std::max(status.wait - passed, 0));
            return;
        }
        status.budget_used = std::max(status.budget_used - refill_, 0.0F);
        if (status.budget_used == 0) status.failures = 0;
    }

private:
    // A body that has come to rest is cheap again, so its wait passes this many times faster.
    static constexpr int calm_haste = 4;

    int costliest_class_ = 0;
    double budget_per_body_ = 0;
    float refill_ = 0;  // the share of it that a step gives back
    bool is_large_scene_ = false;
};

}  // namespace carom
