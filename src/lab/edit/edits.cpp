#include "edit/edits.hpp"

#include "core/assert.hpp"
#include "core/upright.hpp"
#include "edit/part_edits.hpp"
#include "edit/placing.hpp"
#include "edit/rounding.hpp"
#include "edit/transforms.hpp"
#include "scene/names.hpp"
#include "text/words.hpp"

#include <algorithm>

namespace carom {
namespace {

constexpr const char* no_room_cause = "there is no room for that between the scene's planes";

constexpr double view_distance_in_sizes = 11;  // a new body is easy to grab, and leaves room for others
constexpr double largest_new_size = 1e6;       // m; well inside what a scene allows
constexpr double smallest_new_size = 1e-4;     // likewise
constexpr double water_density = 1000;  // kg/m³; a new body weighs 1 kg, unless that would make it far denser than this
constexpr double drop_half_heights = 6;  // how far a body that joins a running scene falls
constexpr double heap_narrowing = 0.8;   // at each new try

Problem first_problem_with(std::span<const BodyDef> bodies) {
    for (const BodyDef& body : bodies) {
        if (Problem problem = problem_with(body)) return problem;
    }
    return {};
}

Problem problem_with_adding(const Session& session, std::size_t count) {
    if (session.world().body_count() + count <= limits::bodies) return {};
    return "a scene holds at most " + std::to_string(limits::bodies) + " bodies";
}

std::string counted_label(std::string_view verb, std::size_t count, const std::string& name) {
    return std::string(verb) + " " + (count == 1 ? in_quotes(name) : std::to_string(count) + " bodies");
}

EditResult insert_bodies(Session& session, Selection& selection, std::vector<BodyDef> bodies, std::string_view verb,
                         MechanismDef parts = {}) {
    CAROM_ASSERT(!bodies.empty());
    const auto is_plane_model = [](const BodyModel& model) { return model.shape.is_plane(); };
    const std::span<const BodyModel> models = session.world().models();
    auto planes = static_cast<std::size_t>(std::count_if(models.begin(), models.end(), is_plane_model));
    UniqueNames names(session.world().labels());
    for (BodyDef& body : bodies) {
        body.label.name = names.make(body.label.name);
        if (is_plane_model(body.model) && ++planes > limits::planes) {
            return {"a scene holds at most " + std::to_string(limits::planes) + " planes"};
        }
    }
    if (Problem problem = problem_with_adding(session, bodies.size())) return {problem};
    if (Problem problem = first_problem_with(bodies)) return {problem};

    EditResult result{.changes_impacts = true};
    if (!is_plane_model(bodies.front().model)) result.added = tight_bounds(bodies);
    const std::string label = counted_label(verb, bodies.size(), bodies.front().label.name);
    selection.assign(session.editor().add_bodies(std::move(bodies), std::move(parts), edit_target(session), label));
    return result;
}

void shift_bodies(std::span<BodyDef> bodies, const Vec3& shift) {
    for (BodyDef& body : bodies) body.state.position = tidied(body.state.position + shift);
}

bool shift_into_room(const Viewpoint& view, std::span<BodyDef> bodies, std::span<const Obstacle> obstacles) {
    const std::optional<Vec3> shift = shift_to_room(tight_bounds(bodies), view.right, obstacles, view.zenith);
    if (shift) shift_bodies(bodies, *shift);
    return shift.has_value();
}

// Bodies that stand upright on the point `base` are tilted to lie on the slope there. False if it has no room.
bool lay_on_slope(const Viewpoint& view, std::vector<BodyDef>& bodies, const Vec3& base, const Vec3& normal,
                  std::span<const Obstacle> obstacles) {
    const Quat turn = turn_between(view.zenith, normal);
    std::vector<BodyDef> tilted = bodies;
    for (BodyDef& body : tilted) {
        body.state.position = base + turn * (body.state.position - base);
        if (body.model.shape.turning_moves_surface()) body.state.orientation = turn * body.state.orientation;
    }
    const std::optional<Vec3> shift = shift_along_surface(tilted, normal, view.right, obstacles, view.zenith);
    if (!shift) return false;
    shift_bodies(tilted, *shift);
    bodies = std::move(tilted);
    return true;
}

// The search for room goes by upright bounds, and so may leave a body over a slope, or with one edge on it.
void settle(BodyDef& body, std::span<const Obstacle> obstacles, const Vec3& zenith) {
    BodyDef settled = body;
    settled.state = set_down(body, obstacles, zenith).value_or(body.state);
    settled.state.position = tidied(settled.state.position);
    if (!overlaps_any(settled, obstacles)) body = std::move(settled);
}

// A lone body that joins a running scene is dropped in, so that the eye finds it.
void lift_to_drop(BodyDef& body, std::span<const Obstacle> obstacles, const Vec3& zenith) {
    BodyDef lifted = body;
    const double half_height = extent_along(place(body.model.shape, body.state), -zenith);
    shift_bodies({&lifted, 1}, zenith * (drop_half_heights * half_height));
    if (!overlaps_any(lifted, obstacles)) body = std::move(lifted);
}

// A floor if there is none, and otherwise a wall at the side of the view. A wall cannot be seen from behind, so the
// first goes on the side that the eye looks towards.
BodyDef new_plane(const Session& session, const Viewpoint& view) {
    if (!ground_under(view.target, obstacles_in(session), view.zenith)) {
        return {{"floor"}, {.shape = Shape::plane(view.zenith), .is_static = true}};
    }
    const std::vector<Obstacle> obstacles = obstacles_in(session);
    Vec3 side = glm::dot(view.forward, view.right) < -0.1 ? -view.right : view.right;
    const auto stands_there = [&](const Obstacle& one) {
        return one.placed.shape.is_plane() && one.placed.shape.normal == -side;
    };
    if (std::ranges::any_of(obstacles, stands_there)) side = -side;
    double distance = glm::dot(view.target, side) + view.distance / 4;
    for (const Obstacle& obstacle : obstacles) {
        const PlacedShape& body = obstacle.placed;
        if (obstacle.moves) distance = std::max(distance, glm::dot(body.position, side) + body.shape.outer_radius());
    }
    const double step = round_step_below(view.distance / 10);
    return {{"wall"},
            {.shape = Shape::plane(tidied(-side)), .is_static = true},
            {.position = tidied(side * (std::ceil(distance / step) * step))}};
}

}  // namespace

Target edit_target(const Session& session) { return session.transport().at_start() ? Target::start : Target::moment; }

std::vector<BodyDef> selected_bodies(const Session& session, const Selection& selection) {
    std::vector<BodyDef> bodies;
    bodies.reserve(selection.size());
    for (const BodyId id : selection) bodies.push_back(session.body(id));
    return bodies;
}

EditResult replace_selected(Session& session, const Selection& selection, std::span<const BodyDef> bodies,
                            std::string_view label) {
    if (bodies.size() != selection.size()) return {};
    if (Problem problem = first_problem_with(bodies)) return {problem};
    std::vector<BodyEdit> edits;
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        if (bodies[i] != session.body(selection.ids()[i])) edits.push_back({selection.ids()[i], bodies[i]});
    }
    if (!edits.empty()) session.editor().edit_bodies(edits, edit_target(session), label);
    return {};
}

