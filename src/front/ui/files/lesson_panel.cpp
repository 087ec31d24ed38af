// The open scene's text, and each of its formulas beside what was measured.
#include "document/folders.hpp"
#include "render/data_files.hpp"
#include "scene/catalog.hpp"
#include "text/files.hpp"
#include "text/numbers.hpp"
#include "ui/files/file_features.hpp"
#include "ui/files/lesson_values.hpp"
#include "ui/status.hpp"
#include "ui/widgets.hpp"

#include <algorithm>

namespace carom {
namespace {

// What is left of zero by rounding, or is under a thousandth of the stated tolerance, is shown as 0. The tooltip has
// it.
std::string readout_text(double value, const Readout& readout) {
    const double shown = std::abs(value) < readout.tolerance.value_or(1e-6) / 1000 ? 0 : value;
    const std::string number = rounded_text(shown, 5);
    const bool is_close = readout.unit.empty() || readout.unit == "°";
    return (number.front() == '-' ? "−" + number.substr(1) : number) + (is_close ? "" : " ") + readout.unit;
}

// The caption gives way to a long value.
void draw_readout_value(std::string_view caption, const std::string& text, ImU32 color, ImVec2 corner, float width) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const float for_text = text_size(text, Font::bold).x + px(5);
    std::string shown(caption);
    if (text_size(shown, Font::small).x + for_text > width) shown = shown == "so far" ? "" : shown.substr(0, 4) + ".";
    const float indent = text_size(shown, Font::small).x + px(5);
    draw_text(list, {corner.x, corner.y + px(2)}, ui_colors().muted, shown, Font::small);
    draw_text(list, {corner.x + std::floor(indent), corner.y}, color, elide(text, width - indent, Font::bold),
              Font::bold);
}

void draw_readout_values(const Readout& readout, const ReadoutValue& value, bool is_early, float width) {
    const UiColors& colors = ui_colors();
    const ImVec2 from = ImGui::GetCursorScreenPos();
    // In a narrow panel the two stand one above the other.
    const bool is_narrow = width < px(270);
    const float column = is_narrow ? width - px(16) : std::floor((width - px(26)) / 2);
    ImVec2 corner = from;
    if (!readout.formula.empty()) {
        draw_readout_value("formula", value.formula ? readout_text(*value.formula, readout) : "none here",
                           value.formula ? colors.text : colors.muted, from, column - px(4));
        corner = is_narrow ? ImVec2(from.x, from.y + font_size(Font::bold)) : ImVec2(from.x + column, from.y);
    }
    if (!readout.measured.empty()) {
        const ImU32 color = value.agrees ? colors.good : colors.text;
        draw_readout_value(is_early && value.measured && !value.agrees ? "so far" : "measured",
                           value.measured ? readout_text(*value.measured, readout) : "not yet",
                           value.measured ? color : colors.muted, corner, column + px(10));
    }
    ImGui::Dummy({width, corner.y + font_size(Font::bold) - from.y});
    if (value.agrees)
        draw_icon(*ImGui::GetWindowDrawList(), Icon::check, {from.x + width - px(6), corner.y + px(8)}, px(16),
                  colors.good);
    if (value.formula && value.measured) {
        tooltip("Formula " + rounded_text(*value.formula, 12) + "\nMeasured " + rounded_text(*value.measured, 12));
    }
}

void draw_readout(const Readout& readout, const ReadoutValue& value, bool is_early) {
    const ImVec2 from = ImGui::GetCursorScreenPos();
    const float width = ImGui::GetContentRegionAvail().x;
    const float inner = std::max(px(40), width - px(20));

    // The card's height is known only once its text has wrapped, so its ground is drawn last, in a layer below.
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.ChannelsSplit(2);
    list.ChannelsSetCurrent(1);
    ImGui::SetCursorScreenPos({from.x + px(10), from.y + px(7)});
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, px(3)});
    ImGui::BeginGroup();
    ImGui::PushTextWrapPos(ImGui::GetCursorPosX() + inner);
    label(readout.label);
    const float equation = text_size(readout.equation).x + px(1);
    if (!readout.equation.empty()) {
        if (text_size(readout.label).x + px(12) + equation <= inner) ImGui::SameLine(inner - equation);
        label(readout.equation, ui_colors().accent);
    }
    if (!value.problem.empty()) label(value.problem, ui_colors().error, Font::small);
    ImGui::PopTextWrapPos();
    draw_readout_values(readout, value, is_early, inner);
    ImGui::EndGroup();
    ImGui::PopStyleVar();

    const ImVec2 to{from.x + width, ImGui::GetItemRectMax().y + px(7)};
    list.ChannelsSetCurrent(0);
    list.AddRectFilled(from, to, ui_colors().card, px(6));
    list.ChannelsMerge();
    ImGui::SetCursorScreenPos(from);
    ImGui::Dummy({width, to.y - from.y});
}

class LessonPanel final : public Feature {
public:
    explicit LessonPanel(Workspace& workspace) : workspace_(workspace) {}

