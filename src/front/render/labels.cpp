#include "render/labels.hpp"

#include <algorithm>
#include <array>
#include <numbers>

namespace carom {
namespace {

constexpr double label_text = 15;
constexpr double label_line = 18;
constexpr double label_padding = 5;
constexpr double farthest_without_leader = 15;  // points from the tip
constexpr double neighbourhood = 45;            // points; a label this near to a body may be taken for its label

// More bodies than this are a crowd, which labels keep off as a whole.
constexpr std::size_t most_bodies_avoided = 120;

// What is wrong with a place, as the distance in points that a label would rather move.
constexpr double cost_of_body = 150;
constexpr double cost_of_arrow = 70;
constexpr double cost_of_crossing = 45;   // its leader passes under another label
constexpr double cost_of_neighbour = 60;  // it stands nearer to another body than to its own
constexpr double cost_of_shaft = 16;      // it names the shaft and not the tip
constexpr double cost_of_doubt = 30;      // its leader ends where another arrow or body is too
constexpr double cost_of_radian = 7;      // away from straight ahead

// The outline of a convex shape, as its reach along some directions. What lies beyond any one of them is outside it.
class Silhouette {
public:
    Silhouette(std::span<const Vec2> corners, double radius, std::span<const Vec2> edges) {
        for (const Vec2& corner : corners) middle_ += corner / static_cast<double>(corners.size());
        add(corners, radius, {1, 0});
        add(corners, radius, {0, 1});
        for (const Vec2& edge : edges) {
            if (glm::length(edge) > 1e-6) add(corners, radius, glm::normalize(Vec2(-edge.y, edge.x)));
        }
    }

    double distance_to_middle(const Patch& patch) const { return glm::distance(middle_, patch.middle()); }

    bool meets(const Patch& patch) const {
        const double x = (patch.lower.x + patch.upper.x) / 2;
        const double y = (patch.lower.y + patch.upper.y) / 2;
        for (std::size_t i = 0; i < count_; ++i) {
            const Reach& reach = reaches_[i];
            const double middle = x * reach.way.x + y * reach.way.y;
            const double half =
                (x - patch.lower.x) * std::abs(reach.way.x) + (y - patch.lower.y) * std::abs(reach.way.y);
            if (middle + half < reach.least || middle - half > reach.most) return false;
        }
        return true;
    }

private:
    struct Reach {
        Vec2 way{0};
        double least = infinity;
        double most = -infinity;
    };

    void add(std::span<const Vec2> corners, double radius, const Vec2& way) {
        Reach& reach = reaches_.at(count_++);
        reach.way = way;
        for (const Vec2& corner : corners) {
            reach.least = std::min(reach.least, glm::dot(corner, way) - radius);
            reach.most = std::max(reach.most, glm::dot(corner, way) + radius);
        }
    }

    Vec2 middle_{0};
    std::array<Reach, 5> reaches_;
    std::size_t count_ = 0;
};

Silhouette silhouette_of_line(const Vec2& from, const Vec2& to, double radius) {
    return {std::array{from, to}, radius, std::array{to - from}};
}

std::optional<Silhouette> silhouette_of(const Lens& lens, ShapeKind kind, const Solid& solid) {
    constexpr double clearance = 2;  // points
    const Vec3 centre = lens.target + Vec3(solid.position[0], solid.position[1], solid.position[2]);
    const Vec3 half(solid.half[0], solid.half[1], solid.half[2]);
    const std::optional<Vec2> seen = project(lens, centre);
    if (!seen) return std::nullopt;
    if (!shape_traits(kind).turning_moves_surface) {
        return Silhouette(std::array{*seen}, half.x / metres_per_point(lens, centre) + clearance,
                          std::array{Vec2(1, 1), Vec2(1, -1)});
    }
    const Quat turn = solid.turn();
    std::array<Vec2, 8> corners{};
    for (int i = 0; i < 8; ++i) {
        const Vec3 signs = 2.0 * Vec3(i & 1, i >> 1 & 1, i >> 2) - 1.0;
        corners[i] = project(lens, centre + turn * (signs * half)).value_or(*seen);
    }
    return Silhouette(corners, clearance,
                      std::array{corners[1] - corners[0], corners[2] - corners[0], corners[4] - corners[0]});
}

// Of the bodies that move. A label may lie on a ramp or a wall, as it may on the floor. Empty for a crowd.
std::vector<Silhouette> body_silhouettes(const Frame& frame) {
    std::vector<Silhouette> found;
    for (const ShapeKind kind : all_shape_kinds) {
        for (const Solid& solid : frame.solids.of(kind)) {
            if (solid.pattern == 0) continue;
            if (found.size() == most_bodies_avoided) return {};
            if (const auto outline = silhouette_of(frame.lens, kind, solid)) found.push_back(*outline);
        }
    }
    return found;
}

// The squares of the view that a crowd of bodies covers.
class Crowd {
public:
    Crowd() = default;

