// Clearing away what a kill leaves, and nothing else.
#include "platform/file_system.hpp"
#include "platform/job.hpp"
#include "platform/temporary_folder.hpp"
#include "support/scratch_folder.hpp"

#include <gtest/gtest.h>

#include <csignal>
#include <cstdlib>
#include <fstream>

namespace carom {
namespace {

namespace fs = std::filesystem;

TEST(Leftovers, OnlyAbandonedDraftsGo) {
    const ScratchFolder folder;
    const auto make = [&](const char* name, const char* text, int hours_old) {
        fs::path file = folder.path() / name;
        std::ofstream(file) << text;
        fs::last_write_time(file, fs::last_write_time(file) - std::chrono::hours(hours_old));
        return file;
    };
    const std::vector gone{make(".carom-000000000000000a.tmp", "x", 0), make(".carom-000000000000000b.tmp", "", 1),
                           make(".carom-0000000c.tmp", "first release", 1)};
    std::vector kept{make(".carom-000000000000000d.tmp", "locked", 1), make(".carom-000000000000000e.tmp", "", 0),
                     make(".carom-0000000f.tmp", "first release, still writing", 0)};
    for (const char* name :
         {".carom-my notes.tmp", ".carom-123.tmp", ".carom-00000001.tmp.json", ".carom-00000002", "a.tmp"})
        kept.push_back(make(name, "mine", 1));
    fs::create_symlink("a.tmp", kept.emplace_back(folder.path() / ".carom-0000000000000003.tmp"));
    const FileLock writer(kept.front());

    ASSERT_EQ(replace_file(folder.path() / "scene.json", "{}"), 0);
    for (const fs::path& file : gone) EXPECT_FALSE(fs::exists(file)) << file;
    for (const fs::path& file : kept) EXPECT_TRUE(fs::exists(file)) << file;
}

TEST(Leftovers, ClearingNeverSpoilsASaveThatIsGoingOn) {
    const ScratchFolder folder;
    Job<void> saving;
    saving.start([&] {
        for (int i = 0; i < 30; ++i)
            EXPECT_EQ(replace_file(folder.path() / "scene.json", std::string(100'000, 'x')), 0);
    });
    while (!saving.is_done()) clear_abandoned_drafts(folder.path());
}

TEST(Leftovers, TheTemporaryFolderOfAKilledProgramGoes) {
    const ScratchFolder parent;
    const std::string usual = fs::temp_directory_path().string();
    setenv("TMPDIR", parent.path().c_str(), 1);
    const auto count = [&] { return std::distance(fs::directory_iterator(parent.path()), {}); };
    fs::create_directory(parent.path() / "carom-work-of-mine");
    const TemporaryFolder in_use;
    const auto be_killed = [] {
        const TemporaryFolder folder;
        std::ofstream(folder.path() / "frames") << "x";
        std::raise(SIGKILL);
    };
    EXPECT_EXIT(be_killed(), testing::KilledBySignal(SIGKILL), "");
    EXPECT_EQ(count(), 3);
    clear_abandoned_temporary_folders();
    EXPECT_EQ(count(), 2);
    EXPECT_TRUE(fs::exists(in_use.path()) && fs::exists(parent.path() / "carom-work-of-mine"));
    setenv("TMPDIR", usual.c_str(), 1);
}

}  // namespace
}  // namespace carom
