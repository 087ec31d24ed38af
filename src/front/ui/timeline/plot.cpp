#include "ui/timeline/plot.hpp"

#include "ui/widgets.hpp"

#include <algorithm>
#include <bit>

namespace carom {
namespace {

struct PlotColumn {
    float x = 0;
    std::optional<PlotValues> heights;
};

// The samples in view and one beyond each side; of very many, no more than about two a pixel.
std::vector<PlotColumn> plot_columns(const PlotView& view, std::span<const Sample> samples, BodyId body) {
    if (samples.empty()) return {};
    const auto index_at = [&](double time) {
        return static_cast<std::size_t>(std::ranges::lower_bound(samples, time, {}, &Sample::time) - samples.begin());
    };
    const std::size_t first = std::max<std::size_t>(index_at(view.time.low), 1) - 1;
    const std::size_t last = std::min(index_at(view.time.high), samples.size() - 1);
    const auto pixels = static_cast<std::size_t>(std::clamp(view.time.high_pixel - view.time.low_pixel, 1.0F, 1200.0F));
    const std::size_t stride = std::bit_ceil((last - first) / (2 * pixels) + 1);
    std::vector<PlotColumn> columns;
    for (std::size_t i = first / stride * stride; i < last + stride; i += stride) {
        const Sample& sample = samples[std::min(i, last)];
        columns.push_back({view.time.pixel(sample.time), plot_heights(view.kind, sample, body)});
    }
    return columns;
}

PlotAxis value_axis(const PlotView& view, std::size_t series_count, std::span<const PlotColumn> columns,
                    std::span<const PlotColumn> ghost_columns) {
    double low = infinity;
    double high = -infinity;
    for (const std::span<const PlotColumn> some : {columns, ghost_columns}) {
        for (const PlotColumn& column : some) {
            for (std::size_t i = 0; column.heights && i < series_count; ++i) {
                if (!std::isfinite((*column.heights)[i])) continue;
                low = std::min(low, (*column.heights)[i]);
                high = std::max(high, (*column.heights)[i]);
            }
        }
    }
    if (low > high) low = high = 0;

    // Show zero, unless a large potential energy that never changes would flatten all that does.
    const bool keeps_offset = view.kind == TimelinePlot::energy && high - low > 1e-6 * std::abs(high) &&
                              high - low < 0.5 * std::min(std::abs(low), std::abs(high));
    if (keeps_offset) {
        low -= 0.12 * (high - low);
    } else {
        low = std::min(low, 0.0);
        high = std::max(high, 0.0);
    }
    // Rounding noise is not worth magnifying, but for the plot that is about it.
    const double least_span = view.kind == TimelinePlot::energy_error ? 1e-15 : 1e-6;
    if (high - low < least_span) {
        low = view.kind == TimelinePlot::energy ? 0 : -1;
        high = 1;
    }
    const double margin = 0.07 * (high - low);
    const bool rests_on_zero = view.kind == TimelinePlot::energy && low == 0;
    return {rests_on_zero ? 0 : low - margin, high + margin, view.bottom, view.top};
}

void draw_plot_grid(ImDrawList& list, const PlotView& view, const PlotAxis& values) {
    const UiColors& colors = ui_colors();
    const float left = view.time.low_pixel;
    const float right = view.time.high_pixel;
    const float half_line = font_size(Font::small) / 2;
    for (const AxisMark& mark : axis_marks(values, px(16))) {
        const float y = std::round(values.pixel(mark.value));
        list.AddRectFilled({left, y}, {right, y + 1}, mark.value == 0 ? with_opacity(colors.muted, 0.6F) : colors.line);
        const float x = left - px(5) - text_size(mark.text, Font::small).x;
        draw_text(list, {x, y - half_line}, colors.muted, mark.text, Font::small);
    }
    for (const AxisMark& mark : axis_marks(view.time, px(56))) {
        const float x = std::round(view.time.pixel(mark.value));
        list.AddRectFilled({x, view.top}, {x + 1, view.bottom + px(3)}, colors.line);
        const std::string text = mark.text + " s";
        const float width = text_size(text, Font::small).x;
        draw_text(list, {std::clamp(x - width / 2, left, std::max(left, right - width)), view.bottom + px(3)},
                  colors.muted, text, Font::small);
    }
}

// From the height of series `below`, or else from the plot's bottom.
void draw_band(ImDrawList& list, std::span<const PlotColumn> columns, const PlotAxis& values, std::size_t series,
               std::optional<std::size_t> below, ImU32 color) {
    // Soft edges would show as seams between the pieces.
    const ImDrawListFlags flags = list.Flags;
    list.Flags &= ~ImDrawListFlags_AntiAliasedFill;
    const auto base = [&](const PlotValues& heights) {
        return below ? values.pixel(heights[*below]) : values.low_pixel;
    };
    for (std::size_t i = 1; i < columns.size(); ++i) {
        const PlotColumn& a = columns[i - 1];
        const PlotColumn& b = columns[i];
        if (!a.heights || !b.heights) continue;
        list.AddQuadFilled({a.x, values.pixel((*a.heights)[series])}, {b.x, values.pixel((*b.heights)[series])},
                           {b.x, base(*b.heights)}, {a.x, base(*a.heights)}, color);
    }
    list.Flags = flags;
}

void draw_curve(ImDrawList& list, std::span<const PlotColumn> columns, const PlotAxis& values, std::size_t series,
                ImU32 color, float thickness, bool dashed) {
    const float dash = px(4);
    for (std::size_t i = 1; i < columns.size(); ++i) {
        const PlotColumn& a = columns[i - 1];
        const PlotColumn& b = columns[i];
        if (!a.heights || !b.heights || b.x <= a.x) continue;
        const float from_y = values.pixel((*a.heights)[series]);
        const float slope = (values.pixel((*b.heights)[series]) - from_y) / (b.x - a.x);
        const auto point = [&](float x) { return ImVec2(x, from_y + slope * (x - a.x)); };
        if (!dashed) {
            list.AddLine(point(a.x), point(b.x), color, thickness);
            continue;
        }
        for (auto n = static_cast<int>(std::floor(a.x / (2 * dash))); static_cast<float>(2 * n) * dash < b.x; ++n) {
            const float begin = std::max(a.x, static_cast<float>(2 * n) * dash);
            const float end = std::min(b.x, static_cast<float>(2 * n + 1) * dash);
            if (end > begin) list.AddLine(point(begin), point(end), color, thickness);
        }
    }
}

void draw_swatch(ImDrawList& list, const PlotSeries& series, ImVec2 middle) {
    const ImU32 color = ui_color(series.color);
    const float half = series.style == SeriesStyle::band ? px(4) : px(1);
    const auto bar = [&](float from, float to) {
        list.AddRectFilled({middle.x + px(from), middle.y - half}, {middle.x + px(to), middle.y + half}, color, px(1));
    };
    if (series.style == SeriesStyle::dashed) {
        bar(-5, -1);
        bar(1, 5);
    } else {
        bar(-5, 5);
    }
}

}  // namespace

const Sample* nearest_sample(std::span<const Sample> samples, double time) {
    if (samples.empty()) return nullptr;
    auto found = std::ranges::lower_bound(samples, time, {}, &Sample::time);
    if (found == samples.end() || (found != samples.begin() && time - std::prev(found)->time < found->time - time))
        --found;
    return &*found;
}

void draw_plot(const PlotView& view, const Sample* marked) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const std::vector<PlotSeries> series = plot_series(view.kind, view.theme);
    const std::vector<PlotColumn> columns = plot_columns(view, view.samples, view.body);
    const std::vector<PlotColumn> ghost_columns = plot_columns(view, view.ghost_samples, view.ghost_body);
    const PlotAxis values = value_axis(view, series.size(), columns, ghost_columns);
    draw_plot_grid(list, view, values);