    explicit Crowd(const Frame& frame)
        : size_(glm::ivec2(frame.lens.size / cell) + 1), covered_(static_cast<std::size_t>(size_.x) * size_.y) {
        constexpr std::size_t most_looked_at = 4000;
        for (const ShapeKind kind : all_shape_kinds) {
            const auto& solids = frame.solids.of(kind);
            for (std::size_t i = 0; i < solids.size(); i += 1 + solids.size() / most_looked_at) {
                const Solid& solid = solids[i];
                const Vec3 centre = frame.lens.target + Vec3(solid.position[0], solid.position[1], solid.position[2]);
                const std::optional<Vec2> seen = project(frame.lens, centre);
                if (solid.pattern == 0 || !seen) continue;
                const double radius = std::ranges::max(solid.half) / metres_per_point(frame.lens, centre);
                for_cells({*seen - radius, *seen + radius}, [&](std::size_t index) { covered_[index] = true; });
            }
        }
    }

    bool meets(const Patch& patch) const {
        bool is_met = false;
        for_cells(patch, [&](std::size_t index) { is_met = is_met || covered_[index]; });
        return is_met;
    }

private:
    static constexpr double cell = 8;  // points

    template <class Visit>
    void for_cells(const Patch& patch, const Visit& visit) const {
        const glm::ivec2 first(glm::clamp(glm::floor(patch.lower / cell), Vec2(0), Vec2(size_)));
        const glm::ivec2 end(glm::clamp(glm::ceil(patch.upper / cell), Vec2(0), Vec2(size_)));
        for (int y = first.y; y < end.y; ++y) {
            for (int x = first.x; x < end.x; ++x) visit(static_cast<std::size_t>(y) * size_.x + x);
        }
    }

    glm::ivec2 size_{0};
    std::vector<bool> covered_;
};

struct Obstacles {
    Patch view;
    std::vector<Patch> taken;
    std::vector<Silhouette> bodies;
    std::vector<Silhouette> arrows;  // and the leaders so far
    Crowd crowd;

    // Infinite where a label cannot go. `own` is the body that it tells of, or null.
    double cost_of(const Patch& patch, const Vec2& tip, const Silhouette* own) const {
        const auto under = [&](const auto& thing) { return thing.meets(patch); };
        if (!view.meets({patch.upper, patch.lower}) || std::ranges::any_of(taken, under)) return infinity;
        const Silhouette leader = silhouette_of_line(tip, patch.nearest_to(tip), 0);
        const auto crossed = std::ranges::count_if(taken, [&](const Patch& other) { return leader.meets(other); });
        const Patch around{patch.lower - neighbourhood, patch.upper + neighbourhood};
        const auto is_neighbour = [&](const Silhouette& body) {
            return body.meets(around) && body.distance_to_middle(patch) < own->distance_to_middle(patch);
        };
        const bool misleads = own != nullptr && std::ranges::any_of(bodies, is_neighbour);
        return (std::ranges::any_of(bodies, under) || under(crowd) ? cost_of_body
                : misleads                                         ? cost_of_neighbour
                                                                   : 0) +
               cost_of_arrow * static_cast<double>(std::ranges::count_if(arrows, under)) +
               cost_of_crossing * static_cast<double>(crossed);
    }

    // The arrow that ends there is one of the arrows.
    bool is_shared(const Vec2& tip, const Silhouette* own) const {
        const auto holds = [&](const Silhouette& thing) { return &thing != own && thing.meets({tip, tip}); };
        return std::ranges::count_if(arrows, holds) > 1 || std::ranges::any_of(bodies, holds);
    }

