#include "monkey/hands.hpp"

#include "document/folders.hpp"
#include "ui/feature.hpp"

#include <SDL.h>
#include <glad/gl.h>

#include <fstream>
#include <sstream>

namespace carom {

void Hands::frame() {
    constexpr std::uint64_t frames_a_tick = 30;
    application_.frame(1.0 / 30);
    if (const GLenum error = glGetError(); error != GL_NO_ERROR)
        throw std::runtime_error("OpenGL error " + std::to_string(error));
    if (++frames_ % frames_a_tick == 0) {
        for (const auto& feature : application_.workspace().features) feature->tick();
    }
    application_.workspace().is_quitting = false;

    status_.clear();
    std::ifstream file(cage_.status_file);
    for (std::string key, value; std::getline(file, key, '\t') && std::getline(file, value);) status_[key] = value;
    if (!status_.contains("browser folder")) throw std::runtime_error("the window does not say where its browser is");
    const std::filesystem::path folder = shown("browser folder");
    if (browser_is_open() && folder != cage_.folder && !is_inside_folder(folder, cage_.folder))
        throw std::runtime_error("the file browser has left the temporary folder, for " + folder.string());
}

void Hands::send(SDL_Event event) {
    const bool lets_go = event.type == SDL_MOUSEBUTTONUP || event.type == SDL_KEYUP;
    if (browser_is_open() && !answering_ && !lets_go) return;
    SDL_PushEvent(&event);
    if (event.type == SDL_KEYUP) return;  // it can share a frame with what comes next
    do frame();
    while (application_.has_waiting_events());
}

void Hands::move(const Vec2& to) {
    if (browser_is_open() && !answering_) return;
    mouse_ = glm::clamp(to, -5000.0, 5000.0);
    send({.motion = {.type = SDL_MOUSEMOTION, .x = static_cast<int>(mouse_.x), .y = static_cast<int>(mouse_.y)}});
}

void Hands::button(int which, bool is_down) {
    send({.button = {.type = is_down ? SDL_MOUSEBUTTONDOWN : SDL_MOUSEBUTTONUP,
                     .button = static_cast<Uint8>(which),
                     .x = static_cast<int>(mouse_.x),
                     .y = static_cast<int>(mouse_.y)}});
}

void Hands::click(const Vec2& at) {
    move(at);
    button(SDL_BUTTON_LEFT, true);
    button(SDL_BUTTON_LEFT, false);
}

void Hands::wheel(int notches) { send({.wheel = {.type = SDL_MOUSEWHEEL, .y = notches}}); }

void Hands::hold_modifiers(int modifiers) {
    SDL_SetModState(static_cast<SDL_Keymod>(modifiers));
    send(
        {.key = {.type = SDL_KEYUP, .keysym = {SDL_SCANCODE_CAPSLOCK, SDLK_CAPSLOCK, static_cast<Uint16>(modifiers)}}});
}

void Hands::press(SDL_Keycode key, int modifiers) {
    SDL_SetModState(static_cast<SDL_Keymod>(modifiers));
    const SDL_Scancode code = SDL_GetScancodeFromKey(key);
    send({.key = {.type = SDL_KEYDOWN, .state = SDL_PRESSED, .keysym = {code, key, static_cast<Uint16>(modifiers)}}});
    SDL_SetModState(KMOD_NONE);
    send({.key = {.type = SDL_KEYUP, .keysym = {code, key}}});
    frame();
}

void Hands::type(std::string_view text) {
    while (!text.empty()) {
        SDL_Event event{.text = {.type = SDL_TEXTINPUT}};
        std::size_t length = std::min(text.size(), sizeof event.text.text - 1);
        while (length < text.size() && (text[length] & 0xc0) == 0x80) --length;  // keep each letter whole
        text.copy(event.text.text, length);
        text.remove_prefix(length);
        send(event);
    }
}

void Hands::drop(const std::filesystem::path& file) {
    if (!browser_is_open()) send({.drop = {.type = SDL_DROPFILE, .file = SDL_strdup(file.c_str())}});
}

void Hands::resize(int width, int height) {
    SDL_SetWindowSize(application_.window(), width, height);
    frame();
}

void Hands::answer_browser(const std::filesystem::path& file) {
    answering_ = true;
    frame();
    frame();
    if (!file.empty()) {
        // The dialog opens with the keyboard in its name field.
        press(SDLK_a, KMOD_LCTRL);
        type(file.filename().string());
        press(SDLK_RETURN);
        frame();
        if (browser_is_open() && status_.contains("at:Replace")) click(place_of("Replace"));
    }
    for (int tries = 0; tries < 3 && browser_is_open(); ++tries) press(SDLK_ESCAPE);
    answering_ = false;
}

std::string Hands::shown(const std::string& key) const {
    const auto found = status_.find(key);
    return found == status_.end() ? "" : found->second;
}

std::vector<std::string> Hands::controls() const {
    std::vector<std::string> names;
    for (const auto& [key, value] : status_) {
        if (key.starts_with("at:")) names.push_back(key.substr(3));
    }
    return names;
}

Vec3 Hands::control_box(const std::string& control) const {
    Vec3 box(0);
    std::istringstream(shown("at:" + control)) >> box.x >> box.y >> box.z;
    return box;
}

Vec2 Hands::place_of(const std::string& control) const { return Vec2(control_box(control)); }
double Hands::width_of(const std::string& control) const { return control_box(control).z; }

}  // namespace carom