    list.PushClipRect({view.time.low_pixel, view.top}, {view.time.high_pixel, view.bottom + 1}, true);
    std::optional<std::size_t> below;
    for (std::size_t i = 0; i < series.size(); ++i) {
        if (series[i].style != SeriesStyle::band) continue;
        draw_band(list, columns, values, i, below, with_opacity(ui_color(series[i].color), 0.78F));
        below = i;
    }
    constexpr std::size_t mechanical = 1;
    if (view.kind == TimelinePlot::energy) {
        draw_curve(list, ghost_columns, values, mechanical, with_opacity(ui_colors().text, 0.8F), px(1), false);
    }
    for (std::size_t i = series.size(); i-- > 0;) {
        if (series[i].style == SeriesStyle::band) continue;
        const ImU32 color = ui_color(series[i].color);
        const bool dashed = series[i].style == SeriesStyle::dashed;
        if (!dashed) draw_curve(list, ghost_columns, values, i, with_opacity(color, 0.35F), px(3), false);
        draw_curve(list, columns, values, i, color, px(dashed ? 1.0F : 1.6F), dashed);
    }
    const std::optional<PlotValues> heights = marked ? plot_heights(view.kind, *marked, view.body) : std::nullopt;
    for (std::size_t i = 0; heights && view.kind != TimelinePlot::energy && i < series.size(); ++i)
        list.AddCircleFilled({view.time.pixel(marked->time), values.pixel((*heights)[i])}, px(3),
                             ui_color(series[i].color));
    list.PopClipRect();

