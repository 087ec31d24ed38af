#include "text/files.hpp"

#include "support/errors.hpp"
#include "support/scratch_folder.hpp"

#include <sys/resource.h>

#include <csignal>

namespace carom {
namespace {

namespace fs = std::filesystem;

std::ptrdiff_t files_in(const fs::path& folder) { return std::distance(fs::directory_iterator(folder), {}); }

// With the signal ignored, the write fails as on a full disk. Otherwise the signal kills the writer half way.
void save_past_a_size_limit(const fs::path& file, bool killed) {
    const rlimit small{1000, 1000};
    const rlimit no_core{0, 0};
    setrlimit(RLIMIT_CORE, &no_core);
    setrlimit(RLIMIT_FSIZE, &small);
    std::signal(SIGXFSZ, killed ? SIG_DFL : SIG_IGN);
    try {
        save_atomically(file, std::string(100'000, 'x'));
    } catch (const OutputError&) {
        std::_Exit(7);
    }
}

TEST(Saving, AFailedWriteOrAKillLeavesTheOldFileWhole) {
    const ScratchFolder folder;
    const fs::path file = folder.path() / "сцена.json";
    save_atomically(file, "old");
    EXPECT_EXIT(save_past_a_size_limit(file, false), testing::ExitedWithCode(7), "");
    EXPECT_EQ(read_text_file(file), "old");
    EXPECT_EQ(files_in(folder.path()), 1);
    EXPECT_EXIT(save_past_a_size_limit(file, true), testing::KilledBySignal(SIGXFSZ), "");
    EXPECT_EQ(read_text_file(file), "old");
}

TEST(Saving, KeepsLinksAndPermissions) {
    const ScratchFolder folder;
    const fs::path file = folder.path() / "real";
    const fs::path link = folder.path() / "link";
    const fs::perms private_file = fs::perms::owner_read | fs::perms::owner_write;
    save_atomically(file, "old");
    fs::permissions(file, private_file);
    fs::create_symlink("real", link);
    save_atomically(link, "new");
    EXPECT_TRUE(fs::is_symlink(link));
    EXPECT_EQ(read_text_file(file), "new");
    EXPECT_EQ(fs::status(file).permissions(), private_file);
    EXPECT_EQ(files_in(folder.path()), 2);
}

TEST(Saving, AMissingFolderOrAFolderAsTargetIsAnError) {
    const ScratchFolder folder;
    EXPECT_THROW(save_atomically(folder.path() / "none" / "file", "x"), OutputError);
    EXPECT_THROW(save_atomically(folder.path(), "x"), OutputError);
}

TEST(Files, OneFileIsKnownUnderAnyName) {
    const ScratchFolder folder;
    const fs::path& in = folder.path();
    save_atomically(in / "a", "x");
    fs::create_hard_link(in / "a", in / "hard");
    fs::create_symlink("later", in / "soft");
    EXPECT_TRUE(same_file(in / "a", in / "hard"));
    EXPECT_TRUE(same_file(in / "later", in / "soft"));
    EXPECT_TRUE(same_file(in / "later", in / "." / "later"));
    EXPECT_FALSE(same_file(in / "a", in / "later"));
}

TEST(Files, ReadingNamesTheFileAndTheCause) {
    const ScratchFolder folder;
    const fs::path huge = folder.path() / "huge";
    EXPECT_TRUE(mentions(input_error_of([&] { read_text_file(huge); }), {"huge", "No such file"}));
    EXPECT_TRUE(mentions(input_error_of([&] { read_text_file(folder.path()); }), {"directory"}));
    save_atomically(huge, "");
    fs::resize_file(huge, most_file_bytes + 1);
    EXPECT_TRUE(mentions(input_error_of([&] { read_text_file(huge); }), {"huge", "256 MB"}));
}

}  // namespace
}  // namespace carom
