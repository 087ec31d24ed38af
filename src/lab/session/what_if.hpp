// Other outcomes beside the run: the paths predicted from the cursor, and a ghost, which is a second run kept in step.
#pragma once

#include "session/paths.hpp"
#include "session/run_editor.hpp"

namespace carom {

class WhatIf {
public:
    WhatIf(const Playback& playback, const Transport& transport, RunEditor& editor, std::size_t most_ghost_bytes);

    // Paths are predicted while paused, on another thread, and are empty while playing.
    void set_prediction_seconds(double seconds);  // 0 turns it off
    double prediction_seconds() const { return prediction_seconds_; }
    const Prediction& prediction() const { return predictor_.prediction(); }

    // A run that comes under an outside law gets a ghost by itself: the same start and throws, without that law.
    void pin_ghost();  // of this run, with all that is recorded of it
    void set_ghost(Scene scene, std::string label);
    void clear_ghost();
    std::optional<Ghost> ghost() const;
    std::vector<BodyPath> ghost_trails(double seconds) const;
    const Prediction& ghost_prediction() const { return ghost_predictor_.prediction(); }
    std::span<const Sample> ghost_samples() const;

    // The ghost's id for a body of the run, or no_body. A ghost that was made from another scene goes by place.
    BodyId ghost_body(BodyId id) const;

    // Goes to time 0 with the present values, and the throws and edits happen again.
    void replay();

private:
    friend class Session;

    void reset();  // for a new scene; the length of predictions stays
    void show_ghost(RecordedRun run, std::string label, std::optional<std::uint64_t> pinned_at);
    void follow_run();
    void move_ghost(double wall_seconds);
    bool ghost_is_behind() const { return ghost_behind_; }
    bool ghost_step_is_long() const { return ghost_ && ghost_->step_is_long(); }
    void stop_ghost();  // it stays behind until the cursor next moves
    void watched_body_changed();
    const RecordedRun& run_to_replay() const;

    void predict();
    bool wants_prediction() const;
    bool prediction_is_due() const;
    void wait_for_predictions() const;

    std::uint64_t input_revision() const { return transport_.revision() + own_inputs_; }  // of what predictions use
    std::uint64_t revision() const { return own_inputs_ + own_outputs_; }
    std::size_t ghost_bytes() const { return ghost_ ? ghost_->run().bytes() : 0; }

    const Playback& playback_;
    const Transport& transport_;
    RunEditor& editor_;
    std::size_t most_ghost_bytes_;

    std::optional<Playback> ghost_;
    std::string ghost_label_;
    bool ghost_behind_ = false;
    std::shared_ptr<OutsideLaw> outside_law_;   // of the run, when last seen
    std::optional<std::uint64_t> followed_to_;  // the editor's revision; set while the ghost copies the run's commands
    std::optional<std::uint64_t> pinned_at_;    // the editor's action count then; not set for a ghost of another scene
    double prediction_seconds_ = 3;
    Predictor predictor_;
    Predictor ghost_predictor_;
    std::uint64_t own_inputs_ = 0;   // counts changes here that make a prediction stale
    std::uint64_t own_outputs_ = 0;  // counts those that only need drawing
};

}  // namespace carom
