// Words around the scene: the hint line with its notices, and messages.
#pragma once

#include "ui/shell/layout.hpp"

namespace carom {

// Says that the run is slower than asked for, or approximate.
struct RunNotice {
    std::string text;
    std::string tip;
};

std::vector<RunNotice> run_notices(const Session& session);

// From the right end of a line. Returns where they begin.
float draw_run_notices(const Workspace& workspace, const ScreenRect& line);

void draw_hint_line(const Workspace& workspace, const ScreenRect& line);

// At the bottom right of the view.
void draw_messages(Workspace& workspace, const ScreenRect& view);

}  // namespace carom
