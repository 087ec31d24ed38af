#include "view/plot_sketch.hpp"

#include "text/numbers.hpp"
#include "view/camera.hpp"
#include "view/label_text.hpp"
#include "view/plot_parts.hpp"

#include <algorithm>
#include <bit>

namespace carom {
namespace {

// In points.
constexpr double plot_text_size = 12;
constexpr double plot_title_height = 22;
constexpr double plot_times_height = 18;
constexpr double label_numbers_width = 52;
constexpr double plot_legend_gap = 14;

double plot_legend_width(double width) { return std::clamp(0.3 * width, 104.0, 176.0); }

struct Curve {
    const PlotSeries* series = nullptr;
    std::vector<std::optional<double>> heights;  // a band's is that of its outer edge
};

struct Curves {
    std::vector<double> times;
    std::vector<Curve> curves;
};

// The samples in the range and one beyond each side; of very many, about one a point.
Curves curves_of(const Plot& plot, const PlottedRun& run, double width) {
    if (run.samples.empty()) return {};
    const std::size_t first = std::max<std::size_t>(nearest_sample(run.samples, plot.range.begin), 1) - 1;
    const std::size_t last =
        std::min(nearest_sample(run.samples, plot.range.begin + plot.range.length) + 1, run.samples.size() - 1);
    const std::size_t stride = std::bit_ceil((last - first) / static_cast<std::size_t>(std::max(width, 1.0)) + 1);
    Curves out;
    for (const PlotSeries& series : plot.series) out.curves.push_back({&series});
    for (std::size_t i = first / stride * stride; i < last + stride; i += stride) {
        const std::size_t index = std::min(i, last);
        out.times.push_back(run.samples[index].time);
        // Bands stack away from zero, so each is as thick as its value: upwards, or downwards if it is negative.
        double above = 0;
        double below = 0;
        for (Curve& curve : out.curves) {
            std::optional<double> value = plot_value(plot.kind, *curve.series, run, index, stride - (i - index));
            if (value && curve.series->style == SeriesStyle::band) value = (*value < 0 ? below : above) += *value;
            curve.heights.push_back(value);
        }
    }
    return out;
}

PlotAxis axis_around(const Plot& plot, const Curves& own, const Curves& ghost, double height) {
    double low = 0;
    double high = 0;
    for (const Curves* some : {&own, &ghost}) {
        for (const Curve& curve : some->curves) {
            for (const std::optional<double>& value : curve.heights) {
                low = std::min(low, value.value_or(0));
                high = std::max(high, value.value_or(0));
            }
        }
    }
    for (const PlotSeries& series : plot.series) {
        for (const double value : series.measured) {
            low = std::min(low, value);
            high = std::max(high, value);
        }
    }
    const bool is_energy = plot.kind == PlotKind::energy || plot.kind == PlotKind::kinetic_energy;
    if (low == high) {
        low = is_energy ? 0 : -1;
        high = 1;
    }
    const double margin = 0.07 * (high - low);
    const double bottom = std::max(height - plot_times_height, plot_title_height + 1);
    return {is_energy && low == 0 ? 0 : low - margin, high + margin, static_cast<float>(bottom), plot_title_height};
}

class PlotPen {
public:
    PlotPen(const Plot& plot, const Vec2& size, Theme theme)
        : plot_(plot),
          size_(size),
          theme_(theme),
          ink_(backdrop_of(theme).ink),
          muted_(faded(ink_, 0.72)),
          time_(plot_time_axis(plot.range, size.x)),
          own_(curves_of(plot, plot.run, size.x)),
          ghost_(curves_of(plot, plot.ghost, size.x)),
          values_(axis_around(plot, own_, ghost_, size.y)) {}

