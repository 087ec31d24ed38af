#include "app/event_time.hpp"

#include <SDL.h>

#if defined(SDL_VIDEO_DRIVER_X11) && __has_include(<X11/Xlib.h>)
#define CAROM_X11
#include <SDL_syswm.h>
#endif

namespace carom {

void ask_for_native_events() {
#ifdef CAROM_X11
    SDL_EventState(SDL_SYSWMEVENT, SDL_ENABLE);
#endif
}

std::optional<double> native_mouse_time([[maybe_unused]] const SDL_Event& event) {
#ifdef CAROM_X11
    if (event.type != SDL_SYSWMEVENT || event.syswm.msg == nullptr || event.syswm.msg->subsystem != SDL_SYSWM_X11) {
        return std::nullopt;
    }
    const XEvent& native = event.syswm.msg->msg.x11.event;
    const auto seconds = [](Time milliseconds) { return static_cast<double>(milliseconds) / 1000; };
    if (native.type == MotionNotify) return seconds(native.xmotion.time);
    if (native.type == ButtonPress || native.type == ButtonRelease) return seconds(native.xbutton.time);
    if (native.type == EnterNotify || native.type == LeaveNotify) return seconds(native.xcrossing.time);
#endif
    return std::nullopt;
}

}  // namespace carom
