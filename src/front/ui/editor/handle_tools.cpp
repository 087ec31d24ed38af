// The handles in the view, and the bar that chooses among them.
#include <algorithm>
#include "scene/secrets.hpp"
#include "text/numbers.hpp"
#include "ui/editor/editor.hpp"
#include "ui/editor/editor_widgets.hpp"
#include "ui/editor/edits.hpp"
#include "ui/shell/action_list.hpp"
#include "ui/status.hpp"
#include "ui/viewport/body_drags.hpp"
#include "view/handles.hpp"

namespace carom {
namespace {

constexpr double snap_degrees = 5;

struct ToolInfo {
    HandleTool tool;
    Icon icon;
    const char* name;
    const char* key;
    const char* tip;
};

constexpr ToolInfo tool_infos[] = {
    {HandleTool::move, Icon::move, "Move", "M", "Move along an axis ({Move handles})"},
    {HandleTool::turn, Icon::turn, "Turn", "T", "Turn about an axis ({Turn handles})"},
    {HandleTool::resize, Icon::resize, "Resize", "S", "Resize one body ({Resize handles})"},
};

ImVec2 on_screen(const ViewArea& view, const Vec2& place) {
    const Vec2 screen = view.to_screen(place);
    return {static_cast<float>(screen.x), static_cast<float>(screen.y)};
}

// Each handle also bears its axis's letter, so nothing depends on telling red from green.
ImU32 axis_color(int axis, Theme theme) {
    constexpr std::uint32_t on_dark[] = {0xff7a70, 0x7fdc8c, 0x74b2ff};
    constexpr std::uint32_t on_light[] = {0xd2352b, 0x1c8a3a, 0x1f66d6};
    return ui_color(rgb(theme == Theme::dark ? on_dark[axis] : on_light[axis]));
}

// Where a handle is surest to be hit, and where its letter goes.
Vec2 grip_of(const Handle& handle) {
    return handle.tool == HandleTool::turn ? handle.stroke[24] : handle.stroke.back();
}

void draw_handle(const Handle& handle, const Workspace& workspace, bool is_lit) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const ImU32 color = axis_color(handle.axis, workspace.theme());
    const ImU32 rim = is_lit ? ui_colors().text : ui_colors().panel;
    std::vector<ImVec2> points;
    points.reserve(handle.stroke.size());
    for (const Vec2& place : handle.stroke) points.push_back(on_screen(workspace.view, place));
    const int count = static_cast<int>(points.size());
    list.AddPolyline(points.data(), count, with_opacity(rim, 0.75F), 0, px(is_lit ? 5.5F : 4));
    list.AddPolyline(points.data(), count, color, 0, px(is_lit ? 3 : 2));

    const ImVec2 grip = on_screen(workspace.view, grip_of(handle));
    const float radius = px(is_lit ? 8.5F : 7.5F);
    for (const auto& [size, fill] : {std::pair{radius + px(1.5F), rim}, std::pair{radius, color}}) {
        const float rounding = handle.tool == HandleTool::resize ? px(3) : size;
        list.AddRectFilled({grip.x - size, grip.y - size}, {grip.x + size, grip.y + size}, fill, rounding);
    }
    const std::string letter = handle.name.substr(handle.name.size() - 1);
    const ImVec2 size = text_size(letter, Font::small);
    draw_text(list, {std::round(grip.x - size.x / 2), std::round(grip.y - size.y / 2 - px(1))}, ui_colors().panel,
              letter, Font::small);
}

void draw_chip(ImVec2 corner, std::string_view text, ImU32 color) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const ImVec2 size = text_size(text, Font::small);
    const ImVec2 to{corner.x + size.x + px(16), corner.y + size.y + px(8)};
    list.AddRectFilled(corner, to, with_opacity(ui_colors().panel, 0.92F), px(6));
    draw_text(list, {corner.x + px(8), corner.y + px(4)}, color, text, Font::small);
}

class HandleTools final : public Feature {
public:
    explicit HandleTools(Workspace& workspace) : workspace_(workspace), session_(workspace.session) {}

    std::vector<Action> actions() override {
        std::vector<Action> actions;
        for (const ToolInfo& info : tool_infos) {
            actions.push_back({Menu::edit,
                               40 + static_cast<int>(info.tool),
                               std::string(info.name) + " handles",
                               info.key,
                               [this, &info] { choose(info.tool); },
                               {},
                               [this, &info] { return tool_ == info.tool; }});
        }
        actions.push_back({Menu::edit, 45, "Snap", "G", [this] { snaps_ = !snaps_; }, {}, [this] { return snaps_; }});
        return actions;
    }

