// Jobs in a browser, where there is one thread. Each job has a stack of its own, and takes turns with the window.
// That needs WebAssembly's promise integration. Without it, a job is done whole by the first call that asks for it.
#pragma once

#include <chrono>
#include <functional>
#include <future>
#include <memory>

namespace carom {

class Coroutine {
public:
    explicit Coroutine(std::function<void()> work);  // which must not throw
    Coroutine(const Coroutine&) = delete;
    Coroutine& operator=(const Coroutine&) = delete;
    ~Coroutine();  // finishes work that has begun

    bool ends_within(std::chrono::milliseconds patience);
    void finish();
    void cancel_unless_begun() { has_ended_ = has_ended_ || !has_begun_; }

    void run();  // on whichever stack is in use

private:
    friend bool give_jobs_a_turn();
    void take_turn(std::chrono::steady_clock::time_point until);

    std::function<void()> work_;
    std::unique_ptr<std::byte[]> stack_;
    bool has_begun_ = false;
    bool has_ended_ = false;
};

// For the page to call between frames. False if no job is left that could use another turn.
bool give_jobs_a_turn();

void share_the_thread();

// As much of std::future as Job uses.
template <class Result>
class JobFuture {
public:
    JobFuture() = default;

    explicit JobFuture(std::packaged_task<Result()> task)
        : result_(std::make_shared<std::future<Result>>(task.get_future())),
          work_(std::make_shared<Coroutine>([own = std::make_shared<decltype(task)>(std::move(task))] { (*own)(); })) {}

    bool valid() const { return work_ != nullptr; }
    void wait() const { work_->finish(); }

    std::future_status wait_for(std::chrono::milliseconds patience) const {
        return work_->ends_within(patience) ? std::future_status::ready : std::future_status::timeout;
    }

    Result get() {
        const JobFuture taken = std::move(*this);
        taken.wait();
        return taken.result_->get();
    }

    // Only an abandoned job is shared.
    JobFuture share() {
        work_->cancel_unless_begun();
        return std::move(*this);
    }

private:
    std::shared_ptr<std::future<Result>> result_;
    std::shared_ptr<Coroutine> work_;
};

template <class Work>
auto launch_job(Work work) {
    using Result = decltype(work());
    return JobFuture<Result>(std::packaged_task<Result()>(std::move(work)));
}

}  // namespace carom
