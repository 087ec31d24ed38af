// The features of the window that open, keep and share scenes.
#pragma once

#include "ui/feature.hpp"

namespace carom {

std::unique_ptr<Feature> make_scene_keeper(Workspace& workspace);
std::unique_ptr<Feature> make_gallery(Workspace& workspace);
std::unique_ptr<Feature> make_picture_dialog(Workspace& workspace);
std::unique_ptr<Feature> make_file_browser(Workspace& workspace);

void open_gallery(Workspace& workspace);

// Saves the scene first, unless its file holds it as it is. Nothing follows if the user cancels.
void once_scene_is_in_a_file(Workspace& workspace, const std::function<void()>& next);

// The scene's name, or else its file's.
std::string open_scene_title(const Workspace& workspace);

template <class Kind>
Kind* find_feature(Workspace& workspace) {
    for (const std::unique_ptr<Feature>& feature : workspace.features) {
        if (auto* found = dynamic_cast<Kind*>(feature.get())) return found;
    }
    return nullptr;
}

}  // namespace carom
