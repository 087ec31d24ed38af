// Makes the keys of any layout mean what the menus say.
#pragma once

#include <SDL_keyboard.h>

namespace carom {

// With a Cyrillic or Greek layout, Ctrl+S is still the key at the place of S; in French, the digits need Shift.
SDL_Keycode latin_key(const SDL_Keysym& key);

// The sign that a US keyboard has at this place, for layouts on which it needs AltGr or is missing. It is 0 for a key
// that bears a Latin letter.
SDL_Keycode sign_at_place(const SDL_Keysym& key);

// Some versions of ImGui know a letter by its place and others by its name. This makes both say latin_key().
SDL_Keysym key_for_imgui(const SDL_Keysym& key);

}  // namespace carom
