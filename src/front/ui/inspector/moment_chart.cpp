#include "ui/inspector/moment_chart.hpp"

#include "explain/law_words.hpp"
#include "ui/status.hpp"
#include "ui/widgets.hpp"
#include "view/plot_axis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace carom {
namespace {

class ChartPainter {
public:
    ChartPainter(const MomentChart& chart, ImVec2 from, ImVec2 to) : chart_(chart), from_(from), to_(to) {
        double low = 0;
        double high = 0;
        for (const ChartLine& line : chart.lines) {
            low = std::min(low, std::ranges::min(line.values));
            high = std::max(high, std::ranges::max(line.values));
        }
        const double margin = 0.07 * (high - low);
        x_ = {0, chart.end, from.x + px(40), to.x - px(14)};
        y_ = {low < 0 ? low - margin : 0, high + margin, to.y - px(38), from.y + px(chart.marks.empty() ? 30 : 46)};
    }

    double place_at(float pixel) const { return std::clamp(x_.value(pixel), 0.0, chart_.end); }

    void draw(double cursor) {
        list_.AddRectFilled(from_, to_, ui_colors().card, px(6));
        draw_key();
        draw_axes();
        list_.PushClipRect({from_.x, from_.y}, {x_.high_pixel + px(1), to_.y}, true);
        for (const ChartLine& line : chart_.lines) {
            if (line.is_shaded) shade(line, cursor);
        }
        for (std::size_t i = chart_.lines.size(); i-- > 0;) draw_line(chart_.lines[i]);
        list_.PopClipRect();
        draw_marks(cursor);
        draw_cursor(cursor);
    }

private:
    ImVec2 at(double place, double value) const { return {x_.pixel(place), y_.pixel(value)}; }

    double value_at(const ChartLine& line, double place) const {
        const std::vector<double>& places = chart_.places;
        const std::size_t after = std::ranges::upper_bound(places, place) - places.begin();
        if (after == places.size()) return line.values.back();
        return std::lerp(line.values[after - 1], line.values[after],
                         (place - places[after - 1]) / (places[after] - places[after - 1]));
    }

    void draw_key() {
        const std::string title = fmt::format("{}, {}", chart_.title, unit_for(y_.high - y_.low, chart_.unit).name);
        draw_text(list_, {from_.x + px(10), from_.y + px(7)}, 0, title, Font::bold);
        float right = to_.x - px(10);
        for (std::size_t i = chart_.lines.size(); i-- > 0;) {
            const ChartLine& line = chart_.lines[i];
            if (line.label.empty()) continue;
            right -= text_size(line.label, Font::small).x;
            draw_text(list_, {right, from_.y + px(8)}, ui_color(line.quantity), line.label, Font::small);
            list_.AddRectFilled({right - px(13), from_.y + px(14)}, {right - px(4), from_.y + px(17)},
                                ui_color(line.quantity), px(1));
            right -= px(22);
        }
    }

    void draw_axes() {
        const UiColors& colors = ui_colors();
        const double up = unit_for(y_.high - y_.low, chart_.unit).size;
        for (const AxisMark& mark : axis_marks({y_.low / up, y_.high / up, y_.low_pixel, y_.high_pixel}, px(20))) {
            const float y = std::round(y_.pixel(mark.value * up));
            list_.AddRectFilled({x_.low_pixel, y}, {x_.high_pixel, y + 1},
                                mark.value == 0 ? colors.muted : colors.line);
            draw_text(list_, {x_.low_pixel - px(5) - text_size(mark.text, Font::small).x, y - px(7)}, colors.muted,
                      mark.text, Font::small);
        }
        const PrefixedUnit along = unit_for(chart_.end, chart_.along_unit);
        for (const AxisMark& mark : axis_marks({0, x_.high / along.size, x_.low_pixel, x_.high_pixel}, px(36))) {
            draw_text(
                list_,
                {x_.pixel(mark.value * along.size) - text_size(mark.text, Font::small).x / 2, y_.low_pixel + px(4)},
                colors.muted, mark.text, Font::small);
        }
        const std::string caption = fmt::format("{}, {}", chart_.along, along.name);
        draw_text(list_, {(x_.low_pixel + x_.high_pixel - text_size(caption, Font::small).x) / 2, to_.y - px(19)},
                  colors.muted, caption, Font::small);
    }

