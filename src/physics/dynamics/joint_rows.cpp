#include "dynamics/joint_rows.hpp"

#include "core/portable.hpp"

#include <algorithm>

namespace carom {
namespace {

constexpr double least_stop_share = 0.1;  // of the inner radius
constexpr double spool_stop_radii = 1.5;  // the rope then still leaves at a clear angle
constexpr double least_tangent_share =
    0.1;  // of a spool's radius; it keeps the row finite where the rope has no tangent

// Where two points coincide, any direction will do.
Vec3 direction_of(const Vec3& offset, double length) { return length > 0 ? offset / length : Vec3(0, -1, 0); }

class RowMaker {
public:
    RowMaker(const JointAnchors& anchors, const JoinedStates& bodies, JointRows& made)
        : anchors_(anchors),
          bodies_(bodies),
          made_(made),
          arm_a_(bodies.a.orientation * anchors.on_a),
          arm_b_(bodies.b.orientation * anchors.on_b),
          apart_(bodies.a.position - bodies.b.position + (arm_a_ - arm_b_)) {}

    // `way` is 1 for a row that pulls, and −1 for one that pushes.
    void distance(RowKind kind, double way) {
        const double length = glm::length(apart_);
        const Vec3 normal = way * direction_of(apart_, length);
        add({.kind = kind,
             .jacobian = {arm_a_, arm_b_, normal},
             .normal = normal,
             .gap = way * (anchors_.length - length),
             .span = length});
    }

    // The rope in use is the straight part and the arc up to it. Its gradient is the row, so that no energy is made
    // even where the rope leaves the spool's plane. In that plane it lies along the rope.
    void wound_rope(double stop) {
        JointAnchors now = anchors_;
        unwind(now, bodies_);
        const Quat& turn = bodies_.a.orientation;
        const Vec3 end = glm::conjugate(turn) * (arm_a_ - apart_);
        const Vec3 straight = end - now.on_a;
        const Vec3 level(straight.x, 0, straight.z);
        const double length = glm::length(straight);
        const double tangent =
            std::max(glm::length(level), least_tangent_share * portable::hypot(now.on_a.x, now.on_a.z));
        const Vec3 gradient = direction_of(level, glm::length(level)) +
                              (tangent / std::max(length, tangent) - 1) / tangent * Vec3(end.x, 0, end.z) +
                              Vec3(0, straight.y / std::max(length, tangent), 0);
        const double slope = glm::length(gradient);
        const Vec3 along = direction_of(gradient, slope);
        const Vec3 normal = -(turn * along);
        add({.kind = RowKind::limit,
             .jacobian = {turn * (end - glm::dot(straight, along) * along), arm_b_, normal},
             .normal = normal,
             .gap = (now.length - length) / slope,
             .span = length});

        const Vec3 hub(0, now.on_a.y, 0);
        const double reach = glm::distance(end, hub);
        const Vec3 inward = turn * direction_of(end - hub, reach);
        add({.kind = RowKind::limit,
             .is_stop = true,
             .jacobian = {turn * hub, arm_b_, inward},
             .normal = inward,
             .gap = reach - stop,
             .span = reach});
    }

    void pulley(const JointModel& model, const JointStops& stops) {
        const Vec3 from_a = bodies_.a.position - model.over_a + arm_a_;
        const Vec3 from_b = bodies_.b.position - model.over_b + arm_b_;
        const double length_a = glm::length(from_a);
        const double length_b = glm::length(from_b);
        const Vec3 out_a = direction_of(from_a, length_a);
        const Vec3 out_b = direction_of(from_b, length_b);
        using enum JointSide;
        const auto limit = [&](JointSide first, JointSide second, const Jacobian& jacobian, const Vec3& normal,
                               double gap, double span) {
            add({RowKind::limit, first, second, second == world, jacobian, normal, gap, span});
        };
        if (has_wheel(model)) {
            limit(a, wheel, {arm_a_, Vec3(0), {1, 0, 0}}, out_a, anchors_.side_a - length_a, length_a);
            limit(b, wheel, {arm_b_, Vec3(0), {-1, 0, 0}}, out_b, anchors_.length - anchors_.side_a - length_b,
                  length_b);
        } else {
            limit(a, b, {arm_a_, arm_b_, -out_b}, out_a, anchors_.length - length_a - length_b,
                  std::min(length_a, length_b));
        }
        limit(a, world, {arm_a_, Vec3(0), -out_a}, -out_a, length_a - stops.a, length_a);
        limit(b, world, {arm_b_, Vec3(0), -out_b}, -out_b, length_b - stops.b, length_b);
    }

    void point() {
        for (const Vec3& normal : {Vec3(1, 0, 0), Vec3(0, 1, 0), Vec3(0, 0, 1)})
            add({.jacobian = {arm_a_, arm_b_, normal}, .normal = normal, .gap = -glm::dot(apart_, normal)});
    }

