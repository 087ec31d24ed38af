// Arrows that lie along one line, as n, jₙ, J and v do in a head-on hit, are set side by side. Each keeps its length
// and its direction.
#include "view/frame_parts.hpp"

namespace carom {
namespace {

constexpr double lane_width = 12;         // points; an arrow's head just clears the next shaft
constexpr double sine_of_parallel = 0.1;  // arrows at more than about 6° part by themselves
constexpr double full_overlap = 14;       // points; with less, an arrow moves only part of the way, and so never jumps

struct SeenArrow {
    Vec2 from{0};
    Vec2 to{0};
    double opacity = 1;

    Vec2 way() const { return glm::normalize(to - from); }
};

// From 0 to 1: how badly `arrow` and `other` cover each other.
double clash_of(const SeenArrow& arrow, const SeenArrow& other) {
    const Vec2 way = other.way();
    const Vec2 side(-way.y, way.x);
    if (std::abs(glm::dot(arrow.way(), side)) > sine_of_parallel) return 0;
    const double start = glm::dot(arrow.from - other.from, way);
    const double end = glm::dot(arrow.to - other.from, way);
    const double first = std::max(std::min(start, end), 0.0);
    const double last = std::min(std::max(start, end), glm::distance(other.from, other.to));
    // Arrows that point apart are plain to read while only their tails overlap.
    constexpr double tail_share = 0.25;
    const bool tails_meet = end < start && end < 0;
    const double harmless = tails_meet ? tail_share * std::min(start - end, glm::distance(other.from, other.to)) : 0;
    if (last - first < harmless + 1) return 0;
    const auto apart_at = [&](double along) {
        return std::abs(glm::dot(glm::mix(arrow.from, arrow.to, (along - start) / (end - start)) - other.from, side));
    };
    if (std::min(apart_at(first), apart_at(last)) > 0.6 * lane_width) return 0;
    const double overlap = (last - first - harmless) / std::min(full_overlap, std::abs(end - start));
    return std::min({overlap, 3 * other.opacity, 1.0});
}

// Upwards or to the right, unless other arrows from the same point lean that way.
Vec2 free_side(const SeenArrow& arrow, std::span<const SeenArrow> all) {
    const Vec2 way = arrow.way();
    Vec2 side(-way.y, way.x);
    if (side.y - side.x / 2 > 0) side = -side;
    double lean = 0;
    for (const SeenArrow& other : all) {
        const bool is_sibling = glm::distance(other.from, arrow.from) < 1 && glm::dot(other.way(), way) > -0.1;
        if (is_sibling) lean += glm::dot(other.way(), side);
    }
    return lean > sine_of_parallel ? -side : side;
}

// The lowest keeps its true place. The velocity of a body that is being aimed is a handle, and must stay under the
// mouse.
int lane_rank(const FrameInProgress& work, const ArrowSource& source) {
    switch (source.quantity) {
        case Quantity::velocity: return work.sight.aiming && work.selected(static_cast<BodyId>(source.index)) ? 0 : 4;
        case Quantity::total_impulse:
        case Quantity::weight: return 1;
        case Quantity::normal:
        case Quantity::tangent: return 3;
        case Quantity::momentum:
        case Quantity::net_force: return 5;
        default: return 2;
    }
}

}  // namespace

void keep_arrows_apart(FrameInProgress& work) {
    const Lens& lens = work.lens();
    std::vector<Arrow>& arrows = work.out.frame.arrows;
    auto order = work.labelled;
    std::erase_if(order, [&](const auto& entry) {
        const auto from = project(lens, arrows[entry.first].from);
        const auto to = project(lens, arrows[entry.first].to);
        return !from || !to || glm::distance(*from, *to) < 2;
    });
    std::ranges::stable_sort(order, {},
                             [&](const auto& entry) { return lane_rank(work, work.out.sources[entry.second]); });
    std::vector<SeenArrow> seen;
    for (const auto& entry : order) {
        const Arrow& arrow = arrows[entry.first];
        seen.push_back({project(lens, arrow.from).value_or(Vec2(0)), project(lens, arrow.to).value_or(Vec2(0)),
                        arrow.color.a / 255.0});
    }
    const std::vector<SeenArrow> true_places = seen;

    for (std::size_t i = 1; i < seen.size(); ++i) {
        const auto clash_at = [&](const Vec2& shift) {
            double worst = 0;
            for (std::size_t k = 0; k < i; ++k)
                worst = std::max(worst, clash_of({seen[i].from + shift, seen[i].to + shift}, seen[k]));
            return worst;
        };
        const double clash = clash_at(Vec2(0));
        if (clash == 0) continue;
        const Vec2 side = lane_width * free_side(seen[i], true_places);
        Vec2 shift(0);
        for (const double lane : {1, -1, 2, -2, 3, -3}) {
            shift = lane * side;
            if (clash_at(shift) == 0) break;
        }
        shift *= clash;
        seen[i].from += shift;
        seen[i].to += shift;
        Arrow& arrow = arrows[order[i].first];
        ArrowSource& source = work.out.sources[order[i].second];
        const Vec3 move = (lens.right * shift.x - lens.up * shift.y) * metres_per_point(lens, arrow.from);
        source.from = arrow.from += move;
        source.to = arrow.to += move;
    }
}

}  // namespace carom
