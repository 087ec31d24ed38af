#include "ui/editor/body_fields.hpp"
#include "ui/shell/action_list.hpp"

#include "edit/angles.hpp"
#include "text/json.hpp"
#include "ui/editor/editor_widgets.hpp"
#include "ui/editor/edits.hpp"
#include "ui/editor/shape_wording.hpp"
#include "ui/key_fields.hpp"
#include "view/handles.hpp"

#include "edit/rounding.hpp"
#include "scene/secrets.hpp"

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
        const Shape shape = body.model.shape.is_plane() ? body.model.shape : change(body.model.shape);
        if (shape != body.model.shape) body = reshaped(body, shape, obstacles, workspace.lens().zenith);
        body.state.position = tidied(body.state.position);
    });
}

// Changes those of the selected bodies that have the shape of `body`.
void draw_dimension(Workspace& workspace, const BodyDef& body, const Dimension& dimension) {
    const NumberSpec spec = field_of(body_key(dimension.key).info);
    const Vec3 shown = dimension.get(body.model.shape);
    Vec3 typed = shown;
    switch (dimension.kind) {
        case DimensionKind::radius:
        case DimensionKind::length:
        case DimensionKind::bore:
            if (!column_field(spec, typed.x)) return;
            break;
        case DimensionKind::size:
            if (!vector_field(spec, typed)) return;
            break;
        case DimensionKind::direction: return;  // it stands with the position, as a turn does
    }
    reshape_selected(workspace, "Resize", [&](Shape own) {
        if (own.kind == body.model.shape.kind)
            dimension.set(own, with_typed_components(dimension.get(own), shown, typed));
        return own;
    });
}

