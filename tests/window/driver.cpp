#include "window/driver.hpp"

#include "app/test_clock.hpp"
#include "window/file_drag.hpp"

#include <chrono>
#include <csignal>
#include <fstream>
#include <sstream>
#include <thread>

namespace carom {
namespace {

constexpr std::chrono::seconds longest_wait{90};

std::string whole_file(const std::filesystem::path& path) {
    std::ostringstream text;
    text << std::ifstream(path).rdbuf();
    return text.str();
}

bool comes_true(const std::function<bool()>& condition) {
    const auto deadline = std::chrono::steady_clock::now() + longest_wait;
    while (!condition()) {
        if (std::chrono::steady_clock::now() > deadline) return false;
        std::this_thread::sleep_for(std::chrono::milliseconds(8));
    }
    return true;
}

// setpriv has the program ended even if the test is killed for taking too long.
std::unique_ptr<ChildProcess> launch(const std::vector<std::string>& command, const EnvironmentChanges& changes,
                                     const std::filesystem::path& log) {
    std::vector<std::string> words{"setpriv", "--pdeathsig", "TERM", "env"};
    for (const auto& [name, value] : changes) words.push_back("--unset=" + name);
    for (const auto& [name, value] : changes) {
        if (!value.empty()) words.emplace_back(name).append("=").append(value);
    }
    words.insert(words.end(), command.begin(), command.end());
    return std::make_unique<ChildProcess>(words, ProcessOptions{.log = log});
}

std::optional<int> status_now(ChildProcess& process) { return process.wait(TimeLimit(0)); }

void add_move(std::vector<std::string>& events, const Vec2& place) {
    events.insert(events.end(),
                  {"mousemove", std::to_string(std::lround(place.x)), std::to_string(std::lround(place.y))});
}

}  // namespace

WindowDriver::WindowDriver(int width, int height) : size_(std::to_string(width) + "x" + std::to_string(height)) {
    // The server picks a free display, and prints its number on a line of its own once it is ready.
    const std::filesystem::path log = folder_ / "server.log";
    server_ = launch(std::vector<std::string>{"Xvfb", "-displayfd", "1", "-screen", "0", size_ + "x24", "-dpi", "96",
                                              "-nolisten", "tcp", "-noreset", "-r"},
                     EnvironmentChanges{}, log);
    comes_true([&] {
        std::istringstream lines(whole_file(log));
        for (std::string line; std::getline(lines, line) && !lines.eof();) {
            if (!line.empty() && line.find_first_not_of("0123456789") == std::string::npos) display_ = ":" + line;
        }
        return !display_.empty() || status_now(*server_);
    });
    if (display_.empty()) throw std::runtime_error("Xvfb did not start: " + whole_file(log));
}

WindowDriver::~WindowDriver() {
    program_.reset();
    server_->send_signal(SIGTERM);  // unlike a kill, this lets it remove its socket
    server_->wait(longest_wait);
}

EnvironmentChanges WindowDriver::environment() const {
    return {{"DISPLAY", display_},
            {"WAYLAND_DISPLAY", ""},
            {"SDL_VIDEODRIVER", "x11"},
            {"GDK_SCALE", ""},
            {"XMODIFIERS", "@im=none"},
            {"CAROM_TEST_CLOCK", clock_ == Clock::test ? "1" : ""},
            {"TMPDIR", folder_.string()},
            {"CAROM_CONFIG_DIR", (folder_ / "config").string()},
            {"CAROM_STATUS_FILE", (folder_ / "status").string()}};
}

std::string WindowDriver::write_file(const std::string& name, const std::string& text) const {
    std::ofstream(folder_ / name) << text;
    return (folder_ / name).string();
}

void WindowDriver::start(const std::vector<std::string>& arguments, Clock clock, EnvironmentChanges changes) {
    clock_ = clock;
    program_.reset();
    std::filesystem::remove(folder_ / "status");
    status_.clear();
    releases_sent_ = 0;
    std::vector<std::string> command{CAROM_PROGRAM, "--size", size_};
    command.insert(command.end(), arguments.begin(), arguments.end());
    changes.merge(environment());
    program_ = launch(command, changes, folder_ / "program.log");
    wait_until("the first frames", [&] { return has("frame") && number("frames_owed") == 0; });
    move({2, 2});
}

int WindowDriver::wait_for_exit() {
    const std::optional<int> status = program_->wait(longest_wait);
    if (!status) fail("the program did not end");
    return *status;
}

void WindowDriver::send_signal(int signal) { program_->send_signal(signal); }

int WindowDriver::run_to_end(const std::vector<std::string>& arguments, const EnvironmentChanges& changes) {
    std::vector<std::string> command{CAROM_PROGRAM};
    command.insert(command.end(), arguments.begin(), arguments.end());
    EnvironmentChanges all = changes;
    all.merge(environment());
    program_ = launch(command, all, folder_ / "program.log");
    return wait_for_exit();
}

std::string WindowDriver::output() const { return whole_file(folder_ / "program.log"); }

void WindowDriver::fail(const std::string& what) const {
    if (const char* const pictures = std::getenv("CAROM_SCREENSHOTS")) {
        screenshot(std::filesystem::path(pictures) / (folder_.filename().string() + ".png"));
    }
    std::string message = what + "\n" + output() + "The window's last status:\n";
    for (const auto& [key, value] : status_) message.append("  ").append(key).append(" = ").append(value).append("\n");
    throw std::runtime_error(message);
}

void WindowDriver::read_status() {
    std::istringstream lines(whole_file(folder_ / "status"));
    status_.clear();
    // Of two controls with one name, the later is in front.
    for (std::string key, value; std::getline(lines, key, '\t') && std::getline(lines, value);) status_[key] = value;
}

std::string WindowDriver::text(const std::string& key) const {
    if (!has(key)) fail("the status has no " + key);
    return status_.at(key);
}

double WindowDriver::number(const std::string& key) const { return std::strtod(text(key).c_str(), nullptr); }

Vec3 WindowDriver::vector(const std::string& key) const {
    Vec3 value{0};
    std::istringstream(text(key)) >> value.x >> value.y >> value.z;
    return value;
}

void WindowDriver::wait_until(const std::string& what, const std::function<bool()>& condition) {
    const bool came = comes_true([&] {
        const std::optional<int> ended = status_now(*program_);
        read_status();
        if (condition()) return true;
        if (ended) fail("the program ended with status " + std::to_string(*ended) + " before " + what);
        return false;
    });
    if (!came) fail("waited in vain for " + what);
}

void WindowDriver::wait_for(const std::string& key, const std::string& value) {
    wait_until(key + " to be " + value, [&] { return has(key) && text(key) == value; });
}

void WindowDriver::add_time(std::vector<std::string>& events, double seconds) const {
    if (clock_ == Clock::wall) fail("time cannot be passed by the wall clock");
    const long beats = std::lround(seconds / test_beat_seconds);
    events.insert(events.end(), {"click", "--repeat", std::to_string(beats), "--delay", "0", "9"});
}

void WindowDriver::pass_time(double seconds) {
    std::vector<std::string> events;
    add_time(events, seconds);
    send(events);
}

void WindowDriver::run_until(const std::string& what, const std::function<bool()>& condition) {
    constexpr int most_frames = 300;  // a minute of the run
    for (int frame = 0; !condition(); ++frame) {
        if (frame == most_frames) fail("ran in vain for " + what);
        pass_time(most_beats_in_a_frame * test_beat_seconds);
    }
}

void WindowDriver::drop(const std::filesystem::path& file) {
    drop_file_on(display_, file);
    send({});
}

Vec2 WindowDriver::find(const std::string& name) {
    wait_until("\"" + name + "\" to show", [&] { return shows(name); });
    return vector("at:" + name);
}

std::string WindowDriver::run_tool(const std::vector<std::string>& command) const {
    const std::filesystem::path log = folder_ / "tool.log";
    if (launch(command, environment(), log)->wait(longest_wait) != 0) {
        throw std::runtime_error(command.front() + " failed: " + whole_file(log));
    }
    return whole_file(log);
}

// Events arrive in order, so once the window has counted a click of a spare button, it has had all before it.
void WindowDriver::send(std::vector<std::string> events, int releases) {
    events.insert(events.begin(), "xdotool");
    events.insert(events.end(), {"mousedown", "8", "mouseup", "8"});
    run_tool(events);
    releases_sent_ += releases + 1;
    wait_until("the window to take its input", [&] {
        return status_now(*program_) == 0 || (has("button_releases") && number("button_releases") >= releases_sent_);
    });
}

void WindowDriver::move(const Vec2& place) {
    std::vector<std::string> events;
    add_move(events, place);
    send(events);
}

void WindowDriver::press(int button) { send({"mousedown", std::to_string(button)}); }

void WindowDriver::release(int button) { send({"mouseup", std::to_string(button)}, 1); }

void WindowDriver::click(const Vec2& place) {
    std::vector<std::string> events;
    add_move(events, place);
    events.insert(events.end(), {"mousedown", "1", "mouseup", "1"});
    send(events, 1);
}

void WindowDriver::drag(const Vec2& from, const Vec2& to, int button) {
    std::vector<std::string> events;
    add_move(events, from);
    events.insert(events.end(), {"mousedown", std::to_string(button)});
    add_move(events, (from + to) / 2.0);
    send(events);
    events.clear();
    add_move(events, to);
    add_time(events, 0.15);  // long enough to count as a hand at rest
    events.insert(events.end(), {"mouseup", std::to_string(button)});
    send(events, 1);
}

void WindowDriver::flick(const Vec2& from, const Vec2& to, double seconds) {
    const auto strokes = static_cast<int>(std::lround(seconds / test_beat_seconds));
    move(from);
    press();
    std::vector<std::string> events;
    for (int i = 1; i <= strokes; ++i) {
        add_time(events, test_beat_seconds);
        add_move(events, glm::mix(from, to, static_cast<double>(i) / strokes));
    }
    events.insert(events.end(), {"mouseup", "1"});
    send(events, 1);
}

void WindowDriver::scroll(int notches) {
    send({"click", "--repeat", std::to_string(std::abs(notches)), "--delay", "10", notches > 0 ? "4" : "5"});
}

void WindowDriver::key(const std::string& chord) { send({"key", chord}); }

void WindowDriver::hold_key(const std::string& name, bool down) { send({down ? "keydown" : "keyup", name}); }

void WindowDriver::type(const std::string& words) {
    run_tool({"xdotool", "type", "--", words});
    send({});
}

void WindowDriver::choose(const std::string& menu, const std::string& item) {
    click(menu + " menu");
    click(item);
}

void WindowDriver::set_field(const std::string& name, const std::string& words) {
    click(name);
    key("ctrl+a");
    type(words);
    key("Return");
}

void WindowDriver::drag_slider(const std::string& name, double share_of_track) {
    const Vec2 middle = find(name);
    const double length = vector("at:" + name).z - 14 * number("scale");
    drag(middle, middle + Vec2((share_of_track - 0.5) * length, 0));
}

void WindowDriver::screenshot(const std::filesystem::path& png) const {
    run_tool({"ffmpeg", "-y", "-nostdin", "-f", "x11grab", "-draw_mouse", "0", "-video_size", size_, "-i", display_,
              "-frames:v", "1", png.string()});
}

}  // namespace carom
