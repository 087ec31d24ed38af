// The panel that lists the bodies and adds more.
#include "edit/body_rows.hpp"
#include "text/numbers.hpp"
#include "ui/editor/editor.hpp"
#include "ui/editor/editor_widgets.hpp"
#include "ui/editor/edits.hpp"
#include "ui/editor/group_dialog.hpp"
#include "ui/editor/part_panels.hpp"
#include "ui/editor/shape_wording.hpp"
#include "ui/imgui_compat.hpp"
#include "ui/shell/action_list.hpp"
#include "ui/status.hpp"

#include <algorithm>
#include <utility>
#include "scene/secrets.hpp"

namespace carom {
namespace {

std::string body_summary(const BodyModel& model, bool hides_mass) {
    std::string shape(model.shape.name());
    if (model.shape.is_plane()) return shape;
    if (hides_mass && !model.is_static) return shape + " · ? kg";
    return shape + " · " + (model.is_static ? "static" : rounded_text(model.mass, 4) + " kg");
}

class BodyList final : public Feature {
public:
    explicit BodyList(Workspace& workspace) : workspace_(workspace) {}

    std::vector<Panel> panels() override {
        return {{"Bodies", Place::left, 20, [this] { draw(); }}};
    }

    std::vector<Action> actions() override {
        std::vector<Action> all;
        all.reserve(all_shape_kinds.size() + 1);
        int order = 20;
        for (const ShapeKind kind : all_shape_kinds) {
            all.push_back({Menu::edit, order++, "Add a " + std::string(shape_traits(kind).name),
                           std::string(shape_wording(kind).key), [this, kind] { add(kind); }});
        }
        all.push_back({Menu::edit, order, "Add a group…", "Ctrl+G", [this] { group_dialog_.open(workspace_); }});
        return all;
    }

    void update() override { group_dialog_.draw(workspace_); }

    void scene_opened() override { filter_.clear(); }

    void report(Status& status) const override {
        status.text("edit target", workspace_.session.transport().at_start() ? "start" : "moment");
    }

private:
    void add(ShapeKind kind) {
        add_body(workspace_, kind);
        filter_.clear();
        show_panel(workspace_, body_panel_title);
    }

    void draw() {
        draw_edit_target(workspace_);
        // The list follows what is picked in the view.
        const bool wants_parts = workspace_.part_to_place || !workspace_.selected_part.empty();
        if (std::exchange(wanted_parts_, wants_parts) != wants_parts && (wants_parts || !workspace_.selection.empty()))
            list_ = wants_parts ? 1 : 0;
        segments("What to edit", list_, {"Bodies", "Joints and forces"});
        if (list_ == 1) return draw_part_list(workspace_);
        const bool keeps_bodies = workspace_.session.scene().lab.is_students_copy;
        ImGui::BeginDisabled(keeps_bodies);
        constexpr int row_length = 3;
        const float width = shared_width(row_length);
        for (const ShapeKind kind : all_shape_kinds) {
            if (button(shape_wording(kind).title, shape_wording(kind).add_tip, width)) add(kind);
            // Scripts know the plane's button by its label alone.
            if (kind != ShapeKind::plane) name_control("Add " + std::string(shape_traits(kind).name));
            if ((static_cast<int>(kind) + 1) % row_length != 0) ImGui::SameLine();
        }
        if (button("Group", with_keys("Add a row, a stack, a pyramid or a heap ({Add a group…})"), width))
            group_dialog_.open(workspace_);
        ImGui::EndDisabled();

        const float icons = 2 * (ImGui::GetFrameHeight() + px(2));
        text_field("Find a body", filter_, "Find by name", std::max(1.0F, ImGui::GetContentRegionAvail().x - icons));
        ImGui::BeginDisabled(keeps_bodies || workspace_.selection.empty());
        ImGui::SameLine(0, px(2));
        if (icon_button(Icon::copy, "Duplicate bodies", with_keys("Duplicate the selected bodies ({Duplicate})")))
            duplicate_selected(workspace_);
        ImGui::SameLine(0, px(2));
        if (icon_button(Icon::trash, "Delete bodies", with_keys("Delete the selected bodies ({Delete})")))
            delete_selected(workspace_);
        ImGui::EndDisabled();

        const std::span<const BodyId> rows = rows_.matching(workspace_.session, filter_);
        const float footer = font_size(Font::small) + ImGui::GetStyle().ItemSpacing.y;
        if (begin_child("rows", {0, std::max(3 * row_height(), ImGui::GetContentRegionAvail().y - footer)}))
            draw_rows(rows);
        ImGui::EndChild();
        std::string count = std::to_string(rows.size()) + (rows.size() == 1 ? " body" : " bodies");
        if (!filter_.empty()) count += " found";
        if (!workspace_.selection.empty()) count += ", " + std::to_string(workspace_.selection.size()) + " selected";
        note(count);
    }

