#include "view/measuring.hpp"

#include "collision/hull.hpp"
#include "view/camera.hpp"
#include "view/label_text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace carom {
namespace {

constexpr double snap_reach = 10;  // points

Vec3 as_seen(const Lens& lens, const Vec3& run) { return lens.perspective ? run : across(run, lens.forward); }

// A straight line that passes near the mouse.
struct SnapLine {
    Vec3 point{0};
    Vec3 way{0};  // unit
};

// Points are preferred to crossings, and crossings to lines; then the nearest wins.
enum class SnapRank : std::uint8_t { point, crossing, guide, edge, none };

class Snapper {
public:
    Snapper(const Lens& lens, const Vec2& place, const Vec3& free)
        : lens_(lens), place_(place), ray_(ray_through(lens, place)), best_{free}, free_(free) {}

    bool offer(const Vec3& given, SnapRank rank, std::string_view what) {
        // Without perspective, all that is measured lies in one plane.
        const Vec3 point = free_ + as_seen(lens_, given - free_);
        const std::optional<Vec2> seen = project(lens_, point);
        const double distance = seen ? glm::distance(*seen, place_) : infinity;
        if (!(distance <= snap_reach)) return false;
        if (std::pair(rank, distance) < std::pair(rank_, distance_)) {
            best_ = {point, what};
            rank_ = rank;
            distance_ = distance;
        }
        return true;
    }

    // The line reaches `half` each way from `middle`.
    void offer_line(const Vec3& middle, const Vec3& way, double half, SnapRank rank, std::string_view what) {
        const Vec3 seen_way = across(way, ray_.direction);
        if (length_squared(seen_way) < 1e-12) return;
        const double along = glm::dot(ray_.origin - middle, seen_way) / length_squared(seen_way);
        const Vec3 nearest = middle + std::clamp(along, -half, half) * way;
        if (offer(nearest, rank, what)) lines_.push_back({nearest, glm::normalize(as_seen(lens_, way))});
    }

    void offer_ball(const PlacedShape& ball) {
        const Vec3 out = across(ray_.origin - ball.centre(), ray_.direction);
        if (out != Vec3(0))
            offer(ball.centre() + ball.shape.radius() * glm::normalize(out), SnapRank::edge, "the edge");
        offer_extremes(ball);
    }

    void offer_extremes(const PlacedShape& round) {
        for (const Vec3& way : {lens_.zenith, -lens_.zenith, lens_.right, -lens_.right})
            offer(support_point(round, way), SnapRank::crossing, "the edge");
    }

    void offer_rod(const PlacedShape& rod) {
        offer_extremes(rod);
        for (const double end : {1, -1})
            offer(rod.centre() + rod.axes[1] * (end * rod.shape.half.y), SnapRank::point, "an end");
    }

    void offer_polyhedron(const PlacedShape& solid) {
        const Hull& hull = *solid.shape.hull;
        const auto corner_at = [&](std::size_t corner) { return solid.centre() + solid.axes * hull.corners[corner]; };
        for (const Hull::Face& face : hull.faces) {
            Vec3 from = corner_at(hull.outline(face).back());
            if (glm::dot(solid.axes * face.normal, line_of_sight(lens_, from)) >= 0) continue;
            for (const std::size_t corner : hull.outline(face)) {
                const Vec3 to = corner_at(corner);
                offer(to, SnapRank::point, "a corner");
                offer_line((from + to) / 2.0, glm::normalize(to - from), glm::distance(from, to) / 2, SnapRank::edge,
                           "an edge");
                from = to;
            }
        }
    }

    void offer_box(const PlacedShape& box) {
        const Vec3& half = box.shape.half;
        const Vec3 to_eye = -line_of_sight(lens_, box.position) * box.axes;
        for (int i = 0; i < 8; ++i) {
            const Vec3 signs = 2.0 * Vec3(i & 1, i >> 1 & 1, i >> 2) - 1.0;
            const glm::bvec3 faces_eye = glm::greaterThan(signs * to_eye, Vec3(0));
            if (glm::any(faces_eye)) offer(box.centre() + box.axes * (signs * half), SnapRank::point, "a corner");
            for (int axis = 0; axis < 3; ++axis) {
                if (signs[axis] < 0 || !(faces_eye[(axis + 1) % 3] || faces_eye[(axis + 2) % 3])) continue;
                Vec3 middle = signs * half;
                middle[axis] = 0;
                offer_line(box.centre() + box.axes * middle, box.axes[axis], half[axis], SnapRank::edge, "an edge");
            }
        }
    }

    // Edge on, a plane is a line. Otherwise it can be met by the vertical through the anchor, to measure a height.
    void offer_plane(const PlacedShape& plane, const std::optional<Vec3>& anchor) {
        const Vec3& normal = plane.shape.normal;
        if (!lens_.perspective && std::abs(glm::dot(normal, lens_.forward)) < 1e-6) {
            offer_line(plane.position, glm::cross(normal, lens_.forward), infinity, SnapRank::edge, "the surface");
        } else if (const auto hit = anchor ? cast_ray({*anchor, -lens_.zenith}, plane) : std::nullopt) {
            offer(hit->point, SnapRank::crossing, "the point beneath");
        }
    }

