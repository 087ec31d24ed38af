// The nearest points of two convex shapes that are apart are found from their support points alone (Gilbert, Johnson
// and Keerthi, "A Fast Procedure for Computing the Distance Between Complex Objects", 1988). That fails for shapes that
// touch, which is when it matters. So they are first made to be apart: either shrunk a little, or moved apart along the
// best direction so far, which gives a better one.
#include "collision/separation.hpp"

#include "collision/shapes/geometry.hpp"

#include <algorithm>
#include <array>
#include <optional>

namespace carom {
namespace {

constexpr int most_supports = 48;

// The search ends when the distance is known to this share.
constexpr double rough_distance_share = 1e-3;
constexpr double fine_distance_share = 1e-5;

// Shapes that still overlap are shrunk again by this many times more, until they have lost most of their thickness.
constexpr double deeper_shrinking = 6;
constexpr double least_shrunk_share = 0.1;

// Refining holds the shapes apart by this share of the smaller one. Less would leave the normal to rounding.
constexpr double held_apart_share = 1e-5;
constexpr int most_refinements = 12;

// What the search sees of a shape. Of a capsule, that is only the line inside it.
class ConvexCore {
public:
    ConvexCore(const PlacedShape& placed, const Vec3& origin, double shrinking)
        : shape_(placed.shape), axes_(placed.axes), centre_(placed.centre() - origin) {
        // A hull shrinks alike in all directions, or a sharp corner could stray outside it.
        const Vec3 half = shape_.hull ? Vec3(shape_.hull->inner_radius) : shape_.half;
        if (shape_.kind != ShapeKind::capsule) scale_ = glm::max(1.0 - shrinking / half, least_shrunk_share);
    }

    Vec3 support(const Vec3& direction) const {
        if (shape_.kind == ShapeKind::capsule)
            return centre_ + axes_[1] * std::copysign(shape_.length / 2, glm::dot(direction, axes_[1]));
        const Vec3 own = direction * axes_ * scale_;
        const Vec3 point = shape_.hull                          ? PolyhedronGeometry::support(shape_, own)
                           : shape_.kind == ShapeKind::cylinder ? CylinderGeometry::support(shape_, own)
                                                                : BoxGeometry::support(shape_, own);
        return centre_ + axes_ * (point * scale_);
    }

private:
    const Shape& shape_;
    const Mat3& axes_;
    Vec3 centre_;
    Vec3 scale_{1};
};

// Up to four points of b less points of a, and the point of their hull that is nearest to zero.
class Simplex {
public:
    struct Nearest {
        Vec3 point{infinity};
        std::array<double, 4> weights{};
    };

    // Returns false if that brings it no nearer.
    bool add(const Vec3& difference, const Vec3& on_b) {
        points_[count_] = difference;
        on_b_[count_] = on_b;
        const Nearest found = count_ == 0   ? Nearest{difference, {1}}
                              : count_ == 1 ? on_edge(0, 1)
                              : count_ == 2 ? on_triangle(0, 1, 2)
                                            : on_tetrahedron();
        if (!(length_squared(found.point) < length_squared(nearest_.point))) return false;
        nearest_.point = found.point;
        const int tried = count_ + 1;
        count_ = 0;
        for (int i = 0; i < tried; ++i) {
            if (found.weights[i] <= 0) continue;
            points_[count_] = points_[i];
            on_b_[count_] = on_b_[i];
            nearest_.weights[count_++] = found.weights[i];
        }
        return true;
    }

    const Vec3& nearest() const { return nearest_.point; }

    Vec3 point_of_b() const {
        Vec3 sum(0);
        for (int i = 0; i < count_; ++i) sum += on_b_[i] * nearest_.weights[i];
        return sum;
    }

private:
    static void keep_nearer(Nearest& best, const Nearest& other) {
        if (length_squared(other.point) < length_squared(best.point)) best = other;
    }

    Nearest on_edge(int i, int k) const {
        const Vec3 edge = points_[k] - points_[i];
        const double along = -glm::dot(points_[i], edge);
        const double whole = length_squared(edge);
        const double share = along <= 0 ? 0 : along >= whole ? 1 : along / whole;
        Nearest found{points_[i] + share * edge};
        found.weights[i] = 1 - share;
        found.weights[k] = share;
        return found;
    }

