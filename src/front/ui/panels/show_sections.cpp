#include "scene/limits.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widget_parts.hpp"

#include <array>
#include <cmath>

namespace carom {
namespace {

struct ShowSwitch {
    bool Shown::*is_on;
    std::optional<Quantity> quantity;
    std::string_view name;
    std::string_view tip;
};

// In two columns, row by row.
constexpr std::array<ShowSwitch, 10> show_switches{{
    {&Shown::normals, Quantity::normal, "Normal",
     "n: the unit normal at each impact, from the first body to the second."},
    {&Shown::tangents, Quantity::tangent, "Tangent", "t: the direction in which the surfaces slip."},
    {&Shown::normal_impulse, Quantity::normal_impulse, "J along n",
     "jₙ: the normal impulse, the part of J that makes the bounce, in N·s."},
    {&Shown::tangential_impulse, Quantity::tangential_impulse, "J across n",
     "jₜ: the tangential impulse, the part of J that friction gives, in N·s."},
    {&Shown::total_impulse, Quantity::total_impulse, "Impulse",
     "J: the whole impulse that the solver applied, in N·s."},
    {&Shown::forces, Quantity::force, "Force", "The force at lasting contacts, in N. Click one to inspect it."},
    {&Shown::velocity, Quantity::velocity, "Velocity", "Each body's velocity, in m/s."},
    {&Shown::spin, Quantity::spin, "Spin", "Each body's angular velocity, in rad/s, by the right-hand rule."},
    {&Shown::contact_points, Quantity::contact_point, "Points", "The points at which bodies touch."},
    {&Shown::trails, std::nullopt, "Trails", "The paths that the bodies have just taken."},
}};

// A tick box in the colour of the arrows that it switches.
void draw_switch(const ShowSwitch& entry, bool& is_on, float width) {
    const UiColors& colors = ui_colors();
    const Control control = place_control(entry.name, {width, px(22)});
    is_on ^= control.clicked;
    const ImU32 color = entry.quantity ? ui_color(*entry.quantity) : colors.muted;
    const float y = std::round(control.middle_y());
    const Control box{{control.from.x, y - px(8)}, {control.from.x + px(16), y + px(8)}};
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(box.from, box.to, with_opacity(color, is_on ? 1 : control.hovered ? 0.3F : 0.1F), px(4));
    draw_outline(list, box.from, box.to, color, px(4));
    if (is_on) draw_icon(list, Icon::check, box.centre(), px(14), colors.panel);

    const bool has_symbol = entry.quantity && entry.quantity != Quantity::contact_point;
    if (has_symbol) {
        draw_symbol(list, {control.from.x + px(23), y - font_size(Font::bold) / 2}, color,
                    quantity_symbol(*entry.quantity), Font::bold);
    }
    const float indent = px(has_symbol ? 41 : 23);
    draw_text_at(control.from.x + indent, y, is_on || control.hovered ? colors.text : colors.muted,
                 elide(entry.name, width - indent));
    tooltip(entry.tip);
}

void draw_scale(std::string_view name, Quantity quantity, std::optional<double>& own, double fitted) {
    const std::string unit = "m per " + std::string(quantity_unit(quantity));
    const std::string tip = "The length of an arrow, in " + unit + ". The legend shows it as a bar.";
    double scale = own.value_or(fitted);
    const NumberSpec number{name, unit, tip, limits::arrow_scale.least, limits::arrow_scale.most};
    const SliderSpec spec{
        .number = number, .from = fitted / 20, .to = fitted * 20, .logarithmic = true, .color = ui_color(quantity)};
    if (slider(spec, scale)) own = scale;
}

}  // namespace

void draw_switches(Workspace& workspace) {
    const float width = std::floor(width_or_rest(-1) / 2);
    ImGui::BeginGroup();
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
    for (std::size_t i = 0; i < show_switches.size(); ++i) {
        if (i % 2 == 1) ImGui::SameLine();
        draw_switch(show_switches[i], workspace.shown.*show_switches[i].is_on, width);
    }
    ImGui::PopStyleVar();
    ImGui::EndGroup();
}

void draw_arrow_scales(Workspace& workspace) {
    Shown& shown = workspace.shown;
    const ArrowScales& fitted = workspace.fit.scales;
    draw_scale("Impulses", Quantity::total_impulse, shown.impulse_scale, fitted.impulse);
    draw_scale("Forces", Quantity::force, shown.force_scale, fitted.force);
    draw_scale("Velocities", Quantity::velocity, shown.velocity_scale, fitted.velocity);
    draw_scale("Spins", Quantity::spin, shown.spin_scale, fitted.spin);
    double length = shown.direction_scale.value_or(1);
    const NumberSpec times{"n and t", "×", "The length of the normal and the tangent, as a multiple of the usual.",
                           limits::arrow_scale.least, limits::arrow_scale.most};
    if (slider({.number = times, .from = 0.25, .to = 4, .logarithmic = true, .color = ui_color(Quantity::normal)},
               length))
        shown.direction_scale = length;
    ImGui::BeginDisabled(!shown.impulse_scale && !shown.force_scale && !shown.velocity_scale && !shown.spin_scale &&
                         !shown.direction_scale);
    if (button("Fit to the scene", "Goes back to the scales that suit this scene.", -1)) {
        shown.impulse_scale = shown.force_scale = shown.velocity_scale = shown.spin_scale = shown.direction_scale =
            std::nullopt;
    }
    ImGui::EndDisabled();
}

}  // namespace carom
