#include "ui/timeline/stalls.hpp"

#include "session/session.hpp"
#include "ui/imgui_compat.hpp"
#include "ui/status.hpp"
#include "ui/widgets.hpp"

#include <cmath>
#include <utility>

namespace carom {
namespace {

class StallNotices final : public Feature {
public:
    explicit StallNotices(Workspace& workspace) : workspace_(workspace), session_(workspace.session) {}

    std::vector<Action> actions() override {
        return {{.menu = Menu::run,
                 .order = 90,
                 .label = "Stop the long step",
                 .run = [this] { session_.stop_long_step(); },
                 .enabled = [this] { return session_.step_is_long(); }}};
    }

    void update() override {
        constexpr std::string_view title = "The run cannot go on";
        const StepFailure* failure = session_.transport().failure();
        if (std::exchange(has_failed_, failure != nullptr) == (failure != nullptr)) return;
        std::erase_if(workspace_.messages, [&](const Message& message) { return message.title == title; });
        if (failure) tell_error(workspace_, std::string(title), "In the next step, " + failure->cause + ".");
    }

    void draw_over() override {
        if (!session_.step_is_long()) return;
        constexpr std::string_view text = "This step is taking long to solve…";
        const float margin = px(8);
        const float button_width = px(64);
        const ImVec2 size{text_size(text).x + button_width + 4 * margin, ImGui::GetFrameHeight() + 2 * margin};
        const ViewArea& view = workspace_.view;
        const Vec2 middle = view.to_screen({view.size.x / 2, view.size.y / 8});
        const ImVec2 from{std::floor(static_cast<float>(middle.x) - size.x / 2),
                          std::floor(static_cast<float>(middle.y))};
        const ImVec2 to{from.x + size.x, from.y + size.y};

        ImGui::SetCursorScreenPos(from);
        begin_child("long step", size, false, ImGuiWindowFlags_NoScrollbar);
        ImDrawList& list = *ImGui::GetWindowDrawList();
        list.AddRectFilled(from, to, ui_colors().card, px(7));
        draw_text(list, {from.x + 2 * margin, std::floor(from.y + (size.y - text_size(text).y) / 2)},
                  ui_colors().warning, text);
        ImGui::SetCursorScreenPos({to.x - margin - button_width, from.y + margin});
        if (button("Stop", "Pause here, before the step. Nothing is lost.", button_width)) session_.stop_long_step();
        ImGui::EndChild();
    }

    void report(Status& status) const override { status.flag("long_step", session_.step_is_long()); }

private:
    Workspace& workspace_;
    Session& session_;
    bool has_failed_ = false;
};

}  // namespace

std::unique_ptr<Feature> make_stall_notices(Workspace& workspace) { return std::make_unique<StallNotices>(workspace); }

}  // namespace carom
