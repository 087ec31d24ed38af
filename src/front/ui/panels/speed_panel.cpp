#include "session/session.hpp"
#include "ui/panels/panels.hpp"
#include "ui/status.hpp"
#include "ui/widget_parts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace carom {
namespace {

std::string milliseconds_text(double ms) { return fmt::format("{:.{}f} ms", ms, ms < 0.1 ? 3 : ms < 10 ? 2 : 1); }

// A name, a bar of its share of the whole if that is given, and a value.
void draw_figure(std::string_view name, const std::string& value, std::string_view tip, double share = -1) {
    const UiColors& colors = ui_colors();
    const Control line = place_control(name, {width_or_rest(-1), px(18)});
    const float y = line.middle_y();
    draw_text_at(line.from.x, y, colors.muted, name);
    draw_text_at(line.to.x - text_size(value).x, y, 0, value);
    const float left = line.from.x + px(128);
    const float right = line.to.x - px(68);
    if (share >= 0 && right > left) {
        const float end = left + (right - left) * static_cast<float>(std::min(share, 1.0));
        ImGui::GetWindowDrawList()->AddRectFilled({left, y - px(3)}, {right, y + px(3)}, colors.field, px(3));
        ImGui::GetWindowDrawList()->AddRectFilled({left, y - px(3)}, {end, y + px(3)}, colors.accent, px(3));
    }
    tooltip(tip);
}

void draw_share(std::string_view name, double ms, double whole, std::string_view tip) {
    draw_figure(name, milliseconds_text(ms), tip, whole > 0 ? ms / whole : 0);
}

class SpeedPanel : public Feature {
public:
    explicit SpeedPanel(Workspace& workspace) : workspace_(workspace) {}

    std::vector<Panel> panels() override {
        return {{"CPU", Place::right, 90, [this] { draw(); }}};
    }

    void scene_opened() override { step_ = {}; }

    void report(Status& status) const override {
        const FrameProfile& frame = workspace_.profile;
        status.number("ms.advance", frame.advance);
        status.number("ms.build", frame.build);
        status.number("ms.panels", frame.panels);
        status.number("ms.draw", frame.draw);
        status.number("draw_calls", frame.draw_calls);
    }

private:
    void follow_step() {
        const StepProfile& last = workspace_.session.profile();
        const double weight = step_.total > 0 && workspace_.session.transport().playing() ? 0.1 : 1;
        for (const auto part : {&StepProfile::broad_phase, &StepProfile::grouping, &StepProfile::exact,
                                &StepProfile::bulk_contacts, &StepProfile::bulk_solve, &StepProfile::total}) {
            step_.*part += (last.*part - step_.*part) * weight;
        }
    }

    void draw() {
        follow_step();
        const Session& session = workspace_.session;
        const double whole = step_.total;
        note("How much computing the scene takes. Nothing here changes the physics.");
        heading("One step: " + milliseconds_text(whole));
        draw_share("Finding pairs", step_.broad_phase, whole, "Finding which bodies may touch: the broad phase.");
        draw_share("Grouping", step_.grouping, whole, "Sorting bodies into groups that affect one another.");
        draw_share("Small groups", step_.exact, whole, "Small groups, with each impact at its true time.");
        draw_share("Piles: contacts", step_.bulk_contacts, whole, "Contact points in large groups.");
        draw_share("Piles: solving", step_.bulk_solve, whole, "Impulses and motion in large groups.");
        const double rest =
            whole - step_.broad_phase - step_.grouping - step_.exact - step_.bulk_contacts - step_.bulk_solve;
        draw_share("The rest", std::max(0.0, rest), whole, "Sleep, records and the energy ledger.");

        const FrameProfile& frame = workspace_.profile;
        const double work = frame.advance + frame.build + frame.panels + frame.draw;
        heading("One frame: " + milliseconds_text(work));
        draw_share("Steps and history", frame.advance, work,
                   "All the steps of one frame, and keeping them for rewind.");
        draw_share("Building the view", frame.build, work, "From bodies and records to shapes and arrows.");
        draw_share("Panels", frame.panels, work, "Laying out the menus and panels.");
        draw_share("Drawing", frame.draw, work, "Calls to OpenGL. With a software driver, this includes its work.");
        const bool is_steady = session.transport().playing() && frame.interval > 0;
        draw_figure("Frames a second", is_steady ? fmt::format("{:.0f}", 1000 / frame.interval) : "on demand",
                    "While the run is paused, a frame is drawn only when something changes.");
        draw_figure("Draw calls", std::to_string(frame.draw_calls), "For the scene. Bodies of one shape share a call.");

        const StepProfile& last = session.profile();
        heading("Bodies");
        draw_figure("Exact", std::to_string(last.exact_bodies), "In groups small enough to solve exactly.");
        draw_figure("Approximate", std::to_string(last.bulk_bodies), "In piles, which are too large to solve exactly.");
        draw_figure("Asleep", std::to_string(last.sleeping_bodies), "At rest, and skipped.");
        draw_figure("History", fmt::format("{:.1f} MB", static_cast<double>(session.history_bytes()) / 1e6),
                    "The memory that rewind and undo hold.");
    }

    Workspace& workspace_;
    StepProfile step_;  // smoothed, so that it can be read
};

}  // namespace

std::unique_ptr<Feature> make_speed_panel(Workspace& workspace) { return std::make_unique<SpeedPanel>(workspace); }

}  // namespace carom
