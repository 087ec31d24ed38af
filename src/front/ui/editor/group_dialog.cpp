#include "ui/editor/group_dialog.hpp"

#include "ui/editor/editor_widgets.hpp"
#include "ui/editor/edits.hpp"

namespace carom {

void GroupDialog::open(const Workspace& workspace) {
    is_open_ = true;
    // What was typed last time stays, unless the view is now at quite another scale.
    constexpr double other_scale = 6;  // suggested sizes go 1, 5, 10, so this is more than one such step
    const BodyModel suggested = new_body(workspace, ShapeKind::sphere).model;
    if (suggested.shape.radius() < other_scale * suggested_radius_ &&
        suggested_radius_ < other_scale * suggested.shape.radius())
        return;
    radius_ = suggested_radius_ = suggested.shape.radius();
    size_ = suggested.shape.size();
    mass_ = suggested.mass;
    gap_ = 0;
}

void GroupDialog::draw(Workspace& workspace) {
    if (!begin_dialog("Add a group", is_open_, {380, 0})) return;
    constexpr std::string_view summaries[] = {"Side by side along x.", "One on top of another.",
                                              "A wall of boxes, or a square pile of spheres.",
                                              "Loose in the air, to fall into a heap."};
    segments("Arrangement", arrangement_, {"Row", "Stack", "Pyramid", "Heap"});
    note(summaries[arrangement_]);
    column_field({"Count", "", "How many bodies in all", 1, limits::bodies}, count_);
    count_ = std::round(count_);
    ImGui::BeginDisabled(arrangement_ > static_cast<int>(Arrangement::stack));
    column_field({"Gap", "m", "Between neighbours in a row or a stack", 0, limits::size.most}, gap_);
    ImGui::EndDisabled();
    draw_body_fields();

    ImGui::Spacing();
    callout(edit_target_text(workspace.session), edit_target_color(workspace.session));
    const float width = shared_width(2);
    if (button("Cancel", "Add nothing", width)) is_open_ = false;
    ImGui::SameLine();
    if (primary_button("Add", "Put the group where there is room near the middle of the view", width)) {
        is_open_ = !add_group(workspace, spec());
    }
    end_dialog();
}

void GroupDialog::draw_body_fields() {
    heading("Each body");
    int shape = of_boxes_ ? 1 : 0;
    lead_with_label("Shape");
    segments("Shape", shape, {"Spheres", "Boxes"});
    of_boxes_ = shape == 1;
    if (of_boxes_) {
        vector_field(field_within(limits::size, "Edges", "The full edge lengths"), size_);
    } else {
        column_field(field_within(limits::radius, "Radius of each", "From the centre to the surface"), radius_);
    }
    column_field(field_within(limits::mass, "Mass of each", "The mass of one body"), mass_);
    lead_with_label("Material");
    material_dropdown(material_, "The scene's values");
}

GroupSpec GroupDialog::spec() const {
    BodyDef body{{of_boxes_ ? "box" : "ball"},
                 {.shape = of_boxes_ ? Shape::box(size_) : Shape::sphere(radius_), .mass = mass_}};
    if (material_ != nullptr) body = with_material(body, *material_, false);
    return {static_cast<Arrangement>(arrangement_), static_cast<std::size_t>(count_), gap_, body};
}

}  // namespace carom
