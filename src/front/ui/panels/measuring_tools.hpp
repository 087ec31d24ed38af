// Rulers and protractors under the mouse. view/frame_measures.cpp draws them.
#pragma once

#include "ui/feature.hpp"

namespace carom {

std::unique_ptr<Feature> make_measuring_tools(Workspace& workspace);

// The buttons that add them, and a row for each with its reading.
void draw_measuring_tools(Workspace& workspace);

}  // namespace carom