    const PlotAxis& values() const { return values_; }
    Sketch draw() &&;

private:
    void text(const Vec2& at, std::string words, Color color, FlatText::Align align, double room = infinity) {
        sketch_.texts.push_back({at, std::move(words), color, plot_text_size, align, room});
    }
    std::vector<std::vector<Vec2>> paths_of(const Curves& of, const Curve& curve) const;
    Color shade_of(const PlotSeries& series) const {
        return mixed(backdrop_of(theme_).panel, series.color(theme_), 0.4);
    }
    void draw_band(const Curve& curve, Color color, double until = infinity);
    void draw_line(const Curves& of, const Curve& curve, Color color, double width, bool is_dashed);
    void draw_grid();
    void draw_ghost();
    void draw_measured(const PlotSeries& series);
    void draw_legend();

    const Plot& plot_;
    Vec2 size_;
    Theme theme_;
    Color ink_;
    Color muted_;
    PlotAxis time_;
    Curves own_;
    Curves ghost_;
    PlotAxis values_;
    Sketch sketch_;
};

// Cut to the plot's sides, broken where the body was not recorded, and without the points of straight stretches.
std::vector<std::vector<Vec2>> PlotPen::paths_of(const Curves& of, const Curve& curve) const {
    constexpr double straightness = 0.05;  // points off the line
    std::vector<std::vector<Vec2>> paths(1);
    for (std::size_t i = 1; i < of.times.size(); ++i) {
        const double from = std::max(of.times[i - 1], time_.low);
        const double to = std::min(of.times[i], time_.high);
        const std::optional<double>& before = curve.heights[i - 1];
        const std::optional<double>& after = curve.heights[i];
        if (!before || !after || to <= from) {
            if (!paths.back().empty()) paths.emplace_back();
            continue;
        }
        const auto at = [&](double time) {
            const double share = (time - of.times[i - 1]) / (of.times[i] - of.times[i - 1]);
            return Vec2(time_.pixel(time), values_.pixel(std::lerp(*before, *after, share)));
        };
        std::vector<Vec2>& path = paths.back();
        if (path.empty()) path.push_back(at(from));
        const Vec2 next = at(to);
        if (next.x <= path.back().x) continue;
        if (path.size() > 1) {
            const Vec2& start = path[path.size() - 2];
            const double on_line = std::lerp(start.y, next.y, (path.back().x - start.x) / (next.x - start.x));
            if (std::abs(on_line - path.back().y) < straightness) path.pop_back();
        }
        path.push_back(next);
    }
    return paths;
}

// From zero to its outer edge, in upright strips. The bands nearer to zero are drawn over it. `until` is in points.
void PlotPen::draw_band(const Curve& curve, Color color, double until) {
    const double zero = values_.pixel(0);
    for (const std::vector<Vec2>& path : paths_of(own_, curve)) {
        for (std::size_t i = 1; i < path.size(); ++i) {
            const Vec2 run = path[i] - path[i - 1];
            const int strips = static_cast<int>(std::ceil(std::max(1.0, std::min(run.x, 2 * std::abs(run.y)))));
            for (int strip = 0; strip < strips; ++strip) {
                const Vec2 left = path[i - 1] + run * (1.0 * strip / strips);
                const Vec2 right = left + run / (1.0 * strips);
                const double top = (left.y + right.y) / 2;
                // Each reaches under the next, or their soft edges would show as seams.
                const double end = std::min({right.x + 1.5, path.back().x, until});
                if (top != zero && end > left.x) sketch_.plate({left.x, top}, {end, zero}, 0, color);
            }
        }
    }
}

void PlotPen::draw_line(const Curves& of, const Curve& curve, Color color, double width, bool is_dashed) {
    constexpr double dash = 5;
    constexpr double period = 9;
    for (const std::vector<Vec2>& path : paths_of(of, curve)) {
        for (std::size_t i = 1; i < path.size(); ++i) {
            const Vec2& from = path[i - 1];
            const Vec2& to = path[i];
            if (!is_dashed) sketch_.stroke(from, to, width, color);
            const auto at = [&](double x) { return glm::mix(from, to, (x - from.x) / (to.x - from.x)); };
            for (int n = static_cast<int>(from.x / period); is_dashed && n * period < to.x; ++n) {
                const double begin = std::max(from.x, n * period);
                const double end = std::min(to.x, n * period + dash);
                if (end > begin) sketch_.stroke(at(begin), at(end), width, color);
            }
        }
    }
}

void PlotPen::draw_grid() {
    const double left = time_.low_pixel;
    const double right = time_.high_pixel;
    for (const AxisMark& mark : axis_marks(values_, 18)) {
        const double y = std::round(values_.pixel(mark.value));
        sketch_.plate({left, y}, {right, y + 1}, 0, faded(ink_, mark.value == 0 ? 0.5 : 0.12));
        text({left - 5, y}, mark.text, muted_, FlatText::Align::right);
    }
    for (const AxisMark& mark : axis_marks(time_, 52)) {
        const double x = std::round(time_.pixel(mark.value));
        sketch_.plate({x, values_.high_pixel}, {x + 1, values_.low_pixel + 3}, 0, faded(ink_, 0.12));
        text({x, values_.low_pixel + 11}, mark.text + " s", muted_, FlatText::Align::middle);
    }
}

void PlotPen::draw_ghost() {
    for (const Curve& curve : ghost_.curves) {
        const PlotSeries& series = *curve.series;
        if (series.style == SeriesStyle::line) draw_line(ghost_, curve, faded(series.color(theme_), 0.3), 3, false);
        if (series.style == SeriesStyle::band && series.part == static_cast<int>(EnergyPart::kinetic))
            draw_line(ghost_, curve, faded(ink_, 0.8), 1, false);
    }
}

void PlotPen::draw_measured(const PlotSeries& series) {
    constexpr double radius = 1.8;
    double last_x = -infinity;
    for (std::size_t i = 0; i < series.measured.size(); ++i) {
        const double time = series.measured_times[i];
        if (time < time_.low || time > time_.high || time_.pixel(time) < last_x + radius) continue;
        last_x = time_.pixel(time);
        sketch_.disc({last_x, values_.pixel(series.measured[i])}, radius,
                     faded(mixed(series.color(theme_), ink_, 0.5), 0.8));
    }
}

void PlotPen::draw_legend() {
    constexpr double digit_width = 7.2;  // a little more than any of the font's, as the sketch cannot measure text
    const double left = time_.high_pixel + plot_legend_gap;
    const bool has_ghost = !ghost_.times.empty();
    const double rows =
        static_cast<double>(std::ssize(plot_.series) + std::ranges::count_if(plot_.series, &PlotSeries::is_shaded)) +
        (has_ghost ? 2 : 1);
    const double line = std::min(size_.y / rows, 19.0);
    const std::size_t index = nearest_sample(plot_.run.samples, plot_.reading_at);
    double y = 9;
    const double time = std::round(plot_.run.samples[index].time * 1e4) / 1e4;
    text({left, y}, "At " + rounded_text(time, 9) + " s", muted_, FlatText::Align::left, size_.x - left);
    for (std::size_t row = 0; row < plot_.series.size(); ++row) {
        // It reads from the top of a stack down.
        const PlotSeries& series = plot_.series[plot_.kind == PlotKind::energy ? plot_.series.size() - 1 - row : row];
        const Color color = series.color(theme_);
        const double half = series.style == SeriesStyle::band ? 4.5 : 1.2;
        y += line;
        sketch_.plate({left, y - half}, {left + (series.style == SeriesStyle::dashed ? 4 : 10), y + half}, 1, color);
        sketch_.plate({left + 6, y - half}, {left + 10, y + half}, 1, color);
        const std::optional<double> value = plot_value(plot_.kind, series, plot_.run, index);
        const std::string number = value ? label_number(*value, plot_.kind == PlotKind::energy_error ? 2 : 3) : "–";
        const auto letters = std::ranges::count_if(number, [](char byte) { return (byte & 0xc0) != 0x80; });
        const double room = size_.x - left - 19 - digit_width * static_cast<double>(letters);
        text({left + 15, y}, series.name, ink_, FlatText::Align::left, room);
        text({size_.x, y}, number, ink_, FlatText::Align::right);
        if (value && series.style == SeriesStyle::line && time >= time_.low && time <= time_.high) {
            const double height = values_.pixel(std::clamp(*value, values_.low, values_.high));
            sketch_.disc({time_.pixel(time), height}, 3, color);
        }
    }
    for (const PlotSeries& series : plot_.series) {
        if (!series.is_shaded) continue;
        const std::optional<double> area = plot_area(series, plot_.run, index);
        y += line;
        sketch_.plate({left, y - 4.5}, {left + 10, y + 4.5}, 1, shade_of(series));
        text({left + 15, y}, "Area", ink_, FlatText::Align::left);
        text({size_.x, y}, area ? label_number(*area) + " N·s" : "–", ink_, FlatText::Align::right);
    }
    if (!has_ghost) return;
    text({left, y + line}, plot_.kind == PlotKind::energy ? "Thin line: ghost's kinetic" : "Pale lines: the ghost",
         muted_, FlatText::Align::left, size_.x - left);
}

Sketch PlotPen::draw() && {
    const double width = time_.high_pixel - time_.low_pixel;
    text({time_.low_pixel, 9}, plot_.title, ink_, FlatText::Align::left, width);
    for (std::size_t i = own_.curves.size(); i-- > 0;) {
        const PlotSeries& series = plot_.series[i];
        if (series.style == SeriesStyle::band) draw_band(own_.curves[i], series.color(theme_));
        if (series.is_shaded) draw_band(own_.curves[i], shade_of(series), time_.pixel(plot_.cursor));
    }
    draw_grid();
    draw_ghost();
    std::string note = plot_.note;
    for (const Curve& curve : own_.curves) {
        const PlotSeries& series = *curve.series;
        const bool is_dashed = series.style == SeriesStyle::dashed;
        if (series.style != SeriesStyle::band)
            draw_line(own_, curve, series.color(theme_), is_dashed ? 1.2 : 1.8, is_dashed);
        draw_measured(series);
        const bool is_missing = std::ranges::none_of(curve.heights, [](const auto& one) { return one.has_value(); });
        if (is_missing && note.empty() && own_.times.size() > 1)
            note = "In a large scene, a body is recorded only while it is selected";
    }
    if (plot_.cursor >= time_.low && plot_.cursor <= time_.high) {
        const double x = time_.pixel(plot_.cursor);
        sketch_.plate({x - 0.6, values_.high_pixel}, {x + 0.6, values_.low_pixel}, 0, faded(ink_, 0.8));
    }
    if (!plot_.run.samples.empty() && !plot_.series.empty()) draw_legend();
    if (!note.empty())
        text({time_.low_pixel + width / 2, values_.high_pixel + 12}, note, ink_, FlatText::Align::middle, width);
    return std::move(sketch_);
}

}  // namespace

PlotAxis plot_time_axis(const TimeRange& range, double width) {
    const double right = std::max(width - plot_legend_width(width) - plot_legend_gap, label_numbers_width + 20);
    return {range.begin, range.begin + range.length, label_numbers_width, static_cast<float>(right)};
}

PlotAxis plot_value_axis(const Plot& plot, const Vec2& size) { return PlotPen(plot, size, Theme::dark).values(); }

Sketch plot_sketch(const Plot& plot, const Vec2& size, Theme theme) { return PlotPen(plot, size, theme).draw(); }

Card plot_card(const Plot& plot, const Vec2& size, Theme theme) {
    const Vec2 margin(4, 8);
    Card card{size, plot_sketch(plot, size - Vec2(16, 14), theme)};
    for (FlatShape& shape : card.sketch.shapes) {
        shape.from += margin;
        shape.to += margin;
    }
    for (FlatText& text : card.sketch.texts) text.at += margin;
    return card;
}

Frame plot_frame(const Plot& plot, const Vec2& size, Theme theme) {
    Frame frame{.lens = lens_of({}, size), .backdrop = backdrop_of(theme)};
    frame.backdrop.sky = frame.backdrop.panel;
    frame.measures = plot_card(plot, size, theme).sketch;
    return frame;
}

}  // namespace carom
