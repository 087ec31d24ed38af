#include "text/numbers.hpp"
#include "text/words.hpp"
#include "ui/status.hpp"
#include "ui/widget_parts.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

namespace carom {
namespace {

// Of a track that ends in "unlimited", the share that the numbers take.
constexpr double finite_share = 0.9;

struct Typing {
    std::string original;
    std::string text;
    int frame = 0;
};

struct Refusal {
    ImGuiID field = 0;
    std::string reason;
    double until = 0;
};

std::map<ImGuiID, Typing> typing_in;
Refusal refusal;

// As many digits as there is room for.
std::string fitted_text(double value, float width) {
    if (value == infinity) return "unlimited";
    int digits = 6;
    while (digits > 2 && text_size(rounded_text(value, digits)).x > width) --digits;
    return rounded_text(value, digits);
}

// Also takes "unlimited", a fraction such as 2/7, and a decimal comma that cannot be a mark of thousands.
std::optional<double> typed_number(std::string text) {
    if (same_word(trim_spaces(text), "unlimited") || trim_spaces(text) == "∞") return infinity;
    const std::size_t comma = text.find(',');
    if (comma != std::string::npos && (text.size() - comma != 4 || text.starts_with("0,"))) text[comma] = '.';
    const std::size_t slash = text.find('/');
    if (slash == std::string::npos) return parse_number(text);
    const std::optional<double> above = parse_number(text.substr(0, slash));
    const std::optional<double> below = parse_number(text.substr(slash + 1));
    return above && below && *below != 0 ? std::optional(*above / *below) : std::nullopt;
}

std::string reason_to_refuse(const NumberSpec& spec, const std::string& text, std::optional<double> number) {
    if (!number || std::isnan(*number)) return in_quotes(text) + " is not a number";
    if (*number >= spec.lowest && *number <= spec.highest) return {};
    if (spec.highest == infinity) return "Must be " + rounded_text(spec.lowest) + " or more";
    return "Must be from " + rounded_text(spec.lowest) + " to " + rounded_text(spec.highest);
}

void draw_refusal() {
    const ImVec2 size = text_size(refusal.reason, Font::small);
    const ImVec2 corner = ImGui::GetItemRectMax();
    const ImVec2 from{std::max(px(4), corner.x - size.x - px(16)), corner.y + px(3)};
    ImDrawList& list = *ImGui::GetForegroundDrawList();
    draw_outline(list, ImGui::GetItemRectMin(), corner, ui_colors().error, px(5));
    list.AddRectFilled(from, {from.x + size.x + px(16), from.y + size.y + px(8)}, ui_colors().error, px(5));
    draw_text(list, {from.x + px(8), from.y + px(4)}, ui_colors().on_accent, refusal.reason, Font::small);
}

void outline_if_active() {
    if (!ImGui::IsItemActive()) return;
    draw_outline(*ImGui::GetWindowDrawList(), ImGui::GetItemRectMin(), ImGui::GetItemRectMax(), ui_colors().accent,
                 px(5));
}

Edited typed_value(std::string_view name, const NumberSpec& spec, double& value, float width) {
    const float unit_width = spec.unit.empty() ? 0 : text_size(spec.unit, Font::small).x + px(4);
    push_text_id(name);
    const ImGuiID id = ImGui::GetID("##value");
    const int frame = ImGui::GetFrameCount();
    std::erase_if(typing_in, [&](const auto& entry) { return entry.second.frame < frame - 1; });
    const auto typing = typing_in.find(id);
    const bool was_active = typing != typing_in.end();
    const std::string shown = was_active ? typing->second.text : fitted_text(value, width - px(11) - unit_width);

    std::array<char, 64> buffer{};
    shown.copy(buffer.data(), buffer.size() - 1);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {px(6), ImGui::GetStyle().FramePadding.y});
    ImGui::SetNextItemWidth(width);
    ImGui::InputText("##value", buffer.data(), buffer.size(), ImGuiInputTextFlags_AutoSelectAll);
    ImGui::PopStyleVar();
    ImGui::PopID();
    name_control(name);
    outline_if_active();

