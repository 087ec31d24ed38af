#include "render/data_files.hpp"

#include "platform/environment.hpp"
#include "platform/file_system.hpp"
#include "platform/font_lookup.hpp"

#include <SDL_filesystem.h>
#include <SDL_stdinc.h>

#include <array>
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
        installed = (path_from_text(program_folder) / CAROM_DATA_FROM_PROGRAM).lexically_normal();
        SDL_free(program_folder);
    }
    const fs::path checkout = path_from_text(CAROM_CHECKOUT);
    return is_there(installed / "shaders") || !is_there(checkout / "shaders") ? installed : checkout;
}

}  // namespace

const fs::path& data_folder() {
    static const fs::path folder = find_data_folder();
    return folder;
}

fs::path font_file(FontStyle style) {
    constexpr std::array names{"Inter-Regular", "Inter-Medium", "Inter-SemiBold", "Inter-Italic"};
    const std::string name = names.at(static_cast<std::size_t>(style));
    const std::array<std::string, 3> files{name + ".otf", name + ".ttf", "DejaVuSans.ttf"};
    return find_font_file(files, assets_folder() / "fonts");
}

}  // namespace carom
