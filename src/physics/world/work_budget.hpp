// Which islands go the exact way, and how much work they may spend. Work is counted and never timed, so runs repeat.
// Each neighbourhood has its own account, so nothing far away has a say.
//
// A small neighbourhood has an allowance for each step, which its islands share by what each is expected to need. Every
// try draws on it, kept or not, so it bounds the step.
//
// Nothing ends a chain of impacts early where e = 1, and blocks that count π need every one. So a handful of elastic
// bodies draws on a much larger reserve, which is paid back over the steps that follow.
//
// In a crowd, speed comes first. Each body has a token bucket that holds enough for a few simple impacts and refills
// slowly, so a gas stays exact and a pile does not.
//
// An island that runs out goes in bulk, and waits twice as long each time before it tries again (exponential backoff).
// Outside a crowd, it also tries again once, as soon as it has calmed down.
#pragma once

#include "world/neighbourhoods.hpp"
#include "world/world_state.hpp"

namespace carom {

// Of a small neighbourhood, in the exact solver's units of work, which take about 0.1 µs each.
inline constexpr double step_allowance = 65'000;

// An island's request for work, which each of its members adds to.
struct Claim {
    std::uint32_t neighbourhood = 0;  // the largest that has a member
    BodyId payer = no_body;           // the first member in it
    std::uint32_t bodies = 0;
    double expected_work = 0;
    double tokens = 0;  // in the members' buckets
    double debt = 0;
    float distrust = 0;       // from 1 just after such an island has failed, down to 0
    bool is_elastic = false;  // any member has e = 1
    bool is_calm = true;
    bool tried_calm = false;
    bool must_wait = false;
};

class WorkBudget {
public:
    void begin_step() { payments_.clear(); }

    // Once a step, and again whenever sleepers have woken. What the step has spent stays spent.
    void plan(const Islands& islands, const Neighbourhoods& neighbourhoods, std::span<const std::uint32_t> slots_by_id);

    // Whether an island is small enough to be tried.
    bool admits(std::uint32_t root, const IslandSize& size) const;
    bool is_crowded(std::uint32_t slot) const { return accounts_[neighbourhoods_->of(slot)].is_crowd; }

    static Claim start_claim(const IslandSize& size);
    void add_to_claim(Claim& claim, std::uint32_t slot, BodyId id, const WorldState& world) const;
    bool must_wait(const Claim& claim) const;

    // For each round of tries: enter every claim, ask for each one's limit, and then pay for each.
    void enter(const Claim& claim) { accounts_[claim.neighbourhood].expected_work += claim.expected_work; }
    double limit(const Claim& claim) const;
    void pay(const Claim& claim, double work);

    // Whether so much of the allowance is left that an island which failed at this limit should try again.
    bool is_worth_another_try(const Claim& claim, double failed_limit) const;

    // For each member of an island.
    void note_success(Effort& effort, const Claim& claim, double work) const;
    void note_failure(Effort& effort, const Claim& claim, double work) const;
    void note_too_large(Effort& effort, std::uint32_t slot, std::uint32_t island_size) const;

    // Once a step, for every body that is awake.
    void recover(Effort& effort, std::uint32_t slot) const {
        effort.debt = std::max(effort.debt - repaid_in_a_step, 0.0F);
        if (effort.wait > 0) {
            --effort.wait;
        } else if (effort.budget_used > 0) {
            effort.budget_used = std::max(effort.budget_used - accounts_[neighbourhoods_->of(slot)].refill, 0.0F);
        } else {
            effort.failures = 0;
            effort.tried_calm = false;
        }
    }

private:
    static constexpr auto repaid_in_a_step = static_cast<float>(step_allowance / 4);  // by each of a handful

    struct Account {
        bool is_crowd = false;
        int costliest_class = 0;
        double steady_work = 0;    // a guess at a quiet step of the islands that are admitted
        double admitted = 0;       // their bodies
        double bucket = 0;         // of one body in a crowd
        float refill = 0;          // the share of a bucket that a step gives back
        double left = 0;           // of the allowance
        double expected_work = 0;  // of the claims in this round
    };

    struct Applicant {
        std::uint32_t neighbourhood;
        int cost_class;
        std::uint32_t bodies;

        friend auto operator<=>(const Applicant&, const Applicant&) = default;
    };

    struct Payment {
        BodyId payer;
        double work;
    };

    void admit_cheapest(const Islands& islands);
    bool draws_on_reserve(const Claim& claim) const;

    const Neighbourhoods* neighbourhoods_ = nullptr;
    std::vector<Account> accounts_;  // by neighbourhood
    std::vector<Applicant> applicants_;
    std::vector<Payment> payments_;  // in this step
};

}  // namespace carom
