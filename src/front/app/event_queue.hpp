// SDL's events, dealt out so that none is lost or put out of order however slow the frames are.
#pragma once

#include "ui/imgui_compat.hpp"
#include "ui/shell/shell.hpp"

#include <SDL_events.h>

#include <deque>

namespace carom {

struct TakenEvents {
    FrameInput input;
    bool asks_to_quit = false;
    bool any = false;
    std::optional<double> test_seconds;  // that the test clock has moved on by, if it is in use
};

class EventQueue {
public:
    // From now on, time passes for the run and the mouse only when a test says so. See test_clock.hpp.
    void use_test_clock() { test_beats_ = 0; }

    // Moves SDL's events here. If SDL has none, it waits up to `seconds` for one.
    void collect(double seconds);

    // As many as ImGui can tell apart in one frame: a click that came and went within one would never be seen.
    TakenEvents take();

    bool empty() const { return waiting_.empty(); }
    const InputState& state() const { return state_; }
    double releases_taken() const { return releases_taken_; }

private:
    struct Waiting {
        SDL_Event event;
        double time = 0;
        char character = 0;  // that a key press stands for, where the window system tells
    };

    void add(const SDL_Event& event);
    void apply(const Waiting& waiting, TakenEvents& taken);
    void apply_key(const Waiting& waiting, TakenEvents& taken);
    void let_go(const Waiting& loss_of_focus);

    std::deque<Waiting> waiting_;
    InputState state_;
    std::optional<double> native_time_;
    char native_character_ = 0;
    std::optional<int> test_beats_;  // taken so far
    double last_collected_ = 0;
    double releases_taken_ = 0;
};

}  // namespace carom
