// The scenes of a folder, for a menu or the gallery.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace carom {

struct SceneEntry {
    std::filesystem::path path;
    std::string name;  // the file's, if the scene has none
    std::string description;
    std::string topic;
    std::optional<double> number;
    std::string error;  // why it cannot be read, if that shows without building its bodies
};

// In teaching order: by lesson number, then those without one by file name. Empty if there is no such folder.
std::vector<SceneEntry> list_scenes(const std::filesystem::path& folder);

}  // namespace carom
