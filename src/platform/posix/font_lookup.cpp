#include "platform/font_lookup.hpp"

#include "platform/environment.hpp"

#ifdef CAROM_FONTCONFIG
#include <fontconfig/fontconfig.h>
#endif

namespace carom {

std::filesystem::path find_font_file(std::span<const std::string> names, const std::filesystem::path& own_folder) {
    std::vector<std::filesystem::path> roots{own_folder, "/usr/share/fonts", "/usr/local/share/fonts"};
    if (!home_folder().empty()) roots.push_back(home_folder() / ".local/share/fonts");
    std::error_code unreadable;
    for (const std::string& name : names) {
        for (const std::filesystem::path& root : roots) {
            for (const char* folder : {"", "opentype/inter", "truetype/inter", "inter", "truetype/dejavu", "TTF"}) {
                if (std::filesystem::exists(root / folder / name, unreadable)) return root / folder / name;
            }
        }
    }
    return {};
}

std::map<FontSource, std::vector<char32_t>> fonts_for_letters(
    [[maybe_unused]] std::span<const char32_t> letters,
    [[maybe_unused]] const std::function<bool(const std::filesystem::path&)>& is_usable) {
    std::map<FontSource, std::vector<char32_t>> found;
#ifdef CAROM_FONTCONFIG
    if (letters.empty()) return found;
    FcPattern* pattern = FcNameParse(reinterpret_cast<const FcChar8*>("sans-serif"));
    FcConfigSubstitute(nullptr, pattern, FcMatchPattern);
    FcDefaultSubstitute(pattern);
    FcResult result = FcResultMatch;
    FcFontSet* fonts = FcFontSort(nullptr, pattern, FcTrue, nullptr, &result);
    for (const char32_t letter : letters) {
        for (int i = 0; fonts != nullptr && i < fonts->nfont; ++i) {
            FcCharSet* covered = nullptr;
            FcChar8* file = nullptr;
            int index = 0;
            FcPatternGetCharSet(fonts->fonts[i], FC_CHARSET, 0, &covered);
            FcPatternGetString(fonts->fonts[i], FC_FILE, 0, &file);
            FcPatternGetInteger(fonts->fonts[i], FC_INDEX, 0, &index);
            if (covered == nullptr || file == nullptr || !FcCharSetHasChar(covered, letter)) continue;
            // The index's upper half names an instance of a variable font.
            const FontSource source{reinterpret_cast<const char*>(file), index & 0xffff};
            if (!is_usable(source.file)) continue;
            found[source].push_back(letter);
            break;
        }
    }
    if (fonts != nullptr) FcFontSetDestroy(fonts);
    FcPatternDestroy(pattern);
#endif
    return found;
}

}  // namespace carom
