#include "solver/exact/impact_time.hpp"

#include "core/tolerances.hpp"

#include <algorithm>
#include <array>

namespace carom {
namespace {

// Well inside the touching distance, so that the points that arrive together are found together.
constexpr double arrival_gap = touching_distance / 16;
constexpr double longest_turn = 0.3;  // rad between looks, over which a body's spin is taken as nearly steady

// Each look works out a body's whole turn since the search began, so looks grow dearer. Once it has turned this far the
// search stops, the island is moved up to that time, and a new search begins from there.
constexpr double longest_search = 1;  // rad

// After this many looks the safe steps are taken to be crawling. Steps then cover at least a share of the thinner
// body, which is too little to pass through it. The share is larger when there is no point to aim at.
constexpr int patient_looks = 12;
constexpr double small_step_share = 0.005;
constexpr double blind_step_share = 0.05;

// Bounds on the closing acceleration. A point of a tumbling body has ω² r towards the axis, and up to ω² r more as the
// axis wanders. A turning normal adds the Coriolis term 2 ω v. Both have a margin, as ω changes between looks.
constexpr double centripetal_bound = 2.5;
constexpr double coriolis_bound = 3;
constexpr double least_edge_sine = 0.05;  // the normal of two edges swings without bound as they become parallel

constexpr std::array look_work{1, 3, 7};  // by how many of the two bodies have corners

constexpr int fresh_look_work = 5;
constexpr int most_bisections = 48;  // they narrow a step to the last digits of its time

// Of a step. Looking this far past its end keeps two contacts together when rounding puts one on each side of it.
constexpr double look_past_step = 1e-3;

// The first time at which gap − closing t − pressing t²/2 falls to zero.
double time_to_close(double gap, double closing, double pressing) {
    const double discriminant = square(closing) + 2 * pressing * gap;
    if (discriminant < 0) return infinity;
    if (closing > 0) return 2 * gap / (closing + std::sqrt(discriminant));
    return pressing > 0 ? (std::sqrt(discriminant) - closing) / pressing : infinity;
}

bool shows_all_points(const Shape& shape) { return shape.length == 0 && !shape.hull; }

// Whether two bodies in lasting contact may come to touch at parts that no point follows, as when a rim rolls on to a
// side. A search then also measures them anew, and allows them to overlap by only as much as a loaded contact may open.
bool may_touch_elsewhere(const IslandBody& a, const IslandBody& b) {
    const auto is_simple = [](const Shape& shape) { return shape.is_plane() || shape.kind == ShapeKind::sphere; };
    return !is_simple(a.now.shape) && !is_simple(b.now.shape) &&
           !(shows_all_points(a.now.shape) && shows_all_points(b.now.shape));
}

// Advances a pair by steps within which no gap can close. A look is one measurement of the pair at a trial time.
class ContactSearch {
public:
    ContactSearch(ExactIsland& island, ContactPoints& points, const IslandPair& pair)
        : island_(island), points_(points), pair_(pair), a_(island.bodies[pair.a]), b_(island.bodies[pair.b]) {
        const auto own = island.points_of(pair);
        if (std::ranges::any_of(own, &IslandPoint::lasting)) followed_ = own;
    }

    double run(double horizon) {
        double before = 0;
        double now = 0;
        double floor = 0;  // a smaller gap means that the search has gone too far
        for (int looks = 0; !island_.out_of_work(); ++looks) {
            const Look look = look_at(now);
            if (looks == 0) floor = std::min(look.gap, 0.0) - touching_distance / 2;
            if (look.gap < floor) return bisect(before, now, floor);
            if (look.arrived && (looks > 0 || pair_.clear)) return now;
            if (now >= horizon) break;
            if (now * look.spin > longest_search) return now;

            // Where the safe steps crawl, take small unsafe ones. The next look notices any overlap, and bisects.
            const bool crawls = looks >= patient_looks || look.arrived || look.blind;
            const double step = look.blind ? look.small_step : std::max(look.safe_step, crawls ? look.small_step : 0);
            if (!crawls && now + step > horizon && (has_sure_steps_ || look.gap > look.speed * (horizon - now))) break;
            before = now;
            now = std::min(now + step, horizon);
        }
        return infinity;
    }

private:
    struct Look {
        double gap = infinity;
        double safe_step = infinity;
        double small_step = 0;
        double spin = 0;
        double speed = 0;  // that no point of one passes against the other
        bool arrived = false;
        bool blind = false;  // touching rim to rim, with no point to go by
    };

    struct Turning {
        double speed = 0;
        double acceleration = 0;  // of a point of the body, for each metre from its centre
    };

    static Turning turning_of(const IslandBody& body, const MovingShape& shape) {
        if (!body.orientation_matters() || !body.turns) return {};
        const double driven = glm::length(body.torque) / body.inertia.least();
        const double speed = glm::length(shape.angular_velocity) + std::sqrt(longest_turn * driven) / 2;
        return {speed, centripetal_bound * square(speed) + driven};
    }

    double find_points(const MovingShape& a, const MovingShape& b, double time) {
        if (followed_.empty()) {
            island_.result.work += pair_.shape_work;
            return find_contact_points(a, b, touching_distance, points_);
        }
        points_.clear();
        double gap = infinity;
        for (const IslandPoint& point : followed_) {
            if (point.lasting) continue;
            const ContactPoint moved = follow_contact_point(point.contact, a_.now, b_.now, a, b);
            points_.add(moved);
            gap = std::min(gap, moved.gap);
        }
        if (!may_touch_elsewhere(a_, b_)) return gap;
        if (time == 0) return std::min(gap, pair_.loaded_reach());
        ContactPoints anew;
        island_.result.work += fresh_look_work + pair_.shape_work;
        const double first_gap =
            std::ranges::min(followed_, {}, [](const IslandPoint& point) { return point.contact.gap; }).contact.gap;
        return std::min(
            gap, find_contact_points(a, b, touching_distance, anew) - std::min(first_gap, 0.0) + pair_.loaded_reach());
    }

