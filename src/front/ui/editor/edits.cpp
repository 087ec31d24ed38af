#include "ui/editor/edits.hpp"

#include "scene/limits.hpp"
#include "scene/names.hpp"
#include "text/words.hpp"
#include "ui/editor/handles.hpp"
#include "view/camera.hpp"

#include <algorithm>

namespace carom {
namespace {

bool refuse_edit(Workspace& workspace, const std::string& cause) {
    tell(workspace, "Not changed: " + cause, Tone::warning);
    return false;
}

bool are_valid_bodies(Workspace& workspace, std::span<const BodyDef> bodies) {
    for (const BodyDef& body : bodies) {
        if (const Problem problem = problem_with(body)) return refuse_edit(workspace, *problem);
    }
    return true;
}

std::string counted_label(std::string_view verb, std::size_t count, const std::string& name) {
    return std::string(verb) + " " + (count == 1 ? in_quotes(name) : std::to_string(count) + " bodies");
}

// Arrows are fitted to the scene as it was opened. They are fitted again once edits have left that far behind.
void refit_arrows(Workspace& workspace) {
    constexpr std::size_t most_bodies = 16;  // fitting runs the scene, which must not hold up an edit
    if (!workspace.session.transport().at_start() || workspace.session.scene().bodies.size() > most_bodies) return;
    const ArrowScales fitted = fit_scene(workspace.session.scene(), workspace.view.size).scales;
    for (const auto member : {&ArrowScales::impulse, &ArrowScales::force, &ArrowScales::velocity, &ArrowScales::spin}) {
        double& scale = workspace.fit.scales.*member;
        if (fitted.*member > 2.2 * scale || scale > 2.2 * fitted.*member) scale = fitted.*member;
    }
}

bool has_room_for(Workspace& workspace, std::size_t more) {
    return workspace.session.world().body_count() + more <= limits::bodies ||
           refuse_edit(workspace, "a scene holds at most " + std::to_string(limits::bodies) + " bodies");
}

// Steps back from new bodies that would be out of sight, or all around the eye.
void bring_into_view(Workspace& workspace, const Bounds& bounds) {
    const Lens lens = workspace.lens();
    const Vec3 middle = (bounds.lower + bounds.upper) / 2.0;
    const Vec2 seen = project(lens, middle).value_or(Vec2(-1));
    const bool is_in_sight = seen.x > 0 && seen.y > 0 && seen.x < lens.size.x && seen.y < lens.size.y;
    if (is_in_sight && glm::distance(bounds.lower, bounds.upper) * lens.zoom < 1.2 * glm::length(lens.size)) return;
    const Vec3 room(lens.distance / 10);
    frame_bounds(workspace.camera,
                 {glm::min(bounds.lower, lens.target - room), glm::max(bounds.upper, lens.target + room)}, lens.size);
}

bool insert_bodies(Workspace& workspace, std::vector<BodyDef> bodies, std::string_view verb) {
    Session& session = workspace.session;
    const auto is_plane_model = [](const BodyModel& model) { return model.shape.kind == ShapeKind::plane; };
    const std::span<const BodyModel> models = session.world().models();
    auto planes = static_cast<std::size_t>(std::count_if(models.begin(), models.end(), is_plane_model));
    UniqueNames names(session.world().labels());
    for (BodyDef& body : bodies) {
        body.label.name = names.make(body.label.name);
        if (is_plane_model(body.model) && ++planes > limits::planes) {
            return refuse_edit(workspace, "a scene holds at most " + std::to_string(limits::planes) + " planes");
        }
    }
    if (!has_room_for(workspace, bodies.size()) || !are_valid_bodies(workspace, bodies)) return false;

    if (!is_plane_model(bodies.front().model)) bring_into_view(workspace, tight_bounds(bodies));
    const std::string label = counted_label(verb, bodies.size(), bodies.front().label.name);
    std::vector<BodyEdit> edits;
    edits.reserve(bodies.size());
    for (BodyDef& body : bodies) edits.push_back({no_body, std::move(body)});
    workspace.selection = session.editor().edit_bodies(edits, edit_target(session), label);
    refit_arrows(workspace);
    return true;
}

// The horizontal axis of the world that runs most nearly across the view.
Vec3 axis_across_view(const Workspace& workspace) {
    CameraPose squared = workspace.camera;
    squared.side_view = true;
    return lens_of(squared, workspace.view.size).right;
}

void shift_bodies(std::span<BodyDef> bodies, const Vec3& shift) {
    for (BodyDef& body : bodies) body.state.position = tidied(body.state.position + shift);
}

bool shift_into_room(const Workspace& workspace, std::span<BodyDef> bodies, std::span<const Obstacle> obstacles) {
    const std::optional<Vec3> shift =
        shift_to_room(tight_bounds(bodies), axis_across_view(workspace), obstacles, zenith_of(workspace.camera));
    if (shift) shift_bodies(bodies, *shift);
    return shift.has_value();
}

constexpr const char* no_room_cause = "there is no room for that between the scene's planes";

// A floor if there is none, and otherwise a wall at the right of the view.
BodyDef new_plane(const Workspace& workspace) {
    const CameraPose& camera = workspace.camera;
    if (!ground_under(camera.target, obstacles_in(workspace.session), zenith_of(camera))) {
        return {{"floor"}, {.shape = Shape::plane(zenith_of(camera)), .is_static = true}};
    }
    const Vec3 right = axis_across_view(workspace);
    double distance = glm::dot(camera.target, right) + camera.distance / 4;
    for (const Obstacle& obstacle : obstacles_in(workspace.session)) {
        const PlacedShape& body = obstacle.placed;
        if (obstacle.moves) distance = std::max(distance, glm::dot(body.position, right) + body.shape.outer_radius());
    }
    const double step = round_step_below(camera.distance / 10);
    return {{"wall"},
            {.shape = Shape::plane(tidied(-right)), .is_static = true},
            {.position = tidied(right * (std::ceil(distance / step) * step))}};
}

}  // namespace

Target edit_target(const Session& session) { return session.transport().at_start() ? Target::start : Target::moment; }

std::vector<BodyDef> selected_bodies(const Workspace& workspace) {
    std::vector<BodyDef> bodies;
    bodies.reserve(workspace.selection.size());
    for (const BodyId id : workspace.selection) {
        if (!workspace.session.exists(id)) return {};
        bodies.push_back(workspace.session.body(id));
    }
    return bodies;
}

std::vector<Obstacle> obstacles_in(const Session& session, std::span<const BodyId> but_for) {
    const std::span<const BodyModel> models = session.world().models();
    const std::span<const BodyState> states = session.states();
    std::vector<bool> left_out(models.size());
    for (const BodyId id : but_for) {
        if (id < models.size()) left_out[id] = true;
    }
    std::vector<Obstacle> obstacles;
    for (BodyId id = 0; id < models.size(); ++id) {
        if (session.exists(id) && !left_out[id])
            obstacles.push_back({place(models[id].shape, states[id]), models[id].moves()});
    }
    return obstacles;
}

void replace_selected(Workspace& workspace, std::span<const BodyDef> bodies, std::string_view label) {
    Session& session = workspace.session;
    if (bodies.size() != workspace.selection.size() || !are_valid_bodies(workspace, bodies)) return;
    std::vector<BodyEdit> edits;
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        if (bodies[i] != session.body(workspace.selection[i])) edits.push_back({workspace.selection[i], bodies[i]});
    }
    if (!edits.empty()) session.editor().edit_bodies(edits, edit_target(session), label);
}

