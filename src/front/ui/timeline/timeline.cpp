#include "ui/timeline/timeline.hpp"

#include "session/sample_csv.hpp"
#include "text/files.hpp"
#include "ui/files/file_browser.hpp"
#include "ui/status.hpp"
#include "ui/timeline/plot.hpp"
#include "ui/timeline/track.hpp"
#include "ui/timeline/transport.hpp"
#include "ui/timeline/what_if.hpp"
#include "ui/widgets.hpp"

#include <algorithm>
#include <utility>

namespace carom {
namespace {

constexpr double shortest_whole_view = 3;  // s
constexpr double shortest_view = 1e-3;
constexpr std::size_t most_listed_bodies = 200;
constexpr std::size_t most_reported_ticks = 32;

struct TimeRange {
    double begin = 0;
    double length = 0;
};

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
        return {{.menu = Menu::run,
                 .order = 80,
                 .label = "Pin this run as a ghost",
                 .key = "P",
                 .run = [this] { toggle_ghost(workspace_); },
                 .checked = [this] { return session_.what_if().ghost().has_value(); }},
                {Menu::run, 81, "Replay with the same throws", "Shift+R", [this] { replay_beside_ghost(workspace_); }},
                {Menu::run, 90, "Export the plots as CSV…", "", [this] { export_csv(); }}};
    }

    void draw_over() override { draw_ghost_caption(workspace_); }
    void scene_opened() override;
    void report(Status& status) const override;

private:
    void draw();
    void draw_choices(float width);
    void draw_body_choice(float width);
    void draw_cursor(float bottom) const;
    void draw_hover(float bottom, bool over_track) const;
    TimeRange whole_range() const;
    TimeRange visible_range();
    void scrub(bool over_track);
    void zoom_and_pan();
    BodyId plotted_body() const;
    void export_csv();