    void update() override {
        lit_.clear();
        is_followed_ = false;

        if (drag_ && (workspace_.selection.stable_ids() != drag_->selection || !is_editing())) drag_.reset();
    }

    bool use_pointer(const Pointer& pointer) override {
        is_followed_ = drag_ || pointer.pressed;
        if (drag_) {
            if (pointer.down) follow(pointer);
            if (!pointer.down) drag_.reset();
            return true;
        }
        const Handle* handle = handle_at(handles_, pointer.place);
        if (handle == nullptr || !is_editing() || (pointer.down && !pointer.pressed) || is_on_aim_knob(pointer.place))
            return false;
        lit_ = handle->name;
        workspace_.hint =
            "Drag to " + handle->name + " · Ctrl " + (snaps_ ? "drags freely" : "snaps") + " · Esc takes it back";
        if (pointer.pressed) begin_drag(*handle, pointer.place);
        return true;
    }

    void draw_over() override {
        handles_.clear();
        if (!is_followed_) drag_.reset();  // the view has cancelled it
        const auto is_locked = [this](const ToolInfo& info) { return is_tool_locked(info.tool); };
        if (!is_editing() || std::ranges::all_of(tool_infos, is_locked)) return;
        // Beside a free-body diagram the arms would pass for forces, and the body can be dragged without them.
        const FreeBody* diagram = workspace_.sight.free_body;
        const bool is_in_the_way = tool_ == HandleTool::move && diagram && workspace_.selection.size() == 1 &&
                                   workspace_.selection.back() == diagram->body;
        if (!is_tool_locked(tool_) && !is_in_the_way)
            handles_ = handles_of(tool_, bodies().size() > 1 ? corners_ : bodies_, workspace_.lens());
        for (const Handle& handle : handles_) {
            const bool is_dragged = drag_ && drag_->handle.name == handle.name;
            if (!drag_ || is_dragged) draw_handle(handle, workspace_, is_dragged || handle.name == lit_);
        }
        if (drag_ && !drag_->reading.empty()) {
            const ImVec2 mouse = ImGui::GetIO().MousePos;
            draw_chip({mouse.x + px(16), mouse.y + px(16)}, drag_->reading, ui_colors().text);
        }
        draw_bar();
    }

    void report(Status& status) const override {
        for (const Handle& handle : handles_) {
            const Vec2 grip = workspace_.view.to_screen(grip_of(handle));
            status.spot(handle.name, grip.x, grip.y);
        }
    }

private:
    struct Drag {
        Handle handle;
        Vec2 from;
        std::vector<StableId> selection;
        std::vector<BodyDef> bodies;
        std::vector<Obstacle> planes;
        std::string reading;
    };

    // An impact that is being looked into keeps the picture to itself.
    bool is_editing() const {
        return !session_.transport().playing() && !workspace_.selection.empty() && !workspace_.selected_impact;
    }

    // A drag shows its value, which may be hidden too.
    bool is_tool_locked(HandleTool tool) const {
        const Secrets secrets(session_.scene());
        return secrets.is_students_copy() && std::ranges::any_of(workspace_.selection, [&](BodyId id) {
                   if (tool == HandleTool::move) return secrets.locks("position", id);
                   if (tool == HandleTool::turn) return secrets.locks("orientation", id) || secrets.locks("normal", id);
                   return secrets.locks("size", id) || secrets.locks("radius", id);
               });
    }

    void choose(HandleTool tool) {
        tool_ = tool == tool_ && is_editing() ? HandleTool::none : tool;
        if (workspace_.selection.empty()) {
            tell(workspace_, "Select a body to see its handles");
            return;
        }
        workspace_.selected_impact.reset();
        session_.transport().pause();
    }

    // A large selection is costly to gather, so it is kept until it changes.
    const std::vector<BodyDef>& bodies() {
        if (gathered_at_ != session_.revision() || gathered_ != workspace_.selection.ids()) {
            gathered_at_ = session_.revision();
            gathered_ = workspace_.selection.ids();
            bodies_ = selected_bodies(workspace_);
            corners_.clear();
            if (bodies_.size() > 1) {
                const Bounds bounds = tight_bounds(bodies_);
                corners_ = {{.state = {.position = bounds.lower}}, {.state = {.position = bounds.upper}}};
            }
        }
        return bodies_;
    }

