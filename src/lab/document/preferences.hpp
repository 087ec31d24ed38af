// What Carom remembers about its user between runs. It lives in the user's config folder.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace carom {

struct Preferences {
    bool light_theme = false;
    double ui_scale = 0;                              // 0 follows the display
    std::map<std::string, double> layout;             // sizes of the window and its panels, and switches, by name
    std::vector<std::filesystem::path> recent_files;  // newest first

    friend bool operator==(const Preferences&, const Preferences&) = default;
};

struct LoadedPreferences {
    Preferences preferences;
    std::string problem;  // for the user, if the file was there but could not be used
};

// $CAROM_CONFIG_DIR, or "carom" in the platform's config folder. Empty if the user has no home; nothing is kept then.
std::filesystem::path config_folder();
std::filesystem::path state_folder();  // the same in the platform's state folder, for copies of unsaved work

// Never throws. A damaged file is set aside and the defaults are used.
LoadedPreferences load_preferences(const std::filesystem::path& folder);

// Never throws: returns what went wrong, or nothing. A file written by a newer Carom is left alone.
std::string save_preferences(const std::filesystem::path& folder, const Preferences& preferences);

void note_recent_file(Preferences& preferences, const std::filesystem::path& file);

}  // namespace carom
