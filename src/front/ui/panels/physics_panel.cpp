#include "explain/law_words.hpp"
#include "scene/limits.hpp"
#include "scene/presets.hpp"
#include "scene/secrets.hpp"
#include "session/session.hpp"
#include "text/numbers.hpp"
#include "ui/key_fields.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace carom {
namespace {

// The bodies that one of the scene's sliders does not reach.
struct OwnValues {
    std::size_t count = 0;
    BodyId first = no_body;
};

bool has_own_value(const World& world, BodyId id, const SceneKey<BodyDef>& key) {
    const BodyModel& model = world.models()[id];
    return model.surface != BodySurface() && world.exists(id) && key.get({.model = model}) != KeyValue();
}

class PhysicsPanel : public Feature {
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
        secrets_ = Secrets(workspace_.session.scene());
        count_own_values();
        draw_presets();
        draw_impact_law();
        draw_law();
        draw_gravity();
        if (section("Show")) draw_switches(workspace_);
        if (section("Arrow scales", false)) draw_arrow_scales(workspace_);
        if (section("Resting and rolling", false)) draw_section(KeySection::lasting_contact);
        if (section("Simulation", false)) draw_section(KeySection::simulation);
    }

    void apply(bool changed, std::string_view label) {
        if (!changed) return;
        change_settings(workspace_, settings_, label);
        settings_ = workspace_.session.settings();
    }

    void draw_key(const SceneKey<Settings>& key, const KeyInfo& shown_as) {
        if (secrets_.hides(key.info.name)) return hidden_field(shown_as.symbol, shown_as.label);
        KeyValue value = key.value_in_effect(settings_);
        ImGui::BeginDisabled(secrets_.locks(key.info.name));
        const bool changed = key_field(shown_as, value);
        ImGui::EndDisabled();
        if (!changed) return;
        key.set(settings_, value);
        apply(true, change_label(key.info));
    }

    void draw_section(KeySection section) {
        for (const SceneKey<Settings>* key : setting_keys().leaves()) {
            if (key->info.section == section) draw_key(*key, key->info);
        }
    }

    void count_own_values() {
        // Reading every model of a large scene in every frame would cost more than the rest of the panel.
        constexpr std::size_t most_counted_each_frame = 1000;
        constexpr double seconds_between_counts = 0.4;
        const World& world = workspace_.session.world();
        if (world.body_count() > most_counted_each_frame && counted_at_ >= 0 &&
            ImGui::GetTime() < counted_at_ + seconds_between_counts)
            return;
        counted_at_ = ImGui::GetTime();
        for (const SceneKey<Settings>* setting : setting_keys().leaves()) {
            const SceneKey<BodyDef>* key = body_keys().find(setting->info.name);
            if (key == nullptr || setting->info.section != KeySection::law) continue;
            OwnValues& own = own_[key->info.name] = {};
            for (BodyId id = 0; id < world.body_count(); ++id) {
                if (has_own_value(world, id, *key) && own.count++ == 0) own.first = id;
            }
        }
    }

    void note_own_values(const KeyInfo& key) {
        const OwnValues& own = own_[key.name];
        const std::string symbol = key_phrase(key);
        if (!workspace_.session.exists(own.first) || secrets_.hides(key.name)) return;
        const World& world = workspace_.session.world();
        const std::string name = elide(world.labels()[own.first].name, px(90), Font::small);
        ImGui::SetCursorPosY(ImGui::GetCursorPosY() - px(5));
        label(own.count == 1 ? fmt::format("{} has its own {}", name, symbol)
                             : fmt::format("{} bodies have their own {}", own.count, symbol),
              ui_colors().muted, Font::small);
        tooltip("This slider does not reach a body that has its own value. Click to select such bodies.");
        if (!ImGui::IsItemClicked()) return;
        workspace_.selection.clear();
        for (BodyId id = 0; id < world.body_count(); ++id) {
            if (has_own_value(world, id, body_key(key.name))) {
                workspace_.selection.push_back(id);
            }
        }
        show_panel(workspace_, "Body");
    }