EditResult change_selected(Session& session, const Selection& selection, std::string_view label,
                           const std::function<void(BodyDef&)>& change) {
    std::vector<BodyDef> bodies = selected_bodies(session, selection);
    bool hits_differently = false;
    for (BodyDef& body : bodies) {
        const BodyModel before = body.model;
        const BodyState state = body.state;
        change(body);
        hits_differently = hits_differently || body.model.mass != before.mass || body.state != state;
        if (body.model.own_inertia == before.own_inertia) carry_inertia_over(body.model, before);
        if (!body.model.moves()) body.state.velocity = body.state.angular_velocity = Vec3(0);
    }
    return {.refusal = replace_selected(session, selection, bodies, label).refusal,
            .changes_impacts = hits_differently};
}

BodyDef new_body(const Viewpoint& view, ShapeKind kind) {
    const double size =
        std::clamp(round_step_below(view.distance / view_distance_in_sizes), smallest_new_size, largest_new_size);
    BodyDef body;
    body.model.shape = Shape::fitting(kind, Vec3(size));
    CAROM_ASSERT(!body.model.shape.is_plane());
    body.label.name = body.model.shape.is_ball() ? "ball" : body.model.shape.name();
    body.model.mass = std::min(1.0, tidied(water_density * size * size * size));
    return body;
}

