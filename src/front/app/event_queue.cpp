#include "app/event_queue.hpp"

#include "app/keyboard.hpp"
#include "app/native_desktop.hpp"
#include "app/test_clock.hpp"
#include "platform/system.hpp"
#include "text/files.hpp"
#include "ui/theme.hpp"

#include <SDL.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <utility>

namespace carom {
namespace {

double sdl_seconds() {
    return static_cast<double>(SDL_GetPerformanceCounter()) / static_cast<double>(SDL_GetPerformanceFrequency());
}

bool is_button_event(const SDL_Event& event) {
    return event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP;
}

// In the order of InputState::buttons.
constexpr std::array<Uint8, 3> mouse_buttons{SDL_BUTTON_LEFT, SDL_BUTTON_RIGHT, SDL_BUTTON_MIDDLE};

bool is_key_event(const SDL_Event& event) { return event.type == SDL_KEYDOWN || event.type == SDL_KEYUP; }

bool loses_focus(const SDL_Event& event) {
    return event.type == SDL_WINDOWEVENT && event.window.event == SDL_WINDOWEVENT_FOCUS_LOST;
}

// In ImGui's sense: up and left are positive.
ImVec2 wheel_notches(const SDL_MouseWheelEvent& wheel) {
#if SDL_VERSION_ATLEAST(2, 0, 18)
    if (wheel.preciseX != 0 || wheel.preciseY != 0) return {-wheel.preciseX, wheel.preciseY};
#endif
    return {-static_cast<float>(wheel.x), static_cast<float>(wheel.y)};
}

}  // namespace

void EventQueue::add(const SDL_Event& event) {
    if (const std::optional<double> time = native_mouse_time(event)) native_time_ = time;
    if (const std::optional<char> character = native_key_character(event)) native_character_ = *character;
    if (event.type == SDL_SYSWMEVENT) return;
    if (loses_focus(event)) release_native_buttons(SDL_GetWindowFromID(event.window.windowID));
    const char character = event.type == SDL_KEYDOWN ? std::exchange(native_character_, '\0') : '\0';
    waiting_.push_back({event, native_time_.value_or(0), character});

    // SDL gives text only once a field is open. A quick typist is ahead of the frame that opens it.
    if (character != 0 && !SDL_IsTextInputActive() && (event.key.keysym.mod & (KMOD_CTRL | KMOD_LALT)) == 0)
        waiting_.push_back({{.text = {.type = SDL_TEXTINPUT, .windowID = event.key.windowID, .text = {character}}}});
}

void EventQueue::collect(double seconds) {
    const std::size_t first = waiting_.size();
    SDL_Event event;
    const bool waits = seconds > 0;
    int found =
        waits ? SDL_WaitEventTimeout(&event, static_cast<int>(std::ceil(seconds * 1000))) : SDL_PollEvent(&event);
    if (waits) last_collected_ = sdl_seconds();
    for (; found != 0; found = SDL_PollEvent(&event)) add(event);

    // Without true times, the best guess is that they came evenly since the last look.
    const double now = sdl_seconds();
    const double span = std::min(now - last_collected_, 1.0);
    for (std::size_t i = first; i < waiting_.size() && !native_time_; ++i) {
        waiting_[i].time =
            now - span * static_cast<double>(waiting_.size() - 1 - i) / static_cast<double>(waiting_.size() - first);
    }
    last_collected_ = now;
}

void EventQueue::apply_key(const Waiting& waiting, TakenEvents& taken) {
    const SDL_KeyboardEvent& key = waiting.event.key;
    state_.shift = (key.keysym.mod & KMOD_SHIFT) != 0;
    // Windows gives AltGr as the left Ctrl with the right Alt, so a German @ would be Ctrl+Q.
    const bool holds_alt_gr = runs_on_windows && (key.keysym.mod & KMOD_RALT) != 0;
    state_.ctrl = (key.keysym.mod & (holds_alt_gr ? KMOD_RCTRL : KMOD_CTRL | KMOD_GUI)) != 0;
    state_.alt = (key.keysym.mod & KMOD_LALT) != 0;
    if (key.type != SDL_KEYDOWN) return;
    const bool is_sign = std::ispunct(waiting.character) != 0;
    taken.input.keys.push_back({latin_key(key.keysym), state_.ctrl, state_.shift, state_.alt, key.repeat != 0,
                                is_sign ? waiting.character : 0, sign_at_place(key.keysym)});
}

// The releases will go to the window that has the focus now.
void EventQueue::let_go(const Waiting& loss_of_focus) {
    state_.shift = state_.ctrl = state_.alt = false;
    for (std::size_t i = 0; i < mouse_buttons.size(); ++i) {
        if (!state_.buttons[i]) continue;
        const SDL_MouseButtonEvent release{.type = SDL_MOUSEBUTTONUP,
                                           .windowID = loss_of_focus.event.window.windowID,
                                           .button = mouse_buttons[i],
                                           .x = static_cast<int>(state_.mouse.x),
                                           .y = static_cast<int>(state_.mouse.y)};
        waiting_.push_front({{.button = release}, loss_of_focus.time});
    }
}

void EventQueue::apply(const Waiting& waiting, TakenEvents& taken) {
    const SDL_Event& event = waiting.event;
    const auto move_to = [&](int x, int y) {
        state_.mouse = {static_cast<float>(x), static_cast<float>(y)};
        taken.input.mouse.push_back({waiting.time, {x, y}});
    };
    SDL_Event for_imgui = event;
    if (is_key_event(event)) for_imgui.key.keysym = key_for_imgui(event.key.keysym);
    pass_event_to_imgui(for_imgui);
    taken.any = true;
    if (is_button_event(event)) {
        move_to(event.button.x, event.button.y);
        const bool is_down = event.type == SDL_MOUSEBUTTONDOWN;
        if (!is_down) ++releases_taken_;
        for (std::size_t i = 0; i < mouse_buttons.size(); ++i) {
            if (event.button.button == mouse_buttons[i]) state_.buttons[i] = is_down;
        }
    }
    switch (event.type) {
        case SDL_MOUSEMOTION: move_to(event.motion.x, event.motion.y); break;
        case SDL_MOUSEWHEEL:
            state_.wheel.x += wheel_notches(event.wheel).x;
            state_.wheel.y += wheel_notches(event.wheel).y;
            break;
        case SDL_KEYDOWN:
        case SDL_KEYUP: apply_key(waiting, taken); break;
        case SDL_TEXTINPUT: need_glyphs(event.text.text); break;
        case SDL_DROPFILE:
            if (event.drop.file != nullptr) taken.input.dropped.push_back(path_from_text(event.drop.file));
            [[fallthrough]];
        case SDL_DROPTEXT: SDL_free(event.drop.file); break;
        case SDL_QUIT: taken.asks_to_quit = true; break;
        case SDL_WINDOWEVENT:
            if (loses_focus(event)) let_go(waiting);
            if (event.window.event == SDL_WINDOWEVENT_LEAVE && state_.buttons == InputState{}.buttons) {
                state_.mouse = InputState{}.mouse;
            }
            break;
        default: break;
    }
}

TakenEvents EventQueue::take() {
    TakenEvents taken;
    state_.wheel = {};
    bool has_typed = false;
    SDL_Scancode released = SDL_SCANCODE_UNKNOWN;
    int beats = 0;
    while (!waiting_.empty() && beats < most_beats_in_a_frame) {
        Waiting next = waiting_.front();
        const bool is_button = is_button_event(next.event);
        if (test_beats_ && is_button && next.event.button.button == SDL_BUTTON_X2) {
            if (next.event.type == SDL_MOUSEBUTTONDOWN) ++beats;
            waiting_.pop_front();
            continue;
        }
        if (test_beats_) next.time = (*test_beats_ + beats) * test_beat_seconds;
        const bool is_key = is_key_event(next.event);
        // A button waits until a frame has seen the mouse arrive, and a key until one has seen the key before it.
        if ((is_button && (has_typed || !taken.input.mouse.empty())) || (is_key && has_typed)) break;
        // Two quick presses of one key would look like a long one.
        if (is_key && released != SDL_SCANCODE_UNKNOWN && next.event.key.keysym.scancode == released) break;
        if (next.event.type == SDL_KEYUP) released = next.event.key.keysym.scancode;
        has_typed |= next.event.type == SDL_KEYDOWN;
        waiting_.pop_front();
        apply(next, taken);
        if (is_button) break;
    }
    if (test_beats_) {
        *test_beats_ += beats;
        taken.test_seconds = beats * test_beat_seconds;
    }
    return taken;
}

}  // namespace carom
