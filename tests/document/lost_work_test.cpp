// What is left after a crash, and files that changed meanwhile.
#include "document/keeping.hpp"
#include "scene/scene_file.hpp"

namespace carom {
namespace {

class LostWork : public Keeping {
protected:
    // The first release wrote these files. Only the folder of the scene in them was changed.
    void copy_first_release_files() const {
        std::filesystem::copy(CAROM_SOURCE_DIR "/tests/document/first-release", config,
                              std::filesystem::copy_options::recursive);
    }

    void edit_outside(const std::string& name) const { save_scene(file, {.name = name}); }

    // Leaves the copy behind, as a kill would, and restores it.
    void crash_and_restore() {
        wait_for_copy();
        const std::filesystem::path root = state / "recovery";
        std::filesystem::copy(std::filesystem::directory_iterator(root)->path(), root / std::to_string(++crashes));
        document.restore(document.work_left_behind().at(0), Target::start);
    }

    int crashes = 0;
};

TEST_F(LostWork, TheFirstReleasesPreferencesAndCopyOpenWhole) {
    copy_first_release_files();
    const LoadedPreferences loaded = load_preferences(config);
    EXPECT_EQ(loaded.problem, "");
    EXPECT_TRUE(loaded.preferences == (Preferences{.light_theme = true, .recent_files = {"/scenes/drop.json"}}));

    std::vector<WorkCopy> copies = document.work_left_behind();
    ASSERT_EQ(copies.size(), 1U);
    EXPECT_EQ(copies[0].title(), "Drop");
    EXPECT_EQ(copies[0].read().start.bodies.size(), 3U);
    document.restore(copies[0], Target::moment);
    EXPECT_EQ(open_file, "/scenes/drop.json");
    EXPECT_EQ(session.scene().description, "A ball over a floor.");
    ASSERT_EQ(session.scene().bodies.size(), 4U);
    EXPECT_NEAR(session.scene().bodies[1].state.velocity.y, -9.81 * 2 / 60, 1e-12) << "two steps of falling";
    EXPECT_TRUE(std::filesystem::is_empty(config / "recovery"));
    EXPECT_FALSE(std::filesystem::is_empty(state / "recovery")) << "the copy has moved to where copies are now kept";
}

TEST_F(LostWork, CopiesAndPreferencesAreKeptFromOtherUsers) {
    add_ball();
    document.keep_copy_now();
    EXPECT_TRUE(document.copy_is_current());
    EXPECT_EQ(save_preferences(config, {}), "");
    const std::filesystem::path copy = std::filesystem::directory_iterator(state / "recovery")->path();
    for (const std::filesystem::path& folder : {config, state, state / "recovery", copy})
        EXPECT_EQ(std::filesystem::status(folder).permissions(), std::filesystem::perms::owner_all) << folder;
}

TEST_F(LostWork, ACopyWithNoFingerprintStaysInDoubtUntilItIsSaved) {
    copy_first_release_files();
    edit_outside("Perhaps newer");
    const std::filesystem::path about = std::filesystem::directory_iterator(config / "recovery")->path() / "about.json";
    save_atomically(about, R"({"version": 1, "name": "Drop", "file": ")" + path_text(file) + "\"}");
    document.restore(document.work_left_behind().at(0), Target::start);
    EXPECT_EQ(document.change_at_risk(), FileChange::unknown);
    crash_and_restore();
    EXPECT_EQ(document.change_at_risk(), FileChange::unknown);
    document.save(file, Target::start);
    EXPECT_EQ(document.change_at_risk(), FileChange::none);
}

TEST_F(LostWork, AChangeIsKnownByTheContentsThroughAnyNumberOfCrashes) {
    document.save(file, Target::start);
    const std::string saved = read_text_file(file);
    add_ball();
    save_atomically(file, saved);
    crash_and_restore();
    EXPECT_EQ(document.change_at_risk(), FileChange::none) << "written again, but the same";

    const auto written = std::filesystem::last_write_time(file);
    save_atomically(file, std::string(saved.size(), '?'));
    std::filesystem::last_write_time(file, written);
    for (int i = 0; i < 2; ++i) {
        crash_and_restore();
        EXPECT_EQ(document.change_at_risk(), FileChange::changed) << "though its size and time are as they were";
    }
    std::filesystem::remove(file);
    EXPECT_EQ(document.change_at_risk(), FileChange::none);
}

TEST_F(LostWork, AChangeMadeWhileAReloadIsAskedAboutIsStillAtRisk) {
    document.save(file, Target::start);
    edit_outside("Second");
    const Scene second = document.read_from_disk();
    edit_outside("Third");
    document.reload(second);
    EXPECT_EQ(document.change_at_risk(), FileChange::changed);
    document.reload(document.read_from_disk());
    EXPECT_EQ(document.change_at_risk(), FileChange::none);
}

TEST_F(LostWork, WhatAKillLeftHalfMadeIsClearedAway) {
    const std::filesystem::path root = state / "recovery";
    for (const char* name : {"1-1/about.json", "1-1/lock", "2-2/lock", "3-3/moment.json", "mine/about.json"}) {
        std::filesystem::create_directories((root / name).parent_path());
        save_atomically(root / name, "{}");
    }
    const std::filesystem::path draft = scratch.path() / ".carom-0123456789abcdef.tmp";
    edit_outside("Beside a draft");
    save_atomically(draft, "{");
    save_atomically(root / "1-1" / draft.filename(), "{");
    for (const auto& folder : std::filesystem::directory_iterator(root)) {
        std::filesystem::last_write_time(folder, folder.last_write_time() - std::chrono::hours(1));
    }
    std::filesystem::create_directory(root / "4-4");  // by a Carom that is about to lock it
    const FileLock running(root / "2-2/lock");

    EXPECT_TRUE(document.work_left_behind().empty());
    EXPECT_FALSE(std::filesystem::exists(root / "1-1"));
    for (const char* name : {"2-2/lock", "3-3/moment.json", "4-4", "mine/about.json"})
        EXPECT_TRUE(std::filesystem::exists(root / name)) << name;
    open_as({}, file);
    EXPECT_FALSE(std::filesystem::exists(draft));
}

}  // namespace
}  // namespace carom
