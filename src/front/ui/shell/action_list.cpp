#include "ui/shell/action_list.hpp"

#include "core/assert.hpp"
#include "platform/system.hpp"
#include "ui/imgui_compat.hpp"
#include "ui/status.hpp"
#include "ui/widget_parts.hpp"

#include <SDL_keyboard.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

namespace carom {
namespace {

// In the order of Menu.
constexpr std::array<const char*, 6> menu_titles{"Other", "Scene", "Edit", "Run", "View", "Help"};

constexpr std::array<std::pair<std::string_view, std::string_view>, 12> mouse_uses{{
    {"Grab and throw", "Drag a body"},
    {"Nearer or farther", "Scroll while holding"},
    {"Place a body", "Drag it while paused"},
    {"Aim a throw", "Drag its arrow, paused"},
    {"Take a drag back", "Esc"},
    {"Inspect an impact", "Click its arrow"},
    {"Select", "Click; Ctrl+click adds"},
    {"A body's own values", "Double-click it"},
    {"Look around", "Drag the background"},
    {"Look around, anywhere", "Right drag"},
    {"Slide the view", "Middle or Shift+drag"},
    {"Zoom", "Scroll"},
}};

std::map<std::string, std::string, std::less<>> keys_by_label;  // of the window's actions

std::string_view first_key(std::string_view keys) { return keys.substr(0, keys.find('|')); }

bool has_key(std::string_view keys, const KeyPress& press) {
    while (!keys.empty()) {
        const std::string_view chord = first_key(keys);
        if (is_key(press, chord)) return true;
        keys.remove_prefix(std::min(keys.size(), chord.size() + 1));
    }
    return false;
}

bool is_enabled(const Action& action) { return !action.enabled || action.enabled(); }

// A page cannot close itself or open a file by its path, and the browser keeps some keys.
void adapt_to_browser(std::vector<Action>& actions) {
    std::erase_if(actions, [](const Action& one) { return one.label == "Quit" || one.label == "Open recent"; });
    for (Action& action : actions) {
        if (action.key == "Ctrl+N" || action.key == "Ctrl+T") action.key = std::string("Alt+") + action.key.back();
    }
}

void draw_help_row(std::string_view what, std::string_view how, bool is_key) {
    const UiColors& colors = ui_colors();
    const ImVec2 from = ImGui::GetCursorScreenPos();
    ImGui::Dummy({width_or_rest(-1), px(22)});
    const float right = ImGui::GetItemRectMax().x - px(is_key ? 6 : 0);
    const float left = right - text_size(how, Font::small).x;
    const float y = from.y + px(11);
    if (is_key) {
        ImGui::GetWindowDrawList()->AddRectFilled({left - px(6), y - px(9)}, {right + px(6), y + px(9)}, colors.field,
                                                  px(4));
    }
    draw_text_at(left, y, is_key ? colors.text : colors.muted, how, Font::small);
    draw_text_at(from.x, y, 0, elide(what, left - from.x - px(10)));
}

void draw_help_heading(std::string_view text) {
    ImGui::Dummy({1, px(8)});
    label(text, ui_colors().accent, Font::bold);
    ImGui::Dummy({1, px(3)});
}

}  // namespace

// ImGui does the opening, unseen; the row is drawn here to match the other items.
void draw_submenu(const Action& action) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const ImVec2 from = ImGui::GetCursorScreenPos();
    const float right = from.x + width_or_rest(-1);
    const bool enabled = is_enabled(action);
    ImGui::PushStyleColor(ImGuiCol_Text, 0U);
    const bool is_open = ImGui::BeginMenu(action.label.c_str(), enabled);
    ImGui::PopStyleColor();
    if (is_open) {
        action.submenu();
        ImGui::EndMenu();
    }
    name_control(action.label);
    const float opacity = enabled ? 1 : ImGui::GetStyle().DisabledAlpha;
    draw_text(list, from, with_opacity(ui_colors().text, opacity), action.label);
    draw_icon(list, Icon::right, {right - px(3), from.y + px(8)}, px(13), with_opacity(ui_colors().muted, opacity));
}

