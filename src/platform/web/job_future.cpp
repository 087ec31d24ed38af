#include "platform/web/job_future.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

// The page gives these: see front/web/page/turns.js.
extern "C" {
bool turns_are_possible();
void turn_begin(carom::Coroutine* job, std::byte* stack_top);  // returns when the job's turn has ended
void turn_end(carom::Coroutine* job);                          // returns when its next turn begins
}

extern "C" [[gnu::used]] void carom_run_job(carom::Coroutine* job) { job->run(); }

namespace carom {
namespace {

using TurnClock = std::chrono::steady_clock;

constexpr std::size_t job_stack_bytes = std::size_t{4} << 20;  // as the window's
constexpr std::chrono::milliseconds usual_turn{8};             // half a frame
constexpr std::chrono::milliseconds first_turn{2};             // enough for most jobs to be seen in the same frame

struct Turns {
    std::vector<Coroutine*> jobs;  // the one that has waited longest is first
    Coroutine* running = nullptr;
    TurnClock::time_point ends_at;
};

Turns turns;

}  // namespace

Coroutine::Coroutine(std::function<void()> work) : work_(std::move(work)) { turns.jobs.push_back(this); }

Coroutine::~Coroutine() {
    if (has_begun_) finish();
    std::erase(turns.jobs, this);
}

void Coroutine::run() {
    has_begun_ = true;
    work_();
    has_ended_ = true;
}

void Coroutine::take_turn(TurnClock::time_point until) {
    if (has_ended_) return;
    if (!has_begun_ && (!turns_are_possible() || until == TurnClock::time_point::max())) {
        std::erase(turns.jobs, this);  // it borrows the caller's stack, so it has no turns of its own
        return run();
    }
    if (!has_begun_) stack_ = std::make_unique_for_overwrite<std::byte[]>(job_stack_bytes);
    Coroutine* const outer = std::exchange(turns.running, this);
    const TurnClock::time_point outer_end = std::exchange(turns.ends_at, until);
    // Frames are aligned to 16 bytes, and the allocator promises only 8.
    std::byte* const end = stack_.get() + job_stack_bytes;
    turn_begin(this, end - reinterpret_cast<std::uintptr_t>(end) % 16);
    turns.running = outer;
    turns.ends_at = outer_end;
    if (has_ended_) stack_.reset();
}

bool Coroutine::ends_within(std::chrono::milliseconds patience) {
    if (!has_begun_ || patience.count() > 0) take_turn(TurnClock::now() + std::max(patience, first_turn));
    return has_ended_;
}

void Coroutine::finish() { take_turn(TurnClock::time_point::max()); }

bool give_jobs_a_turn() {
    if (!turns_are_possible()) return false;
    const auto is_waiting = [](const Coroutine* job) { return !job->has_ended_; };
    const auto next = std::ranges::find_if(turns.jobs, is_waiting);
    if (next == turns.jobs.end()) return false;
    std::rotate(next, next + 1, turns.jobs.end());
    turns.jobs.back()->take_turn(TurnClock::now() + usual_turn);
    return std::ranges::any_of(turns.jobs, is_waiting);
}

void share_the_thread() {
    if (turns.running != nullptr && TurnClock::now() >= turns.ends_at) turn_end(turns.running);
}

}  // namespace carom
