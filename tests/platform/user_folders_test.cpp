#include "platform/environment.hpp"
#include "platform/file_system.hpp"
#include "support/scratch_folder.hpp"

#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>
#include <map>

namespace carom {
namespace {

namespace fs = std::filesystem;

class UserFolders : public testing::Test {
protected:
    void SetUp() override {
        set("HOME", home);
        set("XDG_CONFIG_HOME", "");
        set("XDG_STATE_HOME", "");
    }

    void TearDown() override {
        for (const auto& [name, value] : before_) setenv(name.c_str(), value.c_str(), 1);
    }

    void set(const char* name, const std::string& value) {
        before_.emplace(name, environment_text(name));
        setenv(name, value.c_str(), 1);
    }

    void write_user_dirs(const char* text) const {
        fs::create_directory(home / ".config");
        std::ofstream(home / ".config/user-dirs.dirs") << text;
    }

    ScratchFolder scratch;
    fs::path home = scratch.path();

private:
    std::map<std::string, std::string> before_;
};

TEST_F(UserFolders, StateIsWhereTheSpecificationSays) {
    EXPECT_EQ(user_state_folder(), home / ".local/state");
    set("XDG_STATE_HOME", "relative");
    EXPECT_EQ(user_state_folder(), home / ".local/state");
    set("HOME", "");
    EXPECT_EQ(user_state_folder(), "");
    EXPECT_EQ(user_folder(UserFolder::desktop), "");
    set("XDG_STATE_HOME", "/elsewhere");
    EXPECT_EQ(user_state_folder(), "/elsewhere");
}

TEST_F(UserFolders, HaveTheNamesThatTheDesktopGaveThem) {
    EXPECT_EQ(user_folder(UserFolder::documents), home / "Documents");
    write_user_dirs(R"(# XDG_DESKTOP_DIR="$HOME/old"
        XDG_DESKTOP_DIR="$HOME/Рабочий стол"
XDG_DOCUMENTS_DIR="/data/\"mes\" \$documents"
XDG_DOWNLOAD_DIR="$HOMEwork"
XDG_DOWNLOAD_DIR="relative"
)");
    EXPECT_EQ(user_folder(UserFolder::desktop), home / "Рабочий стол");
    EXPECT_EQ(user_folder(UserFolder::documents), "/data/\"mes\" $documents");
    EXPECT_EQ(user_folder(UserFolder::downloads), home / "Downloads");
}

TEST_F(UserFolders, NewPrivateOnesAreClosedToOthersAndOldOnesStayAsTheyAre) {
    fs::permissions(home, fs::perms::all);
    EXPECT_FALSE(make_private_folders(home / "a/b/"));
    EXPECT_EQ(fs::status(home).permissions(), fs::perms::all);
    for (const char* name : {"a", "a/b"}) EXPECT_EQ(fs::status(home / name).permissions(), fs::perms::owner_all);
    std::ofstream(home / "file") << "in the way";
    EXPECT_EQ(make_private_folders(home / "file"), std::errc::not_a_directory);
}

}  // namespace
}  // namespace carom
