#include "render/data_files.hpp"

#include <SDL_filesystem.h>

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace carom {
namespace {

namespace fs = std::filesystem;

fs::path from_utf8(std::string_view text) { return std::u8string(text.begin(), text.end()); }

bool is_there(const fs::path& path) {
    std::error_code unreadable;
    return fs::exists(path, unreadable);
}

fs::path find_data_folder() {
    if (const char* chosen = SDL_getenv("CAROM_DATA_DIR"); chosen && *chosen) return from_utf8(chosen);
    fs::path installed;
    if (char* program_folder = SDL_GetBasePath()) {
        installed = (from_utf8(program_folder) / CAROM_DATA_FROM_PROGRAM).lexically_normal();
        SDL_free(program_folder);
    }
    const fs::path checkout = from_utf8(CAROM_CHECKOUT);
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
    std::vector<fs::path> roots{assets_folder() / "fonts", "/usr/share/fonts", "/usr/local/share/fonts"};
    if (const char* home = SDL_getenv("HOME")) roots.push_back(from_utf8(home) / ".local/share/fonts");

    for (const std::string& file : {name + ".otf", name + ".ttf", std::string("DejaVuSans.ttf")}) {
        for (const fs::path& root : roots) {
            for (const char* folder : {"", "opentype/inter", "truetype/inter", "inter", "truetype/dejavu", "TTF"}) {
                if (is_there(root / folder / file)) return root / folder / file;
            }
        }
    }
    return {};
}

}  // namespace carom
