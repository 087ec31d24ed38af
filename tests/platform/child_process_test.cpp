#include "platform/child_process.hpp"

#include "platform/file_lock.hpp"
#include "support/scratch_folder.hpp"

#include <gtest/gtest.h>

#include <csignal>
#include <fstream>
#include <thread>

namespace carom {
namespace {

constexpr TimeLimit a_moment{0.02};

TEST(ChildProcess, AnswersLineByLineAndLosesNothingInATimeOut) {
    ChildProcess echo({"cat"}, {.reads_output = true});
    std::string line;
    EXPECT_EQ(echo.write("one\r\n\ntw"), Transfer::done);
    for (const char* expected : {"one", ""}) {
        ASSERT_EQ(echo.read_line(line), Transfer::done);
        EXPECT_EQ(line, expected);
    }
    EXPECT_EQ(echo.read_line(line, a_moment), Transfer::timed_out);
    EXPECT_EQ(echo.wait(a_moment), std::nullopt);
    echo.write("o");
    echo.close_input();
    ASSERT_EQ(echo.read_line(line), Transfer::done);
    EXPECT_EQ(line, "two");
    EXPECT_EQ(echo.read_line(line), Transfer::closed);
    EXPECT_EQ(echo.wait(), 0);
}

TEST(ChildProcess, TakesMoreThanThePipesHoldBeforeAnythingIsRead) {
    ChildProcess echo({"cat"}, {.reads_output = true});
    const std::string sent(1 << 20, 'x');
    ASSERT_EQ(echo.write(sent + "\n"), Transfer::done);
    std::string line;
    ASSERT_EQ(echo.read_line(line), Transfer::done);
    EXPECT_TRUE(line == sent);
}

TEST(ChildProcess, ThatHangsEndsOrPrintsForEverIsReported) {
    ChildProcess deaf({"sleep", "100"});
    EXPECT_EQ(deaf.write(std::string(1 << 20, 'x'), a_moment), Transfer::timed_out);
    deaf.send_signal(SIGKILL);
    EXPECT_EQ(deaf.wait(), 128 + SIGKILL);
    EXPECT_EQ(deaf.write("x"), Transfer::closed);

    std::string line;
    EXPECT_EQ(ChildProcess({"cat", "/dev/zero"}, {.reads_output = true}).read_line(line), Transfer::too_long);
    EXPECT_THROW(ChildProcess({"carom-no-such-program"}), std::system_error);
}

TEST(ChildProcess, GetsItsWordsAsTheyAreAndLogsItsErrors) {
    const ScratchFolder folder;
    ChildProcess child({"sh", "-c", "echo \"$1\" >&2; exit 3", "sh", "a b; $HOME *"}, {.log = folder.path() / "log"});
    EXPECT_EQ(child.wait(), 3);
    std::ifstream log(folder.path() / "log");
    std::string line;
    std::getline(log, line);
    EXPECT_EQ(line, "a b; $HOME *");
}

TEST(ChildProcess, IsKilledWithTheProgramsThatItStarted) {
    const ScratchFolder folder;
    const std::string lock = (folder.path() / "lock").string();
    {
        // flock's own child inherits the lock, so it is free only when both have gone.
        ChildProcess child({"flock", lock, "sh", "-c", "echo ready; sleep 1000"}, {.reads_output = true});
        std::string line;
        ASSERT_EQ(child.read_line(line), Transfer::done);
        EXPECT_FALSE(FileLock(lock).held());
    }
    const auto give_up = std::chrono::steady_clock::now() + std::chrono::seconds(60);
    while (!FileLock(lock).held()) {
        ASSERT_TRUE(std::chrono::steady_clock::now() < give_up);
        std::this_thread::sleep_for(a_moment);
    }
}

}  // namespace
}  // namespace carom
