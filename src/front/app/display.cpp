#include "app/display.hpp"

#include "app/native_desktop.hpp"
#include "platform/environment.hpp"
#include "platform/file_system.hpp"
#include "platform/system.hpp"
#include "render/data_files.hpp"
#include "render/renderer.hpp"
#include "text/numbers.hpp"

#include <SDL.h>

#include <algorithm>
#include <cmath>

namespace carom {
namespace {

constexpr WindowSize least_window{800, 500};

constexpr const char* without_display =
    "\nThese need no display:\n"
    "  carom run SCENE         simulate, and print or save the results\n"
    "  carom sweep SCENE       run it over a range of values\n"
    "  carom explain SCENE     work an impact out, term by term\n"
    "  carom check FILE        check another engine's impacts\n"
    "  carom cases             write impacts with their right answers";

constexpr const char* with_opengl = "\n  carom render SCENE      save a picture or a clip";

// With no display, SDL falls back on a driver that shows nothing, and the program would run unseen for ever.
bool shows_nothing_unasked() {
    const std::string driver = SDL_GetCurrentVideoDriver();
    const char* const asked = SDL_GetHint("SDL_VIDEODRIVER");
    return (driver == "offscreen" || driver == "dummy" || driver == "evdev") && (asked == nullptr || driver != asked);
}

bool is_video_driver(std::string_view name) { return SDL_GetCurrentVideoDriver() == name; }

double scale_of_dots(int screen) {
    float dots_per_inch = 96;
    SDL_GetDisplayDPI(screen, nullptr, &dots_per_inch, nullptr);
    return dots_per_inch / 96.0;
}

std::optional<double> chosen_scale(SDL_Window* window, int screen) {
    if (const double asked = parse_number(environment_text("GDK_SCALE")).value_or(0); asked >= 1) return asked;
    // What SDL calls the screen's dots is the user's setting on Windows, and the panel's own on X11.
    return is_video_driver("windows") ? scale_of_dots(screen) : native_scale(window);
}

// For where the system leaves scaling to the program, as X11 and Windows do.
double scale_for_screen(SDL_Window* window, int screen) {
    SDL_Rect bounds{};
    if (SDL_GetDisplayBounds(screen, &bounds) != 0) return 1;
    // A television or a projector has few dots to the inch, but is seen from far away.
    const double guess = std::max(scale_of_dots(screen), std::min(bounds.w, bounds.h) / 1080.0);
    const double wanted = chosen_scale(window, screen).value_or(guess);
    const double most = std::min(bounds.w / 1280.0, bounds.h / 720.0);
    return std::clamp(std::floor(std::min(wanted + 0.1, most) * 4) / 4, 1.0, 4.0);
}

// Other systems take the icon from the program's file or from its desktop entry.
void give_icon(SDL_Window* window) {
    if (!is_video_driver("x11")) return;
    if (SDL_Surface* const icon = SDL_LoadBMP(path_text(assets_folder() / "carom.bmp").c_str())) {
        SDL_SetWindowIcon(window, icon);
        SDL_FreeSurface(icon);
    }
}

WindowSize size_for_screen(std::optional<WindowSize> last) {
    SDL_Rect room{0, 0, 1280, 720};
    SDL_GetDisplayUsableBounds(0, &room);
    if (last && last->width <= room.w && last->height <= room.h) return *last;
    const double scale = scale_for_screen(nullptr, 0);
    const auto side = [&](int available, double least, double liked) {
        return static_cast<int>(std::min<double>(available, std::clamp(0.9 * available, least * scale, liked * scale)));
    };
    return {side(room.w, 1280, 1600), side(room.h, 720, 940)};
}

}  // namespace

Display::Display(std::optional<WindowSize> size, std::optional<WindowSize> last_size) {
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2");
    const bool has_video = SDL_InitSubSystem(SDL_INIT_VIDEO) == 0;
    if (!has_video || shows_nothing_unasked()) {
        const std::string cause = has_video ? "" : std::string(" (") + SDL_GetError() + ")";
        if (has_video) close();
        throw NoWindow("there is no display to open the window on" + cause + "." + without_display + with_opengl);
    }

    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_FLAGS, SDL_GL_CONTEXT_FORWARD_COMPATIBLE_FLAG);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
    const WindowSize wanted = size.value_or(size_for_screen(last_size));
    window_ = SDL_CreateWindow("Carom", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                               std::max(wanted.width, least_window.width), std::max(wanted.height, least_window.height),
                               SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI | SDL_WINDOW_HIDDEN);
    if (window_ != nullptr) context_ = SDL_GL_CreateContext(window_);
    if (context_ == nullptr || !load_opengl()) {
        const std::string cause = context_ == nullptr ? SDL_GetError() : "its version is older";
        const char* const advice = runs_on_windows ? opengl_advice_for_windows
                                                   : "With Mesa, LIBGL_ALWAYS_SOFTWARE=1 draws without a graphics card";
        close();
        throw NoWindow("the window needs OpenGL 3.3, which this display does not offer (" + cause + ").\n" + advice +
                       "." + without_display);
    }
    SDL_SetWindowMinimumSize(window_, least_window.width, least_window.height);
    SDL_GL_SetSwapInterval(1);
    give_icon(window_);
    ask_for_native_events();
    look_at_screen();
}

Display::~Display() { close(); }

void Display::close() {
    if (context_ != nullptr) SDL_GL_DeleteContext(context_);
    if (window_ != nullptr) SDL_DestroyWindow(window_);
    SDL_QuitSubSystem(SDL_INIT_VIDEO);
}

WindowSize Display::pixels() const {
    WindowSize size;
    SDL_GL_GetDrawableSize(window_, &size.width, &size.height);
    return size;
}

void Display::look_at_screen() {
    const int screen = std::max(0, SDL_GetWindowDisplayIndex(window_));
    natural_scale_ = pixels().width > size().width ? 1 : scale_for_screen(window_, screen);
    SDL_DisplayMode mode{};
    SDL_GetDesktopDisplayMode(screen, &mode);
    frame_seconds_ = 1.0 / (mode.refresh_rate >= 24 ? mode.refresh_rate : 60);
}

void Display::set_title(const std::string& title) {
    SDL_SetWindowTitle(window_, title.c_str());
    set_native_title(window_, title);
}

bool Display::is_fullscreen() const { return (SDL_GetWindowFlags(window_) & SDL_WINDOW_FULLSCREEN) != 0; }

void Display::toggle_fullscreen() {
    SDL_SetWindowFullscreen(window_, is_fullscreen() ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
}

}  // namespace carom
