// Work that goes on in the background while the window keeps drawing.
#pragma once

#include "core/assert.hpp"

#include <chrono>
#include <functional>
#include <future>
#include <utility>

#ifdef __EMSCRIPTEN__
#include "platform/web/job_future.hpp"
#endif

namespace carom {

// Whether a new job gets a thread of its own. It does unless the platform has none, or CAROM_JOB_THREADS=0 is set.
bool jobs_have_threads();
void set_jobs_have_threads(bool on);

#ifndef __EMSCRIPTEN__
template <class Result>
using JobFuture = std::future<Result>;

template <class Work>
auto launch_job(Work work) {
    return std::async(jobs_have_threads() ? std::launch::async : std::launch::deferred, std::move(work));
}

// Call between the steps of long work. In a browser, this is where a job lets the window have its turn.
inline void share_the_thread() {}
#endif

// Keeps an abandoned job until it has ended. `ends_within` waits for it no longer than it is told.
void keep_abandoned_job(std::function<bool(std::chrono::milliseconds)> ends_within);

// Whether all abandoned jobs end within `patience` each. An ordinary exit waits for those that are left.
bool abandoned_jobs_end_within(std::chrono::milliseconds patience);

// Without threads, the work is done in the first call that asks for it: is_done(), wait() or take().
//
// Destroying or replacing a job waits for work that has begun. So declare a job after all that its work uses.
template <class Result>
class Job {
public:
    Job() = default;

    template <class Work>
    void start(Work work) {
        CAROM_ASSERT(!is_pending());
        result_ = launch_job(std::move(work));
    }

    // It was started, and its result has not been taken.
    bool is_pending() const { return result_.valid(); }

    // Whether there is a result to take, after waiting for one no longer than `patience`.
    bool is_done(std::chrono::milliseconds patience = {}) const {
        if (!is_pending() || result_.wait_for(patience) == std::future_status::timeout) return false;
        result_.wait();
        return true;
    }

    void wait() const {
        if (is_pending()) result_.wait();
    }

    // Waits for the result. What the work threw is thrown here.
    Result take() {
        CAROM_ASSERT(is_pending());
        return result_.get();
    }

    // Forgets the result. Work that has not begun is never done.
    void drop() { result_ = {}; }

    // Like drop(), but it does not wait. So the work must own all that it uses.
    void abandon() {
        if (!is_pending()) return;
        keep_abandoned_job([result = result_.share()](std::chrono::milliseconds patience) {
            return result.wait_for(patience) != std::future_status::timeout;
        });
    }

private:
    JobFuture<Result> result_;
};

}  // namespace carom
