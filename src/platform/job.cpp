#include "platform/job.hpp"

#include "platform/environment.hpp"

#include <atomic>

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

}  // namespace

bool jobs_have_threads() { return job_threads_switch(); }

void set_jobs_have_threads(bool on) { job_threads_switch() = on; }

}  // namespace carom
