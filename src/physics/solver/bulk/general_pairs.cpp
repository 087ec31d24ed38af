#include "solver/bulk/general_pairs.hpp"

#include "collision/hull.hpp"
#include "core/instruction_set.hpp"
#include "core/prefetch.hpp"
#include "solver/bulk/general_manifold.hpp"

#include <algorithm>
#include <array>

namespace carom {
namespace {

// A body this many times the size of another may be a floor to it.
constexpr float floor_sizes = 4;

// In sizes of the pair: across more than this, floats cannot tell a gap to within the tolerance.
constexpr float broadest_in_floats = 300;

// A round part that has sunk by the tolerance meets the next tile's edge at less than this.
constexpr double grazing_sine = 0.3;
constexpr double passing_sine = 0.003;  // a travel that is no steeper runs along the surface

bool may_be_floor(const Collider& a, const Collider& b) {
    return b.place.outer_radius >= floor_sizes * a.place.outer_radius;
}

float size_of_pair(const Collider& a, const Collider& b) {
    return std::min(a.extent.inner_radius, b.extent.inner_radius);
}

bool fits_floats(const Collider& a, const Collider& b) {
    return std::max(a.place.outer_radius, b.place.outer_radius) < broadest_in_floats * size_of_pair(a, b);
}

// The kernel cannot know a seam. One may be crossed by what is about to meet a floor for the first time, and by what
// grazes something that it has not yet touched, or only passed along.
bool may_cross_seam(const ConvexPair& pair, double seconds) {
    const Manifold& found = *pair.manifold;
    if (found.head.point_count == 0) return false;
    const Vec3 travel = (to_doubles(pair.a->extent.velocity) - to_doubles(pair.b->extent.velocity)) * seconds;
    const double closing = glm::dot(travel, to_doubles(found.head.normal));
    const double tolerance = contact_tolerance * found.head.size;
    if (found.points[0].first_value >= look_ahead * closing + tolerance) return false;
    const Vec3 last_normal = to_doubles(pair.last.normal);
    if (last_normal == Vec3(0) && may_be_floor(*pair.a, *pair.b)) return true;
    const double distance = glm::length(travel);
    return distance > tolerance && closing < grazing_sine * distance && closing > passing_sine * distance &&
           std::abs(glm::dot(travel, last_normal)) < passing_sine * distance;
}

// Where there was no push, the load is guessed to lie straight below a.
PushRow<float> push_of(const SolvedContact& last, const Vec3& below) {
    Vec3 moment(0);
    double load = 0;
    for (const PointRow<float>& two : last.points) {
        moment +=
            to_doubles(two.first_arm) * double{two.first_value} + to_doubles(two.second_arm) * double{two.second_value};
        load += double{two.first_value} + two.second_value;
    }
    return load > 0 ? PushRow<float>{.normal = last.head.normal, .load = to_floats(moment / load)}
                    : PushRow<float>{.load = to_floats(below)};
}

// A loaded round body bears under its middle, which moves as it rolls. Arms of the step's start would always lag, and
// it would rock ever higher. So they are moved on by half a step.
void lead_loaded_arms(const BulkTask& task, BodyId a, BodyId b, Manifold& found) {
    if (found.head.point_count == 0 || found.points[0].first_value > contact_tolerance * found.head.size) return;
    const auto lead_of = [&](BodyId id) {
        const Shape& shape = task.models[id].shape;
        if (!shape.is_round() || !task.models[id].moves() || !task.settings->rotation) return Vec3(0);
        const Vec3 middle = task.states[id].orientation * shape.offset;
        const Quat turn = turn_by(task.states[id].angular_velocity * (task.settings->time_step / 2));
        return across(turn * middle - middle, to_doubles(found.head.normal));
    };
    const Vec3 lead = lead_of(a);
    for (PointRow<float>& two : found.points) {
        for (Float3* arm : {&two.first_arm, &two.second_arm}) *arm = to_floats(to_doubles(*arm) + lead);
    }
    found.head.offset = to_floats(to_doubles(found.head.offset) + lead - lead_of(b));
}

// Pairs wait here until there are enough of one sort to fill the lanes.
class ConvexQueues {
public:
    ConvexQueues(const BulkTask& task, const PairSpan& span, std::span<const BodyId> ids_of_b, Manifold* out)
        : task_(task), span_(span), ids_of_b_(ids_of_b), out_(out) {}

    // A lane waits for the slowest, so pairs that touch are kept from those that may be quickly told apart.
    void add(const ConvexPair& pair) {
        const auto sort_of = [](const ConvexSolid* solid) {
            return !solid ? 0 : solid->hull.corner_rows > 0 ? 2 : solid->stance.rounding > 0 ? 1 : 0;
        };
        Queue& queue = queues_[(3 * sort_of(pair.solid_a) + sort_of(pair.solid_b)) * 2 +
                               (to_doubles(pair.last.normal) != Vec3(0) ? 1 : 0)];
        queue.pairs[queue.count++] = pair;
        if (queue.count == pack_size) run(queue);
    }

    void finish() {
        for (Queue& queue : queues_) run(queue);
    }

