// What a desktop expects of a window: its name and icon, any keyboard, the user's scale, and a tidy end.
#include "app/desktop_scale.hpp"
#include "document/file_watch.hpp"
#include "render/data_files.hpp"
#include "support/errors.hpp"
#include "text/files.hpp"
#include "window/driver.hpp"
#include "window/xsettings.hpp"

#include <gtest/gtest.h>

#include <csignal>

namespace carom {
namespace {

constexpr const char* ball_in_space = R"({"name": "Шар é", "gravity": [0, 0, 0],
    "camera": {"target": [0, 0, 0], "distance": 6}, "bodies": [{"name": "ball", "shape": "sphere"}]})";

std::string id_of(const WindowDriver& window) {
    return std::to_string(std::stoul(window.run_tool({"xdotool", "search", "--onlyvisible", "--class", "carom"})));
}

bool has_temporary_folder(const WindowDriver& window) {
    for (const auto& entry : std::filesystem::directory_iterator(window.folder())) {
        if (entry.path().filename().string().starts_with("carom-work-")) return true;
    }
    return false;
}

// A stand-in for ffmpeg, which makes its clip only once the file "go" is there.
EnvironmentChanges with_waiting_ffmpeg(const WindowDriver& window) {
    const std::string script = window.write_file("ffmpeg", R"(#!/bin/sh
cat >/dev/null; for last; do :; done
until [ -e "$TMPDIR/go" ]; do sleep 0.02; done; echo clip >"${last#file:}")");
    std::filesystem::permissions(script, std::filesystem::perms::owner_all);
    return {{"PATH", window.folder().string() + ":" + std::getenv("PATH")}};
}

void start_clip(WindowDriver& window, const std::string& name) {
    window.key("ctrl+p");
    window.click("Clip");
    for (const char* side : {"Width", "Height"}) window.set_field(side, "64");
    window.set_field("To", "0.1");
    window.click("Save…");
    window.wait_for("text_input", "1");
    window.type(name);
    window.key("Return");
    window.wait_until("the clip to begin", [&] { return has_temporary_folder(window); });
}

TEST(Desktop, TheScaleIsReadInEitherByteOrderAndFromNoDamagedSettings) {
    for (const bool is_big_endian : {false, true}) {
        const std::string bytes = xsettings_bytes({{"Gtk/Other", 9}, {"Xft/DPI", 144 * 1024}}, is_big_endian);
        EXPECT_EQ(scale_in_xsettings(bytes), 1.5);
        for (std::size_t size = 0; size < bytes.size(); ++size) EXPECT_FALSE(scale_in_xsettings(bytes.substr(0, size)));
    }
    for (const int dots : {96, 192})
        EXPECT_EQ(scale_in_xsettings(xsettings_bytes({{"Gdk/WindowScalingFactor", 2}, {"Xft/DPI", dots * 1024}})), 2);
    EXPECT_FALSE(scale_in_xsettings(xsettings_bytes({{"Gdk/WindowScalingFactor", 1}, {"Xft/DPI", -1}})));
    EXPECT_EQ(scale_in_resources("Xft.dpix: 9\nXft.dpi:\t120\n"), 1.25);
    EXPECT_FALSE(scale_in_resources("Xft.dpi: many\n"));
}

TEST(Desktop, TheWindowHasItsTitleItsIconAndTheUsersScale) {
    WindowDriver window(1920, 1080);
    window.run_tool({"xprop", "-root", "-f", "RESOURCE_MANAGER", "8s", "-set", "RESOURCE_MANAGER", "Xft.dpi: 120"});
    window.start({window.write_file("scene.json", ball_in_space), "--paused"}, Clock::test, {{"LC_ALL", "C"}});
    EXPECT_EQ(window.number("scale"), 1.25);
    const std::string shown = window.run_tool({"env", "LC_ALL=C.UTF-8", "xprop", "-id", id_of(window), "-len", "64",
                                               "-f", "_NET_WM_ICON", "32c", "_NET_WM_NAME", "_NET_WM_ICON"});
    EXPECT_TRUE(mentions(shown, {"\"Шар é — Carom\"", "= 128, 128, "}));

    const auto settings = publish_xsettings(window.display(), xsettings_bytes({{"Xft/DPI", 144 * 1024}}));
    window.wait_for("scale", "1.5");
}

// Keys are pressed by their X11 codes, which are places on the keyboard.
TEST(Desktop, ShortcutsWorkOnOtherKeyboardsAndTextIsTakenOnlyInFields) {
    struct Layout {
        const char* name;
        const char* slower;
        const char* step;
        const char* smaller;
        const char* select_all;
    };
    WindowDriver window(800, 500);
    window.start({window.write_file("scene.json", ball_in_space), "--paused"});
    for (const Layout& layout :
         {Layout{"de", "108+17", "60", "37+61", "37+38"}, Layout{"fr", "108+14", "50+59", "37+15", "37+24"},
          Layout{"ru", "34", "61", "37+20", "37+38"}}) {
        SCOPED_TRACE(layout.name);
        window.run_tool({"setxkbmap", layout.name});
        window.wait_for("text_input", "0");
        window.key(layout.slower);
        EXPECT_EQ(window.number("speed"), 0.5);
        window.key("35");  // where a US keyboard has ]
        EXPECT_EQ(window.number("speed"), 1);
        const double time = window.number("time");
        window.key(layout.step);
        EXPECT_NEAR(window.number("time"), time + 1.0 / 60, 1e-9);
        window.key(layout.smaller);
        window.wait_for("scale", "0.75");
        window.key("37+19");  // Ctrl+0
        window.wait_for("scale", "1");

        window.click("e value");
        window.wait_for("text_input", "1");
        const std::string digit = layout.name == std::string("fr") ? "50+" : "";
        for (const std::string& keys : {digit + "18", std::string(layout.select_all), digit + "10", std::string("36")})
            window.key(keys);  // 9, all, 1, Enter
        EXPECT_EQ(window.number("e"), 1);
        window.choose("Edit", "Undo");
    }
}