    // Smoothed edges would leave seams between the strips.
    void shade(const ChartLine& line, double cursor) {
        const ImDrawListFlags flags = list_.Flags;
        list_.Flags &= ~ImDrawListFlags_AntiAliasedFill;
        const auto strip = [&](double left, double right, float opacity) {
            if (right <= left) return;
            list_.AddQuadFilled(at(left, 0), at(left, value_at(line, left)), at(right, value_at(line, right)),
                                at(right, 0), with_opacity(ui_color(line.quantity), opacity));
        };
        for (std::size_t i = 1; i < chart_.places.size(); ++i) {
            strip(chart_.places[i - 1], std::min(chart_.places[i], cursor), 0.4F);
            strip(std::max(chart_.places[i - 1], cursor), chart_.places[i], 0.1F);
        }
        list_.Flags = flags;
    }

    void draw_line(const ChartLine& line) {
        ImVec2 last;
        for (std::size_t i = 0; i < chart_.places.size(); ++i) {
            const ImVec2 point = at(chart_.places[i], line.values[i]);
            const bool is_end = i == 0 || i + 1 == chart_.places.size();
            if (is_end || std::hypot(point.x - last.x, point.y - last.y) > 1) list_.PathLineTo(last = point);
        }
        list_.PathStroke(ui_color(line.quantity), 0, px(line.label.empty() ? 1.3F : 2));
    }

    void draw_marks(double cursor) {
        float free_from = 0;
        for (std::size_t i = 0; i < chart_.marks.size(); ++i) {
            const float x = std::round(x_.pixel(chart_.marks[i]));
            list_.AddLine({x, y_.high_pixel}, {x, y_.low_pixel}, with_opacity(ui_colors().muted, 0.5F));
            const float centre = std::max(x, free_from);
            draw_mark_number(list_, {centre, y_.high_pixel - px(9)}, i + 1, chart_.marks[i] <= cursor);
            free_from = centre + px(15);
        }
    }

    void draw_cursor(double cursor) {
        const float x = x_.pixel(cursor);
        const ImU32 color = ui_colors().text;
        list_.AddLine({x, y_.high_pixel}, {x, y_.low_pixel}, color, px(1.5F));
        list_.AddTriangleFilled({x, y_.low_pixel - px(4)}, {x + px(5), y_.low_pixel + px(4)},
                                {x - px(5), y_.low_pixel + px(4)}, color);
        for (const ChartLine& line : chart_.lines) {
            if (line.label.empty()) continue;
            list_.AddCircleFilled(at(cursor, value_at(line, cursor)), px(5), ui_colors().card);
            list_.AddCircleFilled(at(cursor, value_at(line, cursor)), px(3.5F), ui_color(line.quantity));
        }
    }

    const MomentChart& chart_;
    ImDrawList& list_ = *ImGui::GetWindowDrawList();
    ImVec2 from_;
    ImVec2 to_;
    PlotAxis x_;
    PlotAxis y_;
};

}  // namespace

bool draw_moment_chart(const MomentChart& chart, float height, double& cursor) {
    ImGui::InvisibleButton(chart.title.c_str(), {std::max(ImGui::GetContentRegionAvail().x, px(100)), height});
    name_control(chart.title + " chart");
    const bool is_held = ImGui::IsItemActive();
    if (is_held || ImGui::IsItemHovered()) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
    ChartPainter painter(chart, ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
    if (is_held) cursor = painter.place_at(ImGui::GetMousePos().x);
    painter.draw(cursor);
    return is_held;
}

void draw_mark_number(ImDrawList& list, ImVec2 centre, std::size_t number, bool is_passed) {
    const UiColors& colors = ui_colors();
    const std::string text = std::to_string(number);
    list.AddCircleFilled(centre, px(7.5F), is_passed ? colors.text : colors.card);
    if (!is_passed) list.AddCircle(centre, px(7), colors.muted);
    draw_text(list, {std::round(centre.x - text_size(text, Font::small).x / 2), std::round(centre.y - px(7))},
              is_passed ? colors.card : colors.muted, text, Font::small);
}

}  // namespace carom