    // The newest point, k, is always part of the answer.
    Nearest on_triangle(int i, int j, int k) const {
        const Vec3 to_i = points_[i] - points_[k];
        const Vec3 to_j = points_[j] - points_[k];
        const Vec3 normal = glm::cross(to_i, to_j);
        const double whole = length_squared(normal);
        const Vec3 lever = glm::cross(points_[k], normal);
        const double of_i = glm::dot(lever, to_j);
        const double of_j = -glm::dot(lever, to_i);
        Nearest found;
        if (of_i > 0 && of_j > 0 && of_i + of_j < whole) {
            found.point = normal * (glm::dot(normal, points_[k]) / whole);
            found.weights[i] = of_i / whole;
            found.weights[j] = of_j / whole;
            found.weights[k] = 1 - found.weights[i] - found.weights[j];
            return found;
        }
        found = on_edge(i, k);
        keep_nearer(found, on_edge(j, k));
        return found;
    }

    Nearest on_tetrahedron() const {
        Nearest found;
        bool holds_zero = true;
        for (int left_out = 0; left_out < 3; ++left_out) {
            const int i = (left_out + 1) % 3;
            const int j = (left_out + 2) % 3;
            const Vec3 normal = glm::cross(points_[i] - points_[3], points_[j] - points_[3]);
            if (glm::dot(normal, points_[left_out] - points_[3]) * glm::dot(normal, points_[3]) < 0) continue;
            holds_zero = false;
            keep_nearer(found, on_triangle(i, j, 3));
        }
        return holds_zero ? Nearest{Vec3(0), {0, 0, 0, 1}} : found;
    }

    std::array<Vec3, 4> points_{};
    std::array<Vec3, 4> on_b_{};
    int count_ = 0;
    Nearest nearest_;
};

// Nothing if the two overlap.
std::optional<Separation> nearest_points(const ConvexCore& a, const ConvexCore& b, Vec3 direction, double error_share) {
    Simplex simplex;
    bool are_apart = false;
    for (int step = 0; step < most_supports; ++step) {
        const Vec3 on_b = b.support(-direction);
        const Vec3 difference = on_b - a.support(direction);
        const double ahead = glm::dot(difference, direction);
        are_apart = are_apart || ahead > 0;
        if (step > 0 && ahead >= (1 - error_share) * length_squared(direction)) break;
        if (!simplex.add(difference, on_b)) break;
        direction = simplex.nearest();
        if (direction == Vec3(0)) return std::nullopt;
    }
    const double distance = glm::length(direction);
    if (!are_apart || !(distance > 0 && distance < infinity)) return std::nullopt;
    return Separation{direction / distance, distance, simplex.point_of_b()};
}

}  // namespace

Separation rough_separation(const PlacedShape& a, const PlacedShape& b, double depth, const Vec3& guess) {
    const auto along = [&](const Vec3& normal, const Vec3& near_b) {
        const double start_of_b = glm::dot(b.position - near_b, normal) - extent_along(b, -normal);
        const double end_of_a = glm::dot(a.position - near_b, normal) + extent_along(a, normal);
        return Separation{normal, start_of_b - end_of_a, near_b + start_of_b * normal};
    };
    const double rounding = a.shape.rounding_radius() + b.shape.rounding_radius();
    const double thickest = std::max(a.shape.inner_radius(), b.shape.inner_radius());
    for (double deepest = std::max(depth, rounding); deepest < deeper_shrinking * (thickest + rounding);
         deepest *= deeper_shrinking) {
        const double shrinking = deepest - rounding;
        const auto found = nearest_points(ConvexCore(a, a.position, shrinking), ConvexCore(b, a.position, shrinking),
                                          guess, rough_distance_share);
        if (found) return along(found->normal, a.position + found->on_b);
    }
    // Their very middles overlap.
    const Separation out_of_a = along(distance_from(a, b.centre()).outward, b.centre());
    const Separation into_b = along(-distance_from(b, a.centre()).outward, a.centre());
    return out_of_a.gap >= into_b.gap ? out_of_a : into_b;
}

Separation refined_separation(const PlacedShape& a, const PlacedShape& b, const Vec3& guess) {
    const double rounding = a.shape.rounding_radius() + b.shape.rounding_radius();
    const double held_apart = held_apart_share * std::min(a.shape.outer_radius(), b.shape.outer_radius());
    const ConvexCore core_a(a, a.position, 0);
    Separation best{guess, separation_along(a, b, guess), support_point(b, -guess)};
    for (int round = 0; round < most_refinements; ++round) {
        const Vec3 origin = a.position - best.normal * std::max(held_apart - rounding - best.gap, 0.0);
        const auto found = nearest_points(core_a, ConvexCore(b, origin, 0), best.normal, fine_distance_share);
        if (!found) break;
        const double gap = separation_along(a, b, found->normal);
        const double gain = gap - best.gap;
        best.on_b = origin + found->on_b - found->normal * b.shape.rounding_radius();
        if (gain > 0) best = {found->normal, gap, best.on_b};
        if (gain <= fine_distance_share * (held_apart + std::abs(gap))) break;
    }
    return best;
}

}  // namespace carom
