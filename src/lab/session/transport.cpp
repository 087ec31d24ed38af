#include "session/transport.hpp"

#include "core/assert.hpp"
#include "session/recorder.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace carom {
namespace {

constexpr double play_slice = 0.025;    // s of wall time that one frame may spend on playing, give or take a short step
constexpr double longest_frame = 0.25;  // s; a longer wait is not caught up
constexpr double longest_first_frame = 1.0 / 30;  // s; an ordinary frame
constexpr double search_reach = 60;               // s of the run
constexpr double longest_search = 3;              // s of wall time
constexpr double slow_motion_speed = 0.4;         // from here down, a pause may fall inside a step
constexpr double pace_interval = 1;               // s of wall time; long enough for the figure shown not to flicker
constexpr double least_kept_pace = 0.85;          // of the chosen speed; a few late frames are not worth a notice

}  // namespace

void Pace::add(double real_seconds, double run_seconds, double speed) {
    real_ += real_seconds;
    run_ += run_seconds;
    wanted_ += real_seconds * speed;
    if (real_ < pace_interval) return;
    slowed_to_ = run_ < least_kept_pace * wanted_ ? std::optional(run_ / real_) : std::nullopt;
    real_ = run_ = wanted_ = 0;
}

void Transport::reset() {
    goal_.reset();
    search_.reset();
    notice_.clear();
    just_started_ = playing_;
    clock_ = 0;
    pace_ = {};
    ++revision_;
}

SeekGoal Transport::destination() const { return goal_ && !search_ ? *goal_ : playback_.here(); }

std::optional<SeekGoal> Transport::search_origin() const {
    return search_ ? std::optional(search_->from) : std::nullopt;
}

void Transport::rewind() {
    clock_ = 0;
    go_to({.step = 0});
}

void Transport::go_to(const SeekGoal& wanted) {
    notice_.clear();
    goal_ = wanted;
    playback_.head_for(wanted);
    continue_seek();
}

void Transport::continue_seek() {
    CAROM_ASSERT(seeking());
    const std::uint64_t step_before = playback_.world().step_count();
    bool arrived = playback_.advance(*goal_, seek_slice);
    ++revision_;
    if (playback_.failure_ahead()) {
        playing_ = false;
    } else if (search_) {
        // A search is not given up in the middle of a long step, which is likely to hold the very impact.
        const bool is_over_time = playback_.time() > search_->recorded_end.time &&
                                  playback_.world().step_count() > step_before &&
                                  seconds_since(search_->began) > longest_search;
        if (!playback_.on_impact() && (arrived || is_over_time)) {
            const ImpactSearch failed = *search_;
            search_.reset();
            const long seconds = std::lround(std::floor(playback_.time() - failed.from_time + same_instant));
            notice_ = seconds > 0 ? "No impact in the next " + std::to_string(seconds) + " s" : "No impact found";
            playback_.forget_after(failed.recorded_end);
            goal_ = failed.from;
            playback_.head_for(failed.from);
            arrived = playback_.advance(failed.from, seek_slice);
        }
    }
    if (!arrived) return;
    goal_.reset();
    search_.reset();
    if (!playing_ || std::abs(clock_ - playback_.time()) > playback_.world().settings().time_step)
        clock_ = playback_.time();
    listener_.cursor_moved(seek_slice);
}

void Transport::end_seek() {
    playback_.abandon_steps();
    goal_.reset();
    search_.reset();
    clock_ = playback_.time();
    ++revision_;
    listener_.cursor_moved(0);
}

void Transport::jump_to(const SeekGoal& wanted) {
    listener_.before_jump();
    playing_ = false;
    search_.reset();
    go_to(wanted);
}

