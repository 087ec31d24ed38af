#include "view/clip_writer.hpp"

#include "core/assert.hpp"
#include "platform/system.hpp"
#include "text/numbers.hpp"
#include "text/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <sstream>
#include <system_error>
#include <utility>

namespace carom {
namespace {

constexpr TimeLimit ffmpeg_patience{0.01};  // of one call of finish(), so that the window keeps drawing
constexpr TimeLimit longest_listing{30};
constexpr std::size_t longest_ffmpeg_message = 600;  // bytes; more would not fit a dialog

std::string whole_file(const std::filesystem::path& path) {
    std::ostringstream bytes;
    bytes << std::ifstream(path, std::ios::binary).rdbuf();
    return std::move(bytes).str();
}

}  // namespace

ClipWriter::ClipWriter(ClipFormat format, int width, int height, double frames_per_second) {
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
        const std::vector<std::string> encoder = h264_arguments(frames_per_second * width * height);
        arguments.insert(arguments.end(), encoder.begin(), encoder.end());
        // Players want even sides and this kind of colour.
        arguments.insert(arguments.end(),
                         {"-vf", "scale=2*ceil(iw/2):2*ceil(ih/2):out_color_matrix=bt709", "-pix_fmt", "yuv420p",
                          "-colorspace", "bt709", "-movflags", "+faststart", "-f", "mp4", file("clip")});
    } else {
        // A GIF's colours are chosen from all its frames. In one pass, ffmpeg would hold them all in memory.
        arguments.insert(arguments.end(), {"-c:v", "ffv1", "-f", "nut", file("frames"), "-vf", "palettegen", "-c:v",
                                           "png", "-f", "image2pipe", file("colors")});
        second_pass_ = {"-i", file("frames"), "-f",        "png_pipe",
                        "-i", file("colors"), "-lavfi",    "paletteuse=dither=bayer:bayer_scale=5:diff_mode=rectangle",
                        "-f", "gif",          file("clip")};
    }
    start(std::move(arguments));
}

// Left to choose, an ffmpeg without H.264 takes MPEG-4 part 2, which browsers cannot play.
std::vector<std::string> ClipWriter::h264_arguments(double pixels_per_second) {
    start({"-encoders"});
    if (ffmpeg_->wait(longest_listing) != 0) fail();
    const std::string encoders = whole_file(folder_.path() / "log");
    const auto has = [&](std::string_view name) { return encoders.find(fmt::format(" {} ", name)) != encoders.npos; };
    if (has("libx264")) return {"-c:v", "libx264", "-crf", "18"};
    if (has("libopenh264"))
        return {"-c:v", "libopenh264", "-b:v", fmt::format("{:.0f}", std::clamp(pixels_per_second / 4, 1e6, 1e8))};
    throw std::runtime_error(
        "this ffmpeg has no H.264 encoder (libx264 or libopenh264), so browsers could not play its MP4. Install one "
        "that has, or save a GIF");
}

void ClipWriter::start(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"ffmpeg", "-nostdin", "-loglevel", "error"});
    try {
        ffmpeg_.emplace(std::move(arguments), ProcessOptions{.log = folder_.path() / "log"});
    } catch (const std::system_error& error) {
        if (error.code() != std::errc::no_such_file_or_directory) {
            throw std::runtime_error("cannot start ffmpeg: " + error.code().message());
        }
        throw std::runtime_error(
            fmt::format("a GIF or an MP4 needs ffmpeg, which is not on the PATH. Install it ({}), or save a PNG or a "
                        "strobe picture, which need none",
                        runs_on_windows ? "winget install Gyan.FFmpeg, or put ffmpeg.exe beside carom.exe"
                                        : "on Debian or Ubuntu: sudo apt install ffmpeg"));
    }
}

void ClipWriter::fail() const {
    const std::string log = whole_file(folder_.path() / "log").substr(0, longest_ffmpeg_message);
    const std::string_view said = trim_spaces(std::string_view(log).substr(0, log.find('\n')));
    throw std::runtime_error("ffmpeg failed" + (said.empty() ? ", and did not say why" : ": " + printable(said)));
}

void ClipWriter::add(const Image& image) {
    CAROM_ASSERT(ffmpeg_.has_value());
    if (ffmpeg_->write({reinterpret_cast<const char*>(image.bytes.data()), image.bytes.size()}) == Transfer::done)
        return;
    ffmpeg_->wait();  // for its log to be whole
    fail();
}

bool ClipWriter::finish() {
    CAROM_ASSERT(ffmpeg_.has_value());
    ffmpeg_->close_input();
    const std::optional<int> status = ffmpeg_->wait(ffmpeg_patience);
    if (!status) return false;
    if (*status != 0) fail();
    if (second_pass_.empty()) return true;
    start(std::exchange(second_pass_, {}));
    return false;
}

std::string ClipWriter::bytes() const {
    std::string clip = whole_file(folder_.path() / "clip");
    if (clip.empty()) fail();
    return clip;
}

}  // namespace carom
