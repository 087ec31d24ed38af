#include "core/thread_pool.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

namespace carom {
namespace {

constexpr int most_threads = 256;
constexpr int spins_before_yielding = 200;
constexpr std::chrono::microseconds yielding_time{500};

void relax_processor() {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    asm volatile("yield");
#endif
}

// Spins, then yields. False means that the wait is a long one, and the thread had better sleep.
template <class Condition>
bool wait_briefly(const Condition& ready) {
    for (int spin = 0; spin < spins_before_yielding; ++spin) {
        if (ready()) return true;
        relax_processor();
    }
    const auto end = std::chrono::steady_clock::now() + yielding_time;
    while (!ready()) {
        if (std::chrono::steady_clock::now() > end) return false;
        std::this_thread::yield();
    }
    return true;
}

// Where threads wait for a condition on atomics. Ringing costs nothing while nobody sleeps.
class Bell {
public:
    template <class Condition>
    void wait(const Condition& ready) {
        if (wait_briefly(ready)) return;
        std::unique_lock lock(mutex_);
        ++sleepers_;
        rung_.wait(lock, ready);
        --sleepers_;
    }

    void ring() {
        if (sleepers_ == 0) return;
        const std::lock_guard lock(mutex_);
        rung_.notify_all();
    }

private:
    std::atomic<int> sleepers_{0};
    std::mutex mutex_;
    std::condition_variable rung_;
};

// The tasks that one thread has left. Its owner takes from the front, and helpers from the back.
class alignas(64) Share {
public:
    void assign(std::uint64_t first, std::uint64_t end) { range_.store(first << 32 | end, std::memory_order_release); }

    bool take(bool from_front, std::size_t& index) {
        std::uint64_t range = range_.load(std::memory_order_relaxed);
        for (;;) {
            const std::uint64_t first = range >> 32;
            const std::uint64_t end = range & 0xffffffff;
            if (first >= end) return false;
            const std::uint64_t rest = from_front ? range + (std::uint64_t{1} << 32) : range - 1;
            if (range_.compare_exchange_weak(range, rest, std::memory_order_acquire, std::memory_order_relaxed)) {
                index = from_front ? first : end - 1;
                return true;
            }
        }
    }

private:
    std::atomic<std::uint64_t> range_{0};
};

}  // namespace

// A job ends when its tasks are done, whoever did them, so a thread that the system has put aside holds nobody up.
class ThreadPool::Workers {
public:
    explicit Workers(std::size_t size) : shares_(size) {
        threads_.reserve(size);
        try {
            for (std::size_t thread = 1; thread < size; ++thread)
                threads_.emplace_back([this, thread] { serve(thread); });
        } catch (const std::system_error&) {
            // The threads that did start take over the shares of those that could not.
        }
    }

    ~Workers() {
        stopping_ = true;
        ++job_;
        work_bell_.ring();
        for (std::thread& thread : threads_) thread.join();
    }

    void run(std::size_t count, const void* task, Call call) {
        task_ = task;
        call_ = call;
        unfinished_.store(count, std::memory_order_relaxed);
        const std::size_t size = shares_.size();
        for (std::size_t i = 0; i < size; ++i) {
            shares_[i].assign((count * i + size - 1) / size, (count * (i + 1) + size - 1) / size);
        }
        ++job_;
        work_bell_.ring();
        work(0);
        done_bell_.wait([this] { return unfinished_ == 0; });
        if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
    }

private:
    void serve(std::size_t thread) {
        for (std::uint64_t seen = 0; !stopping_;) {
            work_bell_.wait([&] { return job_ != seen || stopping_; });
            seen = job_;
            work(thread);
        }
    }

    void work(std::size_t thread) {
        std::size_t done = 0;
        for (std::size_t i = 0; i < shares_.size(); ++i) {
            Share& share = shares_[(thread + i) % shares_.size()];
            for (std::size_t index = 0; share.take(i == 0, index); ++done) perform(index, thread);
        }
        if (done > 0 && unfinished_.fetch_sub(done) == done) done_bell_.ring();
    }

    void perform(std::size_t index, std::size_t thread) {
        try {
            call_(task_, index, thread);
        } catch (...) {
            const std::lock_guard lock(failure_mutex_);
            failure_ = std::current_exception();
        }
    }

    std::atomic<std::uint64_t> job_{0};
    std::atomic<std::size_t> unfinished_{0};
    std::atomic<bool> stopping_{false};
    const void* task_ = nullptr;
    Call call_ = nullptr;
    Bell work_bell_;
    Bell done_bell_;
    std::vector<Share> shares_;
    std::vector<std::thread> threads_;
    std::mutex failure_mutex_;
    std::exception_ptr failure_;
};

ThreadPool::ThreadPool(int threads) : size_(std::clamp(threads, 1, most_threads)) {}

ThreadPool::~ThreadPool() = default;

void ThreadPool::share(std::size_t count, const void* task, Call call) {
    if (!workers_) workers_ = std::make_unique<Workers>(size_);
    workers_->run(count, task, call);
}

}  // namespace carom
