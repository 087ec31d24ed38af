#include "ui/panels/measuring_tools.hpp"

#include "scene/limits.hpp"
#include "ui/status.hpp"
#include "ui/widget_parts.hpp"
#include "view/drag_plane.hpp"
#include "view/measuring.hpp"

#include <algorithm>

namespace carom {
namespace {

constexpr double grip_reach = 11;  // points from an end
constexpr double edge_reach = 6;   // from a ruler's edge or a protractor's arm

// The points of each ruler and then of each protractor. A tool's first point is the one that its others are set from.
std::vector<std::vector<Vec3*>> tool_points(Shown& shown) {
    std::vector<std::vector<Vec3*>> tools;
    for (Ruler& ruler : shown.rulers) tools.push_back({&ruler.from, &ruler.to});
    for (Protractor& one : shown.protractors) tools.push_back({&one.at, &one.from, &one.to});
    return tools;
}

// A new tool lies in the middle of the view, a little below the one before it.
Vec3 new_tool_point(const Workspace& workspace, const Vec2& offset) {
    const Lens lens = workspace.lens();
    const auto count = static_cast<double>((workspace.shown.rulers.size() + workspace.shown.protractors.size()) % 5);
    const Vec2 place = lens.size / 2.0 + offset + Vec2(0, 40 * count - 60);
    return point_under(drag_plane_through(lens, lens.target), lens, place);
}

bool has_room_for_tool(const Workspace& workspace) {
    return workspace.shown.rulers.size() + workspace.shown.protractors.size() < limits::measuring_tools;
}

void add_new_ruler(Workspace& workspace) {
    workspace.shown.rulers.push_back({new_tool_point(workspace, {-120, 0}), new_tool_point(workspace, {120, 0})});
}

void add_new_protractor(Workspace& workspace) {
    workspace.shown.protractors.push_back({new_tool_point(workspace, {-60, 0}), new_tool_point(workspace, {80, 0}),
                                           new_tool_point(workspace, {40, -100})});
}

template <class Tool, class Reading>
void draw_tool_rows(std::vector<Tool>& tools, const std::string& kind, Reading reading) {
    for (std::size_t i = 0; i < tools.size(); ++i) {
        const std::string name = kind + " " + std::to_string(i + 1);
        const float right = ImGui::GetCursorPosX() + width_or_rest(-1);
        ImGui::AlignTextToFramePadding();
        label(name + ":  " + reading(tools[i]));
        ImGui::SameLine(right - ImGui::GetFrameHeight());
        if (icon_button(Icon::close, "Remove " + name, "Takes it out of the scene.")) {
            tools.erase(tools.begin() + static_cast<std::ptrdiff_t>(i));
            return;
        }
    }
}

class MeasuringTools final : public Feature {
public:
    explicit MeasuringTools(Workspace& workspace) : workspace_(workspace) {}

    std::vector<Action> actions() override {
        const auto has_room = [this] { return has_room_for_tool(workspace_); };
        return {{Menu::view, 70, "Add a ruler", "", [this] { add_new_ruler(workspace_); }, has_room},
                {Menu::view, 71, "Add a protractor", "", [this] { add_new_protractor(workspace_); }, has_room}};
    }

    bool use_pointer(const Pointer& pointer) override {
        if (held_) {
            drag(pointer);
            return true;
        }
        const std::optional<Hold> under = hold_at(pointer.place);
        if (!under) return false;
        ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
        workspace_.hint = under->is_whole ? "Drag to move it"
                                          : "Drag this end · it catches on centres, corners, edges and the horizontal";
        if (pointer.pressed) held_ = under;
        return true;
    }

    void add_to_frame(Frame& frame) override {
        if (held_ && !snap_.what.empty())
            frame.dots.push_back({snap_.point, frame.backdrop.accent, 10, "", DotStyle::ring});
    }

    void scene_opened() override { held_.reset(); }

    void report(Status& status) const override {
        const Lens lens = workspace_.lens();
        const auto spot = [&](const std::string& name, const Vec3& point) {
            const Vec2 place = workspace_.view.to_screen(project(lens, point).value_or(Vec2(0)));
            status.spot(name, place.x, place.y);
        };
        int number = 0;
        for (const Ruler& ruler : workspace_.shown.rulers) {
            const std::string name = "ruler " + std::to_string(++number);
            status.number(name, ruler_reading(lens, ruler));
            spot(name + " from", ruler.from);
            spot(name + " to", ruler.to);
        }
        number = 0;
        for (const Protractor& protractor : workspace_.shown.protractors) {
            const std::string name = "protractor " + std::to_string(++number);
            status.number(name, protractor_reading(lens, protractor));
            spot(name + " at", protractor.at);
            spot(name + " from", protractor.from);
            spot(name + " to", protractor.to);
        }
    }

private:
    struct Hold {
        std::size_t tool = 0;
        std::size_t point = 0;
        bool is_whole = false;    // the other points go along
        Vec2 offset{0};           // from the mouse to the point
        std::vector<Vec3> began;  // where the points were
    };