    std::vector<Panel> panels() override {
        return {{"Lesson", Place::right, 10, [this] { draw(); }}};
    }

    std::vector<Action> actions() override {
        return {
            {Menu::scene, 22, "Next lesson", "PageDown", [this] { go(1); }, [this] { return neighbour(1) != nullptr; }},
            {Menu::scene, 23, "Previous lesson", "PageUp", [this] { go(-1); },
             [this] { return neighbour(-1) != nullptr; }}};
    }

    void scene_opened() override {
        values_.forget();
        course_.clear();
        place_ = -1;
        const std::filesystem::path& file = workspace_.scene_path;
        if (file.empty() || !(workspace_.session.scene().lesson.number || is_inside_folder(file, scenes_folder())))
            return;
        course_ = list_scenes(whole_path(file).parent_path());
        std::erase_if(course_, [](const SceneEntry& entry) { return !entry.number; });
        for (std::size_t i = 0; i < course_.size(); ++i) {
            if (same_file(course_[i].path, file)) place_ = static_cast<int>(i);
        }
        if (place_ >= 0) show_panel(workspace_, "Lesson");
    }

    void report(Status& status) const override {
        for (std::size_t i = 0; i < values_.values().size(); ++i) {
            const ReadoutValue& value = values_.values()[i];
            if (value.formula) status.number("formula " + std::to_string(i), *value.formula);
            if (value.measured) status.number("measured " + std::to_string(i), *value.measured);
        }
    }

private:
    const SceneEntry* neighbour(int step) const {
        const int index = place_ + step;
        return index >= 0 && index < std::ssize(course_) ? &course_[index] : nullptr;
    }

    void go(int step) {
        if (const SceneEntry* entry = neighbour(step)) request_open(workspace_, std::filesystem::path(entry->path));
    }

    void draw_step_button(int step) {
        const SceneEntry* entry = neighbour(step);
        const std::string name = step > 0 ? "Next lesson" : "Previous lesson";
        ImGui::BeginDisabled(entry == nullptr);
        const bool clicked =
            icon_button(step > 0 ? Icon::right : Icon::left, name, entry != nullptr ? name + ": " + entry->name : name);
        ImGui::EndDisabled();
        if (clicked) go(step);
    }

    void draw_course() {
        const float sides = 2 * (ImGui::GetFrameHeight() + ImGui::GetStyle().ItemSpacing.x);
        const float width = std::max(px(40), ImGui::GetContentRegionAvail().x - sides);
        draw_step_button(-1);
        ImGui::SameLine();
        const std::string text = place_ < 0
                                     ? "All lessons"
                                     : "Lesson " + std::to_string(place_ + 1) + " of " + std::to_string(course_.size());
        if (button(text, "Open the gallery (Ctrl+L)", width)) open_gallery(workspace_);
        ImGui::SameLine();
        draw_step_button(1);
    }

    void draw() {
        draw_course();
        const Scene& scene = workspace_.session.scene();
        paragraph(open_scene_title(workspace_), 0, Font::title);
        if (scene.description.empty()) {
            note("This scene has no description. Write one with Edit → Name and description.");
        } else {
            paragraph(scene.description);
        }
        draw_readouts(scene.lesson);
        if (scene.lesson.things_to_try.empty() || !section("Try this")) return;
        for (const std::string& thing : scene.lesson.things_to_try) {
            const ImVec2 from = ImGui::GetCursorScreenPos();
            ImGui::GetWindowDrawList()->AddCircleFilled({from.x + px(4), from.y + font_size(Font::body) / 2}, px(2.5F),
                                                        ui_colors().accent);
            ImGui::Indent(px(14));
            paragraph(thing);
            ImGui::Unindent(px(14));
        }
    }

    void draw_readouts(const Lesson& lesson) {
        values_.update(workspace_.session);
        if (values_.is_working()) request_frame(workspace_, 0.03);
        if (lesson.readouts.empty() || !section("Formula and measurement")) return;
        const bool is_early = values_.source() != LessonValues::Source::fresh_run &&
                              workspace_.session.time() < lesson.seconds.value_or(0);
        for (std::size_t i = 0; i < std::min(lesson.readouts.size(), values_.values().size()); ++i) {
            draw_readout(lesson.readouts[i], values_.values()[i], is_early && !lesson.readouts[i].formula.empty());
        }
        if (values_.source() == LessonValues::Source::fresh_run) {
            note(
                "You changed this run, so these were measured in a fresh one with the present values. Restart (R) to "
                "watch it.");
        } else if (values_.source() == LessonValues::Source::disturbed) {
            note("You changed this run, so the two may differ until you restart (R).");
        }
    }

    Workspace& workspace_;
    LessonValues values_;
    std::vector<SceneEntry> course_;  // the numbered lessons in the open scene's folder
    int place_ = -1;
};

}  // namespace

std::unique_ptr<Feature> make_lesson_panel(Workspace& workspace) { return std::make_unique<LessonPanel>(workspace); }

}  // namespace carom
