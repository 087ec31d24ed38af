#include "scene/limits.hpp"
#include "scene/presets.hpp"
#include "session/session.hpp"
#include "text/numbers.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace carom {
namespace {

NumberSpec within_limits(const Range& range, std::string_view label, std::string_view tip) {
    return {label, range.unit, tip, range.least, range.most};
}

// The bodies that one of the scene's sliders does not reach.
struct OwnValues {
    std::size_t count = 0;
    BodyId first = no_body;
};

constexpr std::array own_value_members{&BodySurface::e, &BodySurface::f, &BodySurface::mu};

class PhysicsPanel : public Part {
public:
    explicit PhysicsPanel(Workspace& workspace) : workspace_(workspace) {}

    std::vector<Panel> panels() override {
        return {{"Physics", Place::left, 10, [this] { draw(); }}};
    }

    void scene_opened() override {
        down_ = {0, -1, 0};
        counted_at_ = -1;
    }

private:
    void draw() {
        settings_ = workspace_.session.settings();
        count_own_values();
        draw_presets();
        draw_law();
        draw_gravity();
        if (section("Show")) draw_switches(workspace_);
        if (section("Arrow scales", false)) draw_arrow_scales(workspace_);
        if (section("Lasting contact", false)) draw_lasting_contact();
        if (section("Simulation", false)) draw_simulation();
    }

    void apply(bool changed, std::string_view label) {
        if (!changed) return;
        // The limit while a contact holds is never below the limit while it slides.
        std::optional<double>& mu_static = settings_.contact.mu_static;
        if (mu_static && *mu_static <= settings_.contact.mu) mu_static.reset();
        if (const Problem problem = problem_with(settings_)) {
            tell(workspace_, *problem, Tone::warning);
            settings_ = workspace_.session.settings();
            return;
        }
        workspace_.session.editor().set_settings(settings_, label);
    }
    void apply(const Edited& edited, std::string_view label) { apply(edited.changed, label); }

    void count_own_values() {
        const World& world = workspace_.session.world();
        // Reading every model of a large scene in every frame would cost more than the rest of the panel.
        if (world.body_count() > 1000 && counted_at_ >= 0 && ImGui::GetTime() < counted_at_ + 0.4) return;
        counted_at_ = ImGui::GetTime();
        own_ = {};
        const std::span<const BodyModel> models = world.models();
        for (BodyId id = 0; id < models.size(); ++id) {
            for (std::size_t i = 0; i < own_.size(); ++i) {
                if (!(models[id].surface.*own_value_members[i]) || !world.exists(id)) continue;
                if (own_[i].count++ == 0) own_[i].first = id;
            }
        }
    }

    void note_own_values(std::size_t index, std::string_view symbol) {
        const OwnValues& own = own_[index];
        if (!workspace_.session.exists(own.first)) return;
        const World& world = workspace_.session.world();
        const std::string name = elide(world.labels()[own.first].name, px(90), Font::small);
        ImGui::SetCursorPosY(ImGui::GetCursorPosY() - px(5));
        label(own.count == 1 ? fmt::format("{} keeps its own {}", name, symbol)
                             : fmt::format("{} bodies keep their own {}", own.count, symbol),
              ui_colors().warning, Font::small);
        tooltip("A body's own value wins over this slider wherever that body touches. Click to select such bodies.");
        if (!ImGui::IsItemClicked()) return;
        workspace_.selection.clear();
        for (BodyId id = 0; id < world.body_count(); ++id) {
            if (world.exists(id) && world.models()[id].surface.*own_value_members[index]) {
                workspace_.selection.push_back(id);
            }
        }
        show_panel(workspace_, "Body");
    }

    void draw_presets() {
        std::vector<std::string_view> titles;
        for (const PresetInfo& info : presets()) titles.push_back(info.title);
        const std::optional<Preset> preset = preset_of(settings_);
        int chosen = preset ? static_cast<int>(*preset) : -1;
        const float rotation_width = px(24) + text_size("Rotation").x;
        if (dropdown("Preset", chosen, titles, ImGui::GetContentRegionAvail().x - rotation_width - px(10))) {
            settings_ = with_preset(settings_, static_cast<Preset>(chosen));
            apply(true, "Choose a preset");
        }
        tooltip(preset ? preset_info(*preset).summary
                       : "These values match no preset. Choose one to set f, μ and rotation.");
        ImGui::SameLine(0, px(10));
        apply(checkbox("Rotation", settings_.rotation,
                       "Off: nothing spins, as if every moment of inertia were infinite."),
              "Switch rotation");
    }

