// Turns images into a GIF or an MP4 by running ffmpeg, with no shell in between.
#pragma once

#include "render/image.hpp"

#include <filesystem>
#include <string>
#include <vector>

namespace carom {

enum class ClipFormat : std::uint8_t { gif, mp4 };

// Everything throws std::runtime_error with a message for the user if ffmpeg is missing or fails.
class ClipWriter {
public:
    ClipWriter(ClipFormat format, int width, int height, double frames_per_second);
    ClipWriter(const ClipWriter&) = delete;
    ClipWriter& operator=(const ClipWriter&) = delete;
    ~ClipWriter();  // stops ffmpeg and removes its files

    void add(const Image& image);

    // Call after the last image until it gives true. Each call waits only a moment.
    bool finish();

    std::string bytes() const;  // of the finished file

private:
    void start(std::vector<std::string> arguments);
    void close_input();
    bool has_ended(bool wait);
    void clean_up();
    std::string file(const char* name) const { return "file:" + (folder_ / name).string(); }
    [[noreturn]] void fail() const;

    std::filesystem::path folder_;
    std::vector<std::string> second_pass_;
    int process_ = -1;
    int input_ = -1;
};

}  // namespace carom
