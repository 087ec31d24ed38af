#include "platform/windows/key_character.hpp"

#include "platform/windows/win32.hpp"

#include <array>

namespace carom {

char key_character(wchar_t label, HeldKeys held) {
    constexpr BYTE down = 0x80;
    constexpr BYTE toggled = 1;
    constexpr UINT keeps_dead_keys = 4;  // an accent that waits for its letter goes on waiting

    const SHORT found = VkKeyScanW(label);
    if (found == -1) return '\0';
    const UINT key = LOBYTE(found);
    std::array<BYTE, 256> state{};
    if (held.shift) state[VK_SHIFT] = down;
    if (held.alt_gr) state[VK_CONTROL] = state[VK_MENU] = state[VK_RMENU] = down;
    if (held.caps_lock) state[VK_CAPITAL] = toggled;
    std::array<wchar_t, 4> text{};
    const int length = ToUnicode(key, MapVirtualKeyW(key, MAPVK_VK_TO_VSC), state.data(), text.data(),
                                 static_cast<int>(text.size()), keeps_dead_keys);
    return length == 1 && text[0] >= L' ' && text[0] <= L'~' ? static_cast<char>(text[0]) : '\0';
}

}  // namespace carom