EditResult add_body(Session& session, Selection& selection, const Viewpoint& view, ShapeKind kind) {
    if (kind == ShapeKind::plane) return insert_bodies(session, selection, {new_plane(session, view)}, "Add");
    return add_group(session, selection, view, {.count = 1, .body = new_body(view, kind)});
}

EditResult add_group(Session& session, Selection& selection, const Viewpoint& view, const GroupSpec& spec) {
    if (spec.count == 0) return {};
    if (Problem problem = problem_with_adding(session, spec.count)) return {problem};
    const std::vector<Obstacle> obstacles = obstacles_in(session);
    // The group is laid out with y up, and then turned to the scene's own upright.
    const Vec3 zenith = view.zenith;
    const Mat3 axes = upright_axes(zenith);
    GroupSpec upright = spec;
    Shape& shape = upright.body.model.shape;
    const bool is_box = shape.kind == ShapeKind::box;  // which can be upright without being turned
    if (is_box) shape.half = glm::abs(shape.half * axes);
    const Vec3 target = view.target * axes;
    const double step = round_step_below(2 * shape.inner_radius());
    Vec3 base(snapped_to(target.x, step), target.y + shape.half.y, snapped_to(target.z, step));
    base.y = ground_under(axes * base, obstacles, zenith).value_or(snapped_to(target.y, step) - shape.half.y);
    const Vec3 over_base = axes * base + zenith * shape.half.y;
    const std::optional<Vec3> ground = ground_normal_under(over_base, obstacles, zenith);

    // A heap that does not fit between the walls is tried again narrower and taller.
    for (double widest = infinity; widest > shape.outer_radius();) {
        std::vector<BodyDef> bodies = arrange_group(upright, widest);
        for (BodyDef& body : bodies) {
            body.model = spec.body.model;
            body.state.position = axes * body.state.position;
            if (!is_box && shape.turning_moves_surface())
                body.state.orientation = glm::quat_cast(axes) * body.state.orientation;
        }
        shift_bodies(bodies, axes * base);
        const bool is_on_slope =
            ground && *ground != zenith && lay_on_slope(view, bodies, axes * base, *ground, obstacles);
        if (is_on_slope || shift_into_room(view, bodies, obstacles)) {
            if (spec.count == 1 && ground && !is_on_slope) settle(bodies.front(), obstacles, zenith);
            if (spec.count == 1 && session.transport().playing()) lift_to_drop(bodies.front(), obstacles, zenith);
            return insert_bodies(session, selection, std::move(bodies), "Add");
        }
        if (spec.arrangement != Arrangement::heap) break;
        const Bounds bounds = tight_bounds(bodies);
        widest = heap_narrowing * std::min(widest, std::abs(glm::dot(bounds.upper - bounds.lower, axes[0])));
    }
    return {no_room_cause};
}

EditResult duplicate_selected(Session& session, Selection& selection, const Viewpoint& view) {
    std::vector<BodyDef> bodies = selected_bodies(session, selection);
    if (bodies.empty()) return {};
    const auto is_solid = [](const BodyDef& body) { return !body.model.shape.is_plane(); };
    const std::span<BodyDef> solids(bodies.begin(), std::stable_partition(bodies.begin(), bodies.end(), is_solid));
    const std::vector<Obstacle> obstacles = obstacles_in(session);
    if (!solids.empty()) {
        // Copies of what lies on something lie on it too.
        const auto height = [&](const BodyDef& body) { return glm::dot(body.state.position, view.zenith); };
        const std::optional<Vec3> support = normal_of_support(*std::ranges::min_element(solids, {}, height),
                                                              obstacles_in(session, selection), view.zenith);
        if (const auto shift =
                support ? shift_along_surface(solids, *support, view.right, obstacles, view.zenith) : std::nullopt) {
            shift_bodies(solids, *shift);
        } else if (!shift_into_room(view, solids, obstacles)) {
            return {no_room_cause};
        } else if (support && solids.size() == 1) {
            settle(solids.front(), obstacles, view.zenith);
        }
    }
    std::vector<BodyId> originals = selection.ids();
    std::stable_partition(originals.begin(), originals.end(),
                          [&](BodyId id) { return !session.world().models()[id].shape.is_plane(); });
    const Vec3 shift = bodies.front().state.position - session.states()[originals.front()].position;
    return insert_bodies(session, selection, std::move(bodies), "Duplicate as",
                         copied_parts(session, originals, shift));
}

