// Turns images into a GIF or an MP4 by running ffmpeg, with no shell in between.
#pragma once

#include "platform/child_process.hpp"
#include "platform/file_system.hpp"
#include "platform/temporary_folder.hpp"
#include "render/image.hpp"

#include <optional>
#include <string>
#include <vector>

namespace carom {

enum class ClipFormat : std::uint8_t { gif, mp4 };

// Everything throws std::runtime_error with a message for the user if ffmpeg is missing or fails.
class ClipWriter {
public:
    ClipWriter(ClipFormat format, int width, int height, double frames_per_second);

    void add(const Image& image);

    // Call after the last image until it gives true. Each call waits only a moment.
    bool finish();

    std::string bytes() const;  // of the finished file

private:
    std::vector<std::string> h264_arguments(double pixels_per_second);
    void start(std::vector<std::string> arguments);
    std::string file(const char* name) const { return "file:" + path_text(folder_.path() / name); }
    [[noreturn]] void fail() const;

    TemporaryFolder folder_;
    std::vector<std::string> second_pass_;
    std::optional<ChildProcess> ffmpeg_;  // last, so that it is stopped before its files are removed
};

}  // namespace carom
