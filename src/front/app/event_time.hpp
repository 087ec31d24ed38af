#pragma once

#include <optional>

union SDL_Event;

namespace carom {

// SDL 2 stamps an event when it reads it, so all those of one slow frame share a time, and the speed of a flick is
// lost. Where the window system tells when the mouse really moved, that comes in an event just before SDL's own.
void ask_for_native_events();
std::optional<double> native_mouse_time(const SDL_Event& event);  // s

}  // namespace carom
