// Sends SDL events to the real application, and reads back what it shows.
#pragma once

#include "app/application.hpp"
#include "monkey/cage.hpp"

#include <SDL_events.h>

#include <map>

namespace carom {

// Only answer_browser() reaches the file browser. While that is open all other input is dropped, so no stray click can
// take it out of the cage.
class Hands {
public:
    Hands(Application& application, const Cage& cage) : application_(application), cage_(cage) {}

    void frame();
    void move(const Vec2& to);
    void button(int which, bool is_down);
    void click(const Vec2& at);
    void wheel(int notches);
    void hold_modifiers(int modifiers);
    void press(SDL_Keycode key, int modifiers = 0);
    void type(std::string_view text);
    void drop(const std::filesystem::path& file);
    void resize(int width, int height);

    bool browser_is_open() const { return !shown("browser folder").empty(); }
    void answer_browser(const std::filesystem::path& file);  // types only its last part; an empty path cancels

    std::string shown(const std::string& key) const;
    std::vector<std::string> controls() const;
    Vec2 place_of(const std::string& control) const;
    double width_of(const std::string& control) const;
    const Vec2& mouse() const { return mouse_; }
    std::uint64_t frames() const { return frames_; }

private:
    void send(SDL_Event event);
    Vec3 control_box(const std::string& control) const;

    Application& application_;
    const Cage& cage_;
    std::map<std::string, std::string> status_;
    Vec2 mouse_{0};
    std::uint64_t frames_ = 0;
    bool answering_ = false;
};

}  // namespace carom
