// Loading the fonts that ui/theme.hpp hands out.
#pragma once

namespace carom {

// Fills ImGui's atlas afresh, with every letter asked for so far.
void load_fonts(float scale, float density, bool with_poster_fonts);

}  // namespace carom
