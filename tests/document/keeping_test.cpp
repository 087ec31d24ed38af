#include "document/keeping.hpp"
#include "document/folders.hpp"
#include "scene/scene_file.hpp"

namespace carom {
namespace {

namespace fs = std::filesystem;

// A change counts once the file has held still.
bool settles_as_changed(FileWatch& watch) {
    const bool at_once = watch.changed();
    return watch.changed() || at_once;
}

TEST_F(Keeping, AFailedSaveLeavesTheWorkUnsaved) {
    add_ball();
    EXPECT_THROW(document.save(scratch.path() / "no such folder" / "a.json", Target::start), OutputError);
    EXPECT_TRUE(document.unsaved() && open_file.empty());
}

TEST_F(Keeping, AShippedLessonIsNotSavedInPlace) {
    open_file = lessons / "." / "playground.json";
    EXPECT_FALSE(document.can_save_in_place());
    open_file = scratch.path() / "scenes-of-mine" / "playground.json";
    EXPECT_TRUE(document.can_save_in_place());
}

TEST_F(Keeping, WorkIsOfferedOnlyOnceItsCaromHasGoneAndOnlyToOneOther) {
    {
        WorkCopy running(state / "recovery");
        running.keep({{.name = "Lost", .bodies = {ball_at({1, 2, 3})}}, std::nullopt, file});
        EXPECT_TRUE(document.work_left_behind().empty());
    }
    std::vector<WorkCopy> offered = document.work_left_behind();
    ASSERT_EQ(offered.size(), 1U);
    EXPECT_EQ(offered[0].title(), "Lost");
    EXPECT_TRUE(document.work_left_behind().empty());

    document.restore(offered[0], Target::start);
    EXPECT_EQ(session.body(0).state.position, Vec3(1, 2, 3));
    EXPECT_EQ(open_file, file);
    EXPECT_TRUE(document.unsaved() && document.copy_is_current());
    EXPECT_FALSE(fs::exists(offered[0].folder()));
}

TEST_F(Keeping, ARestoredMomentCanBeUndoneToItsStart) {
    WorkCopy(state / "recovery")
        .keep({{.bodies = {ball_at({0, 9, 0})}}, Scene{.bodies = {ball_at({0, 4, 0}), ball_at({}, "added")}}, {}});
    document.restore(document.work_left_behind().at(0), Target::moment);
    EXPECT_EQ(session.scene().bodies.size(), 2U);
    session.editor().undo();
    EXPECT_TRUE(session.scene().bodies == std::vector{ball_at({0, 9, 0})});
    EXPECT_TRUE(document.unsaved());
}

TEST_F(Keeping, TheCopyGoesWhenTheWorkIsSavedOrUndone) {
    add_ball();
    wait_for_copy();
    EXPECT_FALSE(fs::is_empty(state / "recovery"));
    session.editor().undo();
    document.keep_copy();
    EXPECT_TRUE(fs::is_empty(state / "recovery"));
    session.editor().redo();
    wait_for_copy();
    document.save(file, Target::start);
    EXPECT_TRUE(fs::is_empty(state / "recovery"));
}

TEST_F(Keeping, AWatchSeesEachChangeOfContentsOnce) {
    save_atomically(file, "one");
    FileWatch watch;
    watch.watch(file);
    fs::last_write_time(file, fs::last_write_time(file) - std::chrono::hours(1));
    EXPECT_FALSE(settles_as_changed(watch));
    fs::remove(file);
    EXPECT_FALSE(settles_as_changed(watch));
    save_atomically(file, "two");
    EXPECT_TRUE(settles_as_changed(watch));
    EXPECT_FALSE(settles_as_changed(watch));
}

TEST_F(Keeping, PreferencesComeBackAndTheRecentListIsShortWithNoRepeats) {
    Preferences preferences{true, 1.5, {{"left \"panel\"", 270.5}}};
    for (int i = 0; i < 30; ++i) note_recent_file(preferences, scratch.path() / std::to_string(i));
    note_recent_file(preferences, file);
    note_recent_file(preferences, scratch.path() / "." / "28");
    ASSERT_EQ(preferences.recent_files.size(), 10U);
    EXPECT_EQ(preferences.recent_files[1], file);
    EXPECT_EQ(preferences.recent_files[3], scratch.path() / "27");
    EXPECT_EQ(save_preferences(config, preferences), "");
    EXPECT_TRUE(load_preferences(config).preferences == preferences);
}

TEST_F(Keeping, DamagedPreferencesAreReportedOnceAndSetAside) {
    make_folders(config);
    for (const char* text :
         {"", "[1]", "{\"theme\": \"li", "{\"ui_scale\": -3}", "{\"recent_files\": 7}", "\xff\xfe\xfd"}) {
        save_atomically(config / "preferences.json", text);
        const LoadedPreferences loaded = load_preferences(config);
        EXPECT_NE(loaded.problem.find("preferences.json"), std::string::npos) << text;
        EXPECT_TRUE(loaded.preferences == Preferences{});
        EXPECT_EQ(fs::file_size(config / "preferences.damaged.json"), std::string_view(text).size());
        EXPECT_EQ(load_preferences(config).problem, "");
    }
}

TEST_F(Keeping, PreferencesOfANewerCaromAreLeftAloneAndAnUnwritableFolderIsNamed) {
    make_folders(config);
    save_atomically(config / "preferences.json", "{\"version\": 2}");
    EXPECT_NE(load_preferences(config).problem.find("newer"), std::string::npos);
    save_preferences(config, {});
    EXPECT_EQ(read_text_file(config / "preferences.json"), "{\"version\": 2}");
    EXPECT_NE(save_preferences(config / "preferences.json" / "inside", {}).find("inside"), std::string::npos);
}

TEST_F(Keeping, AFolderIsListedAsPeopleSort) {
    for (const char* name : {"run 10.json", "Run 2.JSON", "notes.txt", ".hidden.json", "ящик.json"}) {
        save_atomically(scratch.path() / path_from_text(name), "{}");
    }
    make_folders(scratch.path() / "zoo");
    const std::vector<std::string> scenes{".json"};
    std::vector<std::string> names;
    for (const FolderEntry& entry : list_folder(scratch.path(), scenes).entries) names.push_back(entry.name);
    EXPECT_EQ(names, (std::vector<std::string>{"zoo", "Run 2.JSON", "run 10.json", "ящик.json"}));
    EXPECT_EQ(list_folder(scratch.path(), scenes, true).entries.size(), 6U);
    EXPECT_NE(list_folder(scratch.path() / "missing", scenes).problem, "");
}

TEST(TypedPaths, AreTakenAsPeopleWriteThem) {
    const std::vector<std::string> scenes{".json"};
    EXPECT_EQ(typed_path("/a/b", " ../c.json "), "/a/c.json");
    EXPECT_EQ(typed_path("/a/b", "\"/x y/z/\""), "/x y/z");
    EXPECT_EQ(with_extension("e = 0.5", scenes), "e = 0.5.json");
    EXPECT_EQ(with_extension("a.JSON", scenes), "a.JSON");
    EXPECT_EQ(file_name_for("../Slide to roll: 5/7?"), "Slide to roll 5 7");
    EXPECT_EQ(file_name_for("..."), "scene");
}

}  // namespace
}  // namespace carom
