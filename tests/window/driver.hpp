// Runs the real program under an X server of its own, and uses it with real mouse and key events.
//
// Every action returns once the window has dealt with it. Anything that goes wrong throws, which fails the test, with
// the window's last status in the message. With $CAROM_SCREENSHOTS naming a folder, it also leaves a picture there.
#pragma once

#include "platform/child_process.hpp"
#include "render/lens.hpp"
#include "support/scratch_folder.hpp"

#include <functional>
#include <map>
#include <memory>

namespace carom {

// An empty value removes the variable.
using EnvironmentChanges = std::map<std::string, std::string>;

// By the test's clock, the run stands still except in pass_time(), run_until(), drag() and flick().
enum class Clock : std::uint8_t { test, wall };

class WindowDriver {
public:
    explicit WindowDriver(int width = 1280, int height = 720);
    ~WindowDriver();

    // A temporary folder. The program's settings are kept in it too, so they last from one start to the next.
    const std::filesystem::path& folder() const { return folder_; }
    std::string write_file(const std::string& name, const std::string& text) const;  // gives its path

    // Waits for the first frames.
    void start(const std::vector<std::string>& arguments = {}, Clock clock = Clock::test,
               EnvironmentChanges changes = {});
    int wait_for_exit();
    void send_signal(int signal);

    // Runs the program to its end, with these changes to its environment. Gives the exit status.
    int run_to_end(const std::vector<std::string>& arguments, const EnvironmentChanges& changes = {});
    std::string output() const;  // what the program has printed

    // The window's status (see ui/status.hpp and the parts' report functions), as of the last action or wait.
    bool has(const std::string& key) const { return status_.contains(key); }
    std::string text(const std::string& key) const;
    double number(const std::string& key) const;
    Vec3 vector(const std::string& key) const;
    void wait_until(const std::string& what, const std::function<bool()>& condition);
    void wait_for(const std::string& key, const std::string& value);

    void pass_time(double seconds);
    void run_until(const std::string& what, const std::function<bool()>& condition);

    // A widget's label, "Scene menu", "Bodies tab", "body NAME", "arrow NUMBER", "aim" or "view". Waits for it.
    Vec2 find(const std::string& name);
    bool shows(const std::string& name) const { return has("at:" + name); }

    void move(const Vec2& place);
    void press(int button = 1);
    void release(int button = 1);
    void click(const Vec2& place);
    void click(const std::string& name) { click(find(name)); }
    void drag(const Vec2& from, const Vec2& to, int button = 1);   // lets go at rest, so it throws nothing
    void flick(const Vec2& from, const Vec2& to, double seconds);  // lets go at full speed
    void scroll(int notches);                                      // positive is up
    void key(const std::string& chord);                            // xdotool's names: "ctrl+s", "space", "Return"
    void hold_key(const std::string& name, bool down);
    void type(const std::string& words);
    void drop(const std::filesystem::path& file);

    void choose(const std::string& menu, const std::string& item);  // "Scene", "Open…"
    void set_field(const std::string& name, const std::string& words);
    void drag_slider(const std::string& name, double share_of_track);

    // Runs a program, such as setxkbmap, on the window's display, and gives what it printed.
    std::string run_tool(const std::vector<std::string>& command) const;
    const std::string& display() const { return display_; }

    void screenshot(const std::filesystem::path& png) const;

private:
    EnvironmentChanges environment() const;
    void send(std::vector<std::string> events, int releases = 0);
    void add_time(std::vector<std::string>& events, double seconds) const;
    void read_status();
    [[noreturn]] void fail(const std::string& what) const;

    ScratchFolder scratch_;
    std::filesystem::path folder_ = scratch_.path();
    std::string size_;
    std::string display_;
    std::unique_ptr<ChildProcess> server_;
    std::unique_ptr<ChildProcess> program_;
    std::map<std::string, std::string> status_;
    Clock clock_ = Clock::test;
    double releases_sent_ = 0;
};

}  // namespace carom
