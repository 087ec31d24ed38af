// The parts of the window that open, keep and share scenes.
#pragma once

#include "ui/part.hpp"

namespace carom {

std::unique_ptr<Part> make_scene_keeper(Workspace& workspace);
std::unique_ptr<Part> make_gallery(Workspace& workspace);
std::unique_ptr<Part> make_lesson_panel(Workspace& workspace);
std::unique_ptr<Part> make_picture_dialog(Workspace& workspace);
std::unique_ptr<Part> make_file_browser(Workspace& workspace);

void open_gallery(Workspace& workspace);

// The scene's name, or else its file's.
std::string open_scene_title(const Workspace& workspace);

template <class Kind>
Kind* find_part(Workspace& workspace) {
    for (const std::unique_ptr<Part>& part : workspace.parts) {
        if (auto* found = dynamic_cast<Kind*>(part.get())) return found;
    }
    return nullptr;
}

}  // namespace carom
