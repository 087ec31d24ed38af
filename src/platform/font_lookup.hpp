// Finding the fonts that are installed.
#pragma once

#include <compare>
#include <filesystem>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace carom {

struct FontSource {
    std::filesystem::path file;
    int index = 0;  // within a file that holds several fonts

    friend auto operator<=>(const FontSource&, const FontSource&) = default;
};

// The first of these files that is in `own_folder` or among the system's fonts. Empty if there is none.
std::filesystem::path find_font_file(std::span<const std::string> names, const std::filesystem::path& own_folder);

// Gives each letter to the first of the system's sans-serif fonts that has it and is usable.
std::map<FontSource, std::vector<char32_t>> fonts_for_letters(
    std::span<const char32_t> letters, const std::function<bool(const std::filesystem::path&)>& is_usable);

}  // namespace carom