    Look look_at(double time) {
        island_.result.work += look_work[int{a_.orientation_matters()} + int{b_.orientation_matters()}] +
                               (tumble_work(a_, time) + tumble_work(b_, time)) / 2;
        const MovingShape a = shape_after(a_, time);
        const MovingShape b = shape_after(b_, time);
        const Turning turn_a = turning_of(a_, a);
        const Turning turn_b = turning_of(b_, b);
        const double spin = turn_a.speed + turn_b.speed;
        const Vec3 acceleration = a_.acceleration - b_.acceleration;
        const double still = island_.still_speed();

        Look look;
        look.gap = find_points(a, b, time);
        look.blind = points_.empty() && look.gap < infinity;
        look.spin = spin;
        if (spin > 0) look.safe_step = longest_turn / spin;
        const double span = std::min(look.safe_step, island_.settings->time_step);
        const double speed = glm::length(a.velocity - b.velocity) + glm::length(acceleration) * span;
        const double rim_speed = turn_a.speed * a.shape.outer_radius() + turn_b.speed * b.shape.outer_radius();
        const double thinnest =
            std::min(a.shape.inner_radius(), (b_.orientation_matters() ? b : a).shape.inner_radius());
        look.speed = speed + rim_speed;
        look.small_step = (look.blind ? blind_step_share : small_step_share) * thinnest / look.speed;

        for (const ContactPoint& contact : points_) {
            const double closing = closing_speed(contact, a, b);
            if (contact.gap <= touching_distance) {
                if (const double passing = skimming_time(contact, a, b, closing); passing > 0 && closing > still) {
                    look.safe_step = std::min(look.safe_step, passing);
                    continue;
                }
                look.arrived = look.arrived || (contact.gap <= arrival_gap && closing >= -still);
            }
            double pressing = glm::dot(acceleration, contact.normal);
            if (spin > 0) {
                const auto arm = [&](const IslandBody& body, const MovingShape& shape, ShapePart part) {
                    return contact.rolls(part) ? body.outer_radius : glm::length(contact.point - shape.position);
                };
                double turning = turn_a.acceleration * (arm(a_, a, contact.part_a) + speed * span) +
                                 turn_b.acceleration * (arm(b_, b, contact.part_b) + speed * span);
                const double normal_spin = (contact.feature != ContactFeature::corner_of_a ? turn_a.speed : 0) +
                                           (contact.feature != ContactFeature::corner_of_b ? turn_b.speed : 0);
                turning += coriolis_bound * normal_spin * (speed + rim_speed);
                if (contact.feature == ContactFeature::edges) {
                    turning /= std::max(least_edge_sine, glm::length(glm::cross(contact.edge_a, contact.edge_b)));
                }
                pressing += turning;
            }
            look.safe_step = std::min(look.safe_step, time_to_close(std::max(contact.gap, 0.0), closing, pressing));
        }
        return look;
    }

    // Finds the touch between `before`, when the gap was above `floor`, and `after`, when it was below.
    double bisect(double before, double after, double floor) {
        for (int halving = 0; halving < most_bisections; ++halving) {
            const double middle = (before + after) / 2;
            const Look look = look_at(middle);
            if (look.gap >= floor && (look.arrived || look.gap < floor + touching_distance / 4)) return middle;
            (look.gap < floor ? after : before) = middle;
        }
        return after;
    }

    ExactIsland& island_;
    ContactPoints& points_;
    const IslandPair& pair_;
    const IslandBody& a_;
    const IslandBody& b_;
    // A rim or a hull shows only some of the points that could land, so a search that comes near ends with a look.
    const bool has_sure_steps_ = shows_all_points(a_.now.shape) && shows_all_points(b_.now.shape);
    std::span<const IslandPoint> followed_;  // in lasting contact, the other corners are followed and not found anew
};

bool far_apart(const IslandBody& a, const IslandBody& b, double seconds) {
    Vec3 normal;
    const double gap = rough_gap(a, b, normal) - 2 * touching_distance;
    if (gap <= 0) return false;
    return time_to_close(gap, glm::dot(a.now.velocity - b.now.velocity, normal),
                         glm::dot(a.acceleration - b.acceleration, normal)) > seconds;
}

bool flies_freely(const IslandBody& body) {
    return body.acceleration == body.outside_acceleration && body.torque == Vec3(0);
}

}  // namespace

double time_to_next_contact(ExactIsland& island, double horizon) {
    const double rest_of_step = island.remaining() + look_past_step * island.settings->time_step;
    for (IslandPair& pair : island.pairs) {
        const IslandBody& a = island.bodies[pair.a];
        const IslandBody& b = island.bodies[pair.b];
        if (!pair.collides()) continue;
        if (pair.point_count > 0 && std::ranges::all_of(island.points_of(pair), &IslandPoint::lasting) &&
            !may_touch_elsewhere(a, b))
            continue;
        const bool free = pair.point_count == 0 && flies_freely(a) && flies_freely(b);
        if (pair.clear && free && !a.disturbed && !b.disturbed) continue;
        const double ahead = free ? rest_of_step : horizon;
        const double time = far_apart(a, b, ahead) ? infinity : ContactSearch(island, island.found, pair).run(ahead);
        pair.clear = free && time == infinity;
        horizon = std::min(horizon, time);
    }
    for (IslandBody& body : island.bodies) body.disturbed = false;
    island.result.work += static_cast<std::int64_t>(island.pairs.size() / 8);
    return horizon;
}

}  // namespace carom
