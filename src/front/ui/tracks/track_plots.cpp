#include "session/session.hpp"
#include "ui/status.hpp"
#include "ui/tracks/track_views.hpp"
#include "ui/widgets.hpp"
#include "view/plot_axis.hpp"

#include <algorithm>
#include <cmath>

namespace carom {
namespace {

constexpr std::size_t most_track_dots = 400;  // of one body; more would be a blur

// The colour of the body, made to stand out from it and from the ground.
Color track_color(const Workspace& workspace, BodyId id) {
    const Scene& scene = workspace.session.scene();
    if (id >= scene.bodies.size()) return backdrop_of(workspace.theme()).ink;
    const Color own = body_color(id, scene.bodies[id].label, scene.bodies[id].model, Theme::dark);
    return mixed(own, backdrop_of(workspace.theme()).ink, 0.3);
}

struct ChartPoint {
    double time = 0;
    double value = 0;
    bool is_stray = false;
};

struct ChartLine {
    ImU32 color = 0;
    bool is_joined = false;
    std::vector<ChartPoint> points;
};

// Strays do not set the scale, and are drawn as crosses at its edge.
void draw_chart(Workspace& workspace, const std::string& title, const std::vector<ChartLine>& lines,
                const TrackDesk& desk, bool is_about_zero) {
    const UiColors& colors = ui_colors();
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size(std::max(ImGui::GetContentRegionAvail().x, px(100)), px(112));
    double low = is_about_zero ? 0 : infinity;
    double high = -low;
    for (const ChartLine& line : lines) {
        for (const ChartPoint& point : line.points) {
            if (point.is_stray || line.is_joined) continue;
            low = std::min(low, is_about_zero ? -std::abs(point.value) : point.value);
            high = std::max(high, is_about_zero ? std::abs(point.value) : point.value);
        }
    }
    if (low > high) low = high = 0;
    const double margin = std::max(0.1 * (high - low), 1e-3);
    const PlotAxis times{0, desk.track().duration(), corner.x + px(38), corner.x + size.x - px(6)};
    const PlotAxis values{low - margin, high + margin, corner.y + size.y - px(is_about_zero ? 16 : 2),
                          corner.y + px(18)};

    ImGui::InvisibleButton(title.c_str(), size);
    name_control(is_about_zero ? "Residuals" : "Track plot");
    if (ImGui::IsItemActive())
        workspace.session.transport().seek(std::clamp(times.value(ImGui::GetMousePos().x), 0.0, times.high));
    ImDrawList& list = *ImGui::GetWindowDrawList();
    draw_text(list, corner, colors.muted, elide(title, size.x, Font::small), Font::small);
    for (const AxisMark& mark : axis_marks(values, px(14))) {
        const float y = std::round(values.pixel(mark.value));
        const ImVec2 extent = text_size(mark.text, Font::small);
        list.AddRectFilled({times.low_pixel, y}, {times.high_pixel, y + 1},
                           mark.value == 0 ? colors.muted : colors.line);
        draw_text(list, {times.low_pixel - px(5) - extent.x, y - extent.y / 2}, colors.muted, mark.text, Font::small);
    }
    // Marked by the file's clock, as all that is said of the track is.
    const PlotAxis clock{desk.track().clock, desk.track().clock + times.high, times.low_pixel, times.high_pixel};
    for (const AxisMark& mark : axis_marks(clock, px(48))) {
        const float x = std::round(clock.pixel(mark.value));
        const std::string text = mark.text + " s";
        const float width = text_size(text, Font::small).x;
        list.AddRectFilled({x, values.high_pixel}, {x + 1, values.low_pixel}, colors.line);
        if (is_about_zero && x + width / 2 < corner.x + size.x)
            draw_text(list, {x - width / 2, values.low_pixel + px(2)}, colors.muted, text, Font::small);
    }
    list.PushClipRect({times.low_pixel - px(3), values.high_pixel - px(3)},
                      {times.high_pixel + px(3), values.low_pixel + px(3)}, true);
    if (desk.shows_result() && desk.result()->misfit) {
        list.AddRectFilled({clock.pixel(desk.result()->misfit->time), values.high_pixel},
                           {times.high_pixel, values.low_pixel}, with_opacity(colors.warning, 0.14F));
    }
    for (const ChartLine& line : lines) {
        ImVec2 last;
        for (const ChartPoint& point : line.points) {
            const ImVec2 at(
                times.pixel(point.time),
                values.pixel(point.is_stray ? std::clamp(point.value, values.low, values.high) : point.value));
            if (line.is_joined) {
                if (&point != line.points.data()) list.AddLine(last, at, line.color, px(1.2F));
            } else if (point.is_stray) {
                draw_icon(list, Icon::close, at, px(11), colors.error);
            } else {
                list.AddCircleFilled(at, px(line.points.size() > 150 ? 1.3F : 2), line.color, 8);
            }
            last = at;
        }
    }
    const float cursor = times.pixel(workspace.session.time());
    list.AddRectFilled({cursor, values.high_pixel}, {cursor + 1, values.low_pixel}, with_opacity(colors.text, 0.6F));
    list.PopClipRect();
}

}  // namespace

Coordinate liveliest_coordinate(const Track& track) {
    Coordinate liveliest = track.series.front().coordinate;
    double longest = 0;
    for (const Series& series : track.series) {
        double path = 0;
        const std::size_t stride = series.values.size() / 30 + 1;  // so that noise does not count as travel
        for (std::size_t i = stride; i < series.values.size(); i += stride)
            path += std::abs(series.values[i] - series.values[i - stride]);
        if (series.is_angle() || path <= longest) continue;
        longest = path;
        liveliest = series.coordinate;
    }
    return liveliest;
}

void draw_track_plots(Workspace& workspace, const TrackDesk& desk, std::optional<Coordinate>& shown) {
    const Track& track = desk.track();
    std::vector<Coordinate> tracked;
    std::vector<std::string_view> names;
    for (std::size_t i = 0; i < coordinate_names.size(); ++i) {
        if (std::ranges::find(track.series, static_cast<Coordinate>(i), &Series::coordinate) == track.series.end())
            continue;
        tracked.push_back(static_cast<Coordinate>(i));
        names.push_back(coordinate_names[i]);
    }
    if (!shown || std::ranges::find(tracked, *shown) == tracked.end()) shown = liveliest_coordinate(track);
    int chosen = static_cast<int>(std::ranges::find(tracked, *shown) - tracked.begin());
    const float width = px(44) * static_cast<float>(names.size());
    const float end = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x;
    ImGui::AlignTextToFramePadding();
    label("Compare", 0, Font::bold);
    if (tracked.size() > 1) {
        ImGui::SameLine(end - width);
        if (segments("Compared", chosen, names, width)) shown = tracked[chosen];
    }

    const bool is_angle = shown == Coordinate::angle;
    const Numbers& residuals = desk.residuals();
    const bool has_run = residuals.size() == point_count(track);
    std::vector<ChartLine> motion;
    std::vector<ChartLine> misses;
    for (std::size_t s = 0, first = 0; s < track.series.size(); first += track.series[s++].times.size()) {
        const Series& series = track.series[s];
        if (series.coordinate != shown) continue;
        const ImU32 color = ui_color(track_color(workspace, series.body));
        ChartLine run{with_opacity(ui_colors().text, 0.85F), true};
        ChartLine measured{color};
        ChartLine& missed = misses.emplace_back(ChartLine{color});
        for (std::size_t i = 0; i < series.times.size(); ++i) {
            const bool is_stray = desk.shows_result() && desk.result()->strays[first + i];
            if (i % (series.times.size() / most_track_dots + 1) != 0 && !is_stray) continue;
            measured.points.push_back({series.times[i], series.values[i], is_stray});
            if (!has_run) continue;
            run.points.push_back({series.times[i], series.values[i] - residuals[first + i]});
            missed.points.push_back({series.times[i], residuals[first + i] * (is_angle ? 1 : 1000), is_stray});
        }
        motion.push_back(std::move(run));
        motion.push_back(std::move(measured));
    }
    draw_chart(workspace,
               std::string(names[chosen]) + (is_angle ? " (rad)" : " (m)") + ": dots are the track, the line is the " +
                   (desk.shows_result() ? "fit" : "run"),
               motion, desk, false);
    draw_chart(workspace, std::string("Residuals ") + (is_angle ? "(rad)" : "(mm)") + ": dots minus line", misses, desk,
               true);
}

void add_track_to_frame(const Workspace& workspace, const Track& track, Frame& frame) {
    const Session& session = workspace.session;
    std::vector<BodyId> drawn;
    for (const Series& series : track.series) {
        if (series.is_angle() || series.body >= session.scene().bodies.size() ||
            std::ranges::count(drawn, series.body) > 0)
            continue;
        drawn.push_back(series.body);
        const auto place_at = [&](double time) {
            Vec3 at = session.scene().bodies[series.body].state.position;
            for (const Series& part : track.series) {
                if (part.body == series.body && !part.is_angle()) at[part.axis()] = part.value_near(time);
            }
            return at;
        };
        const Color color = track_color(workspace, series.body);
        const Numbers& times = series.times;
        // Dots have a rim and lie on top, so a crowd of them would blot out one another and the body.
        const double spacing = workspace.camera.distance / 250;
        const BodyId id = series.body;
        Vec3 last(infinity);
        for (std::size_t i = 0; i < times.size(); i += times.size() / most_track_dots + 1) {
            const Vec3 at = place_at(times[i]);
            if (glm::length(at - last) < spacing) continue;
            last = at;
            if (session.exists(id) &&
                distance_from(place(session.world().models()[id].shape, session.states()[id]), at).distance < 0)
                continue;
            frame.dots.push_back({at, faded(color, times[i] <= session.time() ? 1 : 0.5), 2.5});
        }
        // The ring marks the point that is nearest to the cursor's time.
        auto now = std::ranges::lower_bound(times, session.time());
        if (now == times.end() || (now != times.begin() && session.time() - now[-1] < *now - session.time())) --now;
        frame.dots.push_back({place_at(*now), backdrop_of(workspace.theme()).ink, 6, {}, DotStyle::ring});
    }
}

void add_track_to_plot(const Track& track, Plot& plot) {
    // A collision may be over in a fraction of the timeline's usual length.
    const double wanted = 1.1 * track.duration();
    const bool is_run_within = !plot.run.samples.empty() && plot.run.samples.back().time <= wanted;
    if (wanted > 0 && is_run_within) plot.range.length = wanted;
    if (plot.kind != PlotKind::position || !plot.run.frame.is_ground()) return;
    for (PlotSeries& line : plot.series) {
        const Series* series =
            line.part < size_part ? track.find(line.body, static_cast<Coordinate>(line.part)) : nullptr;
        if (series == nullptr) continue;
        line.measured_times = series->times;
        line.measured = series->values;
    }
}

}  // namespace carom