    Workspace& workspace_;
    Session& session_;
    TimelinePlot kind_ = TimelinePlot::energy;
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

// It grows in jumps, so that ticks stand still for long enough to be clicked.
TimeRange TimelineFeature::whole_range() const {
    TimeRange range{session_.transport().begin_time(), shortest_whole_view};
    while (range.begin + range.length < session_.transport().end_time()) range.length *= 1.6;
    return range;
}

TimeRange TimelineFeature::visible_range() {
    const TimeRange whole = whole_range();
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

BodyId TimelineFeature::plotted_body() const {
    const std::span<const BodyModel> models = session_.world().models();
    const auto moves = [&](BodyId id) { return session_.exists(id) && models[id].moves(); };
    if (!workspace_.selection.empty() && moves(workspace_.selection.back())) return workspace_.selection.back();
    const Sample* sample = nearest_sample(session_.record().samples(), session_.time());
    for (std::size_t i = 0; sample && i < sample->bodies.size(); ++i) {
        if (moves(sample->bodies[i].body)) return sample->bodies[i].body;
    }
    return no_body;
}

void TimelineFeature::export_csv() {
    const BodyId body = plotted_body();
    const std::string name = body == no_body ? "" : session_.world().labels()[body].name;
    const auto write = [this, body, name](const std::filesystem::path& file) {
        save_atomically(file, samples_csv(session_.record().samples(), body, name));
        tell(workspace_, "Exported " + path_text(file.filename()));
    };
    browse_for_file(workspace_, {"Export the plots", true, {".csv"}, "plots.csv", {}, write});
}

void TimelineFeature::draw_body_choice(float width) {
    const World& world = session_.world();
    const BodyId plotted = plotted_body();
    std::vector<BodyId> ids;
    std::vector<std::string_view> names;
    int chosen = -1;
    const bool lists_all = world.body_count() <= most_listed_bodies;
    for (BodyId id = lists_all ? 0 : plotted; id < world.body_count() && (lists_all || id == plotted); ++id) {
        if (!world.exists(id) || !world.models()[id].moves()) continue;
        if (id == plotted) chosen = static_cast<int>(ids.size());
        ids.push_back(id);
        names.emplace_back(world.labels()[id].name);
    }
    if (dropdown("Plotted body", chosen, names, width) && chosen >= 0) select_body(workspace_, ids[chosen]);
    tooltip("The body to plot. Clicking one in the scene chooses it too.");
}

void TimelineFeature::draw_choices(float width) {
    ImGui::BeginGroup();
    int chosen = static_cast<int>(kind_);
    if (dropdown("Plot", chosen, plot_names, width)) kind_ = static_cast<TimelinePlot>(chosen);
    tooltip(plot_summary(kind_));
    if (plots_a_body(kind_)) draw_body_choice(width);
    if (button("Export CSV…", "Save the numbers of all the plots, a row for each step", width)) export_csv();
    if (zoomed_ && button("Whole run", "Zoom out to all of the run", width)) zoomed_.reset();
    ImGui::EndGroup();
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

void TimelineFeature::draw_cursor(float bottom) const {
    if (session_.time() < track_.time.low || session_.time() > track_.time.high) return;
    const float x = std::floor(track_.time.pixel(session_.time())) + 0.5F;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const ImU32 color = ui_colors().text;
    list.AddRectFilled({x - px(0.75F), track_.top}, {x + px(0.75F), bottom}, color);
    list.AddTriangleFilled({x - px(5), track_.top - px(3)}, {x + px(5), track_.top - px(3)}, {x, track_.top + px(4)},
                           color);
}

// The plot's area must be the last item.
void TimelineFeature::draw_hover(float bottom, bool over_track) const {
    const float x = ImGui::GetIO().MousePos.x;
    ImGui::GetWindowDrawList()->AddRectFilled({x, track_.top}, {x + 1, bottom}, with_opacity(ui_colors().text, 0.4F));
    workspace_.hint = "Drag to scrub · click a tick to open its impact · wheel to zoom · right-drag to pan";
    if (!over_track) return;
    const auto impacts = impacts_near(session_, track_, x);
    const std::string text =
        impacts.empty() ? describe_mark_near(track_, marks_, x) : describe_impacts(session_, impacts);
    if (!text.empty()) tooltip(text);
}

void TimelineFeature::draw() {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 room = ImGui::GetContentRegionAvail();
    const float choices = px(146);
    const float legend = room.x > px(620) ? px(180) : 0;
    const bool is_open = room.y > px(60);
    if (button("Plots")) is_open ? fold_panel(workspace_, "Timeline") : show_panel(workspace_, "Timeline");
    if (is_open) draw_choices(choices);

    const TimeRange range = visible_range();
    const float left = corner.x + choices + px(58);
    const float right = std::max(left + px(40), corner.x + room.x - legend - px(16));
    track_ = {{range.begin, range.begin + range.length, left, right}, corner.y + px(3), corner.y + px(22)};
    const float top = track_.bottom + px(5);
    const float bottom = std::max(top + px(20), corner.y + room.y - px(16));

    ImGui::SetCursorScreenPos({left - px(4), corner.y});
    ImGui::InvisibleButton(
        "timeline", {right - left + px(8), bottom - corner.y},
        ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight | ImGuiButtonFlags_MouseButtonMiddle);
    name_control("Timeline plot");
    const bool hovered = ImGui::IsItemHovered() && !ImGui::IsItemActive();
    const bool over_track = ImGui::GetIO().MousePos.y < top;
    scrub(over_track);
    zoom_and_pan();

    if (std::exchange(marks_revision_, session_.editor().edit_revision()) != session_.editor().edit_revision())
        marks_ = session_.record().action_marks();
    draw_track(workspace_, track_, marks_);
    const double read_at = hovered ? track_.time.value(ImGui::GetIO().MousePos.x) : session_.time();
    const Sample* read = nearest_sample(session_.record().samples(), read_at);
    if (!hovered && session_.record().impact_at_cursor())  // the impulse has been applied, so show what came of it
        read = nearest_sample(session_.record().samples(), session_.world().time());
    const PlotView view{kind_,
                        workspace_.theme(),
                        plotted_body(),
                        session_.record().samples(),
                        session_.what_if().ghost_samples(),
                        session_.what_if().ghost_body(plotted_body()),
                        track_.time,
                        top,
                        bottom};
    if (is_open) draw_plot(view, read);
    draw_caption("Impacts", left, track_.top + px(2));
    draw_caption("↑ " + std::string(plot_unit(kind_)), left - px(14), bottom + px(3));
    if (is_open && legend > 0) draw_plot_legend(view, read, {right + px(16), corner.y + px(3)}, {legend, room.y});
    draw_cursor(bottom);
    if (hovered) draw_hover(bottom, over_track);
}

void TimelineFeature::report(Status& status) const {
    const PlotAxis& time = track_.time;
    const double y = (track_.top + track_.bottom) / 2;
    status.text("plot", plot_names[static_cast<std::size_t>(kind_)]);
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
