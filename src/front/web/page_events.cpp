// Makes SDL's events of the page's. It is also the browser's side of native_desktop.hpp.
#include "app/native_desktop.hpp"

#include <SDL.h>

#include <cctype>
#include <deque>
#include <string_view>

namespace carom {
namespace {

// One for each such event in SDL's queue, which has no room for them.
std::deque<double> mouse_times;
std::deque<char> key_characters;

bool push_event(SDL_Event event) { return SDL_PushEvent(&event) == 1; }

template <class Value>
std::optional<Value> take_front(std::deque<Value>& values) {
    if (values.empty()) return std::nullopt;
    const Value first = values.front();
    values.pop_front();
    return first;
}

}  // namespace

std::optional<double> native_mouse_time(const SDL_Event& event) {
    const bool is_timed =
        event.type == SDL_MOUSEMOTION || event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP;
    return is_timed ? take_front(mouse_times) : std::nullopt;
}

std::optional<char> native_key_character(const SDL_Event& event) {
    return event.type == SDL_KEYDOWN ? take_front(key_characters) : std::nullopt;
}

void release_native_buttons(SDL_Window* /*window*/) {}

extern "C" {

[[gnu::used]] void carom_move(int x, int y, double seconds) {
    if (push_event({.motion = {.type = SDL_MOUSEMOTION, .x = x, .y = y}})) mouse_times.push_back(seconds);
}

// The page counts its buttons from 0, and SDL from 1.
[[gnu::used]] void carom_button(int button, bool is_down, int x, int y, double seconds) {
    const Uint32 type = is_down ? SDL_MOUSEBUTTONDOWN : SDL_MOUSEBUTTONUP;
    if (push_event({.button = {.type = type, .button = static_cast<Uint8>(button + 1), .x = x, .y = y}}))
        mouse_times.push_back(seconds);
}

[[gnu::used]] void carom_wheel(float right, float up) {
    push_event({.wheel = {.type = SDL_MOUSEWHEEL, .preciseX = right, .preciseY = up}});
}

[[gnu::used]] void carom_leave() { push_event({.window = {.type = SDL_WINDOWEVENT, .event = SDL_WINDOWEVENT_LEAVE}}); }

[[gnu::used]] void carom_lose_focus() {
    push_event({.window = {.type = SDL_WINDOWEVENT, .event = SDL_WINDOWEVENT_FOCUS_LOST}});
}

// `place` is SDL's name for the key of a US keyboard. `letter` is what the key types, or 0.
[[gnu::used]] void carom_key(const char* place, int letter, bool is_down, bool is_repeat, bool shift, bool ctrl,
                             bool alt) {
    const SDL_Scancode scancode = SDL_GetScancodeFromName(place);
    const bool is_ascii = letter > 0 && letter < 0x7f;
    const SDL_Keycode key = is_ascii ? std::tolower(letter) : letter > 0 ? letter : SDL_GetKeyFromScancode(scancode);
    const auto mod = static_cast<Uint16>((shift ? KMOD_LSHIFT : 0) | (ctrl ? KMOD_LCTRL : 0) | (alt ? KMOD_LALT : 0));
    const SDL_KeyboardEvent event{.type = is_down ? SDL_KEYDOWN : SDL_KEYUP,
                                  .repeat = static_cast<Uint8>(is_repeat),
                                  .keysym = {.scancode = scancode, .sym = key, .mod = mod}};
    if (push_event({.key = event}) && is_down) key_characters.push_back(is_ascii ? static_cast<char>(letter) : '\0');
}

// One character. As with SDL's own drivers, it counts only while a field is open.
[[gnu::used]] void carom_type(const char* character) {
    SDL_Event event{.text = {.type = SDL_TEXTINPUT}};
    std::string_view(character).copy(event.text.text, sizeof event.text.text - 1);
    if (SDL_IsTextInputActive()) push_event(event);
}

[[gnu::used]] void carom_set_clipboard(const char* text) { SDL_SetClipboardText(text); }
}

}  // namespace carom
