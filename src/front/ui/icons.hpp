// Icons drawn from lines, so that they are sharp at any scale.
#pragma once

#include <imgui.h>

#include <cstdint>

namespace carom {

enum class Icon : std::uint8_t {
    play,
    pause,
    restart,
    step_back,
    step_forward,
    previous_impact,
    next_impact,
    left,
    right,
    up,
    down,
    plus,
    close,
    check,
    sphere,
    box,
    plane,
    side_view,
    top_view,
    follow,
    loop,
    frame,
    move,
    turn,
    resize,
    copy,
    trash,
    pin,
    save,
    folder,
    file,
    undo,
    redo,
    info,
    warning,
};

void draw_icon(ImDrawList& list, Icon icon, ImVec2 centre, float size, ImU32 color);

}  // namespace carom