// Every shape but the plane, which has no size and so cannot be turned into another, or another into it.
void draw_shape_choice(Workspace& workspace, ShapeKind shown, float width) {
    std::vector<ShapeKind> kinds;
    std::vector<std::string_view> titles;
    int chosen = -1;
    for (const ShapeKind kind : all_shape_kinds) {
        if (kind == ShapeKind::plane) continue;
        if (kind == shown) chosen = static_cast<int>(kinds.size());
        kinds.push_back(kind);
        titles.push_back(shape_wording(kind).title);
    }
    if (!dropdown("Shape", chosen, titles, width)) return;
    reshape_selected(workspace, "Change shape", [&](const Shape& own) {
        return own.kind == kinds[chosen] ? own : Shape::fitting(kinds[chosen], own.size());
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
    constexpr double shortest_normal = 1e-100;  // anything shorter is as good as zero
    if (glm::length(typed) < shortest_normal) {
        tell(workspace, "Not changed: a normal cannot be zero", Tone::warning);
        return;
    }
    change_selected(workspace, "Turn", [&](BodyDef& body) {
        if (body.model.shape.is_plane()) body.model.shape.normal = to_unit(typed);
    });
}

void draw_angles(Workspace& workspace, const Quat& shown, Vec3& typed) {
    constexpr double right_angle = 90;
    if (orientation_from_angles(typed) != shown) typed = denoised(angles_of_orientation(shown), right_angle);
    if (!vector_field({"Angles", "°", "The turn about this axis of the world: z first, then x, then y", -3600, 3600},
                      typed))
        return;
    change_selected(workspace, "Turn", [&](BodyDef& body) {
        if (!body.model.shape.is_plane()) body.state.orientation = orientation_from_angles(typed);
    });
}

void draw_launch(Workspace& workspace, const Vec3& velocity) {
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
}

}  // namespace

void draw_body_key(Workspace& workspace, const BodyDef& body, const SceneKey<BodyDef>& key, std::string_view tip) {
    if (!key.applies_to(body)) return;
    KeyInfo shown_as = key.info;
    if (!tip.empty()) shown_as.help = tip;
    const KeyValue shown = key.value_in_effect(body);
    KeyValue typed = shown;
    bool is_changed = false;
    draw_guarded(workspace, key.info.name, key.info.label, [&] { is_changed = key_field(shown_as, typed); });
    if (!is_changed) return;
    change_selected(workspace, change_label(key.info), [&](BodyDef& each) {
        if (!key.applies_to(each)) return;
        if (!key.info.is_vector()) return key.set(each, typed);
        const Vec3 own = std::get<Vec3>(key.value_in_effect(each));
        key.set(each, with_typed_components(own, std::get<Vec3>(shown), std::get<Vec3>(typed)));
    });
}

void draw_shape_fields(Workspace& workspace, const BodyDef& body) {
    lead_with_label("Shape");
    const KeyInfo& static_key = body_key("static").info;
    const float for_checkbox = px(36) + text_size(static_key.label).x;
    const Secrets secrets(workspace.session.scene());
    ImGui::BeginDisabled(secrets.locks("shape", workspace.selection.back()));
    draw_shape_choice(workspace, body.model.shape.kind,
                      std::max(px(60), ImGui::GetContentRegionAvail().x - for_checkbox));
    ImGui::EndDisabled();
    ImGui::SameLine(0, px(10));
    bool is_static = body.model.is_static;
    draw_guarded(workspace, "static", static_key.label, [&] {
        if (checkbox(static_key.label, is_static, static_key.help)) {
            change_selected(workspace, is_static ? "Make static" : "Let move", [&](BodyDef& each) {
                if (!each.model.shape.is_plane()) each.model.is_static = is_static;
            });
        }
    });
    for (const Dimension& dimension : dimensions_of(body.model.shape.kind))
        draw_guarded(workspace, dimension.key, dimension.label, [&] { draw_dimension(workspace, body, dimension); });
    double mass = body.model.mass;
    NumberSpec mass_field = field_of(body_key("mass").info);
    mass_field.tip = "The body's mass. Any field also takes a fraction such as 1/3.";
    ImGui::BeginDisabled(body.model.is_static);
    draw_guarded(workspace, "mass", mass_field.label, [&] {
        if (column_field(mass_field, mass)) {
            change_selected(workspace, "Change mass", [&](BodyDef& each) {
                if (!each.model.shape.is_plane()) each.model.mass = mass;
            });
        }
    });
    ImGui::EndDisabled();
}

void draw_place_fields(Workspace& workspace, const BodyDef& body, TypedDirections& typed) {
    const bool is_a_plane = body.model.shape.is_plane();
    const Vec3& shown = body.state.position;
    Vec3 position = shown;
    NumberSpec spec = field_of(body_key("position").info);
    spec.tip = is_a_plane ? "A point of the plane" : "Of the centre. Other selected bodies move along.";
    draw_axis_letters();
    draw_guarded(workspace, "position", spec.label, [&] {
        if (vector_field(spec, position)) {
            change_selected(workspace, "Move", [&](BodyDef& each) {
                Vec3& own = each.state.position;
                const bool is_the_shown_one = each.label.name == body.label.name;
                own = is_the_shown_one ? with_typed_components(own, shown, position) : tidied(own + (position - shown));
            });
        }
    });
    if (is_a_plane) {
        draw_guarded(workspace, "normal", "Normal",
                     [&] { draw_plane_direction(workspace, body.model.shape.normal, typed.normal); });
        return;
    }
    draw_guarded(workspace, "orientation", "Angles",
                 [&] { draw_angles(workspace, body.state.orientation, typed.angles); });
    if (Secrets(workspace.session.scene()).locks("position", workspace.selection.back())) return;
    lead_with_label("");
    if (button("Set down",
               with_keys("Lay it flat on the floor, the slope or the body that is under its centre ({Set down on what "
                         "is under it})"),
               -1)) {
        set_selected_down(workspace);
    }
}

void draw_motion_fields(Workspace& workspace, const BodyDef& body) {
    draw_body_key(workspace, body, body_key("velocity"));

    draw_guarded(workspace, "velocity", "Launch", [&] { draw_launch(workspace, body.state.velocity); });
    const bool rotates = workspace.session.settings().rotation;
    ImGui::BeginDisabled(!rotates);
    draw_body_key(workspace, body, body_key("angular_velocity"),
                  rotates ? "" : "Rotation is switched off in the Physics panel");
    ImGui::EndDisabled();
}

void draw_inertia_fields(Workspace& workspace, const BodyDef& body) {
    const Vec3 shown = body.model.inertia().own_moments();
    const Vec3 hollow = shell_inertia(body.model.shape, body.model.mass);
    int kind = body.model.own_inertia ? -1 : 0;
    constexpr double typed_precision = 1e-6;  // a file may give the moments to only six digits
    if (glm::distance(shown, hollow) <= typed_precision * glm::length(hollow)) kind = 1;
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
    if (vector_field(field_of(body_key("inertia").info), typed)) {
        change_selected(workspace, "Change inertia", [&](BodyDef& each) {
            if (each.model.moves())
                each.model.own_inertia = with_typed_components(each.model.inertia().own_moments(), shown, typed);
        });
    }
}

}  // namespace carom
