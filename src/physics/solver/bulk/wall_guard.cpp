#include "solver/bulk/wall_guard.hpp"

#include "collision/contact_points.hpp"
#include "core/assert.hpp"
#include "core/portable.hpp"
#include "core/tolerances.hpp"
#include "solver/common/workable_inertia.hpp"

namespace carom {
namespace {

constexpr double core_share = 0.5;  // of the inner radius
constexpr int most_advances = 12;   // only a glancing path needs more, and stopping it early is safe

// In radians: the longest turn between two looks at the walls, and the longest that one push gives.
constexpr double most_turn = 0.4;

// Half a turn takes eight legs, and a corner has three walls. After more the body stops where it is.
constexpr int most_legs = 12;

// A body is turned as well as moved in the first rounds of pushing. Moving alone is surer, and ends it.
constexpr int turning_rounds = 6;
constexpr int pushing_rounds = 12;

// As a share of the depth allowed: a push goes this much farther, so that a few are enough.
constexpr double overshoot = 0.2;

// As a share of the core: a path that goes in no deeper than this is only rounding.
constexpr double harmless_depth = 1e-6;

// As a share of the core: this near, it has reached the wall.
constexpr double near_enough = 0.01;

struct WallHit {
    double share = infinity;  // of the path
    Vec3 outward{0};
};

// A body that starts deeper than `core` may only not go deeper still.
WallHit first_touch(const PlacedShape& wall, const Vec3& start, const Vec3& path, double core) {
    SurfaceDistance now = distance_from(wall, start);
    const double least = std::min(core, now.distance);
    double share = 0;
    for (int advance = 1;; ++advance) {
        const double closing = -glm::dot(path, now.outward);
        const double room = now.distance - least;
        if (closing * (1 - share) <= std::max(room, 0.0) + harmless_depth * core) return {};
        share += std::max(room, 0.0) / closing;
        if (room < near_enough * core || advance == most_advances) return {share, now.outward};
        now = distance_from(wall, start + path * share);
    }
}

// Where a body is too deep in a wall.
struct Intrusion {
    Vec3 point{0};    // the mean of such points, weighted by how much too deep each is
    Vec3 normal{0};   // into the wall
    double mean = 0;  // of how much too deep they are
    double most = 0;
};

// One body on its way through the step.
class GuardedBody {
public:
    GuardedBody(const BulkTask& task, BodyId id, std::span<const NearWall> walls, GuardLog& log)
        : task_(task), id_(id), traits_(task.traits[id]), walls_(walls), log_(log), state_(task.states[id]) {}

    // `turn` is in the body's own axes. Returns whether any wall was in the way.
    bool follow(const BodyState& start, Vec3 turn) {
        Vec3 path = state_.position - start.position;
        state_.position = start.position;
        if (turn != Vec3(0)) turn_to(start.orientation);
        double left = 1;  // of the step
        for (int leg = 0; leg < most_legs && left > 0; ++leg) {
            const double share = std::min(most_turn / glm::length(turn), 1.0);
            const WallHit hit = move_by(path * share);
            const double done = share * std::min(hit.share, 1.0);
            if (turn != Vec3(0)) turn_to(state_.orientation * turn_by(turn * done));
            path *= 1 - done;
            turn *= 1 - done;
            left *= 1 - done;
            if (hit.share <= 1) path = across(path, hit.outward);
            if (push_out(task_.start_time + (1 - left) * task_.settings->time_step)) turn = Vec3(0);
        }
        return was_stopped_;
    }

    const BodyState& state() const { return state_; }

private:
    // The spin turns with the body, which keeps its energy.
    void turn_to(const Quat& orientation) {
        const Vec3 own = state_.angular_velocity * state_.orientation;
        state_.orientation = glm::normalize(orientation);
        state_.angular_velocity = state_.orientation * own;
    }

    // As far as the core can go.
    WallHit move_by(const Vec3& path) {
        WallHit first;
        for (const NearWall& wall : walls_) {
            const WallHit hit =
                first_touch(wall.shape->placed, state_.position, path, core_share * traits_.inner_radius);
            if (hit.share < first.share) first = hit;
        }
        state_.position += path * std::min(first.share, 1.0);
        if (first.share <= 1) was_stopped_ = true;
        return first;
    }

    Intrusion intrusion_into(const NearWall& wall) const {
        ContactPoints points;
        find_contact_points({place(task_.models[id_].shape, state_)}, {wall.shape->placed}, 0, points);
        const ContactPoint* deepest = std::ranges::min_element(points, {}, &ContactPoint::gap);
        if (points.empty() || !(-deepest->gap > wall.depth_allowed)) return {};
        const double aim = wall.depth_allowed - overshoot * guarded_depth * traits_.inner_radius;
        Intrusion found{.normal = deepest->normal, .most = -deepest->gap - aim};
        double sum = 0;
        for (const ContactPoint& point : points) {
            const double excess = std::max(-point.gap - aim, 0.0);
            found.point += (point.point - state_.position) * excess;
            found.mean += square(excess);
            sum += excess;
        }
        found.point = state_.position + found.point / sum;
        found.mean /= sum;
        return found;
    }