    Snap finish() {
        for (std::size_t i = 0; i < lines_.size(); ++i) {
            for (std::size_t k = 0; k < i; ++k) offer_crossing(lines_[i], lines_[k]);
        }
        return best_;
    }

private:
    void offer_crossing(const SnapLine& one, const SnapLine& other) {
        const Vec3 closing = across(one.way, other.way);
        if (length_squared(closing) < 1e-6) return;
        const Vec3 gap = as_seen(lens_, other.point - one.point);
        const Vec3 run = one.way * (glm::dot(gap, closing) / length_squared(closing));
        const bool they_meet = glm::length(across(gap - run, other.way)) < metres_per_point(lens_, one.point) / 10;
        if (they_meet) offer(one.point + run, SnapRank::crossing, "a crossing");
    }

    const Lens& lens_;
    Vec2 place_;
    Ray ray_;
    Snap best_;
    Vec3 free_;
    SnapRank rank_ = SnapRank::none;
    double distance_ = infinity;
    std::vector<SnapLine> lines_;
};

}  // namespace

double ruler_reading(const Lens& lens, const Ruler& ruler) { return glm::length(as_seen(lens, ruler.to - ruler.from)); }

double protractor_reading(const Lens& lens, const Protractor& protractor) {
    const Vec3 first = as_seen(lens, protractor.from - protractor.at);
    const Vec3 second = as_seen(lens, protractor.to - protractor.at);
    return glm::degrees(std::atan2(glm::length(glm::cross(first, second)), glm::dot(first, second)));
}

std::string ruler_text(const Lens& lens, const Ruler& ruler) {
    // Lengths on a bench are read to the millimetre, and keep their zeros to say so.
    const double length = without_noise(ruler_reading(lens, ruler), lens.distance);
    return (length >= 0.1 && length < 10 ? fmt::format("{:.3f}", length) : label_number(length, 4)) + " m";
}

std::string protractor_text(const Lens& lens, const Protractor& protractor) {
    return fmt::format("{:.1f}°", protractor_reading(lens, protractor));
}

std::optional<BodyHit> pick_near(const Lens& lens, const Session& session, const Vec2& place) {
    constexpr double reach = 0.6 * snap_reach;
    const auto is_solid = [&](const std::optional<BodyHit>& hit) {
        return hit && !session.world().models()[hit->body].shape.is_plane();
    };
    const std::optional<BodyHit> direct = session.pick(ray_through(lens, place));
    if (is_solid(direct)) return direct;
    for (const Vec2 way : {Vec2(1, 0), {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {1, -1}, {-1, 1}, {-1, -1}}) {
        const std::optional<BodyHit> hit = session.pick(ray_through(lens, place + reach * way));
        if (is_solid(hit)) return hit;
    }
    return direct;
}

Snap snap_point(const Lens& lens, const Session& session, const Vec2& place, const Vec3& free,
                const std::optional<Vec3>& anchor) {
    constexpr std::size_t most_bodies_near = 40;  // in a pile there would be no end of edges
    Snapper snapper(lens, place, free);
    const Ray ray = ray_through(lens, place);
    std::size_t near = 0;
    for (BodyId id = 0; id < session.states().size() && near < most_bodies_near; ++id) {
        const Shape& shape = session.world().models()[id].shape;
        const Vec3& centre = session.states()[id].position;
        const double reach = shape.outer_radius() + snap_reach * metres_per_point(lens, centre);
        if (!shape.is_plane() && length_squared(across(centre - ray.origin, ray.direction)) > square(reach)) continue;
        if (!session.exists(id)) continue;
        ++near;
        const PlacedShape body = carom::place(shape, session.states()[id]);
        if (!shape.is_plane()) snapper.offer(centre, SnapRank::point, "the centre");
        switch (shape.kind) {
            case ShapeKind::sphere: snapper.offer_ball(body); break;
            case ShapeKind::box: snapper.offer_box(body); break;
            case ShapeKind::plane: snapper.offer_plane(body, anchor); break;
            case ShapeKind::cylinder:
            case ShapeKind::capsule: snapper.offer_rod(body); break;
            case ShapeKind::wedge:
            case ShapeKind::hull: snapper.offer_polyhedron(body); break;
        }
    }
    for (int axis = 0; anchor && axis < 3; ++axis) {
        const bool is_upright = lens.zenith[axis] != 0;
        snapper.offer_line(*anchor, Mat3(1)[axis], infinity, SnapRank::guide,
                           is_upright ? "the vertical" : "the horizontal");
    }
    return snapper.finish();
}

}  // namespace carom
