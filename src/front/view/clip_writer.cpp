#include "view/clip_writer.hpp"

#include "text/numbers.hpp"
#include "text/words.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <fstream>
#include <sstream>
#include <thread>
#include <utility>

extern char** environ;

namespace carom {
namespace {

std::string whole_file(const std::filesystem::path& path) {
    std::ostringstream bytes;
    bytes << std::ifstream(path, std::ios::binary).rdbuf();
    return std::move(bytes).str();
}

[[noreturn]] void fail_to(const std::string& what, int error_number) {
    throw std::runtime_error("cannot " + what + ": " + std::generic_category().message(error_number));
}

std::filesystem::path make_private_folder() {
    std::error_code error;
    const std::filesystem::path parent = std::filesystem::temp_directory_path(error);
    if (error) fail_to("find a folder for temporary files", error.value());
    std::string name = (std::filesystem::absolute(parent) / "carom-clip-XXXXXX").string();
    if (mkdtemp(name.data()) == nullptr) fail_to("make a folder in " + parent.string(), errno);
    return name;
}

}  // namespace

ClipWriter::ClipWriter(ClipFormat format, int width, int height, double frames_per_second)
    : folder_(make_private_folder()) {
    std::vector<std::string> arguments{"-f",
                                       "rawvideo",
                                       "-pixel_format",
                                       "rgb24",
                                       "-video_size",
                                       fmt::format("{}x{}", width, height),
                                       "-framerate",
                                       exact_text(frames_per_second),
                                       "-i",
                                       "pipe:0"};
    if (format == ClipFormat::mp4) {
        // Players want even sides and this kind of colour.
        arguments.insert(arguments.end(),
                         {"-vf", "scale=2*ceil(iw/2):2*ceil(ih/2):out_color_matrix=bt709", "-pix_fmt", "yuv420p",
                          "-colorspace", "bt709", "-crf", "18", "-movflags", "+faststart", "-f", "mp4", file("clip")});
    } else {
        // A GIF's colours are chosen from all its frames. In one pass, ffmpeg would hold them all in memory.
        arguments.insert(arguments.end(), {"-c:v", "ffv1", "-f", "nut", file("frames"), "-vf", "palettegen", "-c:v",
                                           "png", "-f", "image2pipe", file("colors")});
        second_pass_ = {"-i", file("frames"), "-f",        "png_pipe",
                        "-i", file("colors"), "-lavfi",    "paletteuse=dither=bayer:bayer_scale=5:diff_mode=rectangle",
                        "-f", "gif",          file("clip")};
    }
    try {
        start(std::move(arguments));
    } catch (...) {
        clean_up();
        throw;
    }
}

ClipWriter::~ClipWriter() { clean_up(); }

void ClipWriter::clean_up() {
    close_input();
    if (process_ > 0) {
        kill(process_, SIGKILL);
        while (waitpid(process_, nullptr, 0) < 0 && errno == EINTR) continue;
    }
    std::error_code left_behind;
    std::filesystem::remove_all(folder_, left_behind);
}

void ClipWriter::start(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"ffmpeg", "-nostdin", "-loglevel", "error"});
    std::vector<char*> pointers(arguments.size() + 1);
    for (std::size_t i = 0; i < arguments.size(); ++i) pointers[i] = arguments[i].data();

    // Unlike a pipe, a socket can report that its reader has gone without raising a signal.
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0) fail_to("start ffmpeg", errno);
    for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
    input_ = ends[0];

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    const std::string log = (folder_ / "log").string();
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, log.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    // In a group of its own it does not get Ctrl-C, which is ours to report.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    pid_t process = -1;
    const int failure = posix_spawnp(&process, "ffmpeg", &actions, &attributes, pointers.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);

    if (failure == ENOENT) {
        throw std::runtime_error(
            "a GIF or an MP4 needs ffmpeg, which is not on the PATH. Install it (on Debian or Ubuntu: "
            "sudo apt install ffmpeg), or save a PNG or a strobe picture, which need none");
    }
    if (failure != 0) fail_to("start ffmpeg", failure);
    process_ = process;
}

void ClipWriter::close_input() {
    if (input_ >= 0) close(std::exchange(input_, -1));
}

void ClipWriter::fail() const {
    const std::string log = whole_file(folder_ / "log").substr(0, 600);
    const std::string_view said = trim_spaces(std::string_view(log).substr(0, log.find('\n')));
    throw std::runtime_error("ffmpeg failed" + (said.empty() ? ", and did not say why" : ": " + printable(said)));
}

bool ClipWriter::has_ended(bool wait) {
    int status = 0;
    const pid_t ended = waitpid(process_, &status, wait ? 0 : WNOHANG);
    if (ended == 0 || (ended < 0 && errno == EINTR)) return false;
    process_ = -1;
    if (ended > 0 && !(WIFEXITED(status) && WEXITSTATUS(status) == 0)) fail();
    return true;
}

void ClipWriter::add(const Image& image) {
    for (std::size_t done = 0; done < image.bytes.size();) {
        const ssize_t sent = send(input_, &image.bytes[done], image.bytes.size() - done, MSG_NOSIGNAL);
        if (sent < 0 && errno == EINTR) continue;
        if (sent < 0) {
            close_input();
            has_ended(true);
            fail();
        }
        done += static_cast<std::size_t>(sent);
    }
}

bool ClipWriter::finish() {
    close_input();
    if (process_ > 0 && !has_ended(false)) {
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
        return false;
    }
    if (second_pass_.empty()) return true;
    start(std::exchange(second_pass_, {}));
    return false;
}

std::string ClipWriter::bytes() const {
    std::string clip = whole_file(folder_ / "clip");
    if (clip.empty()) fail();
    return clip;
}

}  // namespace carom