void change_selected(Workspace& workspace, std::string_view label, const std::function<void(BodyDef&)>& change) {
    std::vector<BodyDef> bodies = selected_bodies(workspace);
    bool hits_differently = false;
    for (BodyDef& body : bodies) {
        const BodyModel before = body.model;
        const BodyState state = body.state;
        change(body);
        hits_differently = hits_differently || body.model.mass != before.mass || body.state != state;
        if (body.model.own_inertia == before.own_inertia) carry_inertia_over(body.model, before);
        if (!body.model.moves()) body.state.velocity = body.state.angular_velocity = Vec3(0);
    }
    replace_selected(workspace, bodies, label);
    if (hits_differently) refit_arrows(workspace);
}

BodyDef new_body(const Workspace& workspace, ShapeKind kind) {
    const double size = std::clamp(round_step_below(workspace.camera.distance / 11), 1e-4, 1e6);
    BodyDef body;
    body.label.name = kind == ShapeKind::box ? "box" : "ball";
    body.model.shape = kind == ShapeKind::box ? Shape::box(Vec3(size)) : Shape::sphere(size / 2);
    body.model.mass = std::min(1.0, tidied(1000 * size * size * size));
    return body;
}

void add_body(Workspace& workspace, ShapeKind kind) {
    if (kind == ShapeKind::plane) {
        insert_bodies(workspace, {new_plane(workspace)}, "Add");
    } else {
        add_group(workspace, {.count = 1, .body = new_body(workspace, kind)});
    }
}