    // The line is fixed in b, and a's point runs along it.
    void line(const JointRow* earlier) {
        for (const Vec3& normal : across_axis(axis_of_b(), earlier))
            add({.jacobian = {arm_a_, arm_b_ + apart_, normal}, .normal = normal, .gap = -glm::dot(apart_, normal)});
    }

    void axis(const JointRow* earlier) {
        const Vec3 of_b = axis_of_b();
        const Vec3 tilt = glm::cross(of_b, bodies_.a.orientation * anchors_.axis);
        for (const Vec3& normal : across_axis(of_b, earlier)) add_angular(normal, tilt);
    }

    void orientation() {
        const Quat turn = bodies_.a.orientation * anchors_.rest * glm::conjugate(bodies_.b.orientation);
        const Vec3 twist = (turn.w < 0 ? -2.0 : 2.0) * Vec3(turn.x, turn.y, turn.z);
        for (const Vec3& normal : {Vec3(1, 0, 0), Vec3(0, 1, 0), Vec3(0, 0, 1)}) add_angular(normal, twist);
    }

private:
    void add(const JointRow& row) { made_.rows[made_.count++] = row; }

    void add_angular(const Vec3& normal, const Vec3& error) {
        add({.jacobian = {Vec3(0), Vec3(0), normal, true}, .normal = normal, .gap = -glm::dot(error, normal)});
    }

    Vec3 axis_of_b() const { return bodies_.b.orientation * (glm::conjugate(anchors_.rest) * anchors_.axis); }

    static std::array<Vec3, 2> across_axis(const Vec3& axis, const JointRow* earlier) {
        constexpr double least_kept = 0.25;  // of the square of the earlier direction
        const Vec3 kept = earlier != nullptr ? across(earlier->normal, axis) : Vec3(0);
        const Vec3 first = length_squared(kept) > least_kept ? glm::normalize(kept) : any_perpendicular(axis);
        return {first, glm::cross(axis, first)};
    }

    const JointAnchors& anchors_;
    const JoinedStates& bodies_;
    JointRows& made_;
    Vec3 arm_a_;
    Vec3 arm_b_;
    Vec3 apart_;  // from b's point to a's
};

}  // namespace

JointRows joint_rows(const JointModel& model, const JointAnchors& anchors, const JoinedStates& bodies,
                     const JointStops& stops, const JointRows* earlier) {
    JointRows made;
    RowMaker make(anchors, bodies, made);
    const auto next_earlier = [&] {
        return earlier != nullptr && earlier->count > 0 ? &earlier->rows[made.count] : nullptr;
    };
    switch (model.kind) {
        case JointKind::rod: make.distance(RowKind::equality, 1); break;
        case JointKind::rope: model.wound ? make.wound_rope(stops.a) : make.distance(RowKind::limit, 1); break;
        case JointKind::spring:
            make.distance(model.push_only ? RowKind::limit : RowKind::equality, model.push_only ? -1 : 1);
            break;
        case JointKind::pulley: make.pulley(model, stops); break;
        case JointKind::ball: make.point(); break;
        case JointKind::hinge:
            make.point();
            make.axis(next_earlier());
            break;
        case JointKind::slider:
            make.line(next_earlier());
            make.orientation();
            break;
        case JointKind::weld:
            make.point();
            make.orientation();
            break;
    }
    return made;
}

JointStops joint_stops(const JointModel& model, const JointAnchors& anchors, const JoinedStates& bodies,
                       double radius_a, double radius_b) {
    if (model.kind != JointKind::pulley && !model.wound) return {};
    const JointPlace place = place_of(model, anchors, bodies);
    if (model.wound) {
        const Vec3 hub = point_in_world(bodies.a, {0, anchors.on_a.y, 0});
        return {std::min(spool_stop_radii * portable::hypot(anchors.on_a.x, anchors.on_a.z),
                         glm::distance(hub, place.point_b))};
    }
    const auto stop = [](double radius, const Vec3& anchor, double distance) {
        return std::min(std::max(radius - glm::length(anchor), least_stop_share * radius), distance);
    };
    return {stop(radius_a, anchors.on_a, glm::distance(place.point_a, model.over_a)),
            stop(radius_b, anchors.on_b, glm::distance(place.point_b, model.over_b))};
}

void unwind(JointAnchors& anchors, const JoinedStates& bodies) {
    const Vec3 from = anchors.on_a;
    const Vec3 to = leaving_point(anchors, point_in_body(bodies.a, point_in_world(bodies.b, anchors.on_b)));
    const double wound_on = anchors.hand * portable::atan2(glm::cross(from, to).y, from.x * to.x + from.z * to.z);
    anchors.length -= portable::hypot(from.x, from.z) * wound_on;
    anchors.on_a = to;
}

}  // namespace carom
