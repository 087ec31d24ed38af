#include "platform/font_lookup.hpp"

#include "platform/environment.hpp"

#ifdef CAROM_FONTCONFIG
#include <fontconfig/fontconfig.h>
#endif

namespace carom {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> installed_fonts() {
    std::vector<fs::path> files;
#ifdef CAROM_FONTCONFIG
    const FcFontSet* const fonts = FcConfigGetFonts(nullptr, FcSetSystem);
    for (int i = 0; fonts != nullptr && i < fonts->nfont; ++i) {
        FcChar8* file = nullptr;
        if (FcPatternGetString(fonts->fonts[i], FC_FILE, 0, &file) == FcResultMatch)
            files.emplace_back(reinterpret_cast<const char*>(file));
    }
#else
    for (const fs::path& root :
         {fs::path("/usr/share/fonts"), fs::path("/usr/local/share/fonts"), home_folder() / ".local/share/fonts"}) {
        std::error_code error;
        for (fs::recursive_directory_iterator next(root, error), end; !error && next != end; next.increment(error))
            files.push_back(next->path());
    }
#endif
    return files;
}

}  // namespace

fs::path find_font_file(std::span<const std::string> names, const fs::path& own_folder) {
    std::vector<fs::path> installed;
    std::error_code unreadable;
    for (const std::string& name : names) {
        if (fs::exists(own_folder / name, unreadable)) return own_folder / name;
        if (installed.empty()) installed = installed_fonts();
        for (const fs::path& file : installed) {
            if (file.native().ends_with('/' + name)) return file;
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
