// The user's folders, by the XDG specifications.
#include "platform/environment.hpp"

#include <array>
#include <fstream>

namespace carom {
namespace {

namespace fs = std::filesystem;

// A relative path is to be ignored, which also keeps us out of the working directory.
fs::path base_folder(const char* variable, const char* usual) {
    fs::path folder = path_in_environment(variable);
    if (!folder.is_absolute()) folder = home_folder() / usual;
    return folder.is_absolute() ? folder : fs::path();
}

// From the text after the opening quote of "$HOME/name" or "/whole/path". Empty if it is neither.
fs::path folder_in_quotes(std::string_view text) {
    constexpr std::string_view home = "$HOME";
    std::string folder;
    if (text.starts_with(home)) {
        folder = home_folder().string();
        text.remove_prefix(home.size());
        if (folder.empty() || !(text.starts_with('/') || text.starts_with('"'))) return {};
    }
    for (std::size_t i = 0; i < text.size() && text[i] != '"'; ++i) {
        if (text[i] == '\\' && i + 1 < text.size()) ++i;
        folder += text[i];
    }
    return folder.starts_with('/') ? folder : "";
}

}  // namespace

fs::path home_folder() { return path_in_environment("HOME"); }

fs::path user_config_folder() { return base_folder("XDG_CONFIG_HOME", ".config"); }

fs::path user_state_folder() { return base_folder("XDG_STATE_HOME", ".local/state"); }

fs::path user_folder(UserFolder which) {
    constexpr std::array<std::pair<std::string_view, const char*>, 3> known{{{"XDG_DESKTOP_DIR=\"", "Desktop"},
                                                                             {"XDG_DOCUMENTS_DIR=\"", "Documents"},
                                                                             {"XDG_DOWNLOAD_DIR=\"", "Downloads"}}};
    const auto [opening, usual] = known.at(static_cast<std::size_t>(which));
    fs::path found = home_folder().empty() ? fs::path() : home_folder() / usual;
    if (user_config_folder().empty()) return found;
    std::ifstream lines(user_config_folder() / "user-dirs.dirs");
    for (std::string line; std::getline(lines >> std::ws, line);) {
        if (!line.starts_with(opening)) continue;
        if (fs::path named = folder_in_quotes(line.substr(opening.size())); !named.empty()) found = std::move(named);
    }
    return found;
}

}  // namespace carom
