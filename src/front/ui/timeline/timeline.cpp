#include "ui/timeline/timeline.hpp"

#include "ui/shell/action_list.hpp"
#include "ui/status.hpp"
#include "ui/timeline/plot_controls.hpp"
#include "ui/timeline/track.hpp"
#include "ui/timeline/transport.hpp"
#include "ui/timeline/what_if.hpp"
#include "ui/widget_parts.hpp"
#include "view/plot_sketch.hpp"

#include <algorithm>
#include <utility>

namespace carom {
namespace {

constexpr double shortest_view = 1e-3;  // s
constexpr std::size_t most_reported_ticks = 32;

void draw_caption(std::string_view text, float right, float top) {
    const float left = right - px(5) - text_size(text, Font::small).x;
    draw_text(*ImGui::GetWindowDrawList(), {left, top}, ui_colors().muted, text, Font::small);
}

class TimelineFeature : public Feature {
public:
    explicit TimelineFeature(Workspace& workspace) : workspace_(workspace), session_(workspace.session) {
        restore_prediction_choice(workspace_);
    }

    std::vector<Panel> panels() override {
        return {{"Transport", Place::top, 10, [this] { draw_transport(workspace_); }},
                {"Timeline", Place::bottom, 10, [this] { draw(); }},
                {"What if", Place::left, 30, [this] { draw_what_if_panel(workspace_); }}};
    }

    std::vector<Action> actions() override {
        return {
            {.menu = Menu::run,
             .order = 80,
             .label = "Pin this run as a ghost",
             .key = "P",
             .run = [this] { toggle_ghost(workspace_); },
             .checked = [this] { return session_.what_if().ghost().has_value(); }},
            {Menu::run, 81, "Replay with the same throws", "Shift+R", [this] { replay_beside_ghost(workspace_); }},
            {Menu::run, 90, "Export the plots as CSV…", "", [this] { export_plot_csv(workspace_); }},
            {Menu::run, 91, "Save the plot as a picture…", "", [this] { export_plot_picture(workspace_, zoomed_); }}};
    }

    void draw_over() override { draw_ghost_caption(workspace_); }
    void scene_opened() override;
    void report(Status& status) const override;

private:
    void draw();
    void draw_fold_button(bool is_open);
    void draw_choices(const Plot& plot, float width);
    void draw_cursor() const;
    void draw_hover(float bottom, bool over_track) const;
    TimeRange visible_range(const TimeRange& whole);
    void scrub(bool over_track);
    void zoom_and_pan();