bool add_group(Workspace& workspace, const GroupSpec& spec) {
    if (spec.count == 0 || !has_room_for(workspace, spec.count)) return false;
    const std::vector<Obstacle> obstacles = obstacles_in(workspace.session);
    // The group is laid out with y up, and then turned to the scene's own upright.
    const Vec3 zenith = zenith_of(workspace.camera);
    const Mat3 axes = upright_axes(zenith);
    GroupSpec upright = spec;
    Shape& shape = upright.body.model.shape;
    shape.half = glm::abs(shape.half * axes);
    const Vec3 target = workspace.camera.target * axes;
    const double step = round_step_below(2 * shape.inner_radius());
    Vec3 base(snapped_to(target.x, step), target.y + shape.half.y, snapped_to(target.z, step));
    base.y = ground_under(axes * base, obstacles, zenith).value_or(snapped_to(target.y, step) - shape.half.y);
    // A lone body that joins a running scene is dropped in, so that the eye finds it.
    if (workspace.session.transport().playing() && spec.count == 1) base.y += 6 * shape.half.y;

    // A heap that does not fit between the walls is tried again narrower and taller.
    for (double widest = infinity; widest > shape.outer_radius();) {
        std::vector<BodyDef> bodies = arrange_group(upright, widest);
        for (BodyDef& body : bodies) {
            body.model = spec.body.model;
            body.state.position = axes * body.state.position;
        }
        shift_bodies(bodies, axes * base);
        if (shift_into_room(workspace, bodies, obstacles)) return insert_bodies(workspace, std::move(bodies), "Add");
        if (spec.arrangement != Arrangement::heap) break;
        const Bounds bounds = tight_bounds(bodies);
        widest = 0.8 * std::min(widest, std::abs(glm::dot(bounds.upper - bounds.lower, axes[0])));
    }
    return refuse_edit(workspace, no_room_cause);
}

void duplicate_selected(Workspace& workspace) {
    std::vector<BodyDef> bodies = selected_bodies(workspace);
    if (bodies.empty()) return;
    const auto is_solid = [](const BodyDef& body) { return body.model.shape.kind != ShapeKind::plane; };
    const std::span<BodyDef> solids(bodies.begin(), std::stable_partition(bodies.begin(), bodies.end(), is_solid));
    if (solids.empty() || shift_into_room(workspace, solids, obstacles_in(workspace.session))) {
        insert_bodies(workspace, std::move(bodies), "Duplicate as");
    } else {
        refuse_edit(workspace, no_room_cause);
    }
}

void delete_selected(Workspace& workspace) {
    Session& session = workspace.session;
    std::vector<BodyEdit> edits;
    for (const BodyId id : workspace.selection) {
        if (session.exists(id)) edits.push_back({id, std::nullopt});
    }
    if (edits.empty()) return;
    workspace.selection.clear();
    const std::string label = counted_label("Delete", edits.size(), session.body(edits.front().id).label.name);
    session.editor().edit_bodies(edits, edit_target(session), label);
}

