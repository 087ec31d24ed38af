// The window on the desktop, with its OpenGL context.
#pragma once

#include <SDL_video.h>

#include <optional>
#include <stdexcept>
#include <string>

namespace carom {

struct WindowSize {
    int width = 0;
    int height = 0;
};

// Says what is missing, and which commands work without it.
class NoWindow : public std::runtime_error {
public:
    explicit NoWindow(const std::string& message) : std::runtime_error(message) {}
};

class Display {
public:
    // Without a size it takes the last one, if that fits the screen, or else one that suits it. Throws NoWindow.
    Display(std::optional<WindowSize> size, std::optional<WindowSize> last_size);
    Display(const Display&) = delete;
    Display& operator=(const Display&) = delete;
    ~Display();

    SDL_Window* window() const { return window_; }
    SDL_GLContext context() const { return context_; }

    // In the units of mouse positions.
    WindowSize size() const {
        WindowSize size;
        SDL_GetWindowSize(window_, &size.width, &size.height);
        return size;
    }

    WindowSize pixels() const;  // more than the size on a high-density screen
    double natural_scale() const { return natural_scale_; }
    double frame_seconds() const { return frame_seconds_; }
    void look_at_screen();  // again, as the window may have moved to another

    void set_title(const std::string& title);

    bool is_fullscreen() const;
    void toggle_fullscreen();

private:
    void close();

    SDL_Window* window_ = nullptr;
    SDL_GLContext context_ = nullptr;
    double natural_scale_ = 1;
    double frame_seconds_ = 1.0 / 60;
};

}  // namespace carom
