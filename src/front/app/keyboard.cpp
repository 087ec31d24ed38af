#include "app/keyboard.hpp"

namespace carom {
namespace {

bool is_latin_letter(SDL_Keycode key) { return key >= 'a' && key <= 'z'; }

bool is_place_of_letter(SDL_Scancode place) { return place >= SDL_SCANCODE_A && place <= SDL_SCANCODE_Z; }

}  // namespace

SDL_Keycode latin_key(const SDL_Keysym& key) {
    const bool is_other_script = key.sym > 0xff && (key.sym & SDLK_SCANCODE_MASK) == 0;
    if (is_other_script && is_place_of_letter(key.scancode)) return 'a' + (key.scancode - SDL_SCANCODE_A);
    if (key.scancode >= SDL_SCANCODE_1 && key.scancode <= SDL_SCANCODE_9) return '1' + (key.scancode - SDL_SCANCODE_1);
    return key.scancode == SDL_SCANCODE_0 ? '0' : key.sym;
}

SDL_Keycode sign_at_place(const SDL_Keysym& key) {
    if (is_latin_letter(key.sym)) return 0;
    switch (key.scancode) {
        case SDL_SCANCODE_LEFTBRACKET: return '[';
        case SDL_SCANCODE_RIGHTBRACKET: return ']';
        case SDL_SCANCODE_COMMA: return ',';
        case SDL_SCANCODE_PERIOD: return '.';
        case SDL_SCANCODE_MINUS: return '-';
        case SDL_SCANCODE_EQUALS: return '=';
        default: return 0;
    }
}

SDL_Keysym key_for_imgui(const SDL_Keysym& key) {
    SDL_Keysym latin = key;
    latin.sym = latin_key(key);
    if (is_latin_letter(latin.sym)) {
        latin.scancode = static_cast<SDL_Scancode>(SDL_SCANCODE_A + (latin.sym - 'a'));
    } else if (is_place_of_letter(key.scancode)) {
        latin.scancode = SDL_SCANCODE_UNKNOWN;
    }
    return latin;
}

}  // namespace carom
