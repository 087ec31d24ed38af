#include "view/clip_writer.hpp"

#include "core/assert.hpp"
#include "text/numbers.hpp"
#include "text/words.hpp"

#include <fmt/format.h>

#include <fstream>
#include <sstream>
#include <system_error>
#include <utility>

namespace carom {
namespace {

constexpr TimeLimit ffmpeg_patience{0.01};           // of one call of finish(), so that the window keeps drawing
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
    start(std::move(arguments));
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
            "a GIF or an MP4 needs ffmpeg, which is not on the PATH. Install it (on Debian or Ubuntu: "
            "sudo apt install ffmpeg), or save a PNG or a strobe picture, which need none");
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
