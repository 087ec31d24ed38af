// A body's material, colour and own values of the contact law.
#include "text/numbers.hpp"
#include "ui/editor/body_fields.hpp"
#include "ui/editor/editor_widgets.hpp"
#include "ui/editor/edits.hpp"
#include "ui/status.hpp"

#include <array>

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
void own_value_slider(Workspace& workspace, const BodySurface& surface, std::optional<double> BodySurface::*member,
                      double scene_value, SliderSpec spec) {
    const bool is_own = (surface.*member).has_value();
    const std::string symbol = spec.symbol.empty() ? std::string(spec.number.label) : std::string(spec.symbol);
    const auto set = [&](std::optional<double> value) {
        change_selected(workspace, "Change a body's " + symbol,
                        [&](BodyDef& each) { each.model.surface.*member = value; });
    };
    if (!is_own) spec.color = ui_colors().muted;
    const ImVec2 from = ImGui::GetCursorScreenPos();
    const float right = from.x + ImGui::GetContentRegionAvail().x;
    ImGui::BeginGroup();
    double value = (surface.*member).value_or(scene_value);
    if (slider(spec, value)) set(value);
    if (is_own) {
        ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, px(3)});
        ImGui::SetCursorScreenPos({right - px(78) - ImGui::GetFrameHeight(), from.y});
        if (icon_button(Icon::undo, "Reset " + symbol, "Use the scene's value again")) set(std::nullopt);
        ImGui::PopStyleVar();
    }
    ImGui::EndGroup();
}

}  // namespace

void draw_material_fields(Workspace& workspace, BodyId id, const BodyDef& body) {
    const Material* material = material_of(body.model.surface);
    const bool has_own_values = material == nullptr && body.model.surface != BodySurface{};
    lead_with_label("Material");
    const float width = std::max(px(40), ImGui::GetContentRegionAvail().x - ImGui::GetFrameHeight() - px(4));
    if (material_dropdown(material, has_own_values ? "None: its own values" : "The scene's values", width)) {
        change_selected(workspace, "Change material", [&](BodyDef& each) {
            const Material* old = material_of(each.model.surface);
            if (old != nullptr && each.label.color == old->color) each.label.color.reset();
            each.model.surface = {};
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
    const BodySurface& own = body.model.surface;
    const SceneSurface scene = workspace.session.settings().contact;
    const double scene_mu_static = pair_coefficients(scene, own, {}).mu_static;
    own_value_slider(
        workspace, own, &BodySurface::e, scene.e,
        {.number = field_within(limits::e, "restitution", "The share of the closing speed that comes back"),
         .symbol = "e"});
    own_value_slider(
        workspace, own, &BodySurface::f, scene.f,
        {.number = field_within(limits::f, "slip kept", "1 slides freely, 0 grips, and below 0 springs back"),
         .from = -1,
         .symbol = "f"});
    own_value_slider(workspace, own, &BodySurface::mu, scene.mu,
                     {.number = field_within(limits::mu, "friction limit",
                                             "Friction is at most μ times the normal impulse or force"),
                      .to = 2,
                      .ends_unlimited = true,
                      .symbol = "μ"});
    own_value_slider(workspace, own, &BodySurface::mu_static, scene_mu_static,
                     {.number = field_within(limits::mu_static, "static limit",
                                             "The limit while a lasting contact holds; never below μ"),
                      .to = 2,
                      .ends_unlimited = true,
                      .symbol = "μ_s"});
    own_value_slider(
        workspace, own, &BodySurface::rolling, scene.rolling,
        {.number = field_within(limits::rolling, "Rolling resistance", "A rolling ball slows by this times g"),
         .to = 0.2,
         .step = 0.001});
    note("Grey values are the scene's. Where both bodies have their own, the deader and more slippery one counts.");
}

}  // namespace carom
