// The source's side of XDND, which xdotool does not speak.
#include "window/file_drag.hpp"

#include <X11/Xlib.h>
#include <poll.h>

#include <algorithm>
#include <array>
#include <memory>
#include <stdexcept>

namespace carom {
namespace {

Window shown_window(Display* display) {
    Window root = 0;
    Window parent = 0;
    Window* children = nullptr;
    unsigned count = 0;
    XQueryTree(display, DefaultRootWindow(display), &root, &parent, &children, &count);
    Window shown = 0;
    for (unsigned i = 0; i < count; ++i) {
        XWindowAttributes attributes{};
        if (XGetWindowAttributes(display, children[i], &attributes) != 0 && attributes.map_state == IsViewable)
            shown = children[i];
    }
    XFree(children);
    if (shown == 0) throw std::runtime_error("there is no window to drop a file on");
    return shown;
}

XEvent next_event_of(Display* display, int type) {
    constexpr int patience = 60'000;  // ms
    XEvent event{};
    while (XCheckTypedEvent(display, type, &event) == False) {
        pollfd connection{ConnectionNumber(display), POLLIN, 0};
        if (poll(&connection, 1, patience) == 0) throw std::runtime_error("the window did not take the dropped file");
    }
    return event;
}

}  // namespace

void drop_file_on(const std::string& display_name, const std::filesystem::path& file) {
    const std::unique_ptr<Display, int (*)(Display*)> owned(XOpenDisplay(display_name.c_str()), XCloseDisplay);
    Display* display = owned.get();
    if (display == nullptr) throw std::runtime_error("cannot open the display " + display_name);
    const Window target = shown_window(display);
    const Window source = XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
    const auto atom = [&](const char* name) { return XInternAtom(display, name, False); };
    const auto tell = [&](const char* message, const std::array<unsigned long, 4>& details) {
        XEvent event{};
        event.xclient = {.type = ClientMessage, .window = target, .message_type = atom(message), .format = 32};
        event.xclient.data.l[0] = static_cast<long>(source);
        std::ranges::copy(details, &event.xclient.data.l[1]);
        XSendEvent(display, target, False, NoEventMask, &event);
    };
    constexpr unsigned long version_5 = 5UL << 24;
    XSetSelectionOwner(display, atom("XdndSelection"), source, CurrentTime);
    tell("XdndEnter", {version_5, atom("text/uri-list")});
    tell("XdndPosition", {0, 0, CurrentTime, atom("XdndActionCopy")});
    next_event_of(display, ClientMessage);
    tell("XdndDrop", {});

    const XSelectionRequestEvent asked = next_event_of(display, SelectionRequest).xselectionrequest;
    const std::string list = "file://" + file.string() + "\r\n";
    XChangeProperty(display, asked.requestor, asked.property, asked.target, 8, PropModeReplace,
                    reinterpret_cast<const unsigned char*>(list.data()), static_cast<int>(list.size()));
    XEvent answer{};
    answer.xselection = {.type = SelectionNotify,
                         .requestor = asked.requestor,
                         .selection = asked.selection,
                         .target = asked.target,
                         .property = asked.property,
                         .time = asked.time};
    XSendEvent(display, asked.requestor, False, NoEventMask, &answer);
    next_event_of(display, ClientMessage);
}

}  // namespace carom