    std::optional<Hold> hold_at(const Vec2& place) const {
        const Lens lens = workspace_.lens();
        const auto tools = tool_points(workspace_.shown);
        std::optional<Hold> best;
        double least = infinity;
        for (std::size_t tool = 0; tool < tools.size(); ++tool) {
            std::vector<Vec3> points;
            for (const Vec3* point : tools[tool]) points.push_back(*point);
            const std::optional<Vec2> first = project(lens, points[0]);
            for (std::size_t i = 0; first && i < points.size(); ++i) {
                const std::optional<Vec2> seen = project(lens, points[i]);
                if (!seen) continue;
                // An end is preferred to any edge. The corner of a protractor carries its arms.
                const double to_end = glm::distance(*seen, place);
                const double to_edge = distance_to_segment(place, *first, *seen);
                if (to_end < grip_reach && to_end <= least) {
                    least = to_end;
                    best = {tool, i, i == 0 && points.size() > 2, *seen - place, points};
                } else if (to_edge < edge_reach && grip_reach + to_edge < least) {
                    least = grip_reach + to_edge;
                    best = {tool, 0, true, *first - place, points};
                }
            }
        }
        return best;
    }

    void drag(const Pointer& pointer) {
        const Hold hold = *held_;
        const auto tools = tool_points(workspace_.shown);
        if (!pointer.down) held_.reset();
        if (hold.tool >= tools.size() || tools[hold.tool].size() != hold.began.size()) return;
        const std::vector<Vec3*>& points = tools[hold.tool];
        // Escape ends a drag while the button is still down, and takes it back.
        const bool is_cancelled = !pointer.down && ImGui::IsMouseDown(ImGuiMouseButton_Left);
        if (is_cancelled || (pointer.down && !ImGui::IsMouseDragging(ImGuiMouseButton_Left, 2))) {
            for (std::size_t i = 0; i < points.size(); ++i) *points[i] = hold.began[i];
            snap_ = {};
            return;
        }
        if (!pointer.down && glm::distance(pointer.place + hold.offset,
                                           project(workspace_.lens(), hold.began[hold.point]).value_or(Vec2(0))) < 2)
            return;

        const Lens lens = workspace_.lens();
        const Vec2 place = pointer.place + hold.offset;
        const std::optional<Vec3> anchor =
            hold.is_whole ? std::nullopt : std::optional(hold.began[hold.point == 0 ? 1 : 0]);
        snap_ = {point_under(drag_plane_through(lens, anchor.value_or(hold.began[0])), lens, place)};
        if (!pointer.alt) snap_ = snap_point(lens, workspace_.session, place, snap_.point, anchor);
        for (std::size_t i = 0; i < points.size(); ++i) {
            const Vec3 moved = snap_.point + (hold.began[i] - hold.began[hold.point]);
            if (hold.is_whole || i == hold.point)
                *points[i] = glm::clamp(moved, limits::position.least, limits::position.most);
        }
        ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
        workspace_.hint = (snap_.what.empty() ? "" : "On " + std::string(snap_.what) + " · ") +
                          "Alt places it freely · Esc takes the drag back";
    }

    Workspace& workspace_;
    std::optional<Hold> held_;
    Snap snap_;
};

}  // namespace

std::unique_ptr<Feature> make_measuring_tools(Workspace& workspace) {
    return std::make_unique<MeasuringTools>(workspace);
}

void draw_measuring_tools(Workspace& workspace) {
    const float half = (width_or_rest(-1) - ImGui::GetStyle().ItemSpacing.x) / 2;
    ImGui::BeginDisabled(!has_room_for_tool(workspace));
    if (button("Ruler", "Lays a ruler in the scene. Drag its ends to measure a length.", half))
        add_new_ruler(workspace);
    ImGui::SameLine();
    if (button("Protractor", "Lays a protractor in the scene. Drag its corner and its arms to measure an angle.", half))
        add_new_protractor(workspace);
    ImGui::EndDisabled();
    const Lens lens = workspace.lens();
    draw_tool_rows(workspace.shown.rulers, "Ruler", [&](const Ruler& ruler) { return ruler_text(lens, ruler); });
    draw_tool_rows(workspace.shown.protractors, "Protractor",
                   [&](const Protractor& one) { return protractor_text(lens, one); });
}

}  // namespace carom
