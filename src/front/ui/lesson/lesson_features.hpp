// The features of the window that show a lesson, and that write one or a lab.
#pragma once

#include "ui/feature.hpp"

namespace carom {

std::unique_ptr<Feature> make_lesson_panel(Workspace& workspace);
std::unique_ptr<Feature> make_lesson_editor(Workspace& workspace);

void open_lesson_editor(Workspace& workspace);

}  // namespace carom
