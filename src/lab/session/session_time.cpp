// Playing, stepping and seeking.
#include "session/recorder.hpp"
#include "session/session_parts.hpp"

#include <algorithm>
#include <utility>

namespace carom {
namespace {

// Seconds of wall time that one call may spend, give or take a step.
constexpr double play_slice = 0.025;
constexpr double seek_slice = 0.05;

// A copy of a larger world would take much memory, and get only a few steps ahead.
constexpr std::size_t most_predicted_bodies = 20'000;

constexpr double longest_frame = 0.25;     // s; a longer wait is not caught up
constexpr double search_reach = 60;        // s of the run
constexpr double longest_search = 3;       // s of wall time
constexpr double slow_motion_speed = 0.4;  // from here down, a pause may fall inside a step

}  // namespace

void Pace::add(double real_seconds, double run_seconds, double speed) {
    real_ += real_seconds;
    run_ += run_seconds;
    wanted_ += real_seconds * speed;
    if (real_ < 1) return;
    slowed_to_ = run_ < 0.85 * wanted_ ? std::optional(run_ / real_) : std::nullopt;
    real_ = run_ = wanted_ = 0;
}

void Session::Parts::touch() {
    ++revision;
    ++run_revision;
}

void Session::Parts::go_to(const SeekGoal& wanted) {
    notice.clear();
    goal = wanted;
    playback.head_for(wanted);
    continue_seek(seek_slice);
}

void Session::Parts::continue_seek(double wall_seconds) {
    if (!goal) return;
    const auto started = WallClock::now();
    bool arrived = playback.advance(*goal, wall_seconds);
    touch();
    if (search) {
        search->wall_seconds += seconds_since(started);
        const bool beyond_record = playback.time() > search->recorded_end.time;
        if (!playback.on_impact() && (arrived || (beyond_record && search->wall_seconds > longest_search))) {
            const ImpactSearch failed = *search;
            search.reset();
            const long seconds = std::lround(std::floor(playback.time() - failed.from_time + same_instant));
            notice = seconds > 0 ? "No impact in the next " + std::to_string(seconds) + " s" : "No impact found";
            playback.forget_after(failed.recorded_end);
            goal = failed.from;
            playback.head_for(failed.from);
            arrived = playback.advance(failed.from, wall_seconds);
        }
    }
    if (!arrived) return;
    goal.reset();
    search.reset();
    if (!playing || std::abs(clock - playback.time()) > playback.world().settings().time_step) clock = playback.time();
    move_ghost(wall_seconds);
}

void Session::Parts::travel(const SeekGoal& wanted) {
    let_go();
    playing = false;
    search.reset();
    if (gesture != 0) gesture = fresh_number();
    go_to(wanted);
}

void Session::Parts::play_on(double real_seconds) {
    // The first frame's time was mostly spent paused.
    if (std::exchange(just_started, false)) real_seconds = std::min(real_seconds, 1.0 / 30);
    const double clock_before = clock;
    clock += std::min(real_seconds, longest_frame) * speed;
    if (clock > playback.time()) {
        SeekGoal wanted{.time = clock};
        if (pause_on_impact) wanted.impact = playback.impacts_passed() + 1;
        if (!playback.advance(wanted, play_slice)) clock = playback.time();
        if (playback.on_impact()) playing = false;
        touch();
    }
    pace.add(real_seconds, clock - clock_before, speed);
    move_ghost(play_slice);
}

void Session::Parts::move_ghost(double wall_seconds) {
    if (!ghost) return;
    const SeekGoal wanted{.time = playback.time()};
    ghost->head_for(wanted);
    ghost_behind = !ghost->advance(wanted, wall_seconds);
    touch();
}

bool Session::Parts::wants_prediction() const {
    return !playing && !goal && prediction_seconds > 0 && playback.world().body_count() <= most_predicted_bodies;
}

void Session::Parts::predict() {
    if (!wants_prediction()) {
        predictor.clear();
        ghost_predictor.clear();
        return;
    }
    if (predictor.update(playback, prediction_seconds, run_revision)) ++revision;
    if (ghost && !ghost_behind && ghost_predictor.update(*ghost, prediction_seconds, run_revision)) ++revision;
}

void Session::update(double real_seconds) {
    Parts& parts = *parts_;
    if (parts.goal) {
        parts.continue_seek(seek_slice);
    } else if (parts.playing && parts.waiting.empty()) {
        if (real_seconds > 0) parts.play_on(real_seconds);
    } else if (parts.ghost_behind) {
        parts.move_ghost(seek_slice);
    }
    while (!parts.goal && !parts.waiting.empty()) {
        const WaitingChange change = std::move(parts.waiting.front());
        parts.waiting.pop_front();
        std::deque<WaitingChange> later = std::exchange(parts.waiting, {});
        const std::uint64_t present_gesture = std::exchange(parts.gesture, change.gesture);
        const std::optional<Settings> settings = std::exchange(parts.waiting_settings, {});
        change.make();
        parts.gesture = present_gesture;
        parts.waiting = std::move(later);
        if (!parts.waiting.empty()) parts.waiting_settings = settings;
    }
    if (!parts.goal && parts.playback.run().commands.bytes() > parts.commands_bytes() &&
        parts.playback.run().commands.size() > 1) {
        parts.playback.drop_oldest_commands();
        parts.undo = {};
        parts.touch();
    }
    parts.predict();
}

bool Session::needs_update() const {
    const Parts& parts = *parts_;
    if (parts.playing || parts.goal || parts.ghost_behind || !parts.waiting.empty()) return true;
    return parts.wants_prediction() && (!parts.predictor.is_current(parts.run_revision) ||
                                        (parts.ghost && !parts.ghost_predictor.is_current(parts.run_revision)));
}

void Session::finish() {
    Parts& parts = *parts_;
    do {
        parts.predictor.wait();
        parts.ghost_predictor.wait();
        if (parts.ghost_behind) parts.move_ghost(infinity);
        update(0);
    } while (parts.playing ? seeking() || parts.ghost_behind || !parts.waiting.empty() : needs_update());
}

void Session::play() {
    Parts& parts = *parts_;
    if (parts.playing) return;
    if (parts.search) pause();
    parts.playing = parts.just_started = true;
    parts.clock = time();
    parts.pace = {};
    parts.notice.clear();
    parts.touch();
    parts.predict();
}

void Session::pause() {
    Parts& parts = *parts_;
    const bool was_playing = std::exchange(parts.playing, false);
    if (parts.search) {
        parts.travel(SeekGoal(parts.search->from));
    } else if (was_playing && !parts.goal) {
        // At an ordinary speed nobody sees the rest of the step go by, and its end is the solver's own state.
        parts.go_to(parts.speed > slow_motion_speed ? SeekGoal{.step = world().step_count()} : parts.playback.here());
    }
}

bool Session::playing() const { return parts_->playing; }

void Session::set_speed(double speed) {
    if (!std::isnan(speed)) parts_->speed = std::clamp(speed, slowest_speed, fastest_speed);
    parts_->pace = {};
}

double Session::speed() const { return parts_->speed; }
void Session::set_pause_on_impact(bool on) { parts_->pause_on_impact = on; }
bool Session::pause_on_impact() const { return parts_->pause_on_impact; }

void Session::step_forward() {
    if (!seeking()) parts_->travel({.step = parts_->playback.step_begin().step + 1});
}

void Session::step_back() {
    const Parts& parts = *parts_;
    const std::uint64_t from = parts.goal ? parts.goal->step : world().step_count();
    if (from != UINT64_MAX) parts_->travel({.step = std::max<std::uint64_t>(from, 1) - 1});
}

void Session::seek(double time) {
    if (!std::isnan(time)) parts_->travel({.time = std::clamp(time, begin_time(), end_time())});
}

void Session::seek_impact(std::uint64_t number) {
    const RunPoint end = parts_->playback.run().history.end();
    if (number >= 1 && number <= end.impacts) parts_->travel({.step = end.step, .impact = number});
}

void Session::next_impact() {
    Parts& parts = *parts_;
    if (seeking()) return;
    parts.travel(parts.playback.here());
    const RunPoint end = parts.playback.run().history.end();
    const std::uint64_t next = impacts_passed() + 1;
    parts.search = ImpactSearch{parts.playback.here(), time(), end};
    parts.go_to({.time = next <= end.impacts ? end.time : time() + search_reach, .impact = next});
}

void Session::previous_impact() {
    Parts& parts = *parts_;
    if (seeking()) return;
    std::uint64_t number = impacts_passed() - (parts.playback.on_impact() ? 1 : 0);
    if (!is_small_scene(world())) {
        const auto kept = impacts_up_to(parts.playback.latest_impacts(), number);
        const auto recorded = impacts_up_to(impacts(), number);
        number = std::max(kept.empty() ? 0 : kept.back().number, recorded.empty() ? 0 : recorded.back().number);
    }
    const std::optional<Keyframe>& origin = parts.playback.run().origin;
    if (number > (origin ? origin->at.impacts : 0)) {
        seek_impact(number);
    } else {
        parts.travel(parts.playback.here());
        parts.notice = "No earlier impact";
    }
}

double Session::time() const { return parts_->playback.time(); }

double Session::begin_time() const {
    const std::optional<Keyframe>& origin = parts_->playback.run().origin;
    return origin ? origin->at.time : 0;
}

double Session::end_time() const { return std::max(parts_->playback.run().history.end().time, time()); }
bool Session::at_start() const { return world().step_count() == 0 && !seeking(); }
bool Session::seeking() const { return parts_->goal.has_value(); }
std::optional<double> Session::slowed_to() const { return playing() ? parts_->pace.slowed_to() : std::nullopt; }

std::string Session::status() const {
    if (parts_->search) return "Looking for the next impact…";
    if (seeking()) return "Replaying to get there…";
    if (const auto reached = slowed_to()) {
        const long percent = std::max(1L, std::lround(100 * *reached / speed()));
        return "Too heavy to keep up: slowed to " + std::to_string(percent) + "%";
    }
    return parts_->notice;
}

}  // namespace carom
