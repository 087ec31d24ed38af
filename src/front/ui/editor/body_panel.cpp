// The panel with the exact values of the selected bodies.
#include "text/numbers.hpp"
#include "text/words.hpp"
#include "ui/editor/body_fields.hpp"
#include "ui/editor/editor.hpp"
#include "ui/editor/editor_widgets.hpp"
#include "ui/editor/edits.hpp"
#include "ui/editor/part_panels.hpp"
#include "ui/shell/action_list.hpp"

#include <utility>
#include "edit/rounding.hpp"

namespace carom {
namespace {

class BodyPanel final : public Feature {
public:
    explicit BodyPanel(Workspace& workspace) : workspace_(workspace), session_(workspace.session) {}

    std::vector<Panel> panels() override {
        return {{body_panel_title, Place::right, 30, [this] { draw(); }}};
    }

    std::vector<Action> actions() override {
        const auto rename = [this] {
            wants_name_field_ = true;
            show_panel(workspace_, body_panel_title);
        };
        return {{Menu::edit, 33, "Rename", "F2", rename, [this] { return workspace_.selection.size() == 1; }}};
    }

    void scene_opened() override { naming_ = no_body; }

private:
    void draw() {
        draw_edit_target(workspace_, true);
        if (const std::optional<PartDef> part = editable_part(session_, workspace_.selected_part))
            return part_fields_.draw(*part);
        if (workspace_.selection.empty() || !session_.exists(workspace_.selection.back())) {
            draw_invitation();
            return;
        }
        const BodyId id = workspace_.selection.back();
        BodyDef body = session_.body(id);
        body.state = denoised(body.state, body.model.shape.is_plane() ? 1 : body.model.shape.inner_radius());
        const bool is_a_plane = body.model.shape.is_plane();
        if (workspace_.selection.size() == 1) {
            draw_guarded(workspace_, "name", "Name", [&] { draw_name(id, body.label.name); });
        } else {
            note(std::to_string(workspace_.selection.size()) +
                 " bodies are selected, and a change goes for all. These are the values of " +
                 in_quotes(body.label.name));
        }
        if (!is_a_plane) draw_shape_fields(workspace_, body);
        draw_material_fields(workspace_, id, body);
        if (section(body.model.moves() ? "Place and motion" : "Place")) {
            draw_place_fields(workspace_, body, typed_);
            if (body.model.moves()) draw_motion_fields(workspace_, body);
            draw_body_key(workspace_, body, body_key(body.model.moves() ? "driven" : "surface_velocity"));
            warn_of_planes(body);
        }
        if (section("Its own e, f and μ")) {
            // The Physics panel has sliders of the same names.
            ImGui::PushID("own");
            draw_surface_fields(workspace_, body);
            ImGui::PopID();
        }
        if (workspace_.session.settings().law == LawKind::elastic && section("Stiffness")) {
            for (const std::string_view name : {"young", "poisson_ratio"})
                draw_body_key(workspace_, body, body_key(name));
        }
        if (body.model.moves() && section("Inertia", false)) {
            draw_guarded(workspace_, "inertia", "Moments", [&] { draw_inertia_fields(workspace_, body); });
            draw_body_key(workspace_, body, body_key("shape_offset"));
        }
    }

    void draw_invitation() {
        ImGui::Spacing();
        paragraph("Click a body in the view or in the Bodies list to see its exact values and change them.",
                  ui_colors().muted);
        ImGui::Spacing();
        if (session_.scene().lab.is_students_copy) return;
        const float width = shared_width(2);
        if (button("New sphere", "Add a sphere and select it", width)) add_body(workspace_, ShapeKind::sphere);
        ImGui::SameLine();
        if (button("New box", "Add a box and select it", width)) add_body(workspace_, ShapeKind::box);
    }

    // The name changes when its field is left, since a half-typed one may well be another body's.
    void draw_name(BodyId id, const std::string& name) {
        if (naming_ != id) name_ = name;
        lead_with_label("Name");
        if (std::exchange(wants_name_field_, false)) ImGui::SetKeyboardFocusHere();
        ImGui::PushID(static_cast<int>(id));
        const bool is_typing = text_field("Name", name_).is_active;
        ImGui::PopID();
        tooltip(with_keys("The body's name in lists, files and lessons ({Rename})"));
        if (!is_typing && naming_ == id && name_ != name) rename_body(workspace_, id, std::string(trim_spaces(name_)));
        naming_ = is_typing ? id : no_body;
    }

    void warn_of_planes(const BodyDef& body) const {
        constexpr double visible_depth = 0.03;  // of its inner radius; a body at rest in a pile may sink a little
        if (!body.model.moves() || session_.transport().playing() || session_.scene().lab.is_students_copy) return;
        const World& world = session_.world();
        const std::span<const BodyModel> models = world.models();
        for (BodyId other = 0; other < models.size(); ++other) {
            if (!models[other].shape.is_plane() || !session_.exists(other)) continue;
            const double depth = -height_over_plane(place(body.model.shape, body.state),
                                                    place(models[other].shape, session_.states()[other]));
            if (depth < visible_depth * body.model.shape.inner_radius()) continue;
            callout("It reaches " + rounded_text(depth, 3) + " m into " + in_quotes(world.labels()[other].name) +
                        ", and will be eased out.",
                    ui_colors().warning);
            return;
        }
    }

    Workspace& workspace_;
    Session& session_;
    TypedDirections typed_;
    PartFields part_fields_{workspace_};
    std::string name_;
    BodyId naming_ = no_body;  // whose name is being typed
    bool wants_name_field_ = false;
};

}  // namespace

std::unique_ptr<Feature> make_body_panel(Workspace& workspace) { return std::make_unique<BodyPanel>(workspace); }

}  // namespace carom
