#include "app/event_queue.hpp"

#include "app/event_time.hpp"
#include "app/test_clock.hpp"
#include "text/files.hpp"
#include "ui/theme.hpp"

#include <SDL.h>

#include <algorithm>
#include <cmath>

namespace carom {
namespace {

double sdl_seconds() {
    return static_cast<double>(SDL_GetPerformanceCounter()) / static_cast<double>(SDL_GetPerformanceFrequency());
}

bool is_button_event(const SDL_Event& event) {
    return event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP;
}

// With a Cyrillic or Greek layout, Ctrl+S is still the key at the place of S; in French, the digits need Shift.
int latin_key(const SDL_Keysym& key) {
    const bool is_other_script = key.sym > 0xff && (key.sym & SDLK_SCANCODE_MASK) == 0;
    if (is_other_script && key.scancode >= SDL_SCANCODE_A && key.scancode <= SDL_SCANCODE_Z) {
        return 'a' + (key.scancode - SDL_SCANCODE_A);
    }
    if (is_other_script && key.scancode == SDL_SCANCODE_PERIOD) return '.';
    if (is_other_script && key.scancode == SDL_SCANCODE_COMMA) return ',';
    if (key.scancode >= SDL_SCANCODE_1 && key.scancode <= SDL_SCANCODE_9) return '1' + (key.scancode - SDL_SCANCODE_1);
    return key.sym;
}

// In ImGui's sense: up and left are positive.
ImVec2 wheel_notches(const SDL_MouseWheelEvent& wheel) {
#if SDL_VERSION_ATLEAST(2, 0, 18)
    if (wheel.preciseX != 0 || wheel.preciseY != 0) return {-wheel.preciseX, wheel.preciseY};
#endif
    return {-static_cast<float>(wheel.x), static_cast<float>(wheel.y)};
}

}  // namespace

void EventQueue::collect(double seconds) {
    const std::size_t first = waiting_.size();
    SDL_Event event;
    const bool waits = seconds > 0;
    int found =
        waits ? SDL_WaitEventTimeout(&event, static_cast<int>(std::ceil(seconds * 1000))) : SDL_PollEvent(&event);
    if (waits) last_collected_ = sdl_seconds();
    for (; found != 0; found = SDL_PollEvent(&event)) {
        if (const std::optional<double> time = native_mouse_time(event)) native_time_ = time;
        if (event.type != SDL_SYSWMEVENT) waiting_.push_back({event, native_time_.value_or(0)});
    }

    // Without true times, the best guess is that they came evenly since the last look.
    const double now = sdl_seconds();
    const double span = std::min(now - last_collected_, 1.0);
    for (std::size_t i = first; i < waiting_.size() && !native_time_; ++i) {
        waiting_[i].time =
            now - span * static_cast<double>(waiting_.size() - 1 - i) / static_cast<double>(waiting_.size() - first);
    }
    last_collected_ = now;
}

void EventQueue::apply_key(const SDL_KeyboardEvent& key, TakenEvents& taken) {
    state_.shift = (key.keysym.mod & KMOD_SHIFT) != 0;
    state_.ctrl = (key.keysym.mod & (KMOD_CTRL | KMOD_GUI)) != 0;
    state_.alt = (key.keysym.mod & KMOD_LALT) != 0;
    if (key.type != SDL_KEYDOWN) return;
    taken.input.keys.push_back({latin_key(key.keysym), state_.ctrl, state_.shift, state_.alt, key.repeat != 0});
}

void EventQueue::apply(const Waiting& waiting, TakenEvents& taken) {
    const SDL_Event& event = waiting.event;
    const auto move_to = [&](int x, int y) {
        state_.mouse = {static_cast<float>(x), static_cast<float>(y)};
        taken.input.mouse.push_back({waiting.time, {x, y}});
    };
    pass_event_to_imgui(event);
    taken.any = true;
    if (is_button_event(event)) {
        move_to(event.button.x, event.button.y);
        const bool is_down = event.type == SDL_MOUSEBUTTONDOWN;
        if (!is_down) ++releases_taken_;
        if (event.button.button == SDL_BUTTON_LEFT) state_.buttons[0] = is_down;
        if (event.button.button == SDL_BUTTON_RIGHT) state_.buttons[1] = is_down;
        if (event.button.button == SDL_BUTTON_MIDDLE) state_.buttons[2] = is_down;
    }
    switch (event.type) {
        case SDL_MOUSEMOTION: move_to(event.motion.x, event.motion.y); break;
        case SDL_MOUSEWHEEL:
            state_.wheel.x += wheel_notches(event.wheel).x;
            state_.wheel.y += wheel_notches(event.wheel).y;
            break;
        case SDL_KEYDOWN:
        case SDL_KEYUP: apply_key(event.key, taken); break;
        case SDL_TEXTINPUT: need_glyphs(event.text.text); break;
        case SDL_DROPFILE:
            if (event.drop.file != nullptr) taken.input.dropped.push_back(path_from_text(event.drop.file));
            [[fallthrough]];
        case SDL_DROPTEXT: SDL_free(event.drop.file); break;
        case SDL_QUIT: taken.asks_to_quit = true; break;
        case SDL_WINDOWEVENT:
            if (event.window.event == SDL_WINDOWEVENT_FOCUS_LOST) state_.shift = state_.ctrl = state_.alt = false;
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
        const bool is_key = next.event.type == SDL_KEYDOWN || next.event.type == SDL_KEYUP;
        // A button waits until a frame has seen the mouse arrive, and a key until one has seen the key before it.
        if ((is_button && (has_typed || !taken.input.mouse.empty())) || (is_key && has_typed)) break;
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