    if (plots_a_body(view.kind) &&
        std::ranges::none_of(columns, [](const PlotColumn& c) { return c.heights.has_value(); })) {
        const std::string_view text =
            view.body == no_body ? "Select a body that moves" : "This body is recorded from now on, as the scene plays";
        const float middle = (view.time.low_pixel + view.time.high_pixel) / 2;
        draw_text(list, {middle - text_size(text).x / 2, view.top + px(8)}, ui_colors().muted, text);
    }
}

void draw_plot_legend(const PlotView& view, const Sample* shown, ImVec2 corner, ImVec2 size) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const UiColors& colors = ui_colors();
    const std::vector<PlotSeries> series = plot_series(view.kind, view.theme);
    const std::optional<PlotValues> values = shown ? plot_values(view.kind, *shown, view.body) : std::nullopt;
    const std::size_t rows = series.size() + (view.ghost_samples.empty() ? 1 : 2);
    const float line = std::clamp(size.y / static_cast<float>(rows), px(13), px(19));
    float y = corner.y;
    const auto draw_row = [&](std::string_view name, float indent, const std::string& value, ImU32 color) {
        const float width = text_size(value, Font::small).x;
        draw_text(list, {corner.x + indent, y}, color, elide(name, size.x - indent - width - px(4), Font::small),
                  Font::small);
        draw_text(list, {corner.x + size.x - width, y}, color, value, Font::small);
        y += line;
    };
    const auto swatch_place = [&] { return ImVec2(corner.x + px(5), y + font_size(Font::small) / 2); };
    draw_row(shown ? "At " + plot_number(std::round(shown->time * 1e4) / 1e4, 9) + " s" : "", 0,
             std::string(plot_unit(view.kind)), colors.muted);

    // The legend reads from the top of the stack down.
    for (std::size_t row = 0; row < series.size(); ++row) {
        const std::size_t i = view.kind == TimelinePlot::energy ? series.size() - 1 - row : row;
        const bool is_error =
            view.kind == TimelinePlot::energy_error || (view.kind == TimelinePlot::energy && row == 0);
        const double value = values && (is_error || std::abs((*values)[i]) > 1e-9) ? (*values)[i] : 0;
        draw_swatch(list, series[i], swatch_place());
        draw_row(series[i].name, px(15), values ? plot_number(value, is_error ? 2 : 4) : "–", colors.text);
    }
    if (view.ghost_samples.empty()) return;
    draw_swatch(list, {"", plot_series(TimelinePlot::velocity, view.theme).back().color}, swatch_place());
    draw_row(view.kind == TimelinePlot::energy ? "Ghost: kinetic + potential" : "Ghost: the pale lines", px(15), "",
             colors.muted);
}

}  // namespace carom
