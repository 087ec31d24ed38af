#pragma once

namespace carom {

// A page cannot start other programs, see the user's folders or close itself, and some keys never reach it.
#ifdef __EMSCRIPTEN__
inline constexpr bool runs_in_browser = true;
#else
inline constexpr bool runs_in_browser = false;
#endif

#ifdef _WIN32
inline constexpr bool runs_on_windows = true;
#else
inline constexpr bool runs_on_windows = false;
#endif

// What to do about it, where OpenGL is missing or too old. Windows has only version 1.1 of its own.
inline constexpr const char* opengl_advice_for_windows =
    "Install the driver from the maker of this computer's graphics chip";

}  // namespace carom