    Edited edited{.is_active = ImGui::IsItemActive()};
    const std::string text = buffer.data();
    if (edited.is_active) {
        typing_in[id] = {was_active ? typing->second.original : shown, text, frame};
        refusal = {};
        return edited;
    }
    if (was_active && text != typing->second.original && !trim_spaces(text).empty()) {
        const std::optional<double> number = typed_number(text);
        const std::string reason = reason_to_refuse(spec, text, number);
        edited.changed = edited.began = reason.empty();
        if (edited.changed) value = number.value_or(value);
        if (!edited.changed) refusal = {id, reason, ImGui::GetTime() + 3};
    }
    typing_in.erase(id);
    const ImVec2 corner = ImGui::GetItemRectMax();
    draw_text_at(corner.x - unit_width - px(2), corner.y - ImGui::GetFrameHeight() / 2 + px(0.5F), ui_colors().muted,
                 spec.unit, Font::small);
    if (refusal.field == id && ImGui::GetTime() < refusal.until) {
        draw_refusal();
    } else {
        tooltip(spec.tip);
    }
    return edited;
}

double share_of_track(const SliderSpec& spec, double value) {
    if (value == infinity) return 1;
    const double share = spec.logarithmic
                             ? std::log(std::max(value, spec.from) / spec.from) / std::log(spec.to / spec.from)
                             : (value - spec.from) / (spec.to - spec.from);
    return std::clamp(std::isnan(share) ? 0 : share, 0.0, 1.0) * (spec.ends_unlimited ? finite_share : 1);
}

double value_on_track(const SliderSpec& spec, double share) {
    if (spec.ends_unlimited && share > (1 + finite_share) / 2) return infinity;
    share = std::clamp(share / (spec.ends_unlimited ? finite_share : 1), 0.0, 1.0);
    const double value =
        spec.logarithmic ? spec.from * std::pow(spec.to / spec.from, share) : spec.from + (spec.to - spec.from) * share;
    // Going through text gives 0.7 and not 0.7000000000000001, which a saved file would show.
    const double stepped = spec.logarithmic || spec.step <= 0 ? value : std::round(value / spec.step) * spec.step;
    const double tidy = parse_number(rounded_text(stepped, spec.logarithmic ? 2 : 10)).value_or(stepped);
    return std::clamp(tidy, spec.number.lowest, spec.number.highest) + 0.0;
}

Edited slider_track(std::string_view name, const SliderSpec& spec, double& value) {
    static bool drag_has_changed = false;
    static float grip = 0;  // from the knob's middle, so that taking hold of it does not move it
    const UiColors& colors = ui_colors();
    const Control track = place_control(name, {width_or_rest(-1), px(16)});
    const float left = track.from.x + px(7);
    const float length = std::max(1.0F, track.to.x - px(7) - left);
    const auto x_of = [&](double at) { return left + length * static_cast<float>(share_of_track(spec, at)); };

    const float mouse = ImGui::GetIO().MousePos.x;
    bool moves = track.held && ImGui::GetIO().MouseDelta.x != 0;
    if (ImGui::IsItemActivated()) {
        drag_has_changed = false;
        moves = std::abs(mouse - x_of(value)) > px(7);
        grip = moves ? 0 : mouse - x_of(value);
    }
    Edited edited{.is_active = track.held};
    if (const double dragged = moves ? value_on_track(spec, (mouse - grip - left) / length) : value; dragged != value) {
        value = dragged;
        edited.changed = true;
        edited.began = !drag_has_changed;
        drag_has_changed = true;
    }

    ImDrawList& list = *ImGui::GetWindowDrawList();
    const ImU32 color = styled(spec.color == 0 ? colors.accent : spec.color);
    const float y = track.middle_y();
    const float x = x_of(value);
    const bool has_middle = spec.from < 0 && spec.to > 0;
    const float origin = has_middle ? x_of(0) : track.from.x;
    list.AddRectFilled({track.from.x, y - px(2)}, {track.to.x, y + px(2)}, styled(colors.field_hovered), px(2));
    list.AddRectFilled({std::min(origin, x), y - px(2)}, {std::max(origin, x), y + px(2)}, color, px(2));
    if (has_middle || spec.ends_unlimited) {
        const float tick = std::round(has_middle ? origin : x_of(spec.to));
        list.AddRectFilled({tick, y - px(5)}, {tick + px(1), y + px(5)}, styled(colors.muted));
    }
    if (track.hovered || track.held) list.AddCircleFilled({x, y}, px(10), with_opacity(color, 0.25F), 24);
    list.AddCircleFilled({x, y}, px(6.5F), colors.panel, 24);
    list.AddCircleFilled({x, y}, px(6.5F), color, 24);
    tooltip(spec.number.tip);
    return edited;
}

void combine(Edited& all, const Edited& one) {
    all = {all.changed || one.changed, all.began || one.began, all.is_active || one.is_active};
}

// Fills the left of a line, and leaves the cursor after it.
void field_label(std::string_view text, std::string_view aside, std::string_view tip, float width) {
    const ImVec2 from = ImGui::GetCursorScreenPos();
    const float y = from.y + ImGui::GetFrameHeight() / 2;
    ImGui::Dummy({width, ImGui::GetFrameHeight()});
    const std::string shown = elide(text, width - px(4));
    const float end = from.x + text_size(shown).x + px(5);
    draw_text_at(from.x, y, 0, shown);
    if (!aside.empty()) draw_text_at(end, y + px(0.5F), ui_colors().muted, aside, Font::small);
    tooltip(tip);
}

int grow_text(ImGuiInputTextCallbackData* data) {
    auto& text = *static_cast<std::string*>(data->UserData);
    text.resize(data->BufTextLen);
    data->Buf = text.data();
    return 0;
}

}  // namespace

Edited number_box(const NumberSpec& spec, double& value, float width) {
    return typed_value(spec.label, spec, value, width_or_rest(width));
}