    void collide_alone(std::size_t index) {
        const auto [slot_a, slot_b] = span_.pairs[index];
        const Collider& a = span_.a[slot_a];
        const Collider& b = span_.b[slot_b];
        out_[index] =
            general_manifold(moving_shape(task_, task_.active->ids[slot_a]), moving_shape(task_, ids_of_b_[slot_b]),
                             {task_.settings->time_step, a.place.slack + b.place.slack, size_of_pair(a, b),
                              span_.a == span_.b && !may_be_floor(a, b)});
    }

private:
    struct Queue {
        std::array<ConvexPair, pack_size> pairs;
        std::uint32_t count = 0;
    };

    void run(Queue& queue) {
        const double seconds = task_.settings->time_step;
        widest_kernels<ConvexKernels>().collide(queue.pairs.data(), queue.count, static_cast<float>(seconds));
        for (const ConvexPair& pair : std::span(queue.pairs.data(), queue.count)) {
            if (pair.manifold->head.point_count == unsure_count || (pair.solid_b && may_cross_seam(pair, seconds)))
                collide_alone(static_cast<std::size_t>(pair.manifold - out_));
        }
        queue.count = 0;
    }

    const BulkTask& task_;
    const PairSpan& span_;
    std::span<const BodyId> ids_of_b_;
    Manifold* out_;
    std::array<Queue, 18> queues_;
};

}  // namespace

std::optional<ConvexSolid> convex_solid(const Shape& shape, const Quat& orientation) {
    const Quat& q = orientation;
    ConvexSolid solid{.stance = {to_floats({q.x, q.y, q.z}), static_cast<float>(q.w), to_floats(q * shape.offset),
                                 static_cast<float>(shape.rounding_radius())}};
    const Float3 line = to_floats({0, shape.length / 2, 0});
    switch (shape.kind) {
        case ShapeKind::sphere:
        case ShapeKind::capsule: solid.core = {line}; return solid;
        case ShapeKind::cylinder: solid.core = {line, static_cast<float>(shape.radius())}; return solid;
        case ShapeKind::box: solid.core = {to_floats(shape.half)}; return solid;
        case ShapeKind::wedge:
        case ShapeKind::hull: solid.hull = shape.hull->rows(); return solid;
        case ShapeKind::plane: break;
    }
    return std::nullopt;
}

void GeneralPairs::place_solids(const BulkTask& task, ThreadPool& pool) {
    constexpr auto general = static_cast<std::size_t>(PairKind::general);
    const std::span<ActiveBlock> blocks = task.active->blocks;
    if (std::ranges::all_of(blocks, [](const ActiveBlock& block) {
            return block.pairs[general].empty() && block.static_pairs[general].empty();
        }))
        return;
    solids_.resize(task.active->size());
    pool.run(blocks.size(), [&](std::size_t index, std::size_t) {
        for (std::uint32_t slot = blocks[index].slots.first; slot < blocks[index].slots.end; ++slot) {
            const BodyId id = task.active->ids[slot];
            solids_[slot] = convex_solid(task.models[id].shape, task.states[id].orientation);
        }
    });
}

void GeneralPairs::collide(const BulkTask& task, const PairSpan& span, std::span<const BodyId> ids_of_b,
                           Manifold* out) const {
    if (span.count == 0) return;
    ConvexQueues queues(task, span, ids_of_b, out);
    const bool is_static = span.b != span.a;
    const Vec3& gravity = task.settings->gravity;
    const Vec3 down = gravity == Vec3(0) ? gravity : glm::normalize(gravity);

    // The last pushes lie all over memory, so they are asked for some pairs ahead.
    std::array<const SolvedContact*, pack_size> lasts{};
    const auto look_up = [&](std::uint32_t index) {
        if (index >= span.count) return;
        lasts[index % pack_size] =
            task.cache->find(task.active->ids[span.pairs[index].a], ids_of_b[span.pairs[index].b]);
        prefetch(lasts[index % pack_size]->head);
        prefetch(lasts[index % pack_size]->points);
    };
    for (std::uint32_t index = 0; index < pack_size; ++index) look_up(index);
    for (std::uint32_t index = 0; index < span.count; ++index) {
        const auto [a, b] = span.pairs[index];
        const SolvedContact* last = lasts[index % pack_size];
        look_up(index + pack_size);
        const bool fits = is_static ? task.traits[ids_of_b[b]].collider == ColliderKind::box
                                    : solids_[b] && fits_floats(span.a[a], span.b[b]);
        if (solids_[a] && fits) {
            queues.add({span.a + a, span.b + b, &*solids_[a], is_static ? nullptr : &*solids_[b], out + index,
                        push_of(*last, down * double{span.a[a].place.outer_radius})});
        } else {
            queues.collide_alone(index);
        }
    }
    queues.finish();
    const auto is_loaded = [&](std::uint32_t slot) {
        return solids_[slot] && to_doubles(solids_[slot]->stance.centre) != Vec3(0);
    };
    for (std::uint32_t index = 0; index < span.count; ++index) {
        const auto [a, b] = span.pairs[index];
        if (is_loaded(a) || (!is_static && is_loaded(b)))
            lead_loaded_arms(task, task.active->ids[a], ids_of_b[b], out[index]);
    }
}

}  // namespace carom
