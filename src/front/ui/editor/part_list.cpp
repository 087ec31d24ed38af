// The list of joints, forces and bursts, under the buttons that add them.
#include "scene/parts.hpp"
#include "ui/editor/editor.hpp"
#include "ui/editor/editor_widgets.hpp"
#include "ui/editor/part_panels.hpp"
#include "ui/editor/part_wording.hpp"
#include "ui/imgui_compat.hpp"
#include "ui/status.hpp"

#include <algorithm>

namespace carom {
namespace {

struct PartRow {
    std::string_view name;
    BodyPair bodies;
    bool is_joint = false;
    bool is_cut = false;
    bool is_strained = false;
};

std::vector<PartRow> part_rows(const World& world) {
    const Mechanism& parts = world.mechanism();
    std::vector<PartRow> rows;
    for (std::size_t id = 0; id < parts.joints.size(); ++id) {
        const Joint& joint = parts.joints[id];
        const JointState& state = world.joint_states()[id];
        if (joint.exists)
            rows.push_back(
                {joint.name, {joint.model.a, joint.model.b}, true, state.phase == JointPhase::cut, state.strained});
    }
    for (const AppliedForce& force : parts.forces) {
        if (force.exists) rows.push_back({force.own.name, {force.own.body, no_body}});
    }
    for (const Burst& burst : parts.bursts) {
        if (burst.exists) rows.push_back({burst.name, {burst.a, burst.b}});
    }
    return rows;
}

std::string part_summary(const PartRow& part, const World& world) {
    if (part.is_cut) return "cut";
    if (part.is_strained) return "cannot hold";
    const auto name = [&](BodyId id) { return elide(world.labels()[id].name, px(64), Font::small); };
    if (part.bodies.b != no_body) return name(part.bodies.a) + " – " + name(part.bodies.b);
    return part.is_joint ? name(part.bodies.a) + " – world" : "on " + name(part.bodies.a);
}

void draw_part_buttons(Workspace& workspace) {
    constexpr std::array<int, 3> row_lengths{4, 3, 3};
    std::size_t kind = 0;
    for (const int count : row_lengths) {
        const float width = shared_width(count);
        for (int column = 0; column < count; ++column, ++kind) {
            const PartWording& words = part_wordings[kind];
            const bool is_chosen = workspace.part_to_place && kind_of(*workspace.part_to_place) == kind;
            if (column > 0) ImGui::SameLine();
            if (!(is_chosen ? primary_button : button)(words.title, words.tip, width)) continue;
            if (is_chosen) workspace.part_to_place.reset();
            if (!is_chosen) begin_placing(workspace, kind);
        }
    }
}

}  // namespace

void begin_placing(Workspace& workspace, std::size_t kind) {
    workspace.session.transport().pause();
    select_part(workspace, {});
    workspace.part_to_place = part_of_kind(kind);
}

bool can_cut(const Session& session, std::string_view name) {
    const std::optional<PartDef> part = name.empty() ? std::nullopt : session.part(name);
    const JointDef* joint = part ? std::get_if<JointDef>(&*part) : nullptr;
    return joint != nullptr && joint->model.until.value_or(infinity) > session.time() &&
           session.time() > joint->model.from && !session.scene().lab.is_students_copy;
}

void draw_part_list(Workspace& workspace) {
    const World& world = workspace.session.world();
    ImGui::BeginDisabled(workspace.session.scene().lab.is_students_copy);
    draw_part_buttons(workspace);
    ImGui::EndDisabled();
    const std::vector<PartRow> rows = part_rows(world);
    if (rows.empty()) return note("Choose one, and then click its two points in the view: on bodies, or in the air.");
    if (begin_child("parts", {0, std::max(3 * row_height(), ImGui::GetContentRegionAvail().y)})) {
        ImGuiListClipper clipper;
        clipper.Begin(static_cast<int>(rows.size()), row_height());
        while (clipper.Step()) {
            for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
                const PartRow& part = rows[i];
                const ImU32 color = ui_color(part.is_joint ? Quantity::joint_force : Quantity::applied_force);
                ImGui::PushID(i);
                if (row(part.name, part.name == workspace.selected_part, part_summary(part, world),
                        part.is_strained ? ui_colors().warning : color)) {
                    select_part(workspace, std::string(part.name));
                    show_panel(workspace, body_panel_title);
                }
                ImGui::PopID();
                if (ImGui::IsItemHovered()) workspace.hovered_part = part.name;
            }
        }
    }
    ImGui::EndChild();
}

}  // namespace carom
