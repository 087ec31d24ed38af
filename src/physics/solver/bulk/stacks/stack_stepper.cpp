#include "solver/bulk/stacks/stack_stepper.hpp"

#include "core/tolerances.hpp"
#include "dynamics/free_flight.hpp"
#include "solver/bulk/bulk_events.hpp"
#include "solver/bulk/bulk_records.hpp"
#include "solver/common/workable_inertia.hpp"

#include <functional>
#include <numbers>
#include <utility>

namespace carom {
namespace {

constexpr int fixed_body = StackProblem::fixed;

// A stack takes this many sub-steps, or fewer if they would come to more work than it may have, in layers of a plain
// stack. The deeper it is, the worse its springs would do, and so the more it may have.
constexpr double most_stack_sub_steps = 4;
constexpr double least_stack_work = 100;
constexpr double work_per_layer = 12;
constexpr double most_stack_work = 1000;

// Contacts that were left out may be taken in this often in a sub-step, and may multiply the work by this.
constexpr int most_intakes = 3;
constexpr double growth_of_work = 3;

// Speeds are found to within this many of the thinnest body's inner radii in a sub-step, or in the time that it takes
// to fall by about one.
constexpr double speed_tolerance = 3e-3;

// These are in inner radii. A gap counts as closed below the first. Soft contacts sink by up to the second, which is
// left as it is. No body has room in a gap below the third. A contact that was left out may overlap by the last.
constexpr double closed_gap = 0.02;
constexpr double kept_overlap = 0.02;
constexpr double narrow_gap = 1.5;
constexpr double spare_overlap = 0.2;

// The method has no use for an endless μ, and this much holds anything that lies in a stack.
constexpr double greatest_mu = 20;

// Corners belong to a manifold's patch if their normals agree to 8°. Within this share of the outer radius, two are
// one.
constexpr double same_patch_cosine = 0.99;
constexpr double same_corner_share = 0.01;

// Friction above this share of its limit is recorded as sliding.
constexpr double sliding_share = 0.99;

// How nearly some face of the body looks along the normal.
double squareness(const PlacedShape& body, const Vec3& normal) {
    if (body.shape.kind == ShapeKind::sphere) return 0;
    const Vec3 own = glm::abs(normal * body.axes);
    return std::max({own.x, own.y, own.z});
}

// Boxes that are turned against each other meet on up to eight corners, of which a manifold keeps four. As they tilt,
// the others would cut through a sheet. This finds them all, with b where the manifold has it, or else none.
void find_whole_patch(const PlacedShape& a, PlacedShape b, const ManifoldRow<float>& head, ContactPoints& patch) {
    if (a.shape.kind != ShapeKind::box || b.shape.kind != ShapeKind::box) return;
    b.position = a.position + to_doubles(head.offset);
    const double radius = a.shape.outer_radius();
    ContactPoints corners;
    find_contact_points({a}, {b}, radius, corners);
    for (const ContactPoint& corner : corners) {
        if (glm::dot(corner.normal, to_doubles(head.normal)) < same_patch_cosine) return patch.clear();
        const auto is_near = [&](const ContactPoint& kept) {
            return length_squared(kept.point - corner.point) < square(same_corner_share * radius);
        };
        if (std::ranges::none_of(patch, is_near)) patch.add(corner);
    }
}

// A round body's surface stays as it is while it turns about its axis, so a point of contact does not go round with it.
Mat3 turn_of_surface(const Shape& shape, const Quat& from, const Quat& to) {
    if (shape.kind == ShapeKind::sphere) return Mat3(1);
    if (shape.kind != ShapeKind::cylinder && shape.kind != ShapeKind::capsule)
        return glm::mat3_cast(to * glm::conjugate(from));
    const Vec3 before = from * Vec3(0, 1, 0);
    const Vec3 after = to * Vec3(0, 1, 0);
    return glm::mat3_cast(glm::normalize(Quat(1 + glm::dot(before, after), glm::cross(before, after))));
}

// A column of n loose bodies that lands shares the blow among ever more and smaller impacts. Its rebound falls as
// (n − 1)(1 − e) grows, and is gone by about π (S. Luding et al., "Studies of Columns of Beads under External
// Vibrations", 1994).
double rebound_of(int count, double e) {
    return e * std::clamp(1 - (count - 1) * (1 - e) / std::numbers::pi, 0.0, 1.0);
}

}  // namespace

StackStepper::Pair StackStepper::pair_for(const StackContact& contact) const {
    const BulkTask& task = *task_;
    const ManifoldRow<float>& head = contact.manifold->head;
    const Vec3 normal = glm::normalize(to_doubles(head.normal));
    const PlacedShape a = place(task.models[contact.a].shape, task.states[contact.a]);
    const PlacedShape b = place(task.models[contact.b].shape, task.states[contact.b]);
    const bool b_moves = task.traits[contact.b].moves;
    Pair pair{.contact = contact,
              .a = places_[contact.a],
              .b = b_moves ? places_[contact.b] : fixed_body,
              .has_face_on_a = b_moves && squareness(a, normal) > squareness(b, normal),
              .count = 0,
              .normal = normal,
              .arms = {},
              .gaps = {},
              .law = pair_coefficients(task.settings->contact, task.models[contact.a].surface,
                                       task.models[contact.b].surface)};
    const PlacedShape& carrier = pair.has_face_on_a ? b : a;
    const Vec3 outward = pair.has_face_on_a ? -normal : normal;
    const Vec3 to_face = b_moves ? (pair.has_face_on_a ? a : b).position - carrier.position : -a.position;
    const auto add = [&](const Vec3& arm, double gap) {
        if (gap < 0) gap = std::min(gap + kept_overlap * head.size, 0.0);
        pair.arms[pair.count] = arm;
        pair.gaps[pair.count++] = gap - glm::dot(outward, to_face - arm);
    };
    ContactPoints patch;
    if (b_moves && head.point_count == most_points) find_whole_patch(a, b, head, patch);
    if (patch.size() > most_points && patch.size() <= most_pair_points) {
        const Vec3 origin = a.position + (pair.has_face_on_a ? to_doubles(head.offset) : Vec3(0));
        const double ahead = glm::dot(b.position - a.position - to_doubles(head.offset), normal);
        for (const ContactPoint& corner : patch)
            add((pair.has_face_on_a ? corner.on_b() : corner.on_a()) - origin, corner.gap + ahead);
        return pair;
    }
    for (std::uint32_t i = 0; i < static_cast<std::uint32_t>(head.point_count); ++i) {
        auto [arm, gap] = point_of(*contact.manifold, i);
        if (pair.has_face_on_a) arm -= to_doubles(head.offset);

        // A manifold's point lies half way across its gap.
        if (gap > closed_gap * head.size)
            arm -= outward * std::max(distance_from(carrier, carrier.position + arm).distance, 0.0);
        add(arm, gap);
    }
    return pair;
}

Vec3 StackStepper::normal_of(const Pair& pair) const {
    return pair.b == fixed_body ? pair.normal : bodies_[pair.has_face_on_a ? pair.a : pair.b].turn * pair.normal;
}

StackStepper::Touch StackStepper::touch_of(const Pair& pair, const Vec3& normal, std::uint32_t point) const {
    const Body& carrier = bodies_[pair.has_face_on_a ? pair.b : pair.a];
    const Vec3 at = carrier.state.position + carrier.turn * pair.arms[point];
    if (pair.has_face_on_a) return {at, pair.gaps[point] + glm::dot(normal, at - bodies_[pair.a].state.position)};
    const Vec3 face = pair.b == fixed_body ? Vec3(0) : bodies_[pair.b].state.position;
    return {at, pair.gaps[point] + glm::dot(normal, face - at)};
}

// A fast sheet is paired with dozens that it can never reach. Of the spare contacts that are wanted, this takes in only
// each body's nearest above and below, and those that leave no room for a body between. Returns whether there were any.
template <class Wanted>
bool StackStepper::take_in(const Wanted& is_wanted) {
    const auto wanted = std::partition(spare_.begin(), spare_.end(), std::not_fn(is_wanted));
    const auto faces_of = [&](const StackContact& contact) {
        const int upward = glm::dot(to_doubles(contact.manifold->head.normal), up_) > 0 ? 1 : 0;
        const int of_a = 2 * places_[contact.a] + upward;
        return std::array{of_a, task_->traits[contact.b].moves ? 2 * places_[contact.b] + 1 - upward : of_a};
    };
    const auto gap_of = [](const StackContact& contact) { return contact.manifold->points[0].first_value; };
    nearest_.assign(2 * bodies_.size(), std::numeric_limits<float>::max());
    for (const StackContact& contact : std::span(wanted, spare_.end())) {
        for (const int face : faces_of(contact)) nearest_[face] = std::min(nearest_[face], gap_of(contact));
    }
    const auto taken = std::partition(wanted, spare_.end(), [&](const StackContact& contact) {
        const double room = gap_of(contact) - narrow_gap * contact.manifold->head.size;
        return std::ranges::all_of(faces_of(contact), [&](int face) { return room > nearest_[face]; });
    });
    if (taken == spare_.end()) return false;
    for (const StackContact& contact : std::span(taken, spare_.end())) pairs_.push_back(pair_for(contact));
    spare_.erase(taken, spare_.end());

    // They were found in an order that follows the whole scene.
    std::ranges::sort(pairs_, {}, [](const Pair& pair) { return std::pair(pair.a, pair.contact.b); });
    return true;
}

bool StackStepper::take_in_crossed() {
    const auto shift_of = [&](BodyId id, const Vec3& arm) {
        if (!task_->traits[id].moves) return Vec3(0);
        const Body& body = bodies_[places_[id]];
        return body.state.position - task_->states[id].position + body.turn * arm - arm;
    };
    return take_in([&](const StackContact& contact) {
        const ManifoldRow<float>& head = contact.manifold->head;
        for (std::uint32_t i = 0; i < static_cast<std::uint32_t>(head.point_count); ++i) {
            const auto [arm, gap] = point_of(*contact.manifold, i);
            const Vec3 closed = shift_of(contact.a, arm) - shift_of(contact.b, arm - to_doubles(head.offset));
            if (gap + spare_overlap * head.size < glm::dot(closed, to_doubles(head.normal))) return true;
        }
        return false;
    });
}

// Sets up the problem for the bodies as they are, with `gain` added to their velocities.
// set_point(pair, index, gap, normal, point) gives each point its limit,
// and returns whether it takes part. The slip that it is given is the present velocity there.
template <class Visit>
void StackStepper::pose(const Vec3& gain, const Visit& set_point) {
    const double turns = task_->settings->rotation ? 1 : 0;
    problem_.bodies.clear();
    problem_.links.clear();
    problem_.points.clear();
    linked_pairs_.clear();
    for (std::size_t i = 0; i < bodies_.size(); ++i) {
        const BodyState& state = bodies_[i].state;
        problem_.bodies.push_back({task_->traits[ids_[i]].mass,
                                   world_tensor(inertias_[i].frame(state.orientation), inertias_[i].moments),
                                   {state.velocity + gain, state.angular_velocity},
                                   {}});
    }
    for (std::uint32_t index = 0; index < pairs_.size(); ++index) {
        Pair& pair = pairs_[index];
        const Vec3& centre = bodies_[pair.a].state.position;
        const auto first = static_cast<std::uint32_t>(problem_.points.size());
        StackProblem::Link link{
            pair.a,          pair.b, pair.b == fixed_body ? Vec3(0) : (bodies_[pair.b].state.position - centre) * turns,
            normal_of(pair), 0,      {first, first}};
        const Motion motion = relative_motion(link, [&](int body) { return problem_.bodies[body].free; });
        double fastest_slip = 0;
        for (std::uint32_t i = 0; i < pair.count; ++i) {
            const Touch touch = touch_of(pair, link.normal, i);
            const Vec3 arm = (touch.point - centre) * turns;
            StackProblem::Point point{arm, 0, velocity_at(motion, arm)};
            fastest_slip = std::max(fastest_slip, length_squared(across(point.slip, link.normal)));
            if (!set_point(pair, i, touch.gap, link.normal, point)) continue;
            point.slip = across(point.slip, link.normal);
            problem_.points.push_back(point);
            ++link.points.end;
        }
        if (link.points.end == first) continue;
        const double mu = fastest_slip < square(struck_speed_) ? pair.law.mu_static : pair.law.mu;
        link.mu = pair.law.frictionless() ? 0 : std::min(mu, greatest_mu);
        problem_.links.push_back(link);
        linked_pairs_.push_back(index);
    }
}

// By what the solver changed in their velocities, kept up for a sub-step. The spin turns with the body, which keeps its
// energy.
void StackStepper::shift_bodies() {
    for (std::size_t i = 0; i < bodies_.size(); ++i) {
        const StackProblem::Body& solved = problem_.bodies[i];
        BodyState& state = bodies_[i].state;
        const Quat turn = turn_by((solved.motion.angular - solved.free.angular) * seconds_);
        state.position += (solved.motion.linear - solved.free.linear) * seconds_;
        state.orientation = glm::normalize(turn * state.orientation);
        state.angular_velocity = turn * state.angular_velocity;
        bodies_[i].turn =
            turn_of_surface(task_->models[ids_[i]].shape, task_->states[ids_[i]].orientation, state.orientation);
    }
}

// The unknowns are the mean velocities over the sub-step.
bool StackStepper::move() {
    const Vec3& gravity = task_->settings->gravity;
    for (int intake = 0;; ++intake) {
        pose(gravity * (seconds_ / 2),
             [&](Pair& pair, std::uint32_t, double gap, const Vec3&, StackProblem::Point& point) {
                 point.limit = std::max(gap / seconds_, -parting_speed);
                 point.slip *= pair.law.f > 0 ? portable::pow(pair.law.f, seconds_ / 2) : 0;
                 return true;
             });
        if (solver_.work_of_round(problem_) > most_work_ || !solver_.solve(problem_, tolerance_)) return false;
        for (std::size_t link = 0; link < problem_.links.size(); ++link) {
            const StackProblem::Link& solved = problem_.links[link];
            const double least = problem_.bodies[solved.a].mass * tolerance_;
            Pair& pair = pairs_[link];
            pair.closed = 0;
            for (std::uint32_t i = 0; i < pair.count; ++i) {
                if (glm::dot(problem_.points[solved.points.first + i].impulse, solved.normal) > least)
                    pair.closed |= 1U << i;
            }
        }
        for (std::size_t i = 0; i < bodies_.size(); ++i) fly(bodies_[i].state, inertias_[i], gravity, seconds_);
        shift_bodies();
        if (intake == most_intakes || !take_in_crossed()) return true;
        bodies_ = before_;
    }
}

// Moving takes each turn as a straight line. What that leaves is made good by the next sub-step, or else here.
bool StackStepper::part_overlaps() {
    bool is_deep = false;
    pose(Vec3(0), [&](Pair& pair, std::uint32_t, double gap, const Vec3&, StackProblem::Point& point) {
        point = {point.arm, std::max(gap / seconds_, -parting_speed), Vec3(0)};
        is_deep = is_deep || gap < -closed_gap * pair.contact.manifold->head.size;
        return true;
    });
    if (!is_deep) return true;
    for (StackProblem::Body& body : problem_.bodies) body.free = {};
    if (!solver_.solve(problem_, tolerance_)) return false;
    shift_bodies();
    return true;
}

// Marks the points that touch. Returns how many bodies that were moving have any, as those at rest are only supports.
int StackStepper::find_closed() {
    int count = 0;
    for (Pair& pair : pairs_) {
        const Vec3 normal = normal_of(pair);
        for (std::uint32_t i = 0; i < pair.count; ++i) {
            if (touch_of(pair, normal, i).gap < closed_gap * pair.contact.manifold->head.size) pair.closed |= 1U << i;
        }
        if (pair.closed == 0) continue;
        for (const int body : {pair.a, pair.b}) {
            if (body != fixed_body && std::exchange(bodies_[body].is_moving, false)) ++count;
        }
    }
    return count;
}

// Gives the closed points their impulses. Without a count of loose bodies, every contact is dead and rough.
bool StackStepper::strike(std::optional<int> loose_count) {
    for (Pair& pair : pairs_) pair.e_used.reset();
    pose(Vec3(0), [&](Pair& pair, std::uint32_t index, double gap, const Vec3& normal, StackProblem::Point& point) {
        if (pair.closed == 0) return false;

        // A face that has met at one corner slaps down at once, and must not be left with the spin of that moment.
        if ((pair.closed >> index & 1) == 0) {
            point = {point.arm, gap / seconds_, Vec3(0)};
            return true;
        }

        // What gravity added in this sub-step must not come back, as the body has not fallen all that way.
        const Vec3 gained = pair.b == fixed_body ? task_->settings->gravity * seconds_ : Vec3(0);
        const double closing = glm::dot(point.slip - gained, normal);
        double kept = pair.law.f > 0 ? portable::pow(pair.law.f, seconds_) : 0;
        if (closing > struck_speed_) {
            pair.e_used = loose_count ? rebound_of(*loose_count, pair.law.e) : 0;
            point.limit = -*pair.e_used * closing;
            kept = impact_f(task_->settings->law, pair.law.f);
        }
        point.slip *= loose_count ? kept : 0;
        return true;
    });
    if (!solver_.solve(problem_, tolerance_)) return false;
    for (std::size_t i = 0; i < bodies_.size(); ++i) {
        bodies_[i].state.velocity = problem_.bodies[i].motion.linear;
        bodies_[i].state.angular_velocity = problem_.bodies[i].motion.angular;
    }
    return true;
}

double StackStepper::energy_lost() const {
    double sum = 0;
    for (std::size_t i = 0; i < bodies_.size(); ++i) {
        const double mass = task_->traits[ids_[i]].mass;
        const BodyState& before = before_[i].state;
        const BodyState& after = bodies_[i].state;
        sum += kinetic_energy(mass, inertias_[i], before) - kinetic_energy(mass, inertias_[i], after) +
               potential_energy(mass, task_->settings->gravity, before.position - after.position);
    }
    return sum;
}

// Friction's part of the loss is known for each point, and the rest is that of the normal impulses.
void StackStepper::book(double loss) {
    Losses losses;
    for (const StackProblem::Link& link : problem_.links) {
        const Motion before = relative_motion(link, [&](int body) { return problem_.bodies[body].free; });
        const Motion after = relative_motion(link, [&](int body) { return problem_.bodies[body].motion; });
        for (const StackProblem::Point& point : problem_.points_of(link))
            losses.add(point.impulse, link.normal, velocity_at(before, point.arm), velocity_at(after, point.arm));
    }
    result_.log.losses.friction += losses.friction;
    result_.log.losses.restitution += loss - losses.friction;
}

// The pairs that were struck share one round, in which the others are supports.
void StackStepper::record(double seconds) {
    const auto body_at = [&](int index, BodyId id) {
        if (index == fixed_body) return unmoved_body(*task_, id);
        BodyState before = bodies_[index].state;
        before.velocity = problem_.bodies[index].free.linear;
        before.angular_velocity = problem_.bodies[index].free.angular;
        return moved_body(*task_, id, before, bodies_[index].state);
    };
    const auto struck = std::ranges::count_if(pairs_, [](const Pair& pair) { return pair.e_used.has_value(); });
    result_.log.impact_count += struck;
    if (struck == 0 || task_->most_impact_records == 0) return;

    const auto round = std::make_shared<ImpactRound>();
    for (int index = 0; index < std::ssize(ids_); ++index) round->bodies.push_back(body_at(index, ids_[index]));
    for (std::size_t index = 0; index < problem_.links.size(); ++index) {
        const StackProblem::Link& link = problem_.links[index];
        const Pair& pair = pairs_[linked_pairs_[index]];
        const auto& [a, b, manifold] = pair.contact;
        if (std::ranges::find(round->bodies, b, &ImpactBody::id) == round->bodies.end())
            round->bodies.push_back(body_at(pair.b, b));
        Vec3 impulse(0);
        Vec3 moment(0);
        for (const StackProblem::Point& point : problem_.points_of(link)) {
            impulse += point.impulse;
            moment += point.arm * glm::dot(point.impulse, link.normal);
        }
        const double push = glm::dot(impulse, link.normal);
        const Vec3 centre = bodies_[pair.a].state.position + (push > 0 ? moment / push : Vec3(0));
        const bool slid = glm::length(across(impulse, link.normal)) > sliding_share * link.mu * push;
        const FrictionState with_friction = slid ? FrictionState::slide : FrictionState::grip;
        const FrictionState state = pair.law.frictionless() ? FrictionState::frictionless : with_friction;
        round->points.push_back(
            {a, b, centre, link.normal, impulse, pair.law, pair.e_used.value_or(0), state, !pair.e_used.has_value()});
        if (!pair.e_used) continue;
        ImpactRecord& impact = result_.log.impacts.emplace_back(
            describe_impulse(*task_, body_at(pair.a, a), body_at(pair.b, b), seconds, centre, link.normal, impulse));
        impact.law = pair.law;
        impact.solution.e_used = *pair.e_used;
        impact.solution.state = state;
        impact.round = round;
    }
}

void StackStepper::push_by_hand() {
    const Push& push = task_->push;
    const auto held = std::ranges::find(ids_, push.body);
    if (held == ids_.end()) return;
    const double mass = task_->traits[push.body].mass;
    const InertiaTensor& inertia = inertias_[held - ids_.begin()];
    BodyState& state = bodies_[held - ids_.begin()].state;
    result_.hand_work -= kinetic_energy(mass, inertia, state);
    state.velocity += push.force * (seconds_ / mass);
    if (task_->settings->rotation)
        state.angular_velocity += inverse_tensor(inertia, state.orientation) * push.torque * seconds_;
    result_.hand_work += kinetic_energy(mass, inertia, state);
}

bool StackStepper::sub_step(int index, int count) {
    push_by_hand();
    for (Body& body : bodies_) body.is_moving = length_squared(body.state.velocity) > square(struck_speed_);
    before_ = bodies_;
    if (!move() || (index + 1 == count && !part_overlaps())) return false;

    // Rebounds at several points may ask for more energy than there was, or for what a jam cannot give.
    const int loose_count = find_closed();
    moved_ = bodies_;
    const auto rebounds = [](const Pair& pair) { return pair.e_used > 0 || (pair.e_used && pair.law.f != 0); };
    const bool is_solved = strike(loose_count);
    if (!is_solved || energy_lost() < 0) {
        if (std::ranges::any_of(pairs_, rebounds)) {
            bodies_ = moved_;
            if (!strike(std::nullopt)) return false;
        } else if (!is_solved) {
            return false;
        }
    }
    book(energy_lost());
    record((index + 0.5) * seconds_);
    return true;
}

void StackStepper::begin(std::span<const StackContact> contacts) {
    up_ = -task_->settings->gravity;
    double thinnest = infinity;
    inertias_.clear();
    bodies_.clear();
    for (const BodyId id : ids_) {
        thinnest = std::min<double>(thinnest, task_->traits[id].inner_radius);
        inertias_.push_back(workable_inertia(task_->models[id], least_bulk_inertia_share));
        bodies_.push_back({task_->states[id]});
        if (!task_->settings->rotation) bodies_.back().state.angular_velocity = Vec3(0);
    }
    const double time_to_fall = std::sqrt(thinnest / glm::length(up_));
    tolerance_ = speed_tolerance * thinnest / std::max(time_to_fall, task_->settings->time_step / most_stack_sub_steps);
    pairs_.clear();
    spare_.assign(contacts.begin(), contacts.end());
    take_in([](const StackContact&) { return true; });
    result_.states.clear();
    result_.log.clear();
    result_.hand_work = 0;
    result_.bearing.keys.clear();
    result_.bearing.contacts.clear();
}

bool StackStepper::step(const BulkTask& task, std::span<const BodyId> ids, std::span<const int> places,
                        std::span<const StackContact> contacts, std::uint32_t layers) {
    task_ = &task;
    ids_ = ids;
    places_ = places;
    begin(contacts);
    pose(Vec3(0), [](const auto&...) { return true; });
    const double work = std::min(least_stack_work + work_per_layer * layers, most_stack_work);
    const auto count = static_cast<int>(std::min(work / solver_.work_of_round(problem_), most_stack_sub_steps));
    if (count == 0) return false;
    most_work_ = growth_of_work * work / count;
    seconds_ = task.settings->time_step / count;
    struck_speed_ = std::max(task.settings->rest_speed, glm::length(task.settings->gravity) * seconds_);
    for (int index = 0; index < count; ++index) {
        if (is_raised(task.abandon) || !sub_step(index, count)) return false;
    }

    for (std::size_t i = 0; i < bodies_.size(); ++i) {
        result_.states.push_back(bodies_[i].state);
        if (!task.settings->rotation) result_.states.back().angular_velocity = task.states[ids[i]].angular_velocity;
    }
    for (const Pair& pair : pairs_) {
        const auto& [a, b, manifold] = pair.contact;
        const SolvedContact& last = *task.cache->find(a, b);
        if (pair.closed != 0 && last.friction.load > 0)
            result_.bearing.add({a, b, 0, task.cache->sub_steps_of(a)}, last);
    }
    return true;
}

}  // namespace carom
