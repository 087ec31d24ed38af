#include "ui/editor/body_fields.hpp"

#include "edit/angles.hpp"
#include "text/json.hpp"
#include "ui/editor/editor_widgets.hpp"
#include "ui/editor/edits.hpp"
#include "view/handles.hpp"

namespace carom {
namespace {

// Among several bodies, typing one component must leave each its own other two.
Vec3 with_typed_components(Vec3 own, const Vec3& shown, const Vec3& typed) {
    for (int axis = 0; axis < 3; ++axis) {
        if (typed[axis] != shown[axis]) own[axis] = typed[axis];
    }
    return own;
}

void reshape_selected(Workspace& workspace, std::string_view label, const std::function<Shape(const Shape&)>& change) {
    // Looking under each of very many bodies would take too long, and they then keep their centres.
    constexpr std::size_t most_kept_lying = 50;
    std::vector<Obstacle> obstacles;
    if (workspace.selection.size() <= most_kept_lying) obstacles = obstacles_in(workspace.session, workspace.selection);
    change_selected(workspace, label, [&](BodyDef& body) {
        const Shape shape = body.model.shape.kind == ShapeKind::plane ? body.model.shape : change(body.model.shape);
        if (shape != body.model.shape) body = reshaped(body, shape, obstacles, workspace.lens().zenith);
        body.state.position = tidied(body.state.position);
    });
}

void draw_size_field(Workspace& workspace, const Shape& shown) {
    double radius = shown.radius();
    Vec3 size = shown.size();
    if (shown.kind == ShapeKind::sphere) {
        if (!column_field(field_within(limits::radius, "Radius", "From the centre to the surface"), radius)) return;
    } else if (!vector_field(field_within(limits::size, "Size", "The full edge length along the box's own axis"),
                             size)) {
        return;
    }
    reshape_selected(workspace, "Resize", [&](const Shape& own) {
        if (own.kind != shown.kind) return own;
        return own.kind == ShapeKind::sphere ? Shape::sphere(radius)
                                             : Shape::box(with_typed_components(own.size(), shown.size(), size));
    });
}

void draw_plane_direction(Workspace& workspace, const Vec3& shown, Vec3& typed) {
    if (typed == Vec3(0) || to_unit(typed) != shown) typed = shown;
    bool changed = vector_field({"Normal", "", "Points out of the solid side; any length will do"}, typed).changed;
    const Vec3 zenith = workspace.lens().zenith;
    double slope = tidied(90 - elevation_of(shown, zenith));
    if (column_field({"Slope", "°", "The angle to the horizontal", -180, 180}, slope)) {
        typed = with_elevation(shown, 90 - slope, zenith);
        changed = true;
    }
    if (!changed) return;
    if (glm::length(typed) < 1e-100) {
        tell(workspace, "Not changed: a normal cannot be zero", Tone::warning);
        return;
    }
    change_selected(workspace, "Turn", [&](BodyDef& body) {
        if (body.model.shape.kind == ShapeKind::plane) body.model.shape.normal = to_unit(typed);
    });
}

void draw_angles(Workspace& workspace, const Quat& shown, Vec3& typed) {
    if (orientation_from_angles(typed) != shown) typed = angles_of_orientation(shown);
    if (!vector_field({"Angles", "°", "The turn about this axis of the world: z first, then x, then y", -3600, 3600},
                      typed))
        return;
    change_selected(workspace, "Turn", [&](BodyDef& body) {
        if (body.model.shape.kind != ShapeKind::plane) body.state.orientation = orientation_from_angles(typed);
    });
}

void draw_motion_vector(Workspace& workspace, const BodyState& shown, Vec3 BodyState::*member, const NumberSpec& spec,
                        std::string_view label) {
    Vec3 typed = shown.*member;
    if (!vector_field(spec, typed)) return;
    change_selected(workspace, label, [&](BodyDef& body) {
        body.state.*member = with_typed_components(body.state.*member, shown.*member, typed);
    });
}

}  // namespace

void draw_shape_fields(Workspace& workspace, const BodyDef& body) {
    int kind = body.model.shape.kind == ShapeKind::box ? 1 : 0;
    lead_with_label("Shape");
    const float for_checkbox = px(36) + text_size("Static").x;
    if (segments("Shape", kind, {"Sphere", "Box"}, std::max(px(60), ImGui::GetContentRegionAvail().x - for_checkbox))) {
        reshape_selected(workspace, "Change shape", [&](const Shape& own) {
            if (kind == 1) return Shape::box(own.size());
            return Shape::sphere(own.half.y);
        });
    }
    ImGui::SameLine(0, px(10));
    bool is_static = body.model.is_static;
    if (checkbox("Static", is_static, "A static body never moves, as if its mass were endless")) {
        change_selected(workspace, is_static ? "Make static" : "Let move", [&](BodyDef& each) {
            if (each.model.shape.kind != ShapeKind::plane) each.model.is_static = is_static;
        });
    }
    draw_size_field(workspace, body.model.shape);
    double mass = body.model.mass;
    ImGui::BeginDisabled(body.model.is_static);
    if (column_field(
            field_within(limits::mass, "Mass", "The body's mass. Any field also takes a fraction such as 1/3."),
            mass)) {
        change_selected(workspace, "Change mass", [&](BodyDef& each) {
            if (each.model.shape.kind != ShapeKind::plane) each.model.mass = mass;
        });
    }
    ImGui::EndDisabled();
}

void draw_place_fields(Workspace& workspace, const BodyDef& body, TypedDirections& typed) {
    const bool is_a_plane = body.model.shape.kind == ShapeKind::plane;
    const Vec3& shown = body.state.position;
    Vec3 position = shown;
    const char* tip = is_a_plane ? "A point of the plane" : "Of the centre. Other selected bodies move along.";
    draw_axis_letters();
    if (vector_field(field_within(limits::position, "Position", tip), position)) {
        change_selected(workspace, "Move", [&](BodyDef& each) {
            Vec3& own = each.state.position;
            own = own == shown ? position : tidied(own + (position - shown));
        });
    }
    if (is_a_plane) {
        draw_plane_direction(workspace, body.model.shape.normal, typed.normal);
        return;
    }
    draw_angles(workspace, body.state.orientation, typed.angles);
    lead_with_label("");
    if (button("Set down", "Lay it flat on the floor, the slope or the body that is under its centre (D)", -1)) {
        set_selected_down(workspace);
    }
}

void draw_motion_fields(Workspace& workspace, const BodyDef& body) {
    draw_motion_vector(workspace, body.state, &BodyState::velocity,
                       field_within(limits::velocity, "Velocity", "Of the centre, along this axis of the world"),
                       "Change velocity");

    const Vec3& velocity = body.state.velocity;
    double speed = glm::length(velocity);
    const Vec3 zenith = workspace.lens().zenith;
    double elevation = elevation_of(velocity, zenith);
    lead_with_label("Launch");
    const float width = shared_width(2);
    std::optional<Vec3> launch;
    if (number_box({"Speed", "m/s", "The speed, in the same direction", 0, limits::velocity.most}, speed, width)) {
        launch =
            velocity == Vec3(0) ? tidied(upright_axes(zenith)[0] * speed) : tidied(glm::normalize(velocity) * speed);
    }
    ImGui::SameLine();
    ImGui::BeginDisabled(speed == 0);
    if (number_box({"Elevation", "° up", "The angle of the velocity above the horizontal", -180, 180}, elevation, -1)) {
        launch = with_elevation(velocity, elevation, zenith);
    }
    ImGui::EndDisabled();
    if (launch) change_selected(workspace, "Change velocity", [&](BodyDef& each) { each.state.velocity = *launch; });

    const bool rotates = workspace.session.settings().rotation;
    const char* tip = rotates ? "About this axis of the world, by the right-hand rule"
                              : "Rotation is switched off in the Physics panel";
    ImGui::BeginDisabled(!rotates);
    draw_motion_vector(workspace, body.state, &BodyState::angular_velocity,
                       field_within(limits::angular_velocity, "Spin", tip), "Change spin");
    ImGui::EndDisabled();
}

void draw_inertia_fields(Workspace& workspace, const BodyDef& body) {
    const Vec3 shown = body.model.inertia();
    const Vec3 hollow = shell_inertia(body.model.shape, body.model.mass);
    int kind = body.model.own_inertia ? -1 : 0;
    if (glm::distance(shown, hollow) <= 1e-6 * glm::length(hollow)) kind = 1;
    lead_with_label("Inside");
    if (segments("Inside", kind, {"Solid", "Hollow"})) {
        change_selected(workspace, "Change inertia", [&](BodyDef& each) {
            each.model.own_inertia.reset();
            if (kind == 1 && each.model.moves())
                each.model.own_inertia = shell_inertia(each.model.shape, each.model.mass);
        });
    }
    tooltip("The mass is spread through the body, or lies in a thin shell");
    Vec3 typed = shown;
    if (vector_field(field_within(limits::inertia, "Moments", "The moment of inertia about this axis of the body"),
                     typed)) {
        change_selected(workspace, "Change inertia", [&](BodyDef& each) {
            if (each.model.moves()) each.model.own_inertia = with_typed_components(each.model.inertia(), shown, typed);
        });
    }
}

}  // namespace carom
