// The paths behind the cursor and ahead of it.
#pragma once

#include "platform/job.hpp"
#include "session/playback.hpp"

#include <atomic>

namespace carom {

std::vector<BodyPath> trails_of(const Playback& playback, double seconds);

struct PredictionSignals {
    std::atomic<bool> stale = false;      // end soon, with the paths so far
    std::atomic<bool> abandoned = false;  // end at once, even inside a step
};

// Runs a copy of the world ahead on another thread, with the commands that are recorded there.
class Predictor {
public:
    Predictor() = default;
    Predictor(const Predictor&) = delete;
    Predictor& operator=(const Predictor&) = delete;
    ~Predictor() { clear(); }

    // Call each frame. `revision` says whether the paths are still those of this cursor. True if there are new ones.
    bool update(const Playback& playback, double seconds, std::uint64_t revision);
    bool is_current(std::uint64_t revision) const { return revision == shown_revision_; }
    void wait() const { working_.wait(); }
    void clear();

    const Prediction& prediction() const { return prediction_; }

private:
    Prediction prediction_;
    std::uint64_t shown_revision_ = 0;
    std::uint64_t working_revision_ = 0;
    WallClock::time_point working_since_;
    std::shared_ptr<PredictionSignals> signals_;  // of the job under way
    Job<Prediction> working_;
};

}  // namespace carom
