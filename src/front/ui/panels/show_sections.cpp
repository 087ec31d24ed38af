#include "session/session.hpp"
#include "ui/key_fields.hpp"
#include "ui/panels/measuring_tools.hpp"
#include "ui/panels/panels.hpp"
#include "ui/status.hpp"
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

// A tick box in the colour of the arrows that it switches.
void draw_switch(const ShowSwitch& entry, Shown& shown, Theme theme, float width) {
    const SceneKey<Shown>& key = show_key(entry.key);
    const UiColors& colors = ui_colors();
    const Control control = place_control(key.info.label, {width, px(22)});
    name_control("show " + std::string(entry.key));
    const bool is_on = std::get<bool>(key.get(shown)) != control.clicked;
    key.set(shown, is_on);
    const ImU32 color = entry.quantity ? ui_color(*entry.quantity) : colors.muted;
    const Color fill = quantity_fill(entry.quantity.value_or(Quantity::force), theme);
    const float y = std::round(control.middle_y());
    const Control box{{control.from.x, y - px(8)}, {control.from.x + px(16), y + px(8)}};
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(box.from, box.to,
                       with_opacity(ui_color(fill), is_on             ? 1
                                                    : control.hovered ? 0.3F
                                                                      : 0.1F),
                       px(4));
    draw_outline(list, box.from, box.to, color, px(4));
    if (is_on)
        draw_icon(list, Icon::check, box.centre(), px(14),
                  theme != Theme::dark && fill.g > 170 ? colors.text : colors.panel);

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

// Row by row.
void draw_switch_group(Workspace& workspace, std::initializer_list<ShowSwitch> switches, int columns = 2) {
    const float width = std::floor(width_or_rest(-1) / static_cast<float>(columns));
    ImGui::BeginGroup();
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
    int count = 0;
    for (const ShowSwitch& entry : switches) {
        if (count++ % columns != 0) ImGui::SameLine();
        draw_switch(entry, workspace.shown, workspace.theme(), width);
    }
    ImGui::PopStyleVar();
    ImGui::EndGroup();
}

// A lighter heading than a section's, since these are parts of one. True while it is unfolded.
bool unfolds(std::string_view title, std::string_view tip) {
    const Control control = place_control(title, {width_or_rest(-1), px(18)});
    name_control(std::string(title) + " group");
    tooltip(tip);
    push_text_id(title);
    bool& is_open = *ImGui::GetStateStorage()->GetBoolRef(ImGui::GetID("is open"), false);
    ImGui::PopID();
    is_open ^= control.clicked;
    const ImU32 color = is_open || control.hovered ? ui_colors().text : ui_colors().muted;
    draw_icon(*ImGui::GetWindowDrawList(), is_open ? Icon::down : Icon::right,
              {control.from.x + px(8), control.middle_y()}, px(13), color);
    draw_text_at(control.from.x + px(23), control.middle_y(), color, title);
    return is_open;
}

struct NamedChoice {
    std::string_view title;
    std::string_view value;
};

// Chooses a key's value among `choices` and the names of the bodies that move. A large scene offers only the selection.
void draw_body_choice(Workspace& workspace, std::string_view key_name, std::vector<NamedChoice> choices,
                      std::string_view tip) {
    constexpr std::size_t most_listed = 40;
    const SceneKey<Shown>& key = show_key(key_name);
    const World& world = workspace.session.world();
    const std::string value(std::get<std::string_view>(key.get(workspace.shown)));
    for (BodyId id = 0; id < world.body_count(); ++id) {
        const std::string& name = world.labels()[id].name;
        const bool is_listed = world.body_count() <= most_listed || name == value ||
                               (!workspace.selection.empty() && workspace.selection.back() == id);
        if (is_listed && world.exists(id) && world.models()[id].moves()) choices.push_back({name, name});
    }
    std::vector<std::string_view> titles(choices.size());
    std::ranges::transform(choices, titles.begin(), &NamedChoice::title);
    const auto found = std::ranges::find(choices, value, &NamedChoice::value);
    int chosen = found == choices.end() ? 0 : static_cast<int>(found - choices.begin());
    const float left = ImGui::GetCursorPosX();
    ImGui::AlignTextToFramePadding();
    label(key.info.label, ui_colors().muted);
    ImGui::SameLine(left + px(76));
    if (dropdown(key.info.label, chosen, titles)) key.set(workspace.shown, choices[chosen].value);
    tooltip(tip);
}

void draw_momentum_group(Workspace& workspace) {
    draw_switch_group(workspace, {{"momentum", Quantity::momentum}, {"momentum_sum"}, {"bars"}, {"centre_of_mass"}}, 1);
    std::vector<NamedChoice> frames{{"The ground", ""}};
    if (!workspace.sight.secrets.hides(Derived::centre_of_mass))
        frames.push_back({"The centre of mass", centre_of_mass_word});
    draw_body_choice(workspace, "frame", frames,
                     "The frame of reference in which velocities, momenta, trails and plots are taken.");
}

void draw_forces_group(Workspace& workspace) {
    Shown& shown = workspace.shown;
    const Shown before = shown;
    draw_switch_group(workspace, {{"free_body"}, {"weight_parts"}});
    draw_body_choice(workspace, "free_body_of", {{"The selected body", ""}},
                     "Whose forces are drawn. Clicking a body chooses it too.");
    const bool is_other = shown.free_body_of != before.free_body_of && !shown.free_body_of.empty();
    if (is_other) workspace.selection.clear();  // or it would take the diagram straight back
    if (is_other || (shown.weight_parts && !before.weight_parts)) shown.free_body = true;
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
    draw_switch_group(workspace, {{"normals", Quantity::normal},
                                  {"tangents", Quantity::tangent},
                                  {"total_impulse", Quantity::total_impulse},
                                  {"forces", Quantity::force},
                                  {"velocity", Quantity::velocity},
                                  {"trails"}});
    if (unfolds("More arrows", "The parts of the impulse, spin, and the points of contact.")) {
        draw_switch_group(workspace, {{"normal_impulse", Quantity::normal_impulse},
                                      {"tangential_impulse", Quantity::tangential_impulse},
                                      {"spin", Quantity::spin},
                                      {"contact_points", Quantity::contact_point}});
    }
    if (unfolds("Momentum and frames", "Momentum as arrows and bars, the centre of mass, and the frame of reference."))
        draw_momentum_group(workspace);
    if (unfolds("Free-body diagram", "Every force on one body.")) draw_forces_group(workspace);
    if (unfolds("Labels and measuring", "Names, masses, velocities, axes, rulers and protractors.")) {
        draw_switch_group(workspace, {{"names"}, {"masses"}, {"speeds"}, {"axes"}});
        draw_measuring_tools(workspace);
    }
}

void draw_arrow_scales(Workspace& workspace) {
    Shown& shown = workspace.shown;
    const ArrowScales& fitted = workspace.fit.scales;
    const Secrets secrets(workspace.session.scene());
    constexpr double arrow_reach = 20;     // from a stub to an arrow that crosses the view
    constexpr double direction_reach = 4;  // n and t have no size to compare, and need only be seen
    // A scale is fitted to the largest value of its kind, and would give a hidden one away.
    const auto arrow_scale = [&](std::string_view key, Quantity quantity, Derived kind, double usual) {
        if (!secrets.hides(kind)) draw_scale(shown, show_key(key), quantity, usual, arrow_reach);
    };
    arrow_scale("impulse_scale", Quantity::total_impulse, Derived::impulse, fitted.impulse);
    arrow_scale("force_scale", Quantity::force, Derived::force, fitted.force);
    arrow_scale("velocity_scale", Quantity::velocity, Derived::velocity, fitted.velocity);
    arrow_scale("momentum_scale", Quantity::momentum, Derived::momentum, fitted.momentum);
    arrow_scale("spin_scale", Quantity::spin, Derived::spin, fitted.spin);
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
