// What SDL 2 leaves out on X11. Elsewhere these do nothing and give nothing, except a key's character on Windows.
#pragma once

#include <optional>
#include <string>

union SDL_Event;
struct SDL_Window;

namespace carom {

// The window system's own event then comes just before the one that SDL makes of it.
void ask_for_native_events();

// SDL stamps an event when it reads it, so all those of one slow frame share a time, and the speed of a flick is lost.
std::optional<double> native_mouse_time(const SDL_Event& event);  // s

// The ASCII character that a key press stands for with Shift and AltGr as they are, or 0 if it stands for none.
std::optional<char> native_key_character(const SDL_Event& event);

// SDL drops a title that the C locale cannot spell.
void set_native_title(SDL_Window* window, const std::string& title);

// SDL never hears of a release that came after the focus was lost, and would then ignore the next press.
void release_native_buttons(SDL_Window* window);

// The scale that the user chose in the desktop's settings. The window may be null.
std::optional<double> native_scale(SDL_Window* window);

}  // namespace carom
