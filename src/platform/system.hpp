#pragma once

namespace carom {

// A page cannot start other programs, see the user's folders or close itself, and some keys never reach it.
#ifdef __EMSCRIPTEN__
inline constexpr bool runs_in_browser = true;
#else
inline constexpr bool runs_in_browser = false;
#endif

}  // namespace carom
