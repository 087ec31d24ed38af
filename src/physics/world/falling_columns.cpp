#include "world/falling_columns.hpp"

#include "solver/common/colliders.hpp"

#include <tuple>

namespace carom {
namespace {

// The exact solver can afford a shorter column, and finds such pairs as it goes.
constexpr std::uint32_t shortest_column = 5;

// A body lies flat if one of its axes is within 25° of upright.
constexpr double upright_cosine = 0.9;

// One is over another if their centres are within this share of the larger outer radius, as seen from above.
constexpr double most_overhang = 0.7;

// Each of two bodies takes this share of their gap. It is over a half, as the gap may be wider at a corner.
constexpr double share_of_gap = 0.7;

// A body has bounced if it rises by this share of its inner radius in a step.
constexpr double rising_share = 0.05;

}  // namespace

// Finds the nearest layer under this one that it could reach if that were to stop.
void FallingColumns::link(const WorldState& world, std::size_t index) {
    Layer& upper = layers_[index];
    for (std::size_t other = index; other-- > 0 && layers_[other].neighbourhood == upper.neighbourhood;) {
        const Layer& lower = layers_[other];
        if (length_squared(upper.spot - lower.spot) > square(most_overhang * std::max(upper.radius, lower.radius)))
            continue;
        if (upper.height - lower.height > std::abs(upper.fall) + upper.radius + lower.radius) return;
        upper.below = other;
        upper.gap =
            upper.height - lower.height - world.traits()[upper.id].inner_radius - world.traits()[lower.id].inner_radius;
        upper.count = lower.count + 1;
        return;
    }
}

bool FallingColumns::find(const WorldState& world, const ActiveSet& active, const Neighbourhoods& neighbourhoods,
                          std::span<const std::uint8_t> rigged) {
    const Settings& settings = world.now.settings;
    const bool is_one_crowd = active.size() > crowd_size && neighbourhoods.size(neighbourhoods.of(0)) == active.size();
    if (is_one_crowd || settings.gravity == Vec3(0)) return false;
    const Vec3 up = -glm::normalize(settings.gravity);
    layers_.clear();
    bool any_falls = false;
    for (std::uint32_t slot = 0; slot < active.size(); ++slot) {
        if (!rigged.empty() && rigged[slot] != 0) continue;
        const std::uint32_t neighbourhood = neighbourhoods.of(slot);
        if (neighbourhoods.size(neighbourhood) > crowd_size) continue;
        const Collider& body = active.colliders[slot];
        const Vec3 own = glm::abs(up * orientation_of(body));
        if (body.extent.corner_radius == 0 || std::max({own.x, own.y, own.z}) < upright_cosine) continue;
        const BodyState& state = world.now.states[active.ids[slot]];
        const double fall = -glm::dot(state.velocity, up) * settings.time_step;
        layers_.push_back({neighbourhood, glm::dot(state.position, up), across(state.position, up),
                           world.traits()[active.ids[slot]].outer_radius, active.ids[slot], slot, fall});
        any_falls = any_falls || fall > body.place.slack;
    }
    if (!any_falls || layers_.size() < shortest_column) return false;

    std::ranges::sort(layers_, {}, [](const Layer& one) { return std::tuple(one.neighbourhood, one.height, one.id); });
    for (std::size_t index = 0; index < layers_.size(); ++index) link(world, index);
    const auto widen = [&](std::uint32_t slot, double wanted) {
        if (wanted <= active.colliders[slot].place.slack) return;
        slacks_.resize(active.size());
        slacks_[slot] = std::max(slacks_[slot], static_cast<float>(wanted));
    };
    for (std::size_t index = layers_.size(); index-- > 0;) {
        const Layer& upper = layers_[index];
        if (upper.count < shortest_column) continue;

        // One that has bounced may be driven back down, as fast as those above it fall.
        const double fall = std::max(upper.fall, upper.fall_above);
        if (upper.below == no_layer) {
            if (-upper.fall > active.colliders[upper.slot].extent.inner_radius * rising_share) widen(upper.slot, fall);
            continue;
        }
        Layer& lower = layers_[upper.below];
        lower.count = std::max(lower.count, upper.count);
        lower.fall_above = std::max(lower.fall_above, fall);
        for (const std::uint32_t slot : {upper.slot, lower.slot}) widen(slot, share_of_gap * std::min(upper.gap, fall));
    }
    return !slacks_.empty();
}

}  // namespace carom
