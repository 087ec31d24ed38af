#include "ui/files/thumbnails.hpp"

#include "document/folders.hpp"
#include "render/data_files.hpp"
#include "scene/lab.hpp"
#include "scene/scene_file.hpp"
#include "view/pictures.hpp"

namespace carom {
namespace {

std::filesystem::file_time_type last_written(const std::filesystem::path& file) {
    std::error_code ignored;
    return std::filesystem::last_write_time(file, ignored);
}

}  // namespace

Scene gallery_scene(const std::filesystem::path& file) {
    return is_inside_folder(file, labs_folder()) ? students_copy(read_scene(file)) : read_scene(file);
}

unsigned Thumbnails::texture(const std::filesystem::path& file, Theme theme) {
    const Subject subject{file, theme};
    if (const auto found = made_.find(subject); found != made_.end()) {
        return found->second.texture ? found->second.texture->id() : 0;
    }
    if (!wanted_ && !(frame_.is_pending() && subject == making_)) wanted_ = subject;
    return 0;
}

bool Thumbnails::work(Renderer& renderer, int width) {
    const auto height = static_cast<int>(width / thumbnail_aspect);
    const bool was_busy = frame_.is_pending();
    if (frame_.is_done()) {
        Made& made = made_[making_];
        made.of_file = last_written(making_.first);
        try {
            made.texture = std::make_unique<ImageTexture>(draw_image(renderer, frame_.take(), width, height));
        } catch (const std::exception&) {
            made.texture.reset();  // opening the scene will say what is wrong with it
        }
    }
    if (wanted_ && !frame_.is_pending()) {
        making_ = *wanted_;
        frame_.start([subject = making_, width, height] {
            return thumbnail_frame(gallery_scene(subject.first), subject.second, width, height);
        });
    }
    wanted_.reset();
    return was_busy || frame_.is_pending();
}

void Thumbnails::forget_changed_files() {
    std::erase_if(made_, [](const auto& entry) { return entry.second.of_file != last_written(entry.first.first); });
}

}  // namespace carom