bool is_key(const KeyPress& press, std::string_view chord) {
    const auto take = [&](std::string_view prefix) {
        const bool is_there = chord.starts_with(prefix);
        if (is_there) chord.remove_prefix(prefix.size());
        return is_there;
    };
    const bool ctrl = take("Ctrl+");
    const bool alt = take("Alt+");
    const bool shift = take("Shift+");
    if (ctrl != press.ctrl || alt != press.alt || shift != press.shift) return false;
    return press.key != SDLK_UNKNOWN && SDL_GetKeyFromName(std::string(chord).c_str()) == press.key;
}

std::string with_keys(std::string_view text) {
    std::string filled;
    for (std::size_t open = text.find('{'); open != text.npos; open = text.find('{')) {
        const std::size_t close = text.find('}', open);
        const auto found = keys_by_label.find(text.substr(open + 1, close - open - 1));
        CAROM_ASSERT(found != keys_by_label.end() || keys_by_label.empty());
        if (found == keys_by_label.end()) break;
        filled.append(text.substr(0, open)).append(found->second);
        text.remove_prefix(close + 1);
    }
    return filled.append(text);
}

ActionList::ActionList(std::vector<Action> actions) : actions_(std::move(actions)) {
    if (runs_in_browser) adapt_to_browser(actions_);
    std::stable_sort(actions_.begin(), actions_.end(),
                     [](const Action& a, const Action& b) { return a.order < b.order; });
    for (const Action& action : actions_) {
        if (!action.key.empty()) keys_by_label[action.label] = first_key(action.key);
    }
}

void ActionList::press(const KeyPress& press) const {
    // Shift may have been needed to type the sign. What a key bears comes before where it lies.
    const KeyPress as_typed{press.typed_sign, press.ctrl, false, press.alt};
    const KeyPress by_place{press.sign_at_place, press.ctrl, press.shift, press.alt};
    for (const KeyPress& reading : {as_typed, press, by_place}) {
        bool is_known = false;
        for (const Action& action : actions_) {
            if (!action.run || !has_key(action.key, reading)) continue;
            is_known = true;
            if ((action.repeats || !press.is_repeat) && is_enabled(action)) return action.run();
        }
        if (is_known) return;
    }
}

void ActionList::draw_items(Menu menu) const {
    const Action* previous = nullptr;
    for (const Action& action : actions_) {
        if (action.menu != menu) continue;
        if (previous != nullptr && previous->order / 10 != action.order / 10) ImGui::Separator();
        previous = &action;
        if (action.submenu) {
            draw_submenu(action);
        } else if (menu_item(action.label, first_key(action.key), action.checked && action.checked(),
                             is_enabled(action))) {
            action.run();
        }
    }
}

void ActionList::draw_menus() const {
    for (std::size_t i = 1; i < menu_titles.size(); ++i) {
        ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(10), px(8)});
        const bool is_open = ImGui::BeginMenu(menu_titles[i]);
        ImGui::PopStyleVar();
        if (is_open) {
            draw_items(static_cast<Menu>(i));
            ImGui::EndMenu();
        }
        name_control(std::string(menu_titles[i]) + " menu");
    }
}

float ActionList::menus_width() {
    float width = px(16);
    for (std::size_t i = 1; i < menu_titles.size(); ++i) width += text_size(menu_titles[i]).x + 2 * px(10);
    return width;
}

void ActionList::draw_keys(std::initializer_list<Menu> menus) const {
    for (const Menu menu : menus) {
        bool is_first = true;
        for (const Action& action : actions_) {
            if (action.menu != menu || action.key.empty()) continue;
            if (std::exchange(is_first, false)) draw_help_heading(menu_titles[static_cast<std::size_t>(menu)]);
            draw_help_row(action.label, first_key(action.key), true);
        }
    }
}

void ActionList::draw_help(bool& is_open) const {
    if (!begin_dialog("Mouse and keys", is_open, {940, 0})) return;
    ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, {px(16), 0});
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
    if (ImGui::BeginTable("keys", 3, ImGuiTableFlags_SizingStretchSame)) {
        ImGui::TableNextColumn();
        draw_help_heading("Mouse or touchpad");
        for (const auto& [what, how] : mouse_uses) draw_help_row(what, how, false);
        draw_keys({Menu::run});
        ImGui::TableNextColumn();
        draw_keys({Menu::scene, Menu::edit});
        ImGui::TableNextColumn();
        draw_keys({Menu::view, Menu::help, Menu::none});
        ImGui::EndTable();
    }
    ImGui::PopStyleVar(2);
    end_dialog();
}

}  // namespace carom
