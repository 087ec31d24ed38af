#include "solver/bulk/stacks/rigid_stacks.hpp"

#include "core/union_find.hpp"
#include "solver/bulk/sub_steps.hpp"

#include <numeric>
#include <tuple>

namespace carom {
namespace {

// Fewer layers hardly rebound. Something with many bodies to a layer spreads a blow, and is costly as it falls apart,
// so it may have more only while it falls as a whole: at this share of the speed of its fastest body.
constexpr std::uint32_t least_springy_layers = 5;
constexpr std::uint32_t most_bodies_per_layer = 2;
constexpr std::uint32_t most_bodies_per_falling_layer = 4;
constexpr double whole_fall_share = 0.8;

// A blow counts if its speed would lift a body by this share of the thinnest one's inner radius,
constexpr double least_blow_lift = 0.1;

// and if it comes within 45° of straight up or down.
constexpr double blow_cosine = 0.7;

// Faces within 25° of level make a layer. Sheets that flutter do not lie flat on each other, and need not.
constexpr double layer_cosine = 0.9;

// As a share of the larger body's outer radius. Bodies that are farther out of line, as fallen dominoes are, make a
// row.
constexpr double most_layer_shift = 0.9;

// A rim's points go round with its load. On springs, that keeps a column of this many discs quivering for ever.
constexpr std::uint32_t least_quivering_discs = 16;

// Whether any point will close within the step, at more than this speed.
bool is_blow(const BulkTask& task, const StackContact& contact, double least_speed) {
    const Manifold& manifold = *contact.manifold;
    const Vec3 normal = to_doubles(manifold.head.normal);
    const Vec3& gravity = task.settings->gravity;
    if (square(glm::dot(normal, gravity)) < square(blow_cosine) * length_squared(gravity)) return false;
    const auto velocity_of = [&](BodyId id, const Vec3& arm) {
        const BodyState& state = task.states[id];
        if (!task.traits[id].moves) return Vec3(0);
        return task.settings->rotation ? state.velocity + glm::cross(state.angular_velocity, arm) : state.velocity;
    };
    const double seconds = look_ahead * task.settings->time_step;
    const double fall = glm::length(gravity) * square(seconds) / 2;
    for (std::uint32_t i = 0; i < static_cast<std::uint32_t>(manifold.head.point_count); ++i) {
        const auto [arm, gap] = point_of(manifold, i);
        const double closing = glm::dot(
            velocity_of(contact.a, arm) - velocity_of(contact.b, arm - to_doubles(manifold.head.offset)), normal);
        if (closing > least_speed && closing * seconds + fall > gap) return true;
    }
    return false;
}

bool meets_on_face(const Manifold& manifold) { return manifold.head.point_count >= 3; }

// Rigid contacts leave that out, which matters only if they last.
bool resists_rolling(const BulkTask& task, const StackContact& contact) {
    const auto& [a, b, manifold] = contact;
    if (meets_on_face(*manifold) || task.traits[a].rolling_arm + task.traits[b].rolling_arm == 0) return false;
    return pair_coefficients(task.settings->contact, task.models[a].surface, task.models[b].surface).rolling > 0;
}

}  // namespace

void RigidStacks::choose(const BulkTask& task, const IslandSurvey& survey) {
    count_ = 0;
    if (task.watched == nullptr || task.settings->gravity == Vec3(0)) return;
    for (std::uint32_t index = 0; index < survey.islands().size(); ++index) {
        const IslandMeasures& island = survey.islands()[index].measures;
        if (island.watched < island.bodies || island.bodies < least_springy_layers) continue;
        if (stacks_.size() == count_) stacks_.emplace_back();
        Stack& stack = stacks_[count_++];
        stack.island = index;
        stack.least_blow = std::sqrt(2 * glm::length(task.settings->gravity) * least_blow_lift * island.least_radius);
        const glm::vec3 fastest = glm::max(-island.least_velocity, island.most_velocity);
        const double descent =
            glm::dot(Vec3(island.velocity_sum), glm::normalize(task.settings->gravity)) / island.bodies;
        const bool falls_whole = descent > whole_fall_share * std::max({fastest.x, fastest.y, fastest.z});
        stack.most_per_layer = falls_whole ? most_bodies_per_falling_layer : most_bodies_per_layer;
        const glm::vec3 spread = island.most_velocity - island.least_velocity;
        stack.plan = {.stays_rigid = is_too_soft(*task.settings, island),
                      .is_calm = std::max({spread.x, spread.y, spread.z}) < stack.least_blow};
        stack.is_struck = stack.is_rigged = stack.is_taken = false;
        stack.discs = 0;
        stack.ids.clear();
        stack.contacts.clear();
    }
}

void RigidStacks::gather(const BulkTask& task, const BulkRigs& rigs, std::span<const FoundContacts> found,
                         const IslandSurvey& survey) {
    const std::span<const BodyId> ids = task.active->ids;
    by_island_.assign(survey.islands().size(), nullptr);
    for (Stack& stack : std::span(stacks_).first(count_)) by_island_[stack.island] = &stack;
    by_slot_.assign(ids.size(), nullptr);
    for (std::size_t block = 0; block < found.size(); ++block) {
        for (const IslandRun& run : survey.runs(block)) {
            Stack* stack = by_island_[run.island];
            for (std::uint32_t slot = run.slots.first; stack != nullptr && slot < run.slots.end; ++slot) {
                if (!yields(task, ids[slot])) continue;
                by_slot_[slot] = stack;
                stack->ids.push_back(ids[slot]);
                stack->is_rigged = stack->is_rigged || rigs.has(ids[slot]);
                if (task.models[ids[slot]].shape.kind == ShapeKind::cylinder) ++stack->discs;
            }
        }
    }
    for (Stack& stack : std::span(stacks_).first(count_)) {
        if (stack.plan.is_calm && stack.discs >= least_quivering_discs) stack.plan.stays_rigid = true;
    }
    const auto note = [&](const BulkContact& contact, BodyId b) {
        Stack* stack = by_slot_[contact.a];
        if (stack == nullptr) return;
        stack->contacts.push_back({ids[contact.a], b, contact.manifold});
        stack->is_struck = stack->is_struck || is_blow(task, stack->contacts.back(), stack->least_blow);
        if (stack->plan.stays_rigid && resists_rolling(task, stack->contacts.back())) stack->plan.stays_rigid = false;
    };
    for (const FoundContacts& some : found) {
        for (const BulkContact& contact : some.inner) note(contact, ids[contact.b]);
        for (const BulkContact& contact : some.crossing) note(contact, ids[contact.b]);
        for (const BulkContact& contact : some.against_static) note(contact, contact.b);
        for (const BulkContact& contact : some.against_drives) {
            note(contact, contact.b);

            // Soft contacts keep awake what a drive is working on.
            if (by_slot_[contact.a] != nullptr) by_slot_[contact.a]->plan.stays_rigid = false;
        }
    }
}

// Puts the bodies in order, a column at a time and from the bottom up. Heights alone would not do, as sheets that are
// tilted and out of line have theirs in any order. Returns the number of layers in all the deep columns.
std::uint32_t RigidStacks::sort_into_layers(const BulkTask& task, Stack& stack) {
    const Vec3 down = glm::normalize(task.settings->gravity);
    const auto number_places = [&] {
        for (int place = 0; place < std::ssize(stack.ids); ++place) places_[stack.ids[place]] = place;
    };
    std::ranges::sort(stack.ids);
    number_places();
    std::vector<Seat>& seats = stack.seats;
    seats.assign(stack.ids.size(), {});
    stack.columns.resize(seats.size());
    std::iota(stack.columns.begin(), stack.columns.end(), 0);
    for (const auto& [a, b, manifold] : stack.contacts) {
        const double descent = glm::dot(to_doubles(manifold->head.normal), down);
        const bool is_level = std::abs(descent) >= layer_cosine;
        if (!yields(task, b) || (!is_level && manifold->points[0].first_value > manifold->head.size)) continue;
        join_roots(stack.columns.data(), places_[a], places_[b]);
        if (!is_level) continue;
        Seat& upper = seats[places_[descent > 0 ? a : b]];
        const double aside = glm::length(across(to_doubles(manifold->head.offset), to_doubles(manifold->head.normal)));
        const Seat seat{manifold->points[0].first_value, places_[descent > 0 ? b : a],
                        meets_on_face(*manifold) && aside < most_layer_shift * task.traits[b].outer_radius};
        if (std::tie(seat.gap, seat.below) < std::tie(upper.gap, upper.below)) upper = seat;
    }

    // Each is marked on the way down, so even a chain that bites its own tail comes to an end.
    stack.depths.assign(seats.size(), 0);
    for (int top = 0; top < std::ssize(seats); ++top) {
        for (int place = top; place >= 0 && seats[place].layer == 0; place = seats[place].below) {
            seats[place].layer = 1;
            stack.chain.push_back(place);
        }
        for (; !stack.chain.empty(); stack.chain.pop_back()) {
            Seat& seat = seats[stack.chain.back()];
            if (seat.below >= 0) seat.layer = seats[seat.below].layer + (seat.is_face ? 1 : 0);
        }
        const std::uint32_t column = stack.columns[top] = find_root(stack.columns.data(), top);
        if (seats[top].layer >= least_springy_layers)
            stack.depths[column] = std::max(stack.depths[column], seats[top].layer);
    }
    std::ranges::sort(stack.ids, {}, [&](BodyId id) {
        return std::tuple(stack.columns[places_[id]], seats[places_[id]].layer,
                          -glm::dot(task.states[id].position, down), id);
    });
    number_places();
    return std::accumulate(stack.depths.begin(), stack.depths.end(), 0U);
}

void RigidStacks::step(const BulkTask& task, const BulkRigs& rigs, BulkContacts& contacts, IslandSurvey& survey,
                       ThreadPool& pool) {
    end_states_.clear();
    choose(task, survey);
    if (count_ == 0) return;
    gather(task, rigs, contacts.by_block(), survey);
    places_.resize(task.states.size());
    pool.run(count_, [&](std::size_t index, std::size_t) {
        Stack& stack = stacks_[index];
        if (stack.is_rigged || !(stack.is_struck || stack.plan.stays_rigid)) return;
        const std::uint32_t layers = sort_into_layers(task, stack);
        if (stack.ids.size() > stack.most_per_layer * layers) return;
        stack.plan.layers = layers;
        stack.plan.is_calm = stack.plan.is_calm && !stack.is_struck;
        stack.is_taken = stack.stepper.step(task, stack.ids, places_, stack.contacts, stack.plan);
    });
    if (std::ranges::none_of(std::span(stacks_).first(count_), &Stack::is_taken)) return;

    end_states_.resize(task.states.size());
    taken_.reset(task.active->pack_count());
    for (std::uint32_t slot = 0; slot < by_slot_.size(); ++slot) {
        const Stack* stack = by_slot_[slot];
        if (stack == nullptr || !stack->is_taken) continue;
        const BodyId id = task.active->ids[slot];
        end_states_[id] = &stack->stepper.result().states[places_[id]];
        taken_.add(slot);
        survey.forget_contacts(stack->island);
    }
    contacts.drop(taken_);
}

}  // namespace carom
