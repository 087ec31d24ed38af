// The paths behind the cursor and ahead of it.
#pragma once

#include "platform/job.hpp"
#include "session/playback.hpp"

#include <atomic>

namespace carom {

std::vector<BodyPath> trails_of(const Playback& playback, double seconds);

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
    std::uint64_t working_revision_ = 0;  // 0: the result is not wanted
    std::atomic<bool> stale_ = false;
    Job<Prediction> working_;  // last, so that it is waited for first
};

}  // namespace carom