    // Null unless there is just one.
    const Silhouette* body_at(const Vec2& place) const {
        const auto holds = [&](const Silhouette& body) { return body.meets({place, place}); };
        return std::ranges::count_if(bodies, holds) == 1 ? &*std::ranges::find_if(bodies, holds) : nullptr;
    }
};

struct LabelPlace {
    Patch patch;
    Vec2 anchor{0};  // what its leader points to
    double cost = infinity;
};

// Tries rings of places around an anchor, nearest first, and keeps any that beats `best`. `ahead` is the best angle.
void try_places(const Vec2& anchor, double ahead, double base_cost, const Vec2& half, const Obstacles& obstacles,
                const Silhouette* own, LabelPlace& best) {
    constexpr int ways = 12;
    for (const double gap : {7.0, 14.0, 24.0, 36.0, 50.0, 68.0, 90.0, 120.0, 160.0}) {
        for (int way = 0; way < ways; ++way) {
            const int steps = way % 2 == 0 ? way / 2 : -(way + 1) / 2;
            const double turn = 2 * std::numbers::pi * steps / ways;
            const double least_possible = base_cost + gap + cost_of_radian * std::abs(turn);
            if (least_possible >= best.cost) break;
            // The label's nearest point is about `gap` from the anchor, whatever its shape.
            const Vec2 out(std::cos(ahead + turn), std::sin(ahead + turn));
            const Vec2 middle = anchor + gap * out + half * glm::clamp(1.5 * out, -1.0, 1.0);
            const Patch patch{middle - half, middle + half};
            const double cost = least_possible + obstacles.cost_of(patch, anchor, own);
            if (cost < best.cost) best = {patch, anchor, cost};
        }
    }
}

// Straight ahead of an arrow is best, and straight above a point. Failing that, a label may go beside the shaft.
LabelPlace best_place(const Tag& tag, const Vec2& half, const Obstacles& obstacles) {
    constexpr double up = -std::numbers::pi / 2;
    constexpr double shortest_shaft = 30;  // points
    const Vec2 run = tag.tip - tag.from;
    const Silhouette* own = obstacles.body_at(tag.from);
    LabelPlace best;
    try_places(tag.tip, glm::length(run) > 3 ? std::atan2(run.y, run.x) : up, 0, half, obstacles, own, best);
    if (glm::length(run) > shortest_shaft) {
        const bool needs_leader = glm::distance(best.patch.nearest_to(tag.tip), tag.tip) > farthest_without_leader;
        if (needs_leader && obstacles.is_shared(tag.tip, own)) best.cost += cost_of_doubt;
        const double beside = std::atan2(-std::abs(run.x), run.x < 0 ? -run.y : run.y);
        for (const double share : {0.55, 0.2})
            try_places(tag.from + share * run, beside, cost_of_shaft + 10 * (1 - share), half, obstacles, own, best);
    }
    return best;
}

std::vector<std::string_view> label_lines(std::string_view words) {
    const std::size_t cut = words.find('\n');
    if (cut == std::string_view::npos) return {words};
    return {words.substr(0, cut), words.substr(cut + 1)};
}

Vec2 half_size_of_label(std::string_view words, MarkList& marks) {
    constexpr double width_step = 6;  // so that a label does not tremble as its digits change
    Vec2 size(0, 3);
    for (const std::string_view line : label_lines(words))
        size = {std::max(size.x, marks.text_width(line, {label_text, {}, true})), size.y + label_line};
    return Vec2(width_step * std::ceil(size.x / width_step) + 2 * label_padding - width_step / 2, size.y) / 2.0;
}

}  // namespace

std::vector<PlacedLabel> place_labels(const Frame& frame, std::vector<Tag> tags, std::vector<Patch> taken,
                                      MarkList& marks) {
    constexpr double arrow_clearance = 4;
    Obstacles obstacles{{Vec2(2), frame.lens.size - 2.0}, std::move(taken)};
    for (const Tag& tag : tags) obstacles.arrows.push_back(silhouette_of_line(tag.from, tag.tip, arrow_clearance));
    std::erase_if(tags, [](const Tag& tag) { return tag.words.empty(); });
    if (!tags.empty()) obstacles.bodies = body_silhouettes(frame);
    if (!tags.empty() && obstacles.bodies.empty()) obstacles.crowd = Crowd(frame);
    std::ranges::reverse(tags);
    std::stable_partition(tags.begin(), tags.end(), [](const Tag& tag) { return tag.glows; });

    std::vector<PlacedLabel> placed;
    for (Tag& tag : tags) {
        // An arrow that runs out of the view is labelled where it leaves.
        const Vec2 run = tag.tip - tag.from;
        for (int axis = 0; axis < 2; ++axis) {
            const double beyond = tag.tip[axis] - obstacles.view.nearest_to(tag.tip)[axis];
            if (beyond * run[axis] > 0) tag.tip -= run * std::min(beyond / run[axis], 1.0);
        }
        if (glm::distance(obstacles.view.nearest_to(tag.tip), tag.tip) > farthest_without_leader) continue;
        const auto [patch, anchor, cost] = best_place(tag, half_size_of_label(tag.words, marks), obstacles);
        if (cost == infinity) continue;
        const Vec2 foot = patch.nearest_to(anchor);
        // Among arrows that lie side by side, nearness alone does not tell which one a label names.
        const bool is_plain = anchor == tag.tip && glm::distance(foot, anchor) <= farthest_without_leader;
        tag.tip = anchor;
        placed.push_back({patch, tag, !is_plain});
        obstacles.taken.push_back({patch.lower - 1.0, patch.upper + 1.0});
        if (placed.back().has_leader) obstacles.arrows.push_back(silhouette_of_line(foot, tag.tip, 0));
    }
    return placed;
}

void draw_labels(std::span<const PlacedLabel> labels, const Backdrop& colors, MarkList& marks) {
    for (const auto& [patch, tag, has_leader] : labels) {
        if (has_leader) marks.stroke(patch.nearest_to(tag.tip), tag.tip, 1, faded(tag.color, 0.75));
    }
    for (const auto& [patch, tag, has_leader] : labels) {
        const TextStyle style{label_text, tag.color, true};
        marks.plate(patch.lower, patch.upper, 6, faded(colors.panel, 0.86 * tag.color.a / 255));
        double y = patch.lower.y + (label_line + 1) / 2;
        for (const std::string_view line : label_lines(tag.words)) {
            marks.text({patch.middle().x - marks.text_width(line, style) / 2, y}, line, style);
            y += label_line;
        }
    }
}

}  // namespace carom
