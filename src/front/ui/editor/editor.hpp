// The features of the window that make and change bodies and their joints.
#pragma once

#include "ui/feature.hpp"

namespace carom {

std::unique_ptr<Feature> make_handle_tools(Workspace& workspace);
std::unique_ptr<Feature> make_part_tools(Workspace& workspace);
std::unique_ptr<Feature> make_body_list(Workspace& workspace);
std::unique_ptr<Feature> make_body_panel(Workspace& workspace);
std::unique_ptr<Feature> make_edit_menu(Workspace& workspace);

inline constexpr const char* body_panel_title = "Body";

}  // namespace carom
