#pragma once

#include "render/frame.hpp"
#include "render/marks.hpp"

namespace carom {

// Adds a frame's lines, arrows, dots, labels, cards, legend and caption.
void lay_out_overlay(const Frame& frame, MarkList& marks);

// A depth in metres as the depth buffer has it, from −1 to 1.
double buffer_depth(const Lens& lens, double depth);

}  // namespace carom
