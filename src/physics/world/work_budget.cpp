#include "world/work_budget.hpp"

#include "core/assert.hpp"

#include <array>

namespace carom {
namespace {

// In units of work, of about 0.1 µs each. The generous allowance fades quickly in scenes larger than the small one.
constexpr double generous_allowance = 200'000;
constexpr double small_scene = 400;  // bodies awake
constexpr double least_allowance = 1500;
constexpr double allowance_per_body = 1.5;

constexpr double steady_share = 0.6;  // of the allowance, for more than an experiment's worth of bodies

// The budget of all bodies together. A handful may take seconds over one step, as blocks that count π do. Up to a
// classroom experiment's worth, being exact comes before keeping up.
constexpr double handful = 4;
constexpr double budget_of_handful = 30'000'000;
constexpr double experiment = 36;
constexpr double budget_of_experiment = 3'000'000;
constexpr double budget_in_steps = 2;  // of the allowance, for more bodies

// In a large scene that would leave each body next to nothing.
constexpr double budget_of_large_scene = 100'000;
constexpr double least_budget = 150;  // of one body
constexpr double most_budget_in_large_scene = 3000;

constexpr int always_admitted = 8;  // a cost class: islands of a few pairs are always tried
constexpr int cost_classes = 64;

constexpr std::uint16_t first_wait = 8;  // steps
constexpr std::uint8_t most_doublings = 6;
constexpr std::uint16_t wait_after_pile = 30;
constexpr float retry_steps = 2;  // of allowance, for the first try after a failure

constexpr double large_scene = 1.5 * small_scene;  // by here the generous allowance has faded to a few per cent
constexpr std::uint64_t work_per_pair = 30;        // of a quiet step, apart from the coupling between pairs

// A guess at a step's work, as the least power of two above it.
int cost_class(const IslandSize& size) {
    const std::uint64_t pairs = size.pairs;
    return static_cast<int>(std::bit_width(work_per_pair * pairs + pairs * pairs / 2));
}

// The middle of the class.
double typical_cost(int index) { return 0.75 * static_cast<double>(std::uint64_t{1} << index); }

std::uint16_t half_of(std::uint32_t island_size) {
    return static_cast<std::uint16_t>(std::min(island_size / 2, 0xffffU));
}

}  // namespace

// The cheapest islands are admitted first.
void WorkBudget::plan(const Islands& islands) {
    const auto awake = static_cast<double>(islands.roots().size());
    const double fading = std::min(square(small_scene / awake), 1.0);
    const double allowance =
        std::max(generous_allowance * square(square(fading)), least_allowance + allowance_per_body * awake);
    is_large_scene_ = awake > large_scene;

    std::array<double, cost_classes> costs{};
    std::array<double, cost_classes> bodies{};
    for (const std::uint32_t root : islands.touching()) {
        const int index = cost_class(islands.size(root));
        costs[index] += typical_cost(index);
        bodies[index] += islands.size(root).bodies;
    }
    double spent = 0;
    double admitted = 0;
    for (int index = 0; index < cost_classes; ++index) {
        spent += costs[index];
        if (index > always_admitted && std::max(spent, typical_cost(index)) > allowance) break;
        admitted += bodies[index];
        costliest_class_ = index;
    }
    admitted = std::max(admitted, 1.0);
    const bool is_experiment = !is_large_scene_ && admitted <= experiment;
    const double budget =
        is_experiment ? std::max(budget_of_handful * std::min(square(handful / admitted), 1.0), budget_of_experiment)
                      : budget_in_steps * allowance;
    budget_per_body_ = std::max(budget / admitted,
                                std::clamp(budget_of_large_scene / admitted, least_budget, most_budget_in_large_scene));
    refill_ = static_cast<float>((is_experiment ? 1 : steady_share) * allowance / admitted / budget_per_body_);
}

bool WorkBudget::admits(const IslandSize& size) const { return cost_class(size) <= costliest_class_; }

void WorkBudget::charge(BodyStatus& status, double share_of_budget) {
    CAROM_ASSERT(status.budget_used >= 0 && status.budget_used <= 1);
    status.budget_used += (1 - status.budget_used) * static_cast<float>(std::min(share_of_budget, 1.0));
}

// The next try gets only a few steps' allowance, so that it makes no hitch.
void WorkBudget::note_failure(BodyStatus& status, std::uint32_t island_size) const {
    status.budget_used = std::max(1 - retry_steps * refill_, 0.0F);
    status.wait = static_cast<std::uint16_t>(first_wait << status.failures);
    status.barred_size = half_of(island_size);
    status.failures = std::min<std::uint8_t>(status.failures + 1, most_doublings);
}

// The spray from a great pile is not worth exact work, even two bodies at a time.
void WorkBudget::note_too_large(BodyStatus& status, std::uint32_t island_size) const {
    status.wait = std::max(status.wait, wait_after_pile);
    status.barred_size = is_large_scene_ ? 0 : half_of(island_size);
}

}  // namespace carom
