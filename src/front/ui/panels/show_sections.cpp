#include "ui/key_fields.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widget_parts.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace carom {
namespace {

struct ShowSwitch {
    std::string_view key;
    std::optional<Quantity> quantity;
};

// The switches in two columns, row by row: those for arrows in this order, and then every other in the table of keys.
std::vector<ShowSwitch> show_switches() {
    std::vector<ShowSwitch> switches{{"normals", Quantity::normal},
                                     {"tangents", Quantity::tangent},
                                     {"normal_impulse", Quantity::normal_impulse},
                                     {"tangential_impulse", Quantity::tangential_impulse},
                                     {"total_impulse", Quantity::total_impulse},
                                     {"forces", Quantity::force},
                                     {"velocity", Quantity::velocity},
                                     {"spin", Quantity::spin},
                                     {"contact_points", Quantity::contact_point}};
    for (const SceneKey<Shown>& key : show_keys().rows) {
        const bool is_listed = std::ranges::find(switches, key.info.name, &ShowSwitch::key) != switches.end();
        if (key.info.type == KeyType::boolean && !is_listed) switches.push_back({key.info.name, std::nullopt});
    }
    return switches;
}

// A tick box in the colour of the arrows that it switches.
void draw_switch(const ShowSwitch& entry, Shown& shown, float width) {
    const SceneKey<Shown>& key = show_key(entry.key);
    const UiColors& colors = ui_colors();
    const Control control = place_control(key.info.label, {width, px(22)});
    const bool is_on = std::get<bool>(key.get(shown)) != control.clicked;
    key.set(shown, is_on);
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
                 elide(key.info.label, width - indent));
    tooltip(key.info.help);
}

// The track runs from `reach` times less than the fitted scale to that many times more.
void draw_scale(Shown& shown, const SceneKey<Shown>& key, Quantity quantity, double fitted, double reach) {
    double scale = number_in(key.get(shown)).value_or(fitted);
    SliderSpec spec{.number = field_of(key.info),
                    .from = fitted / reach,
                    .to = fitted * reach,
                    .logarithmic = true,
                    .color = ui_color(quantity)};
    if (spec.number.unit.empty()) spec.number.unit = "×";
    if (slider(spec, scale)) key.set(shown, scale);
}

}  // namespace

void draw_switches(Workspace& workspace) {
    const float width = std::floor(width_or_rest(-1) / 2);
    ImGui::BeginGroup();
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
    static const std::vector<ShowSwitch> switches = show_switches();
    for (std::size_t i = 0; i < switches.size(); ++i) {
        if (i % 2 == 1) ImGui::SameLine();
        draw_switch(switches[i], workspace.shown, width);
    }
    ImGui::PopStyleVar();
    ImGui::EndGroup();
}

void draw_arrow_scales(Workspace& workspace) {
    Shown& shown = workspace.shown;
    const ArrowScales& fitted = workspace.fit.scales;
    constexpr double arrow_reach = 20;     // from a stub to an arrow that crosses the view
    constexpr double direction_reach = 4;  // n and t have no size to compare, and need only be seen
    draw_scale(shown, show_key("impulse_scale"), Quantity::total_impulse, fitted.impulse, arrow_reach);
    draw_scale(shown, show_key("force_scale"), Quantity::force, fitted.force, arrow_reach);
    draw_scale(shown, show_key("velocity_scale"), Quantity::velocity, fitted.velocity, arrow_reach);
    draw_scale(shown, show_key("spin_scale"), Quantity::spin, fitted.spin, arrow_reach);
    draw_scale(shown, show_key("direction_scale"), Quantity::normal, 1, direction_reach);

    Shown all_fitted = shown;
    for (const SceneKey<Shown>& key : show_keys().rows) {
        if (key.info.name.ends_with("_scale")) key.set(all_fitted, {});
    }
    ImGui::BeginDisabled(shown == all_fitted);
    if (button("Fit to the scene", "Goes back to the scales that suit this scene.", -1)) shown = all_fitted;
    ImGui::EndDisabled();
}

}  // namespace carom
