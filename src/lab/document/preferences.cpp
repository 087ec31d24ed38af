#include "document/preferences.hpp"

#include "document/folders.hpp"
#include "platform/environment.hpp"
#include "text/files.hpp"
#include "text/json.hpp"
#include "text/json_writer.hpp"
#include "text/words.hpp"

#include <algorithm>

namespace carom {
namespace {

namespace fs = std::filesystem;

constexpr int preferences_version = 1;
constexpr std::size_t most_recent_files = 10;

fs::path preferences_file(const fs::path& folder) { return folder / "preferences.json"; }

JsonDocument parse_preferences(const fs::path& file) {
    return JsonDocument::parse(read_text_file(file), path_text(file));
}

bool is_from_newer_carom(const Json& root) {
    const auto version = root.expect_object().find("version");
    return version && version->whole_number() > preferences_version;
}

Preferences preferences_from(const Json& root) {
    Preferences preferences;
    if (const auto theme = root.find("theme")) {
        constexpr std::string_view themes[] = {"dark", "light"};
        preferences.light_theme = theme->word_among(themes, "theme") == 1;
    }
    if (const auto scale = root.find("ui_scale")) {
        preferences.ui_scale = scale->number();
        if (preferences.ui_scale != 0 && (preferences.ui_scale < 0.5 || preferences.ui_scale > 8)) {
            scale->fail("the scale must be from 0.5 to 8, or 0 to follow the display");
        }
    }
    if (const auto layout = root.find("layout")) {
        for (const Json entry : layout->expect_object()) preferences.layout[std::string(entry.key())] = entry.number();
    }
    if (const auto recent = root.find("recent_files")) {
        for (const Json file : recent->expect_array()) {
            if (preferences.recent_files.size() == most_recent_files) break;
            preferences.recent_files.push_back(path_from_text(file.text()));
        }
    }
    return preferences;
}

std::string preferences_text(const Preferences& preferences) {
    JsonWriter json;
    json.begin_object(JsonLayout::line_each).key("version").whole_number(preferences_version);
    json.key("theme").text(preferences.light_theme ? "light" : "dark").key("ui_scale").number(preferences.ui_scale);
    json.key("layout").begin_object(JsonLayout::line_each);
    for (const auto& [name, value] : preferences.layout) {
        if (std::isfinite(value)) json.key(name).number(value);
    }
    json.end().key("recent_files").begin_array(JsonLayout::line_each);
    for (const fs::path& file : preferences.recent_files) {
        // JSON cannot hold a name that is not Unicode.
        if (is_utf8(path_text(file))) json.text(path_text(file));
    }
    return json.end().end().take() + "\n";
}

bool holds_newer_preferences(const fs::path& file) {
    try {
        return is_from_newer_carom(parse_preferences(file).root());
    } catch (const InputError&) {
        return false;
    }
}

fs::path carom_folder_in(const fs::path& base) {
    if (fs::path chosen = path_in_environment("CAROM_CONFIG_DIR"); !chosen.empty()) return chosen;
    return base.empty() ? base : base / "carom";
}

}  // namespace

fs::path config_folder() { return carom_folder_in(user_config_folder()); }

fs::path state_folder() { return carom_folder_in(user_state_folder()); }

LoadedPreferences load_preferences(const fs::path& folder) {
    const fs::path file = preferences_file(folder);
    std::error_code ignored;
    if (folder.empty() || !fs::exists(file, ignored)) return {};
    try {
        const JsonDocument document = parse_preferences(file);
        if (!is_from_newer_carom(document.root())) return {preferences_from(document.root()), {}};
        return {{}, path_text(file) + " is from a newer Carom. It is left as it is, and the defaults are used."};
    } catch (const std::exception& error) {
        std::error_code not_moved;
        fs::rename(file, folder / "preferences.damaged.json", not_moved);
        return {{},
                std::string(error.what()) + "\nThe defaults are used" +
                    (not_moved ? "." : ", and the file is kept as preferences.damaged.json.")};
    }
}

std::string save_preferences(const fs::path& folder, const Preferences& preferences) {
    if (folder.empty()) return {};
    try {
        if (holds_newer_preferences(preferences_file(folder))) return {};
        make_own_folders(folder);
        save_atomically(preferences_file(folder), preferences_text(preferences));
        return {};
    } catch (const std::exception& error) {
        return error.what();
    }
}

void note_recent_file(Preferences& preferences, const fs::path& file) {
    const fs::path whole = whole_path(file);
    std::vector<fs::path>& recent = preferences.recent_files;
    std::erase_if(recent, [&](const fs::path& other) { return same_file(other, whole); });
    recent.insert(recent.begin(), whole);
    recent.resize(std::min(recent.size(), most_recent_files));
}

}  // namespace carom
