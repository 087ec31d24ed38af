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
std::filesystem::path font_file(FontStyle style);

}  // namespace carom
