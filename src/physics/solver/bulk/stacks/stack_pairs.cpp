// Which of a stack's pairs take part, and where their points are as the bodies move.
#include "solver/bulk/bulk_events.hpp"
#include "solver/bulk/stacks/stack_stepper.hpp"

#include <functional>

namespace carom {
namespace {

// These are in inner radii. Soft contacts sink by up to the first, which is left as it is if they are to come back. No
// body has room in a gap below the second. A contact that was left out may overlap by the last.
constexpr double kept_overlap = 0.02;
constexpr double narrow_gap = 1.5;
constexpr double spare_overlap = 0.2;

// Corners belong to a manifold's patch if their normals agree to 8°. Within this share of the outer radius, two are
// one.
constexpr double same_patch_cosine = 0.99;
constexpr double same_corner_share = 0.01;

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

}  // namespace

int StackStepper::place_of(BodyId id) const {
    if (yields(*task_, id)) return places_[id];
    return static_cast<int>(std::ranges::find(bodies_.begin() + std::ssize(ids_), bodies_.end(), id, &Body::id) -
                            bodies_.begin());
}

StackStepper::Pair StackStepper::pair_for(const StackContact& contact) const {
    const BulkTask& task = *task_;
    const ManifoldRow<float>& head = contact.manifold->head;
    const Vec3 normal = glm::normalize(to_doubles(head.normal));
    const PlacedShape a = place(task.models[contact.a].shape, task.states[contact.a]);
    const PlacedShape b = place(task.models[contact.b].shape, task.states[contact.b]);
    const bool b_yields = yields(task, contact.b);
    Pair pair{.contact = contact,
              .a = places_[contact.a],
              .b = place_of(contact.b),
              .has_face_on_a = b_yields && squareness(a, normal) > squareness(b, normal),
              .count = 0,
              .normal = normal,
              .arms = {},
              .gaps = {},
              .law = pair_coefficients(task.settings->contact, task.models[contact.a].surface,
                                       task.models[contact.b].surface)};
    const PlacedShape& carrier = pair.has_face_on_a ? b : a;
    const Vec3 outward = pair.has_face_on_a ? -normal : normal;
    const Vec3 to_face = (pair.has_face_on_a ? a : b).position - carrier.position;
    const auto add = [&](const Vec3& arm, double gap) {
        if (gap < 0 && !plan_.stays_rigid) gap = std::min(gap + kept_overlap * head.size, 0.0);
        pair.arms[pair.count] = arm;
        pair.gaps[pair.count++] = gap - glm::dot(outward, to_face - arm);
    };
    ContactPoints patch;
    if (b_yields && head.point_count == most_points) find_whole_patch(a, b, head, patch);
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
    return bodies_[pair.has_face_on_a ? pair.a : pair.b].turn * pair.normal;
}

StackStepper::Touch StackStepper::touch_of(const Pair& pair, const Vec3& normal, std::uint32_t point) const {
    const Body& carrier = bodies_[pair.has_face_on_a ? pair.b : pair.a];
    const Vec3 at = carrier.state.position + carrier.turn * pair.arms[point];
    if (pair.has_face_on_a) return {at, pair.gaps[point] + glm::dot(normal, at - bodies_[pair.a].state.position)};
    return {at, pair.gaps[point] + glm::dot(normal, bodies_[pair.b].state.position - at)};
}

// Of b's surface, if impulses do not move it.
Vec3 StackStepper::drive_velocity(const Pair& pair, const Vec3& point, const Vec3& normal) const {
    if (!is_fixed(pair.b)) return Vec3(0);
    const Body& body = bodies_[pair.b];
    return body.state.velocity_at(point) + across(task_->models[body.id].surface_velocity, normal);
}

void StackStepper::turn_surfaces() {
    for (Body& body : bodies_) {
        if (!task_->traits[body.id].moves) continue;
        body.turn =
            turn_of_surface(task_->models[body.id].shape, task_->states[body.id].orientation, body.state.orientation);
    }
}

// A fast sheet is paired with dozens that it can never reach. Of the spare contacts that are wanted, this takes in only
// each body's nearest above and below, and those that leave no room for a body between. Returns whether there were any.
template <class Wanted>
bool StackStepper::take_in(const Wanted& is_wanted) {
    const auto wanted = std::partition(spare_.begin(), spare_.end(), std::not_fn(is_wanted));
    const auto faces_of = [&](const StackContact& contact) {
        const int upward = glm::dot(to_doubles(contact.manifold->head.normal), up_) > 0 ? 1 : 0;
        const int of_a = 2 * places_[contact.a] + upward;
        return std::array{of_a, yields(*task_, contact.b) ? 2 * places_[contact.b] + 1 - upward : of_a};
    };
    const auto gap_of = [](const StackContact& contact) { return contact.manifold->points[0].first_value; };
    nearest_.assign(2 * ids_.size(), std::numeric_limits<float>::max());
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

void StackStepper::choose_pairs(std::span<const StackContact> contacts) {
    for (const StackContact& contact : contacts) {
        if (place_of(contact.b) < std::ssize(bodies_)) continue;
        BodyState& state = bodies_.emplace_back(Body{contact.b, task_->states[contact.b]}).state;
        if (!task_->traits[contact.b].moves) state.velocity = Vec3(0);
        if (!task_->traits[contact.b].moves || !task_->settings->rotation) state.angular_velocity = Vec3(0);
    }
    pairs_.clear();
    spare_.assign(contacts.begin(), contacts.end());
    take_in([](const StackContact&) { return true; });
}

bool StackStepper::take_in_crossed() {
    const auto shift_of = [&](BodyId id, const Vec3& arm) {
        if (!task_->traits[id].moves) return Vec3(0);
        const Body& body = bodies_[place_of(id)];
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

}  // namespace carom