    // The knob that aims a throw may lie on a handle, and is the smaller of the two.
    bool is_on_aim_knob(const Vec2& place) const {
        const BodyId id = workspace_.selection.back();
        if (workspace_.selection.size() > 1 || !session_.exists(id) || !session_.world().models()[id].moves())
            return false;
        const std::optional<Vec2> knob = project(workspace_.lens(), aim_knob(workspace_, id).at);
        return knob && glm::distance(*knob, place) < 7;
    }

    double snap_length() const { return round_step_below(20 / workspace_.lens().zoom); }

    void begin_drag(const Handle& handle, const Vec2& place) {
        if (bodies().empty()) return;
        drag_ = Drag{handle, place, workspace_.selection.stable_ids(), bodies(),
                     obstacles_in(session_, workspace_.selection)};
        std::erase_if(drag_->planes, [](const Obstacle& one) { return !one.placed.shape.is_plane(); });
    }

    void follow(const Pointer& pointer) {
        Drag& drag = *drag_;
        if (drag.reading.empty() && glm::distance(pointer.place, drag.from) < 3) return;
        const Snapping snapping = snaps_ != pointer.ctrl ? Snapping{snap_length(), snap_degrees} : Snapping{};
        HandleDrag dragged =
            drag_handle(drag.handle, drag.bodies, workspace_.lens(), drag.from, pointer.place, snapping);
        keep_before_planes(dragged.bodies, drag.bodies, drag.planes);
        for (std::size_t i = 0; i < dragged.bodies.size(); ++i) {
            dragged.bodies[i].state.position = tidied(dragged.bodies[i].state.position);
            carry_inertia_over(dragged.bodies[i].model, drag.bodies[i].model);
        }
        drag.reading = dragged.reading;
        if (drag.handle.tool == HandleTool::move) {
            const double reached = dragged.bodies.back().state.position[drag.handle.axis];
            drag.reading =
                drag.handle.name.substr(drag.handle.name.size() - 1) + " = " + rounded_text(reached, 5) + " m";
        }
        replace_selected(workspace_, dragged.bodies, tool_infos[static_cast<int>(drag.handle.tool) - 1].name);
    }

    void draw_bar() {
        const std::string snap = "Snap " + (tool_ == HandleTool::turn ? rounded_text(snap_degrees) + "°"
                                                                      : rounded_text(snap_length()) + " m");
        const float side = ImGui::GetFrameHeight();
        const ImVec2 size{3 * (side + px(2)) + px(44) + std::max(text_size("Snap 0.05 m").x, text_size(snap).x),
                          side + px(6)};
        const ImVec2 middle = on_screen(workspace_.view, {workspace_.view.size.x / 2, 10});
        const ImVec2 from{std::floor(middle.x - size.x / 2), middle.y};
        const ImVec2 to{from.x + size.x, from.y + size.y};
        ImGui::GetWindowDrawList()->AddRectFilled(from, to, with_opacity(ui_colors().panel, 0.92F), px(7));
        ImGui::GetWindowDrawList()->AddRect(from, to, ui_colors().line, px(7));
        ImGui::SetCursorScreenPos({from.x + px(3), from.y + px(3)});
        for (const ToolInfo& info : tool_infos) {
            if (icon_button(info.icon, info.name, with_keys(info.tip), tool_ == info.tool)) choose(info.tool);
            ImGui::SameLine(0, info.tool == HandleTool::resize ? px(10) : px(2));
        }
        checkbox(
            snap, snaps_,
            with_keys("Drag in round steps, which grow finer as you zoom in ({Snap}). Hold Ctrl for the opposite."));

        const std::string target = edit_target_text(session_);
        draw_chip({std::floor(middle.x - text_size(target, Font::small).x / 2 - px(8)), to.y + px(4)}, target,
                  edit_target_color(session_));
    }

    Workspace& workspace_;
    Session& session_;
    HandleTool tool_ = HandleTool::move;
    bool snaps_ = true;
    std::vector<Handle> handles_;  // as last drawn
    std::string lit_;              // the name of the handle under the mouse
    std::optional<Drag> drag_;
    bool is_followed_ = false;  // whether this frame has carried the drag on
    std::vector<BodyDef> bodies_;
    std::vector<BodyDef> corners_;  // two stand-ins for many bodies, with the same middle
    std::vector<BodyId> gathered_;
    std::uint64_t gathered_at_ = 0;
};

}  // namespace

std::unique_ptr<Feature> make_handle_tools(Workspace& workspace) { return std::make_unique<HandleTools>(workspace); }

}  // namespace carom
