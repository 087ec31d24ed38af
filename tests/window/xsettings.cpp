#include "window/xsettings.hpp"

#include <X11/Xlib.h>

#include <stdexcept>

namespace carom {

std::string xsettings_bytes(const std::map<std::string, int>& numbers, bool is_big_endian) {
    std::string bytes{is_big_endian ? '\1' : '\0', 0, 0, 0};
    const auto add_number = [&](std::size_t value, int size) {
        for (int i = 0; i < size; ++i) bytes += static_cast<char>(value >> 8 * (is_big_endian ? size - 1 - i : i));
    };
    const auto add_text = [&](const std::string& text, int length_size) {
        add_number(text.size(), length_size);
        bytes.append(text).append((4 - text.size() % 4) % 4, '\0');
    };
    const auto begin_setting = [&](char type, const std::string& name) {
        bytes.append({type, 0});
        add_text(name, 2);
        add_number(7, 4);
    };
    add_number(7, 4);
    add_number(numbers.size() + 2, 4);
    begin_setting(1, "Net/ThemeName");
    add_text("Xft/DPI", 4);
    begin_setting(2, "Paint");
    bytes.append(8, '\xff');
    for (const auto& [name, value] : numbers) {
        begin_setting(0, name);
        add_number(static_cast<std::size_t>(value), 4);
    }
    return bytes;
}

std::shared_ptr<void> publish_xsettings(const std::string& display_name, const std::string& bytes) {
    Display* const display = XOpenDisplay(display_name.c_str());
    if (display == nullptr) throw std::runtime_error("cannot open the display " + display_name);
    const Window owner = XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
    const Atom settings = XInternAtom(display, "_XSETTINGS_SETTINGS", False);
    XChangeProperty(display, owner, settings, settings, 8, PropModeReplace,
                    reinterpret_cast<const unsigned char*>(bytes.data()), static_cast<int>(bytes.size()));
    XSetSelectionOwner(display, XInternAtom(display, "_XSETTINGS_S0", False), owner, CurrentTime);
    XSync(display, False);
    return {display, XCloseDisplay};
}

}  // namespace carom
