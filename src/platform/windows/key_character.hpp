#pragma once

namespace carom {

struct HeldKeys {
    bool shift = false;
    bool alt_gr = false;
    bool caps_lock = false;
};

// The ASCII character that the key with this label gives on the user's layout, or 0 if it gives none.
char key_character(wchar_t label, HeldKeys held);

}  // namespace carom
