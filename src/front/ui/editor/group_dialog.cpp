#include "ui/editor/group_dialog.hpp"

#include "ui/editor/editor_widgets.hpp"
#include "ui/editor/edits.hpp"
#include "ui/editor/shape_wording.hpp"
#include "ui/key_fields.hpp"

#include <string>
#include <vector>

namespace carom {
namespace {

void draw_kind_of_each(ShapeKind& kind) {
    std::vector<ShapeKind> kinds;
    std::vector<std::string_view> plurals;
    int chosen = 0;
    for (const ShapeKind each : all_shape_kinds) {
        if (each == ShapeKind::plane) continue;
        if (each == kind) chosen = static_cast<int>(kinds.size());
        kinds.push_back(each);
        plurals.push_back(shape_wording(each).plural);
    }
    constexpr int row_length = 3;
    for (int first = 0; first < std::ssize(kinds); first += row_length) {
        int in_row = chosen - first < row_length ? chosen - first : -1;
        lead_with_label(first == 0 ? "Shape" : "");
        if (segments(first == 0 ? "Shape" : "More shapes", in_row, std::span(plurals).subspan(first, row_length)))
            kind = kinds[first + in_row];
    }
}

void draw_dimension_of_each(Shape& shape, const Dimension& dimension) {
    NumberSpec spec = field_of(body_key(dimension.key).info);
    const std::string label = std::string(spec.label) + " of each";
    spec.label = label;
    Vec3 value = dimension.get(shape);
    switch (dimension.kind) {
        case DimensionKind::bore: spec.highest = shape.radius(); [[fallthrough]];
        case DimensionKind::radius:
        case DimensionKind::length: column_field(spec, value.x); break;
        case DimensionKind::size: vector_field(spec, value); break;
        case DimensionKind::direction: return;  // only a plane has one
    }
    if (value != dimension.get(shape)) dimension.set(shape, value);
}

}  // namespace

void GroupDialog::open(const Workspace& workspace) {
    is_open_ = true;
    // What was typed last time stays, unless the view is now at quite another scale.
    constexpr double other_scale = 6;  // suggested sizes go 1, 5, 10, so this is more than one such step
    const BodyModel suggested = new_body(workspace, ShapeKind::sphere).model;
    if (suggested.shape.radius() < other_scale * suggested_radius_ &&
        suggested_radius_ < other_scale * suggested.shape.radius())
        return;
    suggested_radius_ = suggested.shape.radius();
    for (const ShapeKind kind : all_shape_kinds) shapes_[kind] = Shape::fitting(kind, suggested.shape.size());
    mass_ = suggested.mass;
    gap_ = 0;
}

void GroupDialog::draw(Workspace& workspace) {
    if (!begin_dialog("Add a group", is_open_, {380, 0})) return;
    constexpr std::string_view summaries[] = {"Side by side along x.", "One on top of another.",
                                              "A wall, or a square pile of spheres.",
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
    draw_kind_of_each(kind_);
    for (const Dimension& dimension : dimensions_of(kind_)) draw_dimension_of_each(shapes_.at(kind_), dimension);
    column_field(field_within(limits::mass, "Mass of each", "The mass of one body"), mass_);
    lead_with_label("Material");
    material_dropdown(material_, "The scene's values");
}

GroupSpec GroupDialog::spec() const {
    const Shape& shape = shapes_.at(kind_);
    BodyDef body{{std::string(shape.is_ball() ? "ball" : shape.name())}, {.shape = shape, .mass = mass_}};
    if (material_ != nullptr) body = with_material(body, *material_, false);
    return {static_cast<Arrangement>(arrangement_), static_cast<std::size_t>(count_), gap_, body};
}

}  // namespace carom
