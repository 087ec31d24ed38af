// ImGui's field does not wrap, so it is given a copy of the text in which some spaces are line breaks. The two are of
// one length, and so each edit of the copy can be made at the same place in the text.
#include "ui/lesson/wrapped_field.hpp"

#include "ui/status.hpp"
#include "ui/widget_parts.hpp"

#include <algorithm>

namespace carom {
namespace {

struct WrappedText {
    std::string& text;
    float width;
    std::string shown;   // as the field last had it
    std::string buffer;  // ImGui writes here
    bool changed = false;
};

// An edit ends at the cursor, which tells a new line break from a like one beside it.
void carry_edit_over(WrappedText& wrapped, std::string_view now, std::size_t cursor) {
    const std::string& old = wrapped.shown;
    const std::size_t shorter = std::min(old.size(), now.size());
    std::size_t tail = 0;
    while (tail < std::min(shorter, now.size() - cursor) && old[old.size() - 1 - tail] == now[now.size() - 1 - tail])
        ++tail;
    std::size_t head = 0;
    while (head < shorter - tail && old[head] == now[head]) ++head;
    wrapped.text.replace(head, old.size() - head - tail, now.substr(head, now.size() - head - tail));
    wrapped.changed = true;
}

int follow_typing(ImGuiInputTextCallbackData* data) {
    auto& wrapped = *static_cast<WrappedText*>(data->UserData);
    if (data->EventFlag == ImGuiInputTextFlags_CallbackResize) {
        wrapped.buffer.resize(data->BufTextLen);
        data->Buf = wrapped.buffer.data();
        return 0;
    }
    const std::string_view now(data->Buf, data->BufTextLen);
    if (data->EventFlag == ImGuiInputTextFlags_CallbackEdit) carry_edit_over(wrapped, now, data->CursorPos);
    wrapped.shown = broken_at_spaces(wrapped.text, wrapped.width, Font::body);
    if (wrapped.shown == now || wrapped.shown.size() != now.size()) return 0;
    std::ranges::copy(wrapped.shown, data->Buf);
    data->BufDirty = true;
    return 0;
}

}  // namespace

bool wrapped_field(std::string_view name, std::string& text, int least_lines) {
    const ImVec2 padding = ImGui::GetStyle().FramePadding;
    const float width = width_or_rest(-1);
    // Room for a scroll bar and one more letter, or the field would scroll sideways while a line is full.
    WrappedText wrapped{text, std::max(px(40), width - 2 * padding.x - px(30))};
    wrapped.buffer = wrapped.shown = broken_at_spaces(text, wrapped.width, Font::body);
    const auto lines = std::max<std::ptrdiff_t>(least_lines, 1 + std::ranges::count(wrapped.shown, '\n'));
    constexpr ImGuiInputTextFlags flags =
        ImGuiInputTextFlags_CallbackResize | ImGuiInputTextFlags_CallbackEdit | ImGuiInputTextFlags_CallbackAlways;
    push_text_id(name);
    ImGui::InputTextMultiline("##text", wrapped.buffer.data(), wrapped.buffer.capacity() + 1,
                              {width, static_cast<float>(lines) * font_size(Font::body) + 2 * padding.y + px(2)}, flags,
                              follow_typing, &wrapped);
    ImGui::PopID();
    name_control(name);
    if (ImGui::IsItemActive())
        draw_outline(*ImGui::GetWindowDrawList(), ImGui::GetItemRectMin(), ImGui::GetItemRectMax(), ui_colors().accent,
                     px(5));
    return wrapped.changed;
}

}  // namespace carom