    // Returns whether the body took an impulse.
    bool push_out(double time) {
        bool was_struck = false;
        bool is_clear = false;
        for (int round = 0; round < pushing_rounds && !is_clear; ++round) {
            is_clear = true;
            for (const NearWall& wall : walls_) {
                const Intrusion found = intrusion_into(wall);
                if (found.most == 0) continue;
                is_clear = false;
                was_stopped_ = true;
                const InertiaTensor inertia = workable_inertia(task_.models[id_], least_bulk_inertia_share);
                const ImpactSide side =
                    impact_side(traits_.mass, inertia, state_, found.point, task_.settings->rotation);
                if (strike(side, found.normal, wall.shape->id, time)) was_struck = true;
                if (round < turning_rounds && traits_.turning_moves_surface && task_.settings->rotation) {
                    shove(side, found);
                } else {
                    move_by(found.normal * -found.most);
                }
            }
        }
        return was_struck;
    }

    // Moves and turns the body in the shares in which a push at that point would.
    void shove(const ImpactSide& side, const Intrusion& found) {
        const Vec3& normal = found.normal;
        const Vec3 turn = side.inverse_inertia * glm::cross(side.arm, normal);
        const double response = side.inverse_mass + turning_response(side.inverse_inertia, side.arm, normal, normal);
        const double push = std::min(found.mean / response, most_turn / glm::length(turn));
        turn_to(turn_by(turn * -push) * state_.orientation);
        move_by(normal * (-push * side.inverse_mass));
    }

    bool strike(const ImpactSide& side, const Vec3& normal, BodyId wall, double time) {
        const Settings& settings = *task_.settings;
        const double closing = glm::dot(side.point_velocity(), normal);
        if (!(closing > 0)) return false;

        // A slow touch is only stopped. Its friction is left to the next step's lasting contact.
        const bool is_impact = closing > std::max(settings.rest_speed, least_impact_speed);
        Coefficients pair =
            is_impact ? pair_coefficients(settings.contact, task_.models[id_].surface, task_.models[wall].surface)
                      : Coefficients{.e = 0, .f = 1};
        pair.f = impact_f(settings.law, pair.f);
        const LawKind law = impact_law(settings.law, LawForm::bulk).kind;
        const ImpactSolution solution = solve_impact(side, {}, normal, pair, law);
        if (!std::isfinite(length_squared(solution.impulse))) return false;
        const ImpactSide after = after_impulse(side, -solution.impulse);
        log_.losses.add(solution.impulse, normal, side.point_velocity(), after.point_velocity());
        if (is_impact) ++log_.impact_count;
        if (is_impact && task_.most_impact_records > 0) {
            log_.impacts.push_back(
                {.time = time,
                 .point = state_.position + side.arm,
                 .normal = normal,
                 .law = pair,
                 .rotation = settings.rotation,
                 .a = {id_, false, traits_.mass, traits_.inertia, state_, after.velocity, after.angular_velocity},
                 .b = {.id = wall, .is_static = true, .before = task_.states[wall]},
                 .solution = solution,
                 .law_used = law,
                 .law_chosen = settings.law,
                 .exact = false});
        }
        state_.velocity = after.velocity;
        state_.angular_velocity = after.angular_velocity;
        return true;
    }

    const BulkTask& task_;
    BodyId id_;
    const BodyTraits& traits_;
    std::span<const NearWall> walls_;
    GuardLog& log_;
    BodyState state_;
    bool was_stopped_ = false;
};

// Whether the body stays outside the plane that touches the wall nearest to where it started. Its surface strays from
// the straight line between its two ends by at most `bulge`.
bool stays_clear(const PlacedShape& wall, const Shape& shape, const BodyState& start, const BodyState& end,
                 double bulge, double depth_allowed) {
    const SurfaceDistance nearest = distance_from(wall, start.position);
    const double distance = nearest.distance;
    const Vec3& outward = nearest.outward;
    const double last_distance = distance + glm::dot(end.position - start.position, outward);
    if (std::min(distance, last_distance) > shape.outer_radius()) return true;
    return std::min(distance - extent_along(place(shape, start), -outward),
                    last_distance - extent_along(place(shape, end), -outward)) > bulge - depth_allowed;
}

}  // namespace

void WallGuard::guard(const BulkTask& task, const BulkEvents& events, BodyId id, const BodyState& start,
                      GuardLog& log) {
    const BodyTraits& traits = task.traits[id];
    CAROM_ASSERT(traits.moves);
    const Shape& shape = task.models[id].shape;
    BodyState& end = task.states[id];
    const double reach = traits.outer_radius;
    const double allowed = guarded_depth * traits.inner_radius;
    const Quat turn =
        traits.turning_moves_surface ? glm::conjugate(start.orientation) * end.orientation : Quat(1, 0, 0, 0);
    const Vec3 axis(turn.x, turn.y, turn.z);
    const FloatBox around =
        float_box({glm::min(start.position, end.position) - reach, glm::max(start.position, end.position) + reach});
    walls_.clear();
    bool is_threatened = false;
    task.static_bodies->for_each_near(around, scratch_, [&](const IndexedShape& wall) {
        if (events.are_joined(id, wall.id)) return;
        walls_.push_back({&wall, allowed});
        is_threatened = is_threatened || !stays_clear(wall.placed, shape, start, end, reach * (1 - turn.w), allowed);
    });
    if (!is_threatened) return;

    // One that was put into a wall parts from it gently, and may only not go deeper.
    for (NearWall& wall : walls_) {
        ContactPoints points;
        find_contact_points({place(shape, start)}, {wall.shape->placed}, 0, points);
        for (const ContactPoint& point : points) wall.depth_allowed = std::max(wall.depth_allowed, -point.gap);
    }
    const double sine = glm::length(axis);
    GuardedBody body(task, id, walls_, log);
    if (body.follow(start, sine > 0 ? axis * (2 * portable::atan2(sine, turn.w) / sine) : Vec3(0))) end = body.state();
}

}  // namespace carom
