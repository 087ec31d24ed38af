#include "render/data_files.hpp"

#include "platform/environment.hpp"
#include "platform/file_system.hpp"
#include "platform/font_lookup.hpp"
#include "platform/paths.hpp"

#include <SDL_filesystem.h>
#include <SDL_stdinc.h>

#include <array>
#include <fstream>
#include <string>

namespace carom {
namespace {

namespace fs = std::filesystem;

bool is_there(const fs::path& path) {
    std::error_code unreadable;
    return fs::exists(path, unreadable);
}

fs::path find_data_folder() {
    if (fs::path chosen = path_in_environment("CAROM_DATA_DIR"); !chosen.empty()) return chosen;
    fs::path installed;
    if (char* program_folder = SDL_GetBasePath()) {
        installed = absolute_path(path_from_text(program_folder) / CAROM_DATA_FROM_PROGRAM);
        SDL_free(program_folder);
    }
    const fs::path checkout = path_from_text(CAROM_CHECKOUT);
    return is_there(installed / "shaders") || !is_there(checkout / "shaders") ? installed : checkout;
}

// DejaVu Sans is the first stand-in because it has the Greek letters and the signs of the equations.
fs::path find_font(const std::string& name) {
    const std::array<std::string, 4> files{name + ".otf", name + ".ttf", "Inter-Regular.otf", "DejaVuSans.ttf"};
    if (fs::path named = find_font_file(files, assets_folder() / "fonts"); is_outline_font(named)) return named;
    const auto any = fonts_for_letters(std::array{U'a'}, is_outline_font);
    return any.empty() ? fs::path() : any.begin()->first.file;
}

}  // namespace

const fs::path& data_folder() {
    static const fs::path folder = find_data_folder();
    return folder;
}

const fs::path& font_file(FontStyle style) {
    static const std::array files{find_font("Inter-Regular"), find_font("Inter-Medium"), find_font("Inter-SemiBold"),
                                  find_font("Inter-Italic")};
    return files.at(static_cast<std::size_t>(style));
}

bool is_outline_font(const fs::path& file) {
    std::string head(1024, '\0');  // holds the names of the font's tables
    if (!std::ifstream(file, std::ios::binary).read(head.data(), std::ssize(head))) return false;
    const auto has = [&](std::string_view table) { return head.find(table) != std::string::npos; };
    return !head.starts_with("wOF") && has("cmap") && (has("glyf") || has("CFF "));
}

}  // namespace carom
