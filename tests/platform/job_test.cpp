#include "platform/job.hpp"

#include <gtest/gtest.h>

#include <stdexcept>
#include <thread>

namespace carom {
namespace {

class Jobs : public testing::Test {
protected:
    void TearDown() override { set_jobs_have_threads(true); }
};

TEST_F(Jobs, GiveTheirResultOrTheirErrorWithAndWithoutThreads) {
    for (const bool threads : {true, false}) {
        set_jobs_have_threads(threads);
        Job<std::thread::id> job;
        EXPECT_FALSE(job.is_pending() || job.is_done());
        job.start([] { return std::this_thread::get_id(); });
        while (!job.is_done(std::chrono::milliseconds(1))) continue;
        EXPECT_EQ(job.take() != std::this_thread::get_id(), threads);
        EXPECT_FALSE(job.is_pending());

        job.start([]() -> std::thread::id { throw std::range_error("out of range"); });
        EXPECT_THROW(job.take(), std::range_error);
    }
}

TEST_F(Jobs, DoNotKeepTheCallerWaiting) {
    std::promise<int> answer;
    Job<int> job;
    job.start([&] { return answer.get_future().get(); });
    EXPECT_FALSE(job.is_done());
    answer.set_value(7);
    EXPECT_EQ(job.take(), 7);
}

TEST_F(Jobs, ThatAreAbandonedEndByThemselves) {
    std::promise<void> release;
    {
        Job<void> job;
        job.start([released = release.get_future()] { released.wait(); });
        job.abandon();
        EXPECT_FALSE(job.is_pending());
    }
    EXPECT_FALSE(abandoned_jobs_end_within({}));
    release.set_value();
    while (!abandoned_jobs_end_within(std::chrono::milliseconds(1))) continue;
}

TEST_F(Jobs, WithoutThreadsAreSkippedIfDropped) {
    set_jobs_have_threads(false);
    bool has_run = false;
    Job<void> job;
    job.start([&] { has_run = true; });
    job.drop();
    EXPECT_FALSE(has_run || job.is_pending());
}

}  // namespace
}  // namespace carom
