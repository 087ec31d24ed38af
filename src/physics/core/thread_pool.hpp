// Shares numbered tasks among threads, quickly enough to be called hundreds of times a step.
#pragma once

#include <cstddef>
#include <memory>

namespace carom {

class ThreadPool {
public:
    // The caller counts as one of the threads. The others start when there is first work for them.
    explicit ThreadPool(int threads);
    ~ThreadPool();
    ThreadPool(const ThreadPool&) = delete;
    ThreadPool& operator=(const ThreadPool&) = delete;

    std::size_t size() const { return size_; }

    // Calls task(index, thread) for each index below count, and returns when all are done. A thread starts on the same
    // share of the indices each time, which keeps its data in its cache, and then helps the others.
    template <class Task>
    void run(std::size_t count, const Task& task) {
        if (count > 1 && size_ > 1) {
            share(count, &task, [](const void* erased, std::size_t index, std::size_t thread) {
                (*static_cast<const Task*>(erased))(index, thread);
            });
        } else {
            for (std::size_t index = 0; index < count; ++index) task(index, std::size_t{0});
        }
    }

private:
    using Call = void (*)(const void* task, std::size_t index, std::size_t thread);
    class Workers;

    void share(std::size_t count, const void* task, Call call);

    std::size_t size_;
    std::unique_ptr<Workers> workers_;
};

}  // namespace carom
