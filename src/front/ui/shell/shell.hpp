// The whole interface: menus, panels, the view and the dialogs, as one ImGui frame after another.
#pragma once

#include "ui/shell/action_list.hpp"
#include "ui/shell/body_names.hpp"
#include "ui/shell/layout.hpp"
#include "ui/shell/presenter.hpp"
#include "ui/viewport/viewport.hpp"

namespace carom {

// What has happened since the last frame, beyond what ImGui knows.
struct FrameInput {
    double seconds = 0;  // of wall time
    std::vector<KeyPress> keys;
    std::vector<MouseSample> mouse;  // in ImGui's pixels
    std::vector<std::filesystem::path> dropped;
};

class Shell {
public:
    // Adds the workspace's features. `more` are actions of the window itself.
    Shell(Workspace& workspace, std::vector<Action> more);

    // Sizes the view for a window of this many pixels, so that a scene can be fitted to it before the first frame.
    void fit_view(ImVec2 window_size);

    // Between ImGui::NewFrame and ImGui::Render.
    void draw(const FrameInput& input);

    void report(Status& status) const;

private:
    std::vector<Action> own_actions();
    void take_input(const FrameInput& input);
    void escape();
    ScreenRect view_rect(ImVec2 window_size) const;
    void welcome_scene();
    void advance(double seconds);
    void draw_top_bar(float width);

    Workspace& workspace_;
    PanelLayout layout_;
    Viewport viewport_;
    Presenter presenter_;
    BodyNameKeeper names_;
    ActionList actions_;
    bool shows_help_ = false;
    bool was_typing_ = false;
    std::optional<std::uint64_t> impact_at_cursor_;
};

}  // namespace carom
