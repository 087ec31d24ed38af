#include "platform/job.hpp"

#include "platform/environment.hpp"

#include <atomic>
#include <mutex>
#include <vector>

namespace carom {
namespace {

std::atomic<bool>& job_threads_switch() {
#if defined(__EMSCRIPTEN__) && !defined(__EMSCRIPTEN_PTHREADS__)
    static std::atomic<bool> on = false;
#else
    static std::atomic<bool> on = environment_text("CAROM_JOB_THREADS") != "0";
#endif
    return on;
}

struct AbandonedJobs {
    std::mutex mutex;
    std::vector<std::function<bool(std::chrono::milliseconds)>> running;
};

AbandonedJobs& abandoned_jobs() {
    static AbandonedJobs jobs;
    return jobs;
}

}  // namespace

void keep_abandoned_job(std::function<bool(std::chrono::milliseconds)> ends_within) {
    {
        const std::scoped_lock lock(abandoned_jobs().mutex);
        abandoned_jobs().running.push_back(std::move(ends_within));
    }
    abandoned_jobs_end_within({});  // frees those that have ended
}

bool abandoned_jobs_end_within(std::chrono::milliseconds patience) {
    // The lock is not held while waiting, as a job may abandon another as it ends.
    AbandonedJobs& jobs = abandoned_jobs();
    std::unique_lock lock(jobs.mutex);
    auto running = std::exchange(jobs.running, {});
    lock.unlock();
    std::erase_if(running, [&](const auto& ends_within) { return ends_within(patience); });
    lock.lock();
    for (auto& job : running) jobs.running.push_back(std::move(job));
    return jobs.running.empty();
}

bool jobs_have_threads() { return job_threads_switch(); }

void set_jobs_have_threads(bool on) { job_threads_switch() = on; }

}  // namespace carom