void Transport::play_on(double real_seconds, bool may_begin_steps) {
    CAROM_ASSERT(playing_ && !seeking());
    // The first frame's time was mostly spent paused.
    if (std::exchange(just_started_, false)) real_seconds = std::min(real_seconds, longest_first_frame);
    const double reached_before = std::min(clock_, playback_.time());
    // The clock runs on while steps are under way, but only so far.
    const double farthest = playback_.is_stepping() ? playback_.time() + longest_frame * speed_ : infinity;
    clock_ = std::max(clock_, std::min(farthest, clock_ + std::min(real_seconds, longest_frame) * speed_));
    if (clock_ > playback_.time()) {
        SeekGoal wanted{.time = clock_};
        if (pause_on_impact_) wanted.impact = playback_.impacts_passed() + 1;
        const bool arrived = playback_.advance(wanted, may_begin_steps ? play_slice : 0);
        if (!arrived && !playback_.is_stepping()) clock_ = playback_.time();
        if (playback_.on_impact() || playback_.failure_ahead()) playing_ = false;
        ++revision_;
    }
    pace_.add(real_seconds, std::min(clock_, playback_.time()) - reached_before, speed_);
    listener_.cursor_moved(play_slice);
}

void Transport::play() {
    if (playing_) return;
    if (search_) pause();
    playing_ = just_started_ = true;
    clock_ = playback_.time();
    pace_ = {};
    notice_.clear();
    ++revision_;
    listener_.began_playing();
}

void Transport::pause() {
    const bool was_playing = std::exchange(playing_, false);
    if (playback_.step_is_long()) {
        end_seek();
    } else if (search_) {
        jump_to(SeekGoal(search_->from));
    } else if (was_playing && !goal_) {
        // At an ordinary speed nobody sees the rest of the step go by, and its end is the solver's own state.
        go_to(speed_ > slow_motion_speed ? SeekGoal{.step = playback_.world().step_count()} : playback_.here());
    }
}

void Transport::set_speed(double speed) {
    if (!std::isnan(speed)) speed_ = std::clamp(speed, slowest_speed, fastest_speed);
    pace_ = {};
}

void Transport::step_forward() {
    if (!seeking()) jump_to({.step = playback_.step_begin().step + 1});
}

void Transport::step_back() {
    const std::uint64_t from = goal_ ? goal_->step : playback_.world().step_count();
    if (from != UINT64_MAX) jump_to({.step = std::max<std::uint64_t>(from, 1) - 1});
}

void Transport::seek(double time) {
    if (!std::isnan(time)) jump_to({.time = std::clamp(time, begin_time(), end_time())});
}

void Transport::seek_impact(std::uint64_t number) {
    const RunPoint end = playback_.run().history.end();
    if (number >= 1 && number <= end.impacts) jump_to({.step = end.step, .impact = number});
}

void Transport::next_impact() {
    if (seeking()) return;
    jump_to(playback_.here());
    const RunPoint end = playback_.run().history.end();
    const std::uint64_t next = playback_.impacts_passed() + 1;
    search_ = ImpactSearch{playback_.here(), playback_.time(), end};
    go_to({.time = next <= end.impacts ? end.time : playback_.time() + search_reach, .impact = next});
}

void Transport::previous_impact() {
    if (seeking()) return;
    std::uint64_t number = playback_.impacts_passed() - (playback_.on_impact() ? 1 : 0);
    if (!is_small_scene(playback_.world())) {
        const auto kept = impacts_up_to(playback_.latest_impacts(), number);
        const auto recorded = impacts_up_to(playback_.run().history.impacts(), number);
        number = std::max(kept.empty() ? 0 : kept.back().number, recorded.empty() ? 0 : recorded.back().number);
    }
    const std::optional<Keyframe>& origin = playback_.run().origin;
    if (number > (origin ? origin->at.impacts : 0)) {
        seek_impact(number);
    } else {
        jump_to(playback_.here());
        notice_ = "No earlier impact";
    }
}

double Transport::begin_time() const {
    const std::optional<Keyframe>& origin = playback_.run().origin;
    return origin ? origin->at.time : 0;
}

double Transport::end_time() const { return std::max(playback_.run().history.end().time, playback_.time()); }

std::optional<double> Transport::slowed_to() const {
    return playing() && !playback_.step_is_long() ? pace_.slowed_to() : std::nullopt;
}

std::string Transport::status() const {
    if (const StepFailure* failure = playback_.failure_ahead()) return "The run cannot go on: " + failure->cause;
    if (search_) return "Looking for the next impact…";
    if (seeking()) return "Replaying to get there…";
    if (const auto reached = slowed_to()) {
        const long percent = std::max(1L, std::lround(100 * *reached / speed()));
        return "Too heavy to keep up: slowed to " + std::to_string(percent) + "%";
    }
    return notice_;
}

}  // namespace carom