    void draw_rows(std::span<const BodyId> rows) {
        if (ImGui::IsWindowFocused()) step_with_keys(rows);
        follow_selection(rows);
        const World& world = workspace_.session.world();
        const Secrets secrets(workspace_.session.scene());
        ImGuiListClipper clipper;
        clipper.Begin(static_cast<int>(rows.size()), row_height());
        while (clipper.Step()) {
            for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
                const BodyId id = rows[i];
                const BodyLabel& body_label = world.labels()[id];
                const BodyModel& model = world.models()[id];
                ImGui::PushID(static_cast<int>(id));
                const ImU32 color = ui_color(body_color(id, body_label, model, workspace_.theme()));
                if (row(body_label.name, workspace_.selection.contains(id),
                        body_summary(model, secrets.hides("mass", id)), color))
                    pick(rows, id);
                ImGui::PopID();
                if (!ImGui::IsItemHovered()) continue;
                workspace_.hovered = id;
                if (ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) frame_selection(workspace_);
            }
        }
    }

    void pick(std::span<const BodyId> rows, BodyId id) {
        const ImGuiIO& io = ImGui::GetIO();
        if (io.KeyShift) {
            workspace_.selection.assign(rows_between(rows, anchor_, id));
        } else if (io.KeyCtrl) {
            workspace_.selection.toggle(id);
        } else {
            select_body(workspace_, id);
        }
        if (!io.KeyShift) anchor_ = id;
        followed_ = workspace_.selection.back();
        show_panel(workspace_, body_panel_title);
    }

    void step_with_keys(std::span<const BodyId> rows) {
        const int step = static_cast<int>(key_pressed(Key::down)) - static_cast<int>(key_pressed(Key::up));
        if (step == 0 || rows.empty()) return;
        const std::ptrdiff_t now = std::lower_bound(rows.begin(), rows.end(), followed_) - rows.begin();
        pick(rows, rows[followed_ == no_body ? 0 : std::clamp<std::ptrdiff_t>(now + step, 0, std::ssize(rows) - 1)]);
        scroll_to(rows, followed_);
    }

    // A body picked in the view is brought into sight in the list.
    void follow_selection(std::span<const BodyId> rows) {
        const BodyId last = workspace_.selection.back();
        if (last == followed_) return;
        followed_ = anchor_ = last;
        if (last == no_body) return;
        scroll_to(rows, last);
        show_panel(workspace_, body_panel_title);
    }

    static void scroll_to(std::span<const BodyId> rows, BodyId id) {
        const auto found = std::lower_bound(rows.begin(), rows.end(), id);
        if (found == rows.end() || *found != id) return;
        const float top = static_cast<float>(found - rows.begin()) * row_height();
        const float least = std::min(top, top + row_height() - ImGui::GetWindowHeight());
        ImGui::SetScrollY(std::clamp(ImGui::GetScrollY(), least, top));
    }

    Workspace& workspace_;
    BodyRows rows_;
    GroupDialog group_dialog_;
    std::string filter_;
    int list_ = 0;
    bool wanted_parts_ = false;
    BodyId anchor_ = no_body;  // where a Shift-click's range begins
    BodyId followed_ = no_body;
};

}  // namespace

std::unique_ptr<Feature> make_body_list(Workspace& workspace) { return std::make_unique<BodyList>(workspace); }

}  // namespace carom
