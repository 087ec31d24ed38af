// A lesson's texts with their numbers, kept up with a scene that changes. The runs that it needs are out of sight.
#pragma once

#include "platform/job.hpp"
#include "scene/readouts.hpp"
#include "study/worked_lesson.hpp"

#include <atomic>
#include <memory>

namespace carom {

class LiveLesson {
public:
    explicit LiveLesson(bool measures_readouts) : measures_readouts_(measures_readouts) {}
    LiveLesson(const LiveLesson&) = delete;
    LiveLesson& operator=(const LiveLesson&) = delete;
    ~LiveLesson() { stop(); }

    void follow(Scene scene);  // whenever it may have changed
    void update();             // in each frame
    bool is_current() const { return !is_due_ && !job_.is_pending(); }

    // Always of the followed scene's texts, though their numbers may lag.
    const WorkedLesson& worked() const { return result_.worked; }
    const std::vector<ReadoutValue>& readouts() const { return result_.readouts; }  // empty until measured

private:
    struct Result {
        WorkedLesson worked;
        std::vector<ReadoutValue> readouts;
    };

    void stop();

    bool measures_readouts_;
    Scene scene_;
    bool is_due_ = false;
    Result result_;
    std::shared_ptr<std::atomic<bool>> is_cancelled_;
    Job<Result> job_;
};

}  // namespace carom