void set_selected_down(Workspace& workspace) {
    std::vector<BodyDef> bodies = selected_bodies(workspace);
    if (bodies.empty()) return;
    const std::vector<Obstacle> obstacles = obstacles_in(workspace.session, workspace.selection);

    // Several bodies go down together, by their lowest, so that a stack stays a stack.
    const Vec3 zenith = zenith_of(workspace.camera);
    const auto bottom = [&](const BodyDef& body) { return bottom_of(tight_bounds({&body, 1}), zenith); };
    const BodyDef lowest = *std::min_element(bodies.begin(), bodies.end(),
                                             [&](const BodyDef& a, const BodyDef& b) { return bottom(a) < bottom(b); });
    const std::optional<BodyState> rest = set_down(lowest, obstacles, zenith);
    if (!rest) {
        refuse_edit(workspace, "there is nothing under it to lie on");
        return;
    }
    const Quat turn = rest->orientation * glm::conjugate(lowest.state.orientation);
    for (BodyDef& body : bodies) {
        if (body.model.shape.kind == ShapeKind::plane) continue;
        body.state.position = tidied(rest->position + turn * (body.state.position - lowest.state.position));
        if (rest->orientation != lowest.state.orientation)
            body.state.orientation = glm::normalize(turn * body.state.orientation);
    }
    replace_selected(workspace, bodies, "Set down");
}

void rename_body(Workspace& workspace, BodyId id, const std::string& name) {
    Session& session = workspace.session;
    if (!session.exists(id) || session.body(id).label.name == name) return;
    Problem problem = problem_with_name(name);
    const std::span<const BodyLabel> labels = session.world().labels();
    for (BodyId other = 0; other < labels.size() && !problem; ++other) {
        if (labels[other].name == name && session.exists(other)) problem = "another body is called " + in_quotes(name);
    }
    if (problem) {
        refuse_edit(workspace, *problem);
        return;
    }
    BodyEdit edit{id, session.body(id)};
    edit.body->label.name = name;
    session.editor().edit_bodies({&edit, 1}, edit_target(session), "Rename");
}

void select_all_bodies(Workspace& workspace) {
    const std::span<const BodyModel> models = workspace.session.world().models();
    workspace.selection.clear();
    for (BodyId id = 0; id < models.size(); ++id) {
        if (workspace.session.exists(id) && models[id].shape.kind != ShapeKind::plane)
            workspace.selection.push_back(id);
    }
}

void make_moment_the_start(Workspace& workspace) {
    Session& session = workspace.session;
    std::vector<BodyEdit> edits;
    for (BodyId id = 0; id < session.world().body_count(); ++id) {
        const bool is_of_start = id < session.scene().bodies.size();
        if (session.exists(id)) {
            edits.push_back({is_of_start ? id : no_body, session.body(id)});
            if (!are_valid_bodies(workspace, {&*edits.back().body, 1})) return;
        } else if (is_of_start) {
            edits.push_back({id, std::nullopt});
        }
    }
    session.editor().edit_bodies(edits, Target::start, "Start from this moment");
}

void carry_inertia_over(BodyModel& model, const BodyModel& before) {
    if (!before.own_inertia || (model.shape == before.shape && model.mass == before.mass)) return;
    const Vec3 hollow = hollow_inertia(before.shape, before.mass);
    if (glm::distance(*before.own_inertia, hollow) <= 1e-6 * glm::length(hollow)) {
        model.own_inertia = hollow_inertia(model.shape, model.mass);
    } else if (model.shape.kind == before.shape.kind) {
        // One factor for all three keeps them the moments of a real body.
        model.own_inertia = *before.own_inertia * (model.mass / before.mass) *
                            square(model.shape.outer_radius() / before.shape.outer_radius());
    } else {
        model.own_inertia.reset();
    }
}

Vec3 hollow_inertia(const Shape& shape, double mass) {
    const Vec3& half = shape.half;
    if (shape.kind != ShapeKind::box) return 2 * mass / 3 * half * half;
    // Each pair of faces is a pair of plates, with its share of the area.
    const Vec3 areas(half.y * half.z, half.x * half.z, half.x * half.y);
    const Vec3 mean_squares = half * half * (1.0 + 2.0 * areas / (areas.x + areas.y + areas.z)) / 3.0;
    return mass *
           Vec3(mean_squares.y + mean_squares.z, mean_squares.x + mean_squares.z, mean_squares.x + mean_squares.y);
}

}  // namespace carom