    Workspace& workspace_;
    Session& session_;
    std::optional<TimeRange> zoomed_;
    TrackView track_;
    std::vector<ActionMark> marks_;
    std::uint64_t marks_revision_ = 0;
    double last_time_ = 0;
    bool scrubbing_ = false;
};

void TimelineFeature::scene_opened() {
    zoomed_.reset();
    restore_prediction_choice(workspace_);
}

TimeRange TimelineFeature::visible_range(const TimeRange& whole) {
    const double now = session_.time();
    const bool moved = std::exchange(last_time_, now) != now;
    if (!zoomed_ || zoomed_->length >= whole.length) {
        zoomed_.reset();
        return whole;
    }
    if (moved && !scrubbing_ && (now < zoomed_->begin || now > zoomed_->begin + zoomed_->length))
        zoomed_->begin = now - 0.2 * zoomed_->length;
    zoomed_->begin = std::max(whole.begin, std::min(zoomed_->begin, whole.begin + whole.length - zoomed_->length));
    return *zoomed_;
}

void TimelineFeature::draw_fold_button(bool is_open) {
    const UiColors& colors = ui_colors();
    const Control control = place_control("Plots", {px(72), ImGui::GetFrameHeight()});
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(control.from, control.to, control.hovered ? colors.field_hovered : colors.card, px(5));
    draw_text_at(control.from.x + px(8), control.middle_y(), is_open || control.hovered ? colors.text : colors.muted,
                 "Plots", Font::bold);
    draw_icon(list, is_open ? Icon::down : Icon::up, {control.to.x - px(13), control.middle_y()}, px(14), colors.text);
    tooltip(
        with_keys(is_open ? "Fold the plots away ({Plots})" : "Plot energy, momentum, velocity or force ({Plots})"));
    if (control.clicked) (is_open ? fold_panel : show_panel)(workspace_, "Timeline");
}

void TimelineFeature::draw_choices(const Plot& plot, float width) {
    draw_plot_choices(workspace_, plot, width);
    if (button("Export CSV…", "Save the numbers for a spreadsheet, with a row for each step", px(110)))
        export_plot_csv(workspace_);
    ImGui::SameLine(0, px(4));
    if (button("Picture…", "Save the plot as a picture", width - px(114))) export_plot_picture(workspace_, zoomed_);
    if (zoomed_ && button("Whole run", "Zoom out to all of the run", width)) zoomed_.reset();
}

void TimelineFeature::scrub(bool over_track) {
    const ImGuiIO& io = ImGui::GetIO();
    const float x = std::clamp(io.MousePos.x, track_.time.low_pixel, track_.time.high_pixel);
    if (ImGui::IsItemActivated() && ImGui::IsMouseDown(ImGuiMouseButton_Left)) {
        const auto impacts = over_track ? impacts_near(session_, track_, x) : std::span<const NumberedImpact>();
        scrubbing_ = impacts.empty();
        if (scrubbing_) {
            session_.transport().seek(track_.time.value(x));
            return;
        }
        const auto next = std::ranges::upper_bound(impacts, session_.record().impact_at_cursor().value_or(0), {},
                                                   &NumberedImpact::number);
        const std::uint64_t number = next == impacts.end() ? impacts.front().number : next->number;
        session_.transport().seek_impact(number);
        select_impact(workspace_, number);
    } else if (!ImGui::IsItemActive() || !ImGui::IsMouseDown(ImGuiMouseButton_Left)) {
        scrubbing_ = false;
    } else if (io.MouseDelta.x != 0 && (scrubbing_ || ImGui::IsMouseDragging(ImGuiMouseButton_Left, px(3)))) {
        scrubbing_ = true;
        session_.transport().seek(track_.time.value(x));
    }
}

void TimelineFeature::zoom_and_pan() {
    const ImGuiIO& io = ImGui::GetIO();
    const PlotAxis& time = track_.time;
    const double length = time.high - time.low;
    if (ImGui::IsItemHovered() && io.MouseWheel != 0) {
        const double fixed = time.value(io.MousePos.x);
        const double shorter = std::max(shortest_view, length * std::pow(0.75, std::clamp(io.MouseWheel, -8.0F, 8.0F)));
        zoomed_ = TimeRange{fixed - (fixed - time.low) * shorter / length, shorter};
    }
    if (!zoomed_) return;
    if (ImGui::IsItemHovered()) zoomed_->begin -= io.MouseWheelH * 0.05 * length;
    if (ImGui::IsItemActive() && !ImGui::IsMouseDown(ImGuiMouseButton_Left))
        zoomed_->begin -= io.MouseDelta.x * length / (time.high_pixel - time.low_pixel);
}

void TimelineFeature::draw_cursor() const {
    if (session_.time() < track_.time.low || session_.time() > track_.time.high) return;
    const float x = std::floor(track_.time.pixel(session_.time())) + 0.5F;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const ImU32 color = ui_colors().text;
    list.AddRectFilled({x - px(0.75F), track_.top}, {x + px(0.75F), track_.bottom}, color);
    list.AddTriangleFilled({x - px(5), track_.top - px(3)}, {x + px(5), track_.top - px(3)}, {x, track_.top + px(4)},
                           color);
}

// The plot's area must be the last item.
void TimelineFeature::draw_hover(float bottom, bool over_track) const {
    const float x = ImGui::GetIO().MousePos.x;
    ImGui::GetWindowDrawList()->AddRectFilled({x, track_.top}, {x + 1, bottom}, with_opacity(ui_colors().text, 0.4F));
    workspace_.hint = "Drag to go back and forth in time · click a tick to open its impact · scroll to zoom in or out";
    if (!over_track) return;
    const auto impacts = impacts_near(session_, track_, x);
    const std::string text =
        impacts.empty() ? describe_mark_near(track_, marks_, x) : describe_impacts(session_, impacts);
    if (!text.empty()) tooltip(text);
}

void TimelineFeature::draw() {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 room = ImGui::GetContentRegionAvail();
    const bool is_open = room.y > px(60);
    const float choices = px(is_open ? 192 : 82);
    Plot plot = is_open ? make_plot(session_, workspace_.shown, workspace_.selection) : Plot();
    for (const auto& feature : workspace_.features) feature->add_to_plot(plot);
    plot.range = visible_range(is_open ? plot.range : whole_range_of(session_.transport()));
    draw_fold_button(is_open);
    if (is_open) draw_choices(plot, choices);

    const ImVec2 plot_corner{corner.x + choices + px(6), corner.y + px(26)};
    const ImVec2 plot_size{corner.x + room.x - plot_corner.x, corner.y + room.y - plot_corner.y};
    const PlotAxis time = plot_time_axis(plot.range, plot_size.x / workspace_.view.scale);
    const float left = plot_corner.x + px(time.low_pixel);
    const float right = is_open ? plot_corner.x + px(time.high_pixel) : std::max(left + 1, corner.x + room.x);
    track_ = {{time.low, time.high, left, right}, corner.y + px(3), corner.y + px(22)};
    const float bottom = is_open ? corner.y + room.y - px(18) : track_.bottom;

    ImGui::SetCursorScreenPos({left - px(4), corner.y});
    ImGui::InvisibleButton(
        "timeline", {right - left + px(8), bottom - corner.y},
        ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight | ImGuiButtonFlags_MouseButtonMiddle);
    name_control("Timeline plot");
    const bool hovered = ImGui::IsItemHovered() && !ImGui::IsItemActive();
    const bool over_track = ImGui::GetIO().MousePos.y < plot_corner.y;
    scrub(over_track);
    zoom_and_pan();

    if (std::exchange(marks_revision_, session_.editor().edit_revision()) != session_.editor().edit_revision())
        marks_ = session_.record().action_marks();
    draw_track(workspace_, track_, marks_);
    if (hovered) plot.reading_at = track_.time.value(ImGui::GetIO().MousePos.x);
    if (is_open) draw_plot(workspace_, plot, plot_corner, plot_size);
    draw_caption("Impacts", left, track_.top + px(2));
    draw_cursor();
    if (hovered) draw_hover(bottom, over_track);
}

void TimelineFeature::report(Status& status) const {
    const PlotAxis& time = track_.time;
    const double y = (track_.top + track_.bottom) / 2;
    const Plot plot = make_plot(session_, workspace_.shown, workspace_.selection);
    status.text("plot", plot_kind_info(plot.kind).name);
    status.text("plot.title", plot.title);
    for (const PlotSeries& series : plot.series) {
        const auto value = plot_value(plot.kind, series, plot.run, nearest_sample(plot.run.samples, plot.reading_at));
        if (value) status.number("plotted " + series.name, *value);
    }
    status.number("timeline.marks", static_cast<double>(marks_.size()));
    status.flag("ghost", session_.what_if().ghost().has_value());
    status.spot("timeline start", time.low_pixel, y);
    status.spot("timeline cursor", time.pixel(session_.time()), y);
    for (const NumberedImpact& impact :
         session_.record().impacts().first(std::min(session_.record().impacts().size(), most_reported_ticks)))
        status.spot("tick " + std::to_string(impact.number), time.pixel(impact.record.time), y);
}

}  // namespace

std::unique_ptr<Feature> make_timeline(Workspace& workspace) { return std::make_unique<TimelineFeature>(workspace); }

}  // namespace carom
