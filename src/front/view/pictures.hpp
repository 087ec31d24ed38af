// Pictures of a run as files: a still, a strobe, or a clip.
#pragma once

#include "render/renderer.hpp"
#include "session/session.hpp"
#include "view/scene_frame.hpp"

#include <filesystem>

namespace carom {

enum class PictureKind : std::uint8_t {
    still,   // PNG of the session's cursor
    strobe,  // PNG of evenly spaced moments from `begin` to `end`, laid over one another
    clip,    // GIF or MP4, by the file's ending, from `begin` to `end`
};

inline constexpr int smallest_picture_side = 16;
inline constexpr int largest_picture_side = 32768;
inline constexpr int most_picture_pixels = 16384 * 16384;
inline constexpr int largest_clip_side = 4096;
inline constexpr int most_flashes = 200;
inline constexpr int most_clip_frames = 100'000;

struct PictureRequest {
    PictureKind kind = PictureKind::still;
    std::filesystem::path path;
    int width = 1280;  // pixels
    int height = 720;
    double begin = 0;  // s of the run, which goes on if it has not come so far
    double end = 2;
    int flashes = 12;
    std::optional<double> frames_per_second;  // 25 for a GIF and 30 for an MP4 unless set
    double speed = 1;                         // of a clip; 0.25 is slow motion
    std::optional<std::uint64_t> impact;      // a still shows the impact of this number in full, with its values
    double linger = 1.5;                      // s over which the arrows of an impact fade, in a still or a clip
    std::string caption;
};

// Throws InputError, which names the cause, if the picture cannot be made: a size or a time out of range, or a file
// ending that does not suit the kind.
void check_request(const PictureRequest& request);

// Makes one picture a piece at a time, so that a window can show progress and go on answering. The file appears only
// when it is whole; destroying the job cancels it. Meanwhile the job moves the session's cursor, so leave the session
// alone; it is put back afterwards, paused.
class PictureJob {
public:
    // The look's size is not used. This and advance throw InputError, OutputError or std::runtime_error, each with a
    // message for the user.
    PictureJob(Renderer& renderer, Session& session, const Look& look, const PictureRequest& request);
    ~PictureJob();

    bool advance();           // false once the file is written
    double progress() const;  // 0 to 1

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

// The view, in points, that a picture of this size shows: lettering and arrows grow with the picture.
Vec2 picture_view_size(int width, int height);

// Moves a session's cursor towards `time`, running on past what is recorded if need be. True once it is there.
bool move_towards(Session& session, double time);

// The scene at its lesson's best moment, without legend or labels. A large scene is run for less long. It needs no
// OpenGL, so any thread may make it for draw_image.
Frame thumbnail_frame(const Scene& scene, Theme theme, int width, int height);

}  // namespace carom
