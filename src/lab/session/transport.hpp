// Playing, pausing, stepping and seeking: it decides where the cursor goes, and how much wall time that may take.
#pragma once

#include "session/playback.hpp"

namespace carom {

inline constexpr double slowest_speed = 0.01;
inline constexpr double fastest_speed = 8;

// Seconds of wall time that one call may spend on a seek, give or take a short step.
inline constexpr double seek_slice = 0.05;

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

class Transport {
public:
    class Listener {
    public:
        virtual void before_jump() = 0;                      // the user is sending the cursor elsewhere
        virtual void cursor_moved(double wall_seconds) = 0;  // with the time that may be spent on following it
        virtual void began_playing() = 0;

    protected:
        ~Listener() = default;
    };

    Transport(Playback& playback, Listener& listener) : playback_(playback), listener_(listener) {}

    // It starts paused. Seeking and stepping pause; a long seek goes on through Session::update().
    void play();
    void pause();
    bool playing() const { return playing_; }
    void set_speed(double speed);
    double speed() const { return speed_; }
    void set_pause_on_impact(bool on) { pause_on_impact_ = on; }
    bool pause_on_impact() const { return pause_on_impact_; }
    void step_forward();
    void step_back();
    void seek(double time);  // within the recorded run
    void seek_impact(std::uint64_t number);
    void next_impact();  // to its very instant, with its impulse just applied
    void previous_impact();

    double begin_time() const;  // 0, unless the oldest history had to go
    double end_time() const;    // how far the run has been recorded
    bool at_start() const { return playback_.world().step_count() == 0 && !seeking(); }
    bool seeking() const { return goal_.has_value(); }
    const StepFailure* failure() const { return playback_.failure_ahead(); }  // null, or why the run ends here
    std::optional<double> slowed_to() const;  // the speed really reached, while the scene is too heavy for speed()
    std::string status() const;               // a few words on a long seek, a slow scene or a failure; or empty

private:
    friend class RunEditor;  // moves the cursor after each change
    friend class Session;    // gives it wall time
    friend class WhatIf;     // asks whether the cursor has moved

    // A search for the next impact, which may go beyond what is recorded.
    struct ImpactSearch {
        SeekGoal from;
        double from_time = 0;
        RunPoint recorded_end;
        WallClock::time_point began = WallClock::now();
    };

    void reset();                          // for a new scene; whether it plays, and its speed, stay
    void go_to(const SeekGoal& wanted);    // without pausing
    void jump_to(const SeekGoal& wanted);  // as the user asked: it pauses, and ends any drag
    void rewind();                         // to time 0, without pausing
    void halt() { playing_ = false; }      // wherever the cursor is, as it is about to be moved
    void end_seek();                       // wherever the cursor is; steps under way are abandoned
    void drop_search() { search_.reset(); }
    void note_run_changed() { ++revision_; }
    void continue_seek();
    void play_on(double real_seconds, bool may_begin_steps);

    SeekGoal destination() const;  // of the seek under way, or else the cursor
    std::optional<SeekGoal> search_origin() const;
    std::uint64_t revision() const { return revision_; }  // grows whenever the cursor or the run under it changes

    Playback& playback_;
    Listener& listener_;
    std::optional<SeekGoal> goal_;  // of the seek under way
    std::optional<ImpactSearch> search_;
    std::string notice_;

    bool playing_ = false;
    bool just_started_ = false;
    bool pause_on_impact_ = false;
    double speed_ = 1;
    double clock_ = 0;  // where play has got to; an edit may put the cursor up to a step ahead of it
    Pace pace_;
    std::uint64_t revision_ = 1;
};

}  // namespace carom
