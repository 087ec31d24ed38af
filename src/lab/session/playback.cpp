#include "session/playback.hpp"

#include "core/assert.hpp"
#include "session/recorder.hpp"

#include <algorithm>
#include <utility>

namespace carom {
namespace {

constexpr double work_per_keyframe_byte = 50e-9;  // s; some fifty times what copying it takes

constexpr std::size_t latest_kept = 512;  // impacts and samples: enough for the trails and arrows on the screen

template <typename Item>
void keep_latest(std::vector<Item>& items) {
    if (items.size() > 2 * latest_kept) items.erase(items.begin(), items.end() - latest_kept);
}

}  // namespace

Playback::Playback(RecordedRun run, int threads, std::size_t history_bytes, StepOptions steps)
    : run_(std::move(run)),
      threads_(threads),
      history_bytes_(history_bytes),
      world_(Settings{}, {}, threads),
      stepper_(std::move(steps), threads) {
    run_.history.set_most_bytes(history_bytes_);
    restore(nullptr);
}

SeekGoal Playback::here() const {
    if (on_impact_) return {.step = world_.step_count(), .impact = passed_};
    if (inside_) return {.step = world_.step_count(), .time = time_};
    return {.step = world_.step_count()};
}

bool Playback::is_past(const SeekGoal& goal) const {
    return world_.step_count() > goal.step || time_ > goal.time + same_instant || passed_ > goal.impact ||
           (passed_ == goal.impact && !on_impact_);
}

void Playback::head_for(const SeekGoal& goal) {
    const Keyframe* keyframe = run_.history.keyframe_before(goal);
    if (!off_run_ && !is_past(goal)) {
        if (keyframe && keyframe->at.step > world_.step_count() + 1) restore(keyframe);
        return;
    }
    const bool in_this_step = !off_run_ && inside_ && goal.step > begin_.step &&
                              goal.time > begin_.time + same_instant && goal.impact > begin_.impacts;
    if (!in_this_step) {
        restore(keyframe);
        return;
    }
    time_ = begin_.time;
    passed_ = begin_.impacts;
    on_impact_ = false;
}

bool Playback::advance(const SeekGoal& goal, double wall_seconds) {
    CAROM_ASSERT(!off_run_);
    if (goal.step < stepping_to_.step || goal.time < stepping_to_.time || goal.impact < stepping_to_.impact)
        abandon_steps();  // they might go past it
    const auto started = WallClock::now();
    for (bool stepped = false;; stepped = true) {
        if (inside_ && stop_inside_step(goal)) return true;
        land_on_boundary();
        if (world_.step_count() >= goal.step || time_ >= goal.time - same_instant || failure_ahead()) return true;
        if (stepped && seconds_since(started) >= wall_seconds) return false;
        if (!take_steps(goal, wall_seconds - seconds_since(started))) return false;
    }
}

const StepFailure* Playback::failure_ahead() const {
    return failure_ && !inside_ && failure_->from_step == world_.step_count() ? &*failure_ : nullptr;
}

bool Playback::stop_inside_step(const SeekGoal& goal) {
    const std::span<const NumberedImpact> impacts = step_impacts();
    const auto next = std::ranges::lower_bound(impacts, goal.impact, {}, &NumberedImpact::number);
    if (next != impacts.end() && next->record.time <= goal.time) {
        time_ = next->record.time;
        passed_ = next->number;
        on_impact_ = true;
    } else if (goal.time < world_.time() - same_instant) {
        time_ = goal.time;
        on_impact_ = false;
        for (const NumberedImpact& impact : impacts) {
            if (impact.record.time <= time_) passed_ = std::max(passed_, impact.number);
        }
    } else {
        return false;
    }
    const bool complete = is_small_scene(world_) && profile_.bulk_bodies == 0;
    states_inside({begin_.time, world_.time(), from_, world_.states(), impacts, complete}, time_, passed_, shown_);
    return true;
}

void Playback::land_on_boundary() {
    inside_ = on_impact_ = false;
    time_ = world_.time();
    passed_ = world_.impact_count();
    consider_keyframe();
    const std::span<const Command> commands = run_.commands.all();
    for (; next_command_ < commands.size() && commands[next_command_].step <= world_.step_count(); ++next_command_) {
        const auto started = WallClock::now();
        apply(commands[next_command_].change);
        work_ += seconds_since(started);
    }
}

void Playback::apply(const Change& change) {
    apply_change(change, world_);
    if (world_.body_count() == stable_ids_.all().size()) return;
    std::vector<StableId> ids = stable_ids_.all();
    for (const BodyChange& one : *std::get<BodyChanges>(change)) {
        if (one.id == no_body) ids.push_back(one.stable_id);
    }
    CAROM_ASSERT(ids.size() == world_.body_count());
    stable_ids_ = StableIds(std::move(ids));
}

void Playback::consider_keyframe() {
    const std::uint64_t step = world_.step_count();
    const bool commands_applied = next_command_ > 0 && run_.commands.all()[next_command_ - 1].step == step;
    if (commands_applied || step <= (run_.origin ? run_.origin->at.step : 0)) return;

    const Keyframe* last = run_.history.keyframe_before({.step = step});
    if (last && last->at.step == step) {
        work_ = 0;
    } else if (step == wanted_keyframe_ || work_ > keyframe_work_) {
        Keyframe keyframe{step_end(), world_.snapshot(), measurer_, stable_ids_, std::exchange(work_, 0)};
        keyframe_work_ = std::max(least_keyframe_work,
                                  work_per_keyframe_byte * static_cast<double>(snapshot_bytes(*keyframe.snapshot)));
        run_.history.add(std::move(keyframe));
    }
}

bool Playback::take_steps(const SeekGoal& goal, double wall_seconds) {
    std::optional<StrideRecord> taken;
    if (is_stepping()) {
        taken = stepper_.collect(world_);
    } else {
        stepping_to_ = goal;
        const SeekGoal until{std::min(goal.step, next_stop()), goal.time, goal.impact};
        taken = stepper_.begin(world_, measurer_,
                               {until, std::min(wall_seconds, keyframe_work_ - work_), watched_, run_.outside_law});
    }
    if (!taken) return false;
    if (taken->failure) {
        failure_ = std::move(taken->failure);
        restore(run_.history.keyframe_before({.step = failure_->from_step}));
    } else {
        record_stride(std::move(*taken));
    }
    return true;
}

// The next boundary at which there is more to do than to step on.
std::uint64_t Playback::next_stop() const {
    const std::uint64_t now = world_.step_count();
    std::uint64_t stop = failure_ ? failure_->from_step : UINT64_MAX;
    if (wanted_keyframe_ > now) stop = std::min(stop, wanted_keyframe_);
    if (!commands_ahead().empty()) stop = std::min(stop, commands_ahead().front().step);
    const std::span<const Keyframe> keyframes = run_.history.keyframes();
    const auto next = std::ranges::upper_bound(keyframes, now, {}, [](const Keyframe& k) { return k.at.step; });
    return next == keyframes.end() ? stop : std::min(stop, next->at.step);
}

void Playback::record_stride(StrideRecord stride) {
    inside_ = true;
    begin_ = stride.begin;
    time_ = begin_.time;
    passed_ = begin_.impacts;
    from_ = std::move(stride.from);
    measurer_ = std::move(stride.measurer);
    profile_ = world_.profile();
    work_ += stride.wall_seconds;

    keep_latest(latest_impacts_);
    for (NumberedImpact& impact : stride.impacts) {
        run_.history.add(impact);
        latest_impacts_.push_back(std::move(impact));
    }
    for (Sample& sample : stride.samples) record_sample(std::move(sample));
    run_.history.reach(step_end());
}

void Playback::record_sample(Sample sample) {
    keep_latest(latest_samples_);
    run_.history.add(sample);
    latest_samples_.push_back(std::move(sample));
}

std::span<const NumberedImpact> Playback::step_impacts() const {
    return latest_impacts().subspan(impacts_up_to(latest_impacts_, begin_.impacts).size());
}

void Playback::restore(const Keyframe* keyframe) {
    abandon_steps();
    if (!keyframe && run_.origin) keyframe = &*run_.origin;
    latest_samples_.clear();
    if (keyframe) {
        world_.restore(*keyframe->snapshot);
        measurer_ = keyframe->measurer;
        stable_ids_ = keyframe->stable_ids;
    } else {
        world_ = World(run_.start->settings, run_.start->bodies, run_.start->mechanism, threads_);
        measurer_ = Measurer(run_.start->lesson.readouts, world_);
        stable_ids_ = run_.start_ids;
        profile_ = {};
        record_sample(sample_of(world_, watched_));
    }
    const auto earlier = impacts_up_to(run_.history.impacts(), world_.impact_count());
    const auto latest = earlier.last(std::min(earlier.size(), latest_kept));
    latest_impacts_.assign(latest.begin(), latest.end());
    run_.history.reach(step_end());
    next_command_ = run_.commands.count_before(world_.step_count());
    off_run_ = false;
    work_ = 0;
    land_on_boundary();
}

void Playback::forget_steps_ahead() {
    abandon_steps();
    failure_.reset();
}

void Playback::exchange(RecordedRun& other) {
    forget_steps_ahead();
    std::swap(run_, other);
    run_.history.set_most_bytes(history_bytes_);
    off_run_ = true;
    next_command_ = 0;
}

void Playback::exchange(RunBranch& branch) {
    forget_steps_ahead();
    off_run_ = off_run_ || world_.step_count() > branch.fork.step || next_command_ > branch.shared_commands;
    next_command_ = std::min(next_command_, branch.shared_commands);
    CommandLog commands = run_.commands.split_after(branch.shared_commands);
    run_.commands.append(std::exchange(branch.commands, std::move(commands)));
    History history = run_.history.split_after(branch.fork);
    run_.history.append(std::exchange(branch.history, std::move(history)));
}

void Playback::push(Command command) {
    forget_steps_ahead();
    if (!off_run_ && !inside_) consider_keyframe();
    run_.commands.push(std::move(command));
}

void Playback::copy_commands(const CommandLog& commands) {
    const std::span<const Command> own = run_.commands.all();
    const std::span<const Command> wanted = commands.all();
    const auto [old_one, new_one] = std::ranges::mismatch(own, wanted);
    const std::uint64_t step = std::min(old_one == own.end() ? UINT64_MAX : old_one->step,
                                        new_one == wanted.end() ? UINT64_MAX : new_one->step);
    if (step == UINT64_MAX) return;

    // The history is kept up to a point that is known, and no later than the first command that differs.
    RunBranch branch{step_end(), static_cast<std::size_t>(old_one - own.begin())};
    if (step < world_.step_count() || off_run_) {
        const Keyframe* keyframe = run_.history.keyframe_before({.step = step});
        branch.fork = keyframe ? keyframe->at : run_.origin ? run_.origin->at : RunPoint();
    }
    for (const Command& command : wanted.subspan(branch.shared_commands)) branch.commands.push(command);
    exchange(branch);
}

void Playback::drop_oldest_commands() {
    if (off_run_ || next_command_ == 0) return;
    const std::uint64_t middle = run_.commands.all()[next_command_ / 2].step;
    const std::span<const Keyframe> keyframes = run_.history.keyframes();
    const auto later = std::ranges::find_if(keyframes, [&](const Keyframe& k) { return k.at.step > middle; });

    std::size_t dropped = 0;
    if (later != keyframes.end() && later->at.step <= step_begin().step) {
        run_.origin = *later;
        dropped = run_.commands.count_before(later->at.step);
    } else {
        land_on_boundary();
        dropped = next_command_;
        run_.origin = Keyframe{step_end(), world_.snapshot(), measurer_, stable_ids_};
    }
    run_.commands = run_.commands.split_after(dropped);
    next_command_ -= dropped;
    run_.history.drop_before(run_.origin->at);
}

}  // namespace carom
