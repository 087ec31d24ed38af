// The two columns of a lesson's readouts, both following the sliders.
#pragma once

#include "platform/job.hpp"
#include "session/session.hpp"

#include <atomic>

namespace carom {

class LessonValues {
public:
    enum class Source : std::uint8_t {
        this_run,
        fresh_run,  // this run was disturbed, so the scene was run again from its start, out of sight
        disturbed,  // likewise, but the scene is too large to run twice
    };

    LessonValues() = default;
    LessonValues(const LessonValues&) = delete;
    LessonValues& operator=(const LessonValues&) = delete;
    ~LessonValues() { forget(); }

    void update(const Session& session);
    void forget();  // when another scene is opened

    const std::vector<ReadoutValue>& values() const { return values_; }
    Source source() const { return source_; }
    bool is_working() const { return rerun_.is_pending(); }

private:
    std::vector<ReadoutValue> values_;
    Source source_ = Source::this_run;
    std::optional<std::uint64_t> rerun_at_;  // the edit revision last looked at
    Scene rerun_scene_;
    std::vector<ReadoutValue> rerun_values_;
    std::shared_ptr<std::atomic<bool>> is_cancelled_;  // of the run under way
    Job<std::vector<ReadoutValue>> rerun_;
};

}  // namespace carom