    void draw_presets() {
        std::vector<std::string_view> titles;
        for (const PresetInfo& info : presets()) titles.push_back(info.title);
        const std::optional<Preset> preset = preset_of(settings_);
        int chosen = preset && !secrets_.hides("preset") ? static_cast<int>(*preset) : -1;
        const float rotation_width = px(24) + text_size("Rotation").x;
        ImGui::BeginDisabled(secrets_.locks("preset"));
        if (dropdown("Preset", chosen, titles, ImGui::GetContentRegionAvail().x - rotation_width - px(10))) {
            settings_ = with_preset(settings_, static_cast<Preset>(chosen));
            apply(true, "Choose a preset");
        }
        ImGui::EndDisabled();
        tooltip(chosen >= 0 ? preset_info(static_cast<Preset>(chosen)).summary
                            : "A preset sets f, μ and rotation together.");
        ImGui::SameLine(0, px(10));
        const SceneKey<Settings>& rotation = setting_key("rotation");
        draw_key(rotation, rotation.info);
    }

    void draw_impact_law() {
        const KeyInfo& key = setting_key("law").info;
        if (secrets_.hides(key.name)) return hidden_field({}, key.label);
        std::vector<std::string_view> titles;
        titles.reserve(all_laws.size());
        for (const LawKind law : all_laws) titles.push_back(law_words(law).title);
        int chosen = static_cast<int>(settings_.law);
        ImGui::AlignTextToFramePadding();
        label(key.label, settings_.law == LawKind::newton ? ui_colors().muted : 0);
        ImGui::SameLine();
        ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(0.0F, ImGui::GetContentRegionAvail().x - px(104)));
        ImGui::BeginDisabled(secrets_.locks(key.name));
        if (dropdown(key.label, chosen, titles)) {
            settings_.law = all_laws[chosen];
            apply(true, "Choose an impact law");
        }
        ImGui::EndDisabled();
        tooltip(law_words(settings_.law).summary);
    }

    void draw_law() {
        for (const SceneKey<Settings>* key : setting_keys().leaves()) {
            if (key->info.section != KeySection::law) continue;
            KeyInfo shown_as = key->info;
            if (shown_as.name == "mu" && settings_.contact.f >= 1 && !secrets_.hides("f")) {
                shown_as.slider->left_caption = "No friction acts while f is 1";
                shown_as.slider->right_caption = {};
            }
            if (shown_as.name == "f" && settings_.law != LawKind::newton && !secrets_.hides("law")) {
                shown_as.slider->left_caption = "Below 1, no effect on a hit";
                shown_as.slider->middle_caption = {};
            }
            const std::string help =
                std::string(shown_as.help) + (shown_as.range.most == unlimited ? " The far right is unlimited." : "");
            shown_as.help = help;
            draw_key(*key, shown_as);
            note_own_values(key->info);
        }
    }

    void draw_gravity() {
        if (secrets_.hides("gravity")) return hidden_field("g", "Gravity");
        double strength = glm::length(settings_.gravity);
        if (strength > 0) down_ = settings_.gravity / strength;
        const NumberSpec number{"Gravity", limits::gravity.unit,
                                "Moon 1.62, Mars 3.71, Earth 9.81. Its direction is under Simulation.", 0,
                                limits::gravity.most};
        ImGui::BeginDisabled(secrets_.locks("gravity"));
        const Edited edited = slider({.number = number, .to = 25, .step = 0.1, .symbol = "g"}, strength);
        ImGui::EndDisabled();
        if (edited) settings_.gravity = down_ * strength + Vec3(0);
        apply(edited.changed, "Change gravity");
    }

    Workspace& workspace_;
    Settings settings_;
    Secrets secrets_;
    Vec3 down_{0, -1, 0};                        // kept while gravity is 0
    std::map<std::string_view, OwnValues> own_;  // by key
    double counted_at_ = -1;
};

}  // namespace

std::unique_ptr<Feature> make_physics_panel(Workspace& workspace) { return std::make_unique<PhysicsPanel>(workspace); }

}  // namespace carom
