// A body's material, colour and own values of the contact law.
#include "text/numbers.hpp"
#include "ui/editor/body_fields.hpp"
#include "ui/editor/editor_widgets.hpp"
#include "ui/editor/edits.hpp"
#include "ui/key_fields.hpp"
#include "ui/status.hpp"

#include <array>
#include "scene/secrets.hpp"

namespace carom {
namespace {

void draw_color_button(Workspace& workspace, BodyId id, const BodyDef& body) {
    const Color shown = body_color(id, body.label, body.model, workspace.theme());
    const ImVec4 color = ImGui::ColorConvertU32ToFloat4(ui_color(shown));
    if (ImGui::ColorButton("colour", color, ImGuiColorEditFlags_NoTooltip | ImGuiColorEditFlags_NoDragDrop)) {
        ImGui::OpenPopup("colours");
    }
    name_control("Colour");
    tooltip("Colour");
    if (!ImGui::BeginPopup("colours")) return;
    const auto paint = [&](std::optional<std::uint32_t> hex) {
        change_selected(workspace, "Change colour", [&](BodyDef& each) { each.label.color = hex; });
    };
    std::array<float, 3> parts{color.x, color.y, color.z};
    ImGui::SetNextItemWidth(px(200));
    constexpr ImGuiColorEditFlags flags = ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_NoSmallPreview |
                                          ImGuiColorEditFlags_DisplayHex | ImGuiColorEditFlags_NoOptions;
    if (ImGui::ColorPicker3("##picker", parts.data(), flags)) {
        const auto byte = [](float share) { return static_cast<std::uint8_t>(std::lround(share * 255)); };
        paint(hex_of({byte(parts[0]), byte(parts[1]), byte(parts[2])}));
    }
    if (button("Automatic", "Take a colour from the theme's palette", px(200))) paint(std::nullopt);
    ImGui::EndPopup();
}

// Shows the scene's value, greyed, until the body is given its own.
void own_value_slider(Workspace& workspace, const BodyDef& body, const SceneKey<BodyDef>& key, double scene_value) {
    const std::optional<double> own = number_in(key.get(body));
    const bool is_own = own.has_value();
    const std::string symbol(key.info.symbol.empty() ? key.info.label : key.info.symbol);
    const auto set = [&](const KeyValue& value) {
        change_selected(workspace, "Change a body's " + symbol, [&](BodyDef& each) { key.set(each, value); });
    };
    SliderSpec spec = slider_of(key.info);
    spec.left_caption = spec.middle_caption = spec.right_caption = {};  // the Physics panel has them already
    if (!is_own) spec.color = ui_colors().muted;
    const ImVec2 from = ImGui::GetCursorScreenPos();
    const float right = from.x + ImGui::GetContentRegionAvail().x;
    ImGui::BeginGroup();
    double value = own.value_or(scene_value);
    if (slider(spec, value)) set(value);
    if (is_own) {
        ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, px(3)});
        ImGui::SetCursorScreenPos({right - px(78) - ImGui::GetFrameHeight(), from.y});
        if (icon_button(Icon::undo, "Reset " + symbol, "Use the scene's value again")) set({});
        ImGui::PopStyleVar();
    }
    ImGui::EndGroup();
}

}  // namespace

void draw_material_fields(Workspace& workspace, BodyId id, const BodyDef& body) {
    // A material's name tells its e, f and μ, and its density the mass.
    if (Secrets(workspace.session.scene()).locks("material", id)) return;
    const Material* material = material_of(body.model.surface);
    const bool has_own_values = material == nullptr && body.model.surface != BodySurface{};
    lead_with_label("Material");
    const float width = std::max(px(40), ImGui::GetContentRegionAvail().x - ImGui::GetFrameHeight() - px(4));
    if (material_dropdown(material, has_own_values ? "None: its own values" : "The scene's values", width)) {
        change_selected(workspace, "Change material", [&](BodyDef& each) {
            const Material* old = material_of(each.model.surface);
            if (old != nullptr && each.label.color == old->color) each.label.color.reset();
            each.model.surface = {};
            each.model.elasticity = {};
            if (material != nullptr) each = with_material(each, *material, false);
        });
    }
    ImGui::SameLine(0, px(4));
    draw_color_button(workspace, id, body);

    if (material == nullptr || !body.model.moves()) return;
    const double mass = with_material(body, *material, true).model.mass;
    if (mass == body.model.mass) return;
    lead_with_label("");
    const std::string tip = "The mass of a solid body of this size at " + rounded_text(material->density) + " kg/m³";
    if (button("Use its density: " + rounded_text(mass, 4) + " kg", tip, -1)) {
        change_selected(workspace, "Change mass", [&](BodyDef& each) {
            if (each.model.moves()) each.model.mass = with_material(each, *material, true).model.mass;
        });
    }
}

void draw_surface_fields(Workspace& workspace, const BodyDef& body) {
    // The static limit is never below μ, which may be the body's own.
    Settings inherited = workspace.session.settings();
    inherited.contact.mu_static = pair_coefficients(inherited.contact, body.model.surface, {}).mu_static;
    for (const SceneKey<BodyDef>& key : body_keys().rows) {
        if (key.info.section != KeySection::surface) continue;
        if (const SceneKey<Settings>* scene_key = setting_key("contact").members.find(key.info.name)) {
            draw_guarded(workspace, key.info.name, key_phrase(key.info), [&] {
                own_value_slider(workspace, body, key, std::get<double>(scene_key->value_in_effect(inherited)));
            });
        } else {
            draw_body_key(workspace, body, key);
        }
    }
    note("Grey values are the scene's. Where both bodies have their own, the deader and more slippery one counts.");
}

}  // namespace carom