    void draw_law() {
        SceneSurface& contact = settings_.contact;
        apply(
            slider({.number = within_limits(limits::e, "Restitution",
                                            "The share of the closing speed that comes back. 0 is dead, 1 is elastic."),
                    .symbol = "e"},
                   contact.e),
            "Change e");
        note_own_values(0, "e");

        apply(slider({.number = within_limits(limits::f, "Friction: slip kept",
                                              "The share of the sliding velocity that is left afterwards. 1 slides "
                                              "freely, 0 grips, and below 0 it springs back like a superball.\n"
                                              "A larger f means less friction. It is not Coulomb's μ."),
                      .from = -1,
                      .symbol = "f",
                      .left_caption = "−1 reverses",
                      .right_caption = "1 slides",
                      .middle_caption = "0 grips"},
                     contact.f),
              "Change f");
        note_own_values(1, "f");

        apply(slider({.number = within_limits(limits::mu, contact.f >= 1 ? "Limit, idle at f = 1" : "Friction limit",
                                              "Coulomb's coefficient: friction can use at most μ times the normal "
                                              "impulse or force. The far right is unlimited."),
                      .to = 2,
                      .ends_unlimited = true,
                      .symbol = "μ"},
                     contact.mu),
              "Change μ");
        note_own_values(2, "μ");
    }

    void draw_gravity() {
        double strength = glm::length(settings_.gravity);
        if (strength > 0) down_ = settings_.gravity / strength;
        const NumberSpec number{"Gravity", limits::gravity.unit,
                                "Moon 1.62, Mars 3.71, Earth 9.81. Its direction is under Simulation.", 0,
                                limits::gravity.most};
        const Edited edited = slider({.number = number, .to = 25, .step = 0.1, .symbol = "g"}, strength);
        if (edited) settings_.gravity = down_ * strength + Vec3(0);
        apply(edited, "Change gravity");
    }

    void draw_lasting_contact() {
        SceneSurface& contact = settings_.contact;
        double mu_static = contact.mu_static.value_or(contact.mu);
        const Edited held = slider({.number = within_limits(limits::mu_static, "Static limit",
                                                            "mu_static: the friction limit while a lasting contact "
                                                            "holds. It is at least μ, and follows μ until raised."),
                                    .to = 2,
                                    .ends_unlimited = true,
                                    .symbol = "μ_s"},
                                   mu_static);
        if (held) contact.mu_static = mu_static;
        apply(held, "Change the static limit");
        apply(slider({.number = within_limits(limits::rolling, "Rolling resistance",
                                              "A ball that rolls on level ground slows by this times g."),
                      .to = 0.2,
                      .step = 0.001},
                     contact.rolling),
              "Change rolling resistance");
        apply(
            number_field(within_limits(limits::rest_speed, "Rest speed",
                                       "Bodies that close more slowly than this make lasting contact, not an impact."),
                         settings_.rest_speed),
            "Change the rest speed");
    }

    void draw_simulation() {
        apply(vector_field(within_limits(limits::gravity, "Gravity", "The acceleration of free fall."),
                           settings_.gravity),
              "Change gravity");
        apply(
            number_field(within_limits(limits::time_step, "Time step",
                                       "Impacts happen at their true time whatever the step. Type 1/240 if you like."),
                         settings_.time_step),
            "Change the time step");
        apply(checkbox("Bodies at rest may sleep", settings_.sleep,
                       "A sleeping body costs no time, and wakes when it is touched or a setting changes."),
              "Switch sleep");
    }

    Workspace& workspace_;
    Settings settings_;
    Vec3 down_{0, -1, 0};  // kept while gravity is 0
    std::array<OwnValues, own_value_members.size()> own_;
    double counted_at_ = -1;
};

}  // namespace

std::unique_ptr<Part> make_physics_panel(Workspace& workspace) { return std::make_unique<PhysicsPanel>(workspace); }

}  // namespace carom
