// A convex polyhedron, worked out once from its points and then shared by every body that has it.
#pragma once

#include "collision/wide/hull_rows.hpp"
#include "core/inertia.hpp"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace carom {

// Every contact looks at every corner, so a hull of more would be slower than the round shape that it stands for.
inline constexpr std::size_t most_hull_points = std::size_t{2} * most_corner_rows;

// All but `given` counts from its centre of mass.
struct Hull {
    struct Face {
        Vec3 normal{0};     // outward
        double height = 0;  // of its plane, along the normal
        std::uint16_t first = 0;
        std::uint16_t count = 0;
    };

    // From a corner of a face to the next.
    struct Edge {
        Vec3 way{0};  // unit
        double length = 0;
    };

    // A face at one of its corners.
    struct Fan {
        std::uint16_t face = 0;
        std::uint16_t previous = 0;  // the corners before and after this one
        std::uint16_t next = 0;
        std::uint16_t edge = 0;  // that leads to the next
    };

    std::vector<Vec3> given;  // the points that it was made from, for saving
    Vec3 size{0};             // of the box around those

    std::vector<Vec3> corners;
    std::vector<Face> faces;
    std::vector<std::uint16_t> outlines;   // each face's corners, anticlockwise from outside
    std::vector<Edge> edges;               // in the same order
    std::vector<Fan> fans;                 // in the order of the corners
    std::vector<std::uint16_t> first_fan;  // by corner, and one more for the end

    // The same in floats: see HullRows.
    std::vector<HullRow<float>> corner_rows;
    std::vector<HullRow<float>> fan_rows;
    std::vector<HullFaceRows> face_rows;

    double volume = 0;
    InertiaTensor solid;  // for a mass of 1
    Vec3 shell{0};        // the same over its surface, about its own axes
    double outer_radius = 0;
    double inner_radius = 0;
    double warp = 0;  // how far a corner may lie behind its face's plane, as points that were rounded do

    std::span<const std::uint16_t> outline(const Face& face) const { return {&outlines[face.first], face.count}; }
    std::span<const Fan> fans_at(std::size_t corner) const {
        return std::span(fans).subspan(first_fan[corner], first_fan[corner + 1] - first_fan[corner]);
    }

    HullRows rows() const {
        return {corner_rows.data(), fan_rows.data(), first_fan.data(), face_rows.data(),
                static_cast<std::uint32_t>(corner_rows.size())};
    }

    // The face on the other side of the edge that leads on from a corner. Slivers that were dropped may leave none.
    std::uint16_t face_beside(std::size_t corner, const Fan& fan) const {
        for (const Fan& other : fans_at(corner)) {
            if (other.previous == fan.next) return other.face;
        }
        return fan.face;
    }

    // The corner that lies farthest along a direction.
    std::size_t leading_corner(const Vec3& direction) const {
        std::size_t best = 0;
        double farthest = -infinity;
        for (std::size_t i = 0; i < corners.size(); ++i) {
            const double along = glm::dot(corners[i], direction);
            best = along > farthest ? i : best;
            farthest = along > farthest ? along : farthest;
        }
        return best;
    }
};

// Why these points make no hull, if they do not: they are too few or too many, or have no volume between them.
std::optional<std::string> problem_with_hull(std::span<const Vec3> points);

// The points must have no such problem.
std::shared_ptr<const Hull> convex_hull(std::span<const Vec3> points);

}  // namespace carom
