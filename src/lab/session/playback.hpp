// A cursor on a run. It steps a world to wherever the cursor is sent, and records the run on the way.
#pragma once

#include "session/run.hpp"
#include "session/step_motion.hpp"
#include "session/stepper.hpp"

namespace carom {

// Keyframes are placed by the seconds spent stepping, which is what a seek has to spend again. Where they lie never
// changes a result.
inline constexpr double least_keyframe_work = 0.004;

// Inside a step, the world is already at the step's end. On a boundary, the commands of that step have been applied.
// While steps are under way on another thread, the cursor rests on the boundary before them.
class Playback {
public:
    Playback(RecordedRun run, int threads, std::size_t history_bytes, StepOptions steps);

    // Rewinds, or skips ahead, as far as keyframes allow. advance() then does the rest.
    void head_for(const SeekGoal& goal);

    // Goes forwards for about `wall_seconds` at most. True once the goal is reached, or a step that fails.
    bool advance(const SeekGoal& goal, double wall_seconds);

    // Steps that advance() has left under way. Rewinding, changing the run or a nearer goal abandons them too.
    void abandon_steps() { stepper_.abandon(); }
    bool is_stepping() const { return stepper_.is_late(); }
    bool step_is_long() const { return stepper_.is_long(); }
    const StepFailure* failure_ahead() const;  // null unless the cursor rests just before a step that failed

    // Each of these may leave the world off the run; head_for() must follow.
    void exchange(RecordedRun& other);
    void exchange(RunBranch& branch);
    void push(Command command);
    void copy_commands(const CommandLog& commands);  // of another run from the same start

    void set_start(std::shared_ptr<const Scene> start) { run_.start = std::move(start); }  // the same but for text
    void forget_after(const RunPoint& point) { run_.history.split_after(point); }
    void want_keyframe_at(std::uint64_t step) { wanted_keyframe_ = step; }
    void drop_oldest_commands();  // about half of them, and the part of the run that needs them
    void watch(BodyId id) { watched_ = id; }

    const RecordedRun& run() const { return run_; }
    const World& world() const { return world_; }
    const Measurer& measurer() const { return measurer_; }
    const StableIds& stable_ids() const { return stable_ids_; }
    const StepProfile& profile() const { return profile_; }
    const StepOptions& step_options() const { return stepper_.options(); }
    int threads() const { return threads_; }
    BodyId watched() const { return watched_; }
    std::span<const Command> commands_ahead() const { return run_.commands.all().subspan(next_command_); }

    double time() const { return time_; }
    bool inside_step() const { return inside_; }
    bool on_impact() const { return on_impact_; }
    std::uint64_t impacts_passed() const { return passed_; }
    RunPoint step_begin() const { return inside_ ? begin_ : step_end(); }
    RunPoint step_end() const { return {world_.step_count(), world_.time(), world_.impact_count()}; }
    SeekGoal here() const;
    std::span<const BodyState> states() const { return inside_ ? shown_ : world_.states(); }
    BodyDef body(BodyId id) const { return {world_.labels()[id], world_.models()[id], states()[id]}; }
    bool exists(BodyId id) const { return id < world_.body_count() && world_.exists(id); }

    // The latest up to the step's end, whole even where history has thinned out.
    std::span<const NumberedImpact> latest_impacts() const { return latest_impacts_; }
    std::span<const Sample> latest_samples() const { return latest_samples_; }

private:
    bool is_past(const SeekGoal& goal) const;
    void restore(const Keyframe* keyframe);
    void apply(const Change& change);
    bool take_steps(const SeekGoal& goal, double wall_seconds);  // false while they are under way
    std::uint64_t next_stop() const;
    void record_stride(StrideRecord stride);
    void record_sample(Sample sample);
    void forget_steps_ahead();
    void consider_keyframe();
    bool stop_inside_step(const SeekGoal& goal);
    void land_on_boundary();
    std::span<const NumberedImpact> step_impacts() const;

    RecordedRun run_;
    int threads_;
    std::size_t history_bytes_;
    World world_;
    Stepper stepper_;
    SeekGoal stepping_to_;  // the goal for which the steps under way were begun
    std::optional<StepFailure> failure_;
    StepProfile profile_;
    Measurer measurer_;
    StableIds stable_ids_;  // of the world's bodies
    BodyId watched_ = no_body;
    std::size_t next_command_ = 0;
    bool off_run_ = false;  // the run was changed under the world, which must be restored before it steps

    double time_ = 0;
    std::uint64_t passed_ = 0;
    bool inside_ = false;
    bool on_impact_ = false;
    RunPoint begin_;               // of the last step
    std::vector<BodyState> from_;  // the states there
    std::vector<BodyState> shown_;
    std::vector<NumberedImpact> latest_impacts_;
    std::vector<Sample> latest_samples_;

    double work_ = 0;                             // seconds of stepping since the last keyframe
    double keyframe_work_ = least_keyframe_work;  // before the next is due
    std::uint64_t wanted_keyframe_ = UINT64_MAX;
};

}  // namespace carom
