#include "world/effort.hpp"

#include <array>

namespace carom {
namespace {

// In units of work, of about 0.1 µs each. The generous allowance fades quickly in scenes larger than the small one.
constexpr double generous_allowance = 200'000;
constexpr double small_scene = 400;  // bodies awake
constexpr double least_allowance = 1500;
constexpr double allowance_per_body = 1.5;

// The credit, in steps' worth of allowance.
constexpr double burst_body_steps = 600;
constexpr double least_burst = 10;
constexpr double longest_burst = 150;
constexpr double least_credit = 1000;

constexpr int always_admitted = 8;  // a cost class: groups of a few pairs are always tried
constexpr int cost_classes = 64;

constexpr std::uint16_t first_wait = 8;  // steps
constexpr std::uint8_t most_doublings = 6;
constexpr std::uint16_t wait_after_pile = 30;
constexpr float retry_steps = 3;

// A guess at a step's work, as the least power of two above it.
int cost_class(const GroupSize& size) {
    const std::uint64_t pairs = size.pairs;
    return static_cast<int>(std::bit_width(30 * pairs + pairs * pairs / 2));
}

std::uint16_t half_of(std::uint32_t group_size) {
    return static_cast<std::uint16_t>(std::min(group_size / 2, 0xffffU));
}

}  // namespace

// The cheapest groups are admitted first.
void Effort::plan(const Grouping& groups) {
    const auto awake = static_cast<double>(groups.roots().size());
    const double fading = std::min(square(small_scene / awake), 1.0);
    const double allowance =
        std::max(generous_allowance * square(square(fading)), least_allowance + allowance_per_body * awake);
    is_large_scene_ = awake > 1.5 * small_scene;

    std::array<double, cost_classes> costs{};
    std::array<double, cost_classes> bodies{};
    for (const std::uint32_t root : groups.touching()) {
        const int index = cost_class(groups.size(root));
        costs[index] += 0.75 * static_cast<double>(std::uint64_t{1} << index);
        bodies[index] += groups.size(root).bodies;
    }
    double spent = 0;
    double admitted = 0;
    for (int index = 0; index < cost_classes; ++index) {
        spent += costs[index];
        if (index > always_admitted &&
            std::max(spent, 0.75 * static_cast<double>(std::uint64_t{1} << index)) > allowance)
            break;
        admitted += bodies[index];
        costliest_class_ = index;
    }
    admitted = std::max(admitted, 1.0);
    const double share = allowance / admitted;
    credit_limit_ = std::max(
        share * std::clamp(burst_body_steps / admitted, least_burst, is_large_scene_ ? least_burst : longest_burst),
        least_credit);
    repayment_ = static_cast<float>(share / credit_limit_);
}

bool Effort::admits(const GroupSize& size) const { return cost_class(size) <= costliest_class_; }

void Effort::charge(BodyStatus& status, double share_of_credit) {
    status.debt += (1 - status.debt) * static_cast<float>(std::min(share_of_credit, 1.0));
}

// The next try gets only a few steps' allowance, so that it makes no hitch.
void Effort::note_failure(BodyStatus& status, std::uint32_t group_size) const {
    status.debt = std::max(1 - retry_steps * repayment_, 0.0F);
    status.wait = static_cast<std::uint16_t>(first_wait << status.failures);
    status.barred_size = half_of(group_size);
    status.failures = std::min<std::uint8_t>(status.failures + 1, most_doublings);
}

// The spray from a great pile is not worth exact work, even two bodies at a time.
void Effort::note_too_large(BodyStatus& status, std::uint32_t group_size) const {
    status.wait = std::max(status.wait, wait_after_pile);
    status.barred_size = is_large_scene_ ? 0 : half_of(group_size);
}

}  // namespace carom
