// The window's actions as menus, as keys, and as the list that F1 shows.
#pragma once

#include "ui/feature.hpp"

namespace carom {

struct KeyPress {
    int key = 0;  // an SDL_Keycode
    bool ctrl = false;
    bool shift = false;
    bool alt = false;
    bool is_repeat = false;
    int typed_sign = 0;     // such as the [ of AltGr+8 in German
    int sign_at_place = 0;  // such as the [ that a US keyboard has where a German one has Ü
};

bool is_key(const KeyPress& press, std::string_view chord);  // as Action::key spells it

// Puts an action's key in the place of its label in braces: "Restart ({Restart})" gives "Restart (R)". A tooltip or a
// hint that names a key goes through this, and so cannot differ from the menu. It is not for users' text.
std::string with_keys(std::string_view text);

void draw_submenu(const Action& action);  // a row of a menu, which opens the action's own

class ActionList {
public:
    explicit ActionList(std::vector<Action> actions);

    void press(const KeyPress& press) const;

    void draw_menus() const;  // into the current menu bar
    static float menus_width();

    void draw_help(bool& is_open) const;

private:
    void draw_items(Menu menu) const;
    void draw_keys(std::initializer_list<Menu> menus) const;

    std::vector<Action> actions_;
};

}  // namespace carom
