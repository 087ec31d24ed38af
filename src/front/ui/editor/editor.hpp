// The parts of the window that make and change bodies.
#pragma once

#include "ui/part.hpp"

namespace carom {

std::unique_ptr<Part> make_handle_tools(Workspace& workspace);
std::unique_ptr<Part> make_body_list(Workspace& workspace);
std::unique_ptr<Part> make_body_panel(Workspace& workspace);
std::unique_ptr<Part> make_edit_menu(Workspace& workspace);

inline constexpr const char* body_panel_title = "Body";

}  // namespace carom
