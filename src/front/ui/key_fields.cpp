#include "ui/key_fields.hpp"

#include "core/assert.hpp"
#include "scene/limits.hpp"
#include "scene/secrets.hpp"
#include "session/session.hpp"

#include <algorithm>
#include <cctype>

namespace carom {

NumberSpec field_of(const KeyInfo& key) {
    return {key.label, key.range.unit, key.help, key.range.least, key.range.most};
}

SliderSpec slider_of(const KeyInfo& key) {
    const KeySlider track = key.slider.value_or(KeySlider());
    return {.number = field_of(key),
            .from = track.from,
            .to = track.to,
            .step = track.step,
            .ends_unlimited = key.range.most == unlimited,
            .symbol = key.symbol,
            .left_caption = track.left_caption,
            .right_caption = track.right_caption,
            .middle_caption = track.middle_caption};
}

bool key_field(const KeyInfo& key, KeyValue& value) {
    CAROM_ASSERT(!key.label.empty());
    if (auto* is_on = std::get_if<bool>(&value)) return checkbox(key.label, *is_on, key.help);
    if (auto* vector = std::get_if<Vec3>(&value)) return vector_field(field_of(key), *vector).changed;
    auto* number = std::get_if<double>(&value);
    CAROM_ASSERT(number != nullptr);  // other types have no control, and an optional key needs a fallback to show
    return number != nullptr &&
           (key.slider ? slider(slider_of(key), *number) : number_field(field_of(key), *number)).changed;
}

void change_settings(Workspace& workspace, Settings settings, std::string_view label) {
    // The limit while a contact holds is never below the limit while it slides.
    std::optional<double>& mu_static = settings.contact.mu_static;
    if (mu_static && *mu_static <= settings.contact.mu) mu_static.reset();
    if (const Problem problem = problem_with(settings)) return tell(workspace, *problem, Tone::warning);
    workspace.session.editor().set_settings(settings, label);
}

void hidden_field(std::string_view symbol, std::string_view text) {
    const ImVec2 from = ImGui::GetCursorScreenPos();
    const float width = ImGui::GetContentRegionAvail().x;
    ImGui::Dummy({width, ImGui::GetFrameHeight()});
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const float y = from.y + ImGui::GetStyle().FramePadding.y;
    const float indent =
        symbol.empty() ? 0 : std::max(px(18), px(7) + draw_symbol(list, {from.x, y}, 0, symbol, Font::bold));
    const float room = width - text_size(hidden_text, Font::italic).x - px(2);
    draw_text(list, {from.x + indent, y}, 0, elide(text, room - indent - px(6)));
    draw_text(list, {from.x + room, y}, ui_colors().muted, hidden_text, Font::italic);
    tooltip("Your teacher has hidden this value.");
}

std::string key_phrase(const KeyInfo& key) {
    if (!key.symbol.empty() && key.symbol.find('_') == std::string_view::npos) return std::string(key.symbol);
    std::string phrase(key.label);
    phrase[0] = static_cast<char>(std::tolower(static_cast<unsigned char>(phrase[0])));
    return phrase;
}

std::string change_label(const KeyInfo& key) {
    return key.type == KeyType::boolean ? "Switch " + std::string(key.name) : "Change " + key_phrase(key);
}

}  // namespace carom
