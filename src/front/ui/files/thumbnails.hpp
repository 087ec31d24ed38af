// Small pictures of scene files. A scene is read and run on another thread; only the drawing is done on this one.
#pragma once

#include "platform/job.hpp"
#include "render/renderer.hpp"
#include "view/palette.hpp"

#include <filesystem>
#include <map>
#include "scene/scene.hpp"

namespace carom {

inline constexpr double thumbnail_aspect = 1.6;

// As the gallery shows it: a shipped lab is its students' copy. Throws InputError.
Scene gallery_scene(const std::filesystem::path& file);

class Thumbnails {
public:
    ~Thumbnails() { frame_.abandon(); }

    // The texture, or 0 until there is one. Those asked for first in a frame are made first.
    unsigned texture(const std::filesystem::path& file, Theme theme);

    // Call at the end of a frame in which textures were asked for. True while some are still to come.
    bool work(Renderer& renderer, int width);

    void forget_changed_files();
    std::size_t count() const { return made_.size(); }

private:
    using Subject = std::pair<std::filesystem::path, Theme>;
    struct Made {
        std::unique_ptr<ImageTexture> texture;  // null for a file that cannot be read
        std::filesystem::file_time_type of_file;
    };

    std::map<Subject, Made> made_;
    std::optional<Subject> wanted_;
    Subject making_;
    Job<Frame> frame_;
};

}  // namespace carom
