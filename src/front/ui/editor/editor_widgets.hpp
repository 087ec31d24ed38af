// Controls that several of the editor's panels show.
#pragma once

#include <functional>
#include "scene/limits.hpp"
#include "scene/presets.hpp"
#include "ui/widgets.hpp"
#include "ui/workspace.hpp"

namespace carom {

// Whether an edit now changes the scene's start or the running moment: in a few words, and as a colour.
std::string edit_target_text(const Session& session);
ImU32 edit_target_color(const Session& session);

// The same as a band across a panel, with the ways from one to the other.
void draw_edit_target(Workspace& workspace, bool on_one_line = false);

NumberSpec field_within(const Range& range, std::string_view label, std::string_view tip);

// A label at the left of a line. What follows fills the rest of it.
void lead_with_label(std::string_view text);
Edited column_field(const NumberSpec& spec, double& value);

// Draws a body's control for a key as a students' copy allows: greyed if it is locked, and only its label if hidden.
void draw_guarded(const Workspace& workspace, std::string_view key, std::string_view title,
                  const std::function<void()>& draw);

// Over the boxes of the vector fields that follow.
void draw_axis_letters();

// Null is no material: the scene's own values.
bool material_dropdown(const Material*& material, std::string_view none, float width = -1);

// The width of each of `count` controls that share the rest of the line.
float shared_width(int count);

}  // namespace carom
