// All that differs between ImGui 1.86 and current versions. Elsewhere, do not use: ImGuiKey_*, IsKeyPressed,
// ImTextureID or Image, PushFont, ImFont's members, SetWindowFontScale, BeginChild with a border, SetItemAllowOverlap,
// ImageButton, GetContentRegionMax, GetWindowContentRegion*, ImVec2 operators, the back ends, or imgui_internal.h.
#pragma once

#include <imgui.h>

#include <array>
#include <cstdint>

union SDL_Event;
struct SDL_Window;

namespace carom {

// For dialogs and lists. A key that works all over the window is an Action.
enum class Key : std::uint8_t { enter, escape, up, down, left, right, tab, backspace, del };
bool key_pressed(Key key);

// An OpenGL texture whose first row is its top.
void draw_texture(ImDrawList& list, unsigned texture, ImVec2 from, ImVec2 to, float rounding = 0);

// A part of a window that scrolls by itself. Always close it with ImGui::EndChild.
bool begin_child(const char* id, ImVec2 size, bool padded = false, ImGuiWindowFlags flags = 0);

// An invisible button that later items may cover.
bool overlappable_button(const char* id, ImVec2 size, ImGuiButtonFlags flags = 0);
bool is_item_uncovered();  // the mouse is over that button, and over none of those later items

// The rest is for the theme and the main loop.
void push_font(ImFont* font, float size);
void set_default_font(ImFont* font, float size);
void bake_fonts(float density);
bool fonts_load_on_demand();
bool is_typing();  // as of this frame, where ImGuiIO tells of the last
void close_popups();
int decode_character(unsigned& code, const char* from, const char* end);  // gives its length in bytes

// As of the last event that a frame has taken.
struct InputState {
    ImVec2 mouse{-FLT_MAX, -FLT_MAX};
    std::array<bool, 3> buttons{};  // left, right, middle
    ImVec2 wheel;                   // notches in this frame, fractions included
    bool shift = false;
    bool ctrl = false;
    bool alt = false;
};

void start_backends(SDL_Window* window, void* gl_context);
void stop_backends();
void pass_event_to_imgui(const SDL_Event& event);
void start_backend_frame(bool fonts_changed, const InputState& input);
void draw_imgui();

}  // namespace carom