void delete_selected(Session& session, Selection& selection) {
    std::vector<BodyEdit> edits;
    for (const BodyId id : selection) edits.push_back({id, std::nullopt});
    if (edits.empty()) return;
    selection.clear();
    const std::string label = counted_label("Delete", edits.size(), session.body(edits.front().id).label.name);
    session.editor().edit_bodies(edits, edit_target(session), label);
}

EditResult set_selected_down(Session& session, const Selection& selection, const Vec3& zenith) {
    std::vector<BodyDef> bodies = selected_bodies(session, selection);
    if (bodies.empty()) return {};
    const std::vector<Obstacle> obstacles = obstacles_in(session, selection);

    // Several bodies go down together, by their lowest, so that a stack stays a stack.
    const auto bottom = [&](const BodyDef& body) { return bottom_of(tight_bounds({&body, 1}), zenith); };
    const BodyDef lowest = *std::min_element(bodies.begin(), bodies.end(),
                                             [&](const BodyDef& a, const BodyDef& b) { return bottom(a) < bottom(b); });
    const std::optional<BodyState> rest = set_down(lowest, obstacles, zenith);
    if (!rest) return {"there is nothing under it to lie on"};
    const Quat turn = rest->orientation * glm::conjugate(lowest.state.orientation);
    for (BodyDef& body : bodies) {
        if (body.model.shape.is_plane()) continue;
        body.state.position = tidied(rest->position + turn * (body.state.position - lowest.state.position));
        if (rest->orientation != lowest.state.orientation)
            body.state.orientation = glm::normalize(turn * body.state.orientation);
    }
    return replace_selected(session, selection, bodies, "Set down");
}

EditResult rename_body(Session& session, BodyId id, const std::string& name) {
    if (!session.exists(id) || session.body(id).label.name == name) return {};
    Problem problem = problem_with_name(name);
    const std::span<const BodyLabel> labels = session.world().labels();
    for (BodyId other = 0; other < labels.size() && !problem; ++other) {
        if (labels[other].name == name && session.exists(other)) problem = "another body is called " + in_quotes(name);
    }
    if (problem) return {problem};
    BodyEdit edit{id, session.body(id)};
    edit.body->label.name = name;
    session.editor().edit_bodies({&edit, 1}, edit_target(session), "Rename");
    return {};
}

void select_all_bodies(const Session& session, Selection& selection) {
    const std::span<const BodyModel> models = session.world().models();
    selection.clear();
    for (BodyId id = 0; id < models.size(); ++id) {
        if (!models[id].shape.is_plane()) selection.push_back(id);
    }
}

EditResult make_moment_the_start(Session& session) {
    std::vector<BodyEdit> edits;
    for (BodyId id = 0; id < session.world().body_count(); ++id) {
        if (session.exists(id)) {
            edits.push_back({id, session.body(id)});
            if (Problem problem = problem_with(*edits.back().body)) return {problem};
        } else if (id < session.scene().bodies.size()) {
            edits.push_back({id, std::nullopt});
        }
    }
    constexpr std::string_view label = "Start from this moment";
    const Scene now = session.scene_at_moment();
    session.editor().as_one_step([&] {
        session.editor().edit_bodies(edits, Target::start, label);
        session.editor().set_parts(now, label);
    });
    return {};
}

}  // namespace carom