TEST(Desktop, ADragEndsWhenTheFocusGoesAndTheNextOneBegins) {
    WindowDriver window(800, 500);
    window.start({window.write_file("scene.json", ball_in_space), "--paused"});
    const std::string id = id_of(window);
    window.move(window.find("body ball"));
    window.press();
    window.move(window.find("body ball") + Vec2(30, 0));
    const std::string root = window.run_tool({"xdotool", "search", "--maxdepth", "0", "--name", ""});
    window.run_tool({"xdotool", "windowfocus", root});
    window.wait_until("the button to be let go", [&] { return window.vector("mouse").z == 0; });
    const Vec3 left_at = window.vector("ball.position");

    // The real release goes to another window.
    window.run_tool({"xdotool", "windowmove", id, "700", "0", "mouseup", "1", "windowmove", id, "0", "0", "windowfocus",
                     id, "mousemove_relative", "0", "10", "mousedown", "1"});
    window.wait_until("the next press", [&] { return window.vector("mouse").z == 1; });
    EXPECT_EQ(window.vector("ball.position"), left_at);
}

TEST(Desktop, AClipGoesOnWhileMinimisedAndASignalLeavesOnlyTheUnsavedWork) {
    WindowDriver window(800, 500);
    const std::filesystem::path state = window.folder() / "state";
    EnvironmentChanges changes = with_waiting_ffmpeg(window);
    changes.insert({{"CAROM_CONFIG_DIR", ""}, {"XDG_CONFIG_HOME", window.folder()}, {"XDG_STATE_HOME", state}});
    window.start({window.write_file("scene.json", ball_in_space), "--paused"}, Clock::test, changes);
    window.key("b");
    start_clip(window, "first");
    const std::string id = id_of(window);
    window.run_tool({"xdotool", "windowunmap", id});
    window.wait_for("minimised", "1");
    window.write_file("go", "");
    window.wait_until("the clip", [&] { return std::filesystem::exists(window.folder() / "first.gif"); });
    window.run_tool({"xdotool", "windowmap", "--sync", id, "windowfocus", id});
    window.wait_for("dialog", "0");

    std::filesystem::remove(window.folder() / "go");
    start_clip(window, "second");
    window.send_signal(SIGTERM);
    EXPECT_EQ(window.wait_for_exit(), 128 + SIGTERM);
    EXPECT_FALSE(has_temporary_folder(window));
    EXPECT_TRUE(
        std::filesystem::exists(std::filesystem::directory_iterator(state / "carom/recovery")->path() / "start.json"));
}

TEST(Desktop, ASignalEndsACommandsClipAndItsFolder) {
    WindowDriver window(800, 500);
    const std::string scene = window.write_file("scene.json", ball_in_space);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        EnvironmentChanges changes = with_waiting_ffmpeg(window);
        window.write_file("ffmpeg", "#!/bin/sh\nkill -" + std::to_string(signal) + " $PPID; cat >/dev/null; sleep 60");
        EXPECT_EQ(window.run_to_end({"render", scene, "--size", "64x64", "--out", scene + ".gif"}, changes),
                  128 + signal);
        EXPECT_FALSE(has_temporary_folder(window));
    }
}

TEST(Desktop, TheFileBrowserOffersTheUsersFoldersEachOnce) {
    WindowDriver window(800, 500);
    const std::filesystem::path papers = window.folder() / "Документы";
    std::filesystem::create_directory(papers);
    window.write_file("user-dirs.dirs", "XDG_DOCUMENTS_DIR=\"$HOME/Документы\"\nXDG_DESKTOP_DIR=\"$HOME/\"\n");
    window.start({"--paused"}, Clock::test, {{"HOME", window.folder()}, {"XDG_CONFIG_HOME", window.folder()}});
    window.key("ctrl+o");
    window.wait_for("browser folder", papers.string());
    window.find("Documents");
    EXPECT_FALSE(window.shows("Desktop"));
}

TEST(Desktop, FontsAreFoundWhereverFontconfigHasThemAndMissedAloud) {
    WindowDriver window(800, 500);
    const std::string scene = window.write_file("scene.json", ball_in_space);
    const std::filesystem::path fonts = window.folder() / "type";
    const EnvironmentChanges changes{
        {"FONTCONFIG_FILE",
         window.write_file("fonts.conf", "<fontconfig><dir>" + fonts.string() + "</dir><cachedir>" +
                                             window.folder().string() + "</cachedir></fontconfig>")}};
    const auto picture = [&](const EnvironmentChanges& with) {
        const int status = window.run_to_end({"render", scene, "--size", "320x200", "--out", scene + ".png"}, with);
        return status == 0 ? file_fingerprint(scene + ".png") : "status " + std::to_string(status);
    };
    EXPECT_EQ(picture(changes), "status 2");
    EXPECT_TRUE(mentions(window.output(), {"no font was found"}));

    std::filesystem::create_directory(fonts);
    std::filesystem::copy_file(font_file(FontStyle::medium), fonts / "another name.otf");
    const std::string usual = picture({});
    EXPECT_FALSE(usual.starts_with("status"));
    EXPECT_EQ(picture(changes), usual);
}

}  // namespace
}  // namespace carom
