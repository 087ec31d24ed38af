#include "ui/shell/overlays.hpp"

#include "session/session.hpp"
#include "text/numbers.hpp"
#include "ui/imgui_compat.hpp"
#include "ui/widget_parts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace carom {
namespace {

double seconds_left(const Message& message) {
    return message.shown_at.value_or(0) + 3 + static_cast<double>(message.title.size()) / 25 - ImGui::GetTime();
}

// As many of a hint's parts, which " · " divides, as there is room for.
std::string fitted_hint(std::string hint, float width) {
    while (text_size(hint, Font::small).x > width) {
        const std::size_t last = hint.rfind(" · ");
        if (last == std::string::npos) break;
        hint.erase(last);
    }
    return elide(hint, width, Font::small);
}

float wrapped_height(std::string_view text, Font font, float width) {
    if (text.empty()) return 0;
    return ui_font(font)->CalcTextSizeA(font_size(font), FLT_MAX, width, text.data(), text.data() + text.size()).y;
}

// Returns false once it is closed. Moves `corner`, its bottom right, up for the next.
bool draw_message(const Message& message, ImVec2& corner, float most_width, float most_height) {
    const UiColors& colors = ui_colors();
    const bool is_error = message.tone == Tone::error;
    const Font font = is_error ? Font::bold : Font::body;
    const float margins = px(is_error ? 74 : 52);
    const float wrap = std::max(px(40), std::min(most_width - margins, 2 + std::max(text_size(message.title, font).x,
                                                                                    text_size(message.detail).x)));
    const float detail = message.detail.empty() ? 0 : wrapped_height(message.detail, Font::body, wrap) + px(6);
    const ImVec2 size{wrap + margins,
                      std::min(most_height, wrapped_height(message.title, font, wrap) + detail + px(20))};
    const ImVec2 from{std::floor(corner.x - size.x), std::floor(corner.y - size.y)};
    corner.y = from.y - px(6);

    ImGui::SetCursorScreenPos(from);
    begin_child("message", size, false, ImGuiWindowFlags_NoScrollbar | (is_error ? 0 : ImGuiWindowFlags_NoInputs));
    const ImU32 tone = is_error ? colors.error : message.tone == Tone::warning ? colors.warning : colors.accent;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const ImVec2 origin = ImGui::GetWindowPos();
    const ImVec2 end{origin.x + std::floor(size.x), origin.y + std::floor(size.y)};
    list.AddRectFilled(origin, end, colors.card, px(7));
    draw_outline(list, origin, end, with_opacity(tone, 0.7F), px(7));
    draw_icon(list, message.tone == Tone::info ? Icon::info : Icon::warning, {origin.x + px(20), origin.y + px(18)},
              px(16), tone);

    ImGui::SetCursorPos({px(38), px(10)});
    ImGui::BeginGroup();
    ImGui::PushTextWrapPos(px(38) + wrap);
    label(message.title, 0, font);
    if (!message.detail.empty()) label(message.detail);
    ImGui::PopTextWrapPos();
    ImGui::EndGroup();
    bool stays = is_error || seconds_left(message) > 0;
    if (is_error) {
        ImGui::SetCursorPos({size.x - px(30), px(6)});
        stays = !icon_button(Icon::close, "Close message", "Close (Esc)");
    }
    ImGui::EndChild();
    return stays;
}

}  // namespace

std::vector<RunNotice> run_notices(const Session& session) {
    std::vector<RunNotice> notices;
    if (const std::optional<double> reached = session.transport().slowed_to()) {
        notices.push_back({fmt::format("Slower than {}: {}×", session.transport().speed() == 1 ? "real time" : "asked",
                                       rounded_text(*reached, 2)),
                           "The scene is too heavy for this speed, so it runs more slowly. No step is skipped, and the "
                           "result is the same."});
    } else if (std::string status = session.transport().status(); !status.empty()) {
        notices.push_back({std::move(status)});
    }
    if (const std::size_t count = session.profile().bulk_bodies; count > 0) {
        notices.push_back(
            {"Approximate", fmt::format("{} bodies are in groups too large to solve exactly. They follow "
                                        "the same e, f and μ, but their impacts are not at their true times.",
                                        count)});
    }
    return notices;
}

float draw_run_notices(const Workspace& workspace, const ScreenRect& line) {
    const UiColors& colors = ui_colors();
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const float y = (line.from.y + line.to.y) / 2;
    float right = line.to.x - px(6);
    for (const RunNotice& notice : run_notices(workspace.session)) {
        const std::string text = elide(notice.text, right - line.from.x - px(24), Font::small);
        const float width = text_size(text, Font::small).x + px(16);
        ImGui::SetCursorScreenPos({right - width, y - px(9)});
        const Control pill = place_control(notice.text, {width, px(18)});
        list.AddRectFilled(pill.from, pill.to, with_opacity(colors.warning, 0.18F), px(9));
        draw_text_at(pill.from.x + px(8), y, colors.warning, text, Font::small);
        tooltip(notice.tip);
        right -= width + px(6);
    }
    return right;
}

void draw_hint_line(const Workspace& workspace, const ScreenRect& line) {
    ImGui::GetWindowDrawList()->AddRectFilled(line.from, line.to, ui_colors().bar);
    const float right = draw_run_notices(workspace, line);
    const float left = line.from.x + px(10);
    draw_text_at(left, (line.from.y + line.to.y) / 2, ui_colors().muted, fitted_hint(workspace.hint, right - left),
                 Font::small);
}

void draw_messages(Workspace& workspace, const ScreenRect& view) {
    ImVec2 corner{view.to.x - px(10), view.to.y - px(62)};  // over two lines of legend
    std::vector<Message>& messages = workspace.messages;
    for (std::size_t i = messages.size(); i-- > 0;) {
        Message& message = messages[i];
        if (!message.shown_at) message.shown_at = ImGui::GetTime();
        if (message.tone != Tone::error) request_frame(workspace, std::max(0.0, seconds_left(message)));
        ImGui::PushID(static_cast<int>(i));
        if (!draw_message(message, corner, std::min(px(460), view.size().x - px(20)), view.size().y / 2)) {
            messages.erase(messages.begin() + static_cast<std::ptrdiff_t>(i));
            request_frame(workspace);
        }
        ImGui::PopID();
    }
}

}  // namespace carom
