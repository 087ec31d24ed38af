#include "world/work_budget.hpp"

#include "core/assert.hpp"

#include <algorithm>
#include <bit>

namespace carom {
namespace {

// What a crowd may spend step after step, which is a small part of what its bodies cost in bulk.
constexpr double least_crowd_allowance = 1500;
constexpr double crowd_allowance_per_body = 1.5;
constexpr double refilled_share = 0.6;  // of that; the rest is for the tries that fail

// A crowd's buckets together, and the range for one body. The least is enough for two balls to meet a few times.
constexpr double crowd_buckets = 100'000;
constexpr double least_bucket = 150;
constexpr double most_bucket = 3000;

// A chain reaction could empty every bucket at once. So in one step, a crowd shares this many of its allowances.
constexpr double crowd_burst = 3;

// The reserve is enough for masses of 10⁸ to 1 and their 31,415 impacts.
constexpr double handful = 4;  // bodies that touch anything in their neighbourhood
constexpr double elastic_reserve = 10'000'000;

constexpr int always_admitted = 8;           // a cost class: islands of a few pairs are always tried
constexpr std::uint64_t work_per_pair = 30;  // of a quiet step, apart from the coupling between pairs

constexpr std::uint16_t first_wait = 8;  // steps
constexpr std::uint8_t most_doublings = 6;
constexpr std::uint16_t wait_after_pile = 30;
constexpr float calm_before_retry = 0.1F;  // s

// The first try after a failure gets little, so that it wastes little and succeeds only with room to spare.
constexpr float retry_refills = 2;         // in a crowd
constexpr double retry_share = 0.25;       // elsewhere, of the allowance
constexpr float steps_to_full_trust = 20;  // after which it may have all of it again

constexpr double least_gain_from_retry = 2;  // times the limit at which an island failed in the same step

// A guess at the work of a quiet step.
std::uint64_t quiet_work(const IslandSize& size) {
    const std::uint64_t pairs = size.pairs;
    return work_per_pair * pairs + pairs * pairs / 5;
}

// Islands are admitted by powers of two, so that equal ones are treated alike.
int cost_class(const IslandSize& size) { return static_cast<int>(std::bit_width(quiet_work(size))); }

// The middle of the class.
double typical_cost(int index) { return 0.75 * static_cast<double>(std::uint64_t{1} << index); }

double allowance_for(std::uint32_t bodies) {
    return bodies > crowd_size ? least_crowd_allowance + crowd_allowance_per_body * bodies : step_allowance;
}

std::uint16_t half_of(std::uint32_t island_size) {
    return static_cast<std::uint16_t>(std::min(island_size / 2, 0xffffU));
}

}  // namespace

void WorkBudget::plan(const Islands& islands, const Neighbourhoods& neighbourhoods,
                      std::span<const std::uint32_t> slots_by_id) {
    neighbourhoods_ = &neighbourhoods;
    accounts_.assign(neighbourhoods.number_limit(), {.costliest_class = always_admitted});
    admit_cheapest(islands);
    for (std::uint32_t number = 0; number < accounts_.size(); ++number) {
        const std::uint32_t bodies = neighbourhoods.size(number);
        if (bodies == 0) continue;
        Account& account = accounts_[number];
        const double admitted = std::max(account.admitted, 1.0);
        account.is_crowd = bodies > crowd_size;
        account.left = allowance_for(bodies);
        account.bucket = std::clamp(crowd_buckets / admitted, least_bucket, most_bucket);
        account.refill = account.is_crowd
                             ? static_cast<float>(refilled_share * account.left / admitted / account.bucket)
                             : 1 / steps_to_full_trust;
        if (account.is_crowd) account.left *= crowd_burst;
    }
    for (const Payment& payment : payments_)
        accounts_[neighbourhoods.of(slots_by_id[payment.payer])].left -= payment.work;
}

void WorkBudget::admit_cheapest(const Islands& islands) {
    applicants_.clear();
    for (const std::uint32_t root : islands.touching()) {
        const Applicant island{neighbourhoods_->of(root), cost_class(islands.size(root)), islands.size(root).bodies};
        if (island.cost_class > always_admitted) {
            applicants_.push_back(island);
            continue;
        }
        accounts_[island.neighbourhood].steady_work += typical_cost(island.cost_class);
        accounts_[island.neighbourhood].admitted += island.bodies;
    }
    std::ranges::sort(applicants_);
    for (auto next = applicants_.begin(); next != applicants_.end();) {
        const Applicant first = *next;
        Account& account = accounts_[first.neighbourhood];
        double bodies = 0;
        for (; next != applicants_.end() && next->neighbourhood == first.neighbourhood &&
               next->cost_class == first.cost_class;
             ++next) {
            account.steady_work += typical_cost(first.cost_class);
            bodies += next->bodies;
        }
        if (account.steady_work > allowance_for(neighbourhoods_->size(first.neighbourhood))) continue;
        account.admitted += bodies;
        account.costliest_class = first.cost_class;
    }
}

bool WorkBudget::admits(std::uint32_t root, const IslandSize& size) const {
    return cost_class(size) <= accounts_[neighbourhoods_->of(root)].costliest_class;
}

Claim WorkBudget::start_claim(const IslandSize& size) {
    return {.bodies = size.bodies, .expected_work = static_cast<double>(size.bodies + work_per_pair * size.pairs)};
}

// Members come in the order of their ids. Work is kept in whole numbers, so that no sum depends on the order of
// islands.
void WorkBudget::add_to_claim(Claim& claim, std::uint32_t slot, BodyId id, const WorldState& world) const {
    const BodyStatus& status = world.now.status[id];
    const std::uint32_t own = neighbourhoods_->of(slot);
    const Effort& effort = status.effort;
    if (claim.payer == no_body || neighbourhoods_->size(own) > neighbourhoods_->size(claim.neighbourhood)) {
        claim.neighbourhood = own;
        claim.payer = id;
    }
    claim.expected_work += static_cast<double>(static_cast<std::int64_t>(effort.recent_work));
    claim.tokens += (1 - effort.budget_used) * accounts_[own].bucket;
    claim.debt += effort.debt;
    claim.is_calm = claim.is_calm && status.calm_seconds >= calm_before_retry;
    if (!accounts_[own].is_crowd && world.table().models[id].surface.e.value_or(world.now.settings.contact.e) == 1)
        claim.is_elastic = true;
    if (claim.bodies < effort.barred_size) return;

    claim.distrust = std::max(claim.distrust, effort.budget_used);
    if (effort.wait == 0) return;
    claim.must_wait = true;
    claim.tried_calm = claim.tried_calm || effort.tried_calm;
}

bool WorkBudget::must_wait(const Claim& claim) const {
    const bool has_calmed = claim.is_calm && !claim.tried_calm && !accounts_[claim.neighbourhood].is_crowd;
    return claim.must_wait && !has_calmed;
}

bool WorkBudget::draws_on_reserve(const Claim& claim) const {
    const Account& account = accounts_[claim.neighbourhood];
    return claim.is_elastic && !account.is_crowd && std::max<double>(account.admitted, claim.bodies) <= handful;
}

double WorkBudget::limit(const Claim& claim) const {
    const Account& account = accounts_[claim.neighbourhood];
    if (draws_on_reserve(claim)) return std::max(elastic_reserve - claim.debt, 0.0);
    CAROM_ASSERT(account.expected_work >= claim.expected_work && claim.expected_work > 0);
    const double share = std::max(account.left, 0.0) * claim.expected_work / account.expected_work;
    if (account.is_crowd) return std::min(claim.tokens, share > 0 ? std::max(share, least_bucket) : 0);
    const double distrust = claim.is_calm ? 0 : (1 - retry_share) * claim.distrust;
    return std::min(share, (1 - distrust) * step_allowance);
}

void WorkBudget::pay(const Claim& claim, double work) {
    Account& account = accounts_[claim.neighbourhood];
    account.expected_work -= claim.expected_work;
    if (draws_on_reserve(claim)) return;
    account.left -= work;
    payments_.push_back({claim.payer, work});
}

bool WorkBudget::is_worth_another_try(const Claim& claim, double failed_limit) const {
    const Account& account = accounts_[claim.neighbourhood];
    return !account.is_crowd && !draws_on_reserve(claim) && claim.distrust == 0 &&
           account.left > least_gain_from_retry * failed_limit;
}

void WorkBudget::note_success(Effort& effort, const Claim& claim, double work) const {
    CAROM_ASSERT(effort.budget_used >= 0 && effort.budget_used <= 1);
    effort.recent_work = static_cast<float>(work / claim.bodies);
    if (draws_on_reserve(claim)) effort.debt += effort.recent_work;
    if (accounts_[claim.neighbourhood].is_crowd) {
        effort.budget_used += (1 - effort.budget_used) * static_cast<float>(std::min(work / claim.tokens, 1.0));
    } else if (claim.bodies >= effort.barred_size && effort.wait > 0) {
        effort.tried_calm = true;
        effort.wait = 0;
    }
}

void WorkBudget::note_failure(Effort& effort, const Claim& claim, double work) const {
    const Account& account = accounts_[claim.neighbourhood];
    if (draws_on_reserve(claim)) effort.debt += static_cast<float>(work / claim.bodies);
    effort.budget_used = account.is_crowd ? std::max(1 - retry_refills * account.refill, 0.0F) : 1;
    effort.wait = static_cast<std::uint16_t>(first_wait << effort.failures);
    effort.barred_size = half_of(claim.bodies);
    effort.failures = std::min<std::uint8_t>(effort.failures + 1, most_doublings);
    effort.tried_calm = effort.tried_calm || claim.is_calm;
}

// The spray from a great pile is not worth exact work, even two bodies at a time.
void WorkBudget::note_too_large(Effort& effort, std::uint32_t slot, std::uint32_t island_size) const {
    effort.wait = std::max(effort.wait, wait_after_pile);
    effort.barred_size = is_crowded(slot) ? 0 : half_of(island_size);
}

}  // namespace carom
