#include "app/native_desktop.hpp"

#include <SDL.h>

#if defined(SDL_VIDEO_DRIVER_X11) && defined(CAROM_XLIB)

#include "app/desktop_scale.hpp"

#include <SDL_syswm.h>
#include <X11/Xutil.h>

#include <memory>
#include <string_view>

namespace carom {
namespace {

const XEvent* x11_event(const SDL_Event& event) {
    if (event.type != SDL_SYSWMEVENT || event.syswm.msg == nullptr) return nullptr;
    return event.syswm.msg->subsystem == SDL_SYSWM_X11 ? &event.syswm.msg->msg.x11.event : nullptr;
}

struct X11Window {
    Display* display = nullptr;  // null if the window is of another system
    Window id = 0;
};

X11Window x11_window(SDL_Window* window) {
    SDL_SysWMinfo info{};
    SDL_VERSION(&info.version)
    if (window == nullptr || !SDL_GetWindowWMInfo(window, &info) || info.subsystem != SDL_SYSWM_X11) return {};
    return {info.info.x11.display, info.info.x11.window};
}

std::string property_bytes(Display* display, Window owner, const char* name) {
    constexpr long most_words = 1 << 18;
    Atom type = 0;
    int bits = 0;
    unsigned long count = 0;
    unsigned long left = 0;
    unsigned char* data = nullptr;
    // The owner may have gone since it was found, and Xlib ends the program on any error.
    XSync(display, False);
    const XErrorHandler usual = XSetErrorHandler([](Display*, XErrorEvent*) { return 0; });
    XGetWindowProperty(display, owner, XInternAtom(display, name, False), 0, most_words, False, AnyPropertyType, &type,
                       &bits, &count, &left, &data);
    XSetErrorHandler(usual);
    const std::unique_ptr<unsigned char, int (*)(void*)> owned(data, XFree);
    return data != nullptr && bits == 8 ? std::string(reinterpret_cast<const char*>(data), count) : std::string();
}

std::optional<double> scale_of_display(Display* display) {
    const std::string selection = "_XSETTINGS_S" + std::to_string(XDefaultScreen(display));
    if (const Window manager = XGetSelectionOwner(display, XInternAtom(display, selection.c_str(), False))) {
        if (const auto scale = scale_in_xsettings(property_bytes(display, manager, "_XSETTINGS_SETTINGS")))
            return scale;
    }
    return scale_in_resources(property_bytes(display, XRootWindow(display, 0), "RESOURCE_MANAGER"));
}

}  // namespace

void ask_for_native_events() { SDL_EventState(SDL_SYSWMEVENT, SDL_ENABLE); }

std::optional<double> native_mouse_time(const SDL_Event& event) {
    const XEvent* const native = x11_event(event);
    if (native == nullptr) return std::nullopt;
    const auto seconds = [](Time milliseconds) { return static_cast<double>(milliseconds) / 1000; };
    if (native->type == MotionNotify) return seconds(native->xmotion.time);
    if (native->xany.send_event) return std::nullopt;  // not stamped by the server
    if (native->type == ButtonPress || native->type == ButtonRelease) return seconds(native->xbutton.time);
    if (native->type == EnterNotify || native->type == LeaveNotify) return seconds(native->xcrossing.time);
    return std::nullopt;
}

std::optional<char> native_key_character(const SDL_Event& event) {
    const XEvent* const native = x11_event(event);
    if (native == nullptr || native->type != KeyPress) return std::nullopt;
    XKeyEvent key = native->xkey;
    KeySym symbol = 0;
    char unused = 0;
    XLookupString(&key, &unused, 1, &symbol, nullptr);
    return symbol >= ' ' && symbol <= '~' ? static_cast<char>(symbol) : '\0';
}

void set_native_title(SDL_Window* window, const std::string& title) {
    const auto [display, id] = x11_window(window);
    if (display == nullptr) return;
    for (const char* name : {"_NET_WM_NAME", "WM_NAME"}) {
        XChangeProperty(display, id, XInternAtom(display, name, False), XInternAtom(display, "UTF8_STRING", False), 8,
                        PropModeReplace, reinterpret_cast<const unsigned char*>(title.data()),
                        static_cast<int>(title.size()));
    }
    XFlush(display);
}

void release_native_buttons(SDL_Window* window) {
    const auto [display, id] = x11_window(window);
    if (display == nullptr) return;
    // X11 and SDL number the left, middle and right buttons alike.
    for (const unsigned button : {Button1, Button2, Button3}) {
        if ((SDL_GetMouseState(nullptr, nullptr) & SDL_BUTTON(button)) == 0) continue;
        XEvent release{};
        release.xbutton = {.type = ButtonRelease, .display = display, .window = id, .button = button};
        XSendEvent(display, id, False, NoEventMask, &release);
    }
    XFlush(display);
}

std::optional<double> native_scale(SDL_Window* window) {
    if (std::string_view(SDL_GetCurrentVideoDriver()) != "x11") return std::nullopt;
    if (Display* const display = x11_window(window).display) return scale_of_display(display);
    const std::unique_ptr<Display, int (*)(Display*)> own(XOpenDisplay(nullptr), XCloseDisplay);
    return own ? scale_of_display(own.get()) : std::nullopt;
}

}  // namespace carom

#else

#ifdef _WIN32
#include "platform/windows/key_character.hpp"
#endif

namespace carom {

std::optional<char> native_key_character([[maybe_unused]] const SDL_Event& event) {
#ifdef _WIN32
    if (event.type == SDL_KEYDOWN && (event.key.keysym.sym & SDLK_SCANCODE_MASK) == 0) {
        const auto holds = [&](int keys) { return (event.key.keysym.mod & keys) != 0; };
        return key_character(static_cast<wchar_t>(event.key.keysym.sym),
                             {.shift = holds(KMOD_SHIFT), .alt_gr = holds(KMOD_RALT), .caps_lock = holds(KMOD_CAPS)});
    }
#endif
    return std::nullopt;
}

void ask_for_native_events() {}
std::optional<double> native_mouse_time(const SDL_Event& /*event*/) { return std::nullopt; }
void set_native_title(SDL_Window* /*window*/, const std::string& /*title*/) {}
void release_native_buttons(SDL_Window* /*window*/) {}
std::optional<double> native_scale(SDL_Window* /*window*/) { return std::nullopt; }

}  // namespace carom

#endif
