// Where the files that come with Carom are, from any working directory.
#pragma once

#include <cstdint>
#include <filesystem>

namespace carom {

// The folder that holds shaders/, assets/ and scenes/: $CAROM_DATA_DIR if it is set, else share/carom of the
// installation that the program is in, else the checkout that it was built from.
const std::filesystem::path& data_folder();

inline std::filesystem::path shaders_folder() { return data_folder() / "shaders"; }
inline std::filesystem::path assets_folder() { return data_folder() / "assets"; }
inline std::filesystem::path scenes_folder() { return data_folder() / "scenes"; }
inline std::filesystem::path labs_folder() { return scenes_folder() / "labs"; }
inline std::filesystem::path tracks_folder() { return scenes_folder() / "tracks"; }

enum class FontStyle : std::uint8_t { regular, medium, bold, italic };

// A file of the Inter family, or of another font if that is missing. Empty if there is none.
const std::filesystem::path& font_file(FontStyle style);

inline bool has_font() { return !font_file(FontStyle::medium).empty(); }
inline constexpr const char* no_font_cause =
    "no font was found. Install Inter or any other TrueType font (on Debian or Ubuntu: sudo apt install fonts-inter)";

// ImGui stops the program on a font that it cannot read, so only the kinds that it knows may get that far.
bool is_outline_font(const std::filesystem::path& file);

}  // namespace carom
