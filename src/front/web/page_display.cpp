// The page's canvas as the window. The page has made the OpenGL context, and SDL's window only has its size.
#include "app/display.hpp"
#include "web/page.hpp"

#include <SDL.h>

#include <cmath>

namespace carom {

Display::Display(std::optional<WindowSize> /*size*/, std::optional<WindowSize> /*last_size*/) {
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint("SDL_VIDEODRIVER", "dummy");
    if (SDL_InitSubSystem(SDL_INIT_VIDEO) == 0)
        window_ = SDL_CreateWindow("Carom", 0, 0, page_width(), page_height(), SDL_WINDOW_RESIZABLE);
    if (window_ == nullptr) throw NoWindow(SDL_GetError());
    look_at_screen();
}

Display::~Display() { SDL_QuitSubSystem(SDL_INIT_VIDEO); }  // which destroys the window

WindowSize Display::pixels() const {
    const auto scaled = [](int points) { return static_cast<int>(std::lround(points * page_density())); };
    return {scaled(size().width), scaled(size().height)};
}

// The browser paces the frames, so none of its turns is to be left out as too early.
void Display::look_at_screen() { frame_seconds_ = 1.0 / 240; }

void Display::set_title(const std::string& title) { page_set_title(title.c_str()); }

bool Display::is_fullscreen() const { return page_is_fullscreen(); }

void Display::toggle_fullscreen() { page_toggle_fullscreen(); }

}  // namespace carom
