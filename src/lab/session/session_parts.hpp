// The inside of a session, shared by its source files and by nothing else.
#pragma once

#include "session/paths.hpp"
#include "session/session.hpp"
#include "session/undo.hpp"

#include <functional>

namespace carom {

// A hunt for the next impact, beyond what is recorded.
struct ImpactSearch {
    SeekGoal from;
    double from_time = 0;
    RunPoint recorded_end;
    double wall_seconds = 0;
};

// Compares the run's progress with the wall clock, over stretches long enough to be steady.
class Pace {
public:
    void add(double real_seconds, double run_seconds, double speed);
    std::optional<double> slowed_to() const { return slowed_to_; }

private:
    double real_ = 0;
    double run_ = 0;
    double wanted_ = 0;
    std::optional<double> slowed_to_;
};

// A change that was asked for while a seek was under way.
struct WaitingChange {
    std::string label;
    std::uint64_t gesture = 0;
    std::function<void()> make;
};

struct Session::Parts {
    Parts(Scene scene, const SessionOptions& chosen);

    // session_time.cpp
    void go_to(const SeekGoal& wanted);
    void continue_seek(double wall_seconds);
    void travel(const SeekGoal& wanted);  // as the user asked: it pauses, and ends any drag
    void play_on(double real_seconds);
    void move_ghost(double wall_seconds);
    void predict();
    bool wants_prediction() const;
    void touch();

    // session.cpp
    void show_ghost(RecordedRun run, std::string label);

    // session_changes.cpp
    bool must_wait(std::string_view label, std::function<void()> make);
    UndoEntry* entry_to_join(std::string_view label, std::uint64_t of_gesture);
    UndoEntry& begin_entry(std::string_view label, std::uint64_t of_gesture);
    void command(std::string_view label, std::uint64_t of_gesture, Change change, bool moves_bodies);
    void replace_run(std::string_view label, Scene start, CommandLog commands = {});
    void swap_sides(std::deque<UndoEntry>& from, std::deque<UndoEntry>& to);
    void let_go(const std::optional<Vec3>& throw_velocity = {});
    std::uint64_t fresh_number() { return ++last_number; }

    // Shares of the memory allowed.
    std::size_t run_bytes() const { return options.history_bytes / 16 * 11; }
    std::size_t ghost_bytes() const { return options.history_bytes / 8; }
    std::size_t undo_bytes() const { return options.history_bytes / 8; }
    std::size_t commands_bytes() const { return options.history_bytes / 16; }

    SessionOptions options;
    Playback playback;
    std::optional<SeekGoal> goal;  // of the seek under way
    std::optional<ImpactSearch> search;
    std::string notice;

    bool playing = false;
    bool just_started = false;
    bool pause_on_impact = false;
    double speed = 1;
    double clock = 0;  // where play has got to; an edit may put the cursor up to a step ahead of it
    Pace pace;

    UndoLists undo;
    std::uint64_t last_number = 0;
    std::uint64_t gesture = 0;       // 0 while none is held
    std::uint64_t hand_gesture = 0;  // 0 while the hand is empty
    BodyId held_body = no_body;
    std::deque<WaitingChange> waiting;
    std::optional<Settings> waiting_settings;
    EditMarks marks;
    EditMarks saved_marks;
    Settings saved_settings;

    std::optional<Playback> ghost;
    std::string ghost_label;
    bool ghost_behind = false;
    bool ghost_throws_are_latest = false;  // it was pinned from this run, and nothing was thrown or edited since
    double prediction_seconds = 3;
    Predictor predictor;
    Predictor ghost_predictor;

    std::uint64_t run_revision = 1;  // of all that a prediction depends on
    std::uint64_t revision = 1;
    std::uint64_t id_revision = 1;
    std::uint64_t edit_revision = 1;
};

RecordedRun new_run(Scene start);

}  // namespace carom