Edited slider(const SliderSpec& spec, double& value) {
    const UiColors& colors = ui_colors();
    const std::string name(spec.symbol.empty() ? spec.number.label : spec.symbol);
    const float width = width_or_rest(-1);
    const float box = spec.number.unit.empty() ? px(76) : px(60) + text_size(spec.number.unit, Font::small).x;
    const ImVec2 from = ImGui::GetCursorScreenPos();
    ImGui::BeginGroup();
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {px(6), px(3)});

    const float y = from.y + ImGui::GetFrameHeight() / 2;
    float x = from.x;
    if (!spec.symbol.empty()) {
        const ImVec2 corner{x, std::round(y - font_size(Font::bold) / 2)};
        x += std::max(px(18), px(7) + draw_symbol(*ImGui::GetWindowDrawList(), corner, styled(spec.color), spec.symbol,
                                                  Font::bold));
    }
    draw_text_at(x, y, 0, elide(spec.number.label, from.x + width - box - x - px(4)));
    ImGui::Dummy({std::max(1.0F, width - box), ImGui::GetFrameHeight()});
    tooltip(spec.number.tip);
    ImGui::SameLine();
    Edited edited = typed_value(name + " value", spec.number, value, box);
    combine(edited, slider_track(name, spec, value));

    if (!spec.left_caption.empty() || !spec.right_caption.empty()) {
        const float below = ImGui::GetCursorScreenPos().y + font_size(Font::small) / 2;
        ImGui::Dummy({width, font_size(Font::small)});
        const float middle = text_size(spec.middle_caption, Font::small).x;
        const float room = middle > 0 ? (width - middle) / 2 - px(6) : width;
        draw_text_at(from.x, below, colors.muted, elide(spec.left_caption, room, Font::small), Font::small);
        draw_text_at(from.x + (width - middle) / 2, below, colors.muted, spec.middle_caption, Font::small);
        draw_text_at(from.x + width - text_size(spec.right_caption, Font::small).x, below, colors.muted,
                     spec.right_caption, Font::small);
    }
    ImGui::PopStyleVar(2);
    ImGui::EndGroup();
    return edited;
}

Edited number_field(const NumberSpec& spec, double& value) {
    const float width = width_or_rest(-1);
    const float box = std::min(px(120), std::floor(width / 2));
    field_label(spec.label, {}, spec.tip, width - box);
    ImGui::SameLine(0, 0);
    return number_box(spec, value, box);
}

Edited vector_field(const NumberSpec& spec, Vec3& value) {
    const float width = width_or_rest(-1);
    const float gap = px(3);
    const float words = text_size(spec.label).x + text_size(spec.unit, Font::small).x + px(10);
    const float beside = std::floor(std::min(px(76), (width - px(108)) / 3) - gap);
    const bool fits_beside = beside >= px(54) && words <= width - 3 * beside - 2 * gap;
    const float box = fits_beside ? beside : std::floor((width - 2 * gap) / 3);

    ImGui::BeginGroup();
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
    field_label(spec.label, spec.unit, spec.tip, fits_beside ? width - 3 * box - 2 * gap : width);
    Edited edited;
    for (int axis = 0; axis < 3; ++axis) {
        if (axis > 0 || fits_beside) ImGui::SameLine(0, axis > 0 ? gap : 0);
        const std::string letter(1, static_cast<char>('x' + axis));
        const std::string tip = letter + ": " + std::string(spec.tip.empty() ? spec.label : spec.tip);
        const NumberSpec part{.tip = tip, .lowest = spec.lowest, .highest = spec.highest};
        combine(edited, typed_value(std::string(spec.label) + ' ' + letter, part, value[axis], box));
    }
    ImGui::PopStyleVar();
    ImGui::EndGroup();
    return edited;
}

Edited text_field(std::string_view name, std::string& text, std::string_view placeholder, float width, float height) {
    static bool typing_has_changed = false;
    need_glyphs(text);
    push_text_id(name);
    ImGui::SetNextItemWidth(width_or_rest(width));
    constexpr ImGuiInputTextFlags flags = ImGuiInputTextFlags_CallbackResize;
    Edited edited;
    if (height > 0) {
        edited.changed = ImGui::InputTextMultiline("##text", text.data(), text.capacity() + 1,
                                                   {width_or_rest(width), height}, flags, grow_text, &text);
    } else {
        // Typing replaces what a dialog offers. By itself ImGui selects it only the first time that the field is used.
        const ImGuiInputTextFlags on_entry = ImGui::IsMouseClicked(0) ? 0 : ImGuiInputTextFlags_AutoSelectAll;
        edited.changed = ImGui::InputTextWithHint("##text", std::string(placeholder).c_str(), text.data(),
                                                  text.capacity() + 1, flags | on_entry, grow_text, &text);
    }
    ImGui::PopID();
    name_control(name);
    outline_if_active();
    if (ImGui::IsItemActivated()) typing_has_changed = false;
    edited.is_active = ImGui::IsItemActive();
    edited.began = edited.changed && !typing_has_changed;
    typing_has_changed |= edited.changed;
    return edited;
}

}  // namespace carom
