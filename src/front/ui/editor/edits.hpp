// The edits of edit/edits.hpp as the window makes them: it tells the user of a refusal, and keeps the result in view.
#pragma once

#include "edit/edits.hpp"
#include "edit/placing.hpp"
#include "edit/transforms.hpp"
#include "ui/workspace.hpp"

#include <functional>

namespace carom {

Viewpoint viewpoint_of(const Workspace& workspace);
std::vector<BodyDef> selected_bodies(const Workspace& workspace);
BodyDef new_body(const Workspace& workspace, ShapeKind kind);

void replace_selected(Workspace& workspace, std::span<const BodyDef> bodies, std::string_view label);
void change_selected(Workspace& workspace, std::string_view label, const std::function<void(BodyDef&)>& change);
void add_body(Workspace& workspace, ShapeKind kind);
bool add_group(Workspace& workspace, const GroupSpec& spec);  // false if nothing was added
void duplicate_selected(Workspace& workspace);
void delete_selected(Workspace& workspace);
// In place of the selected joint, force or burst, or as a new one if none is selected.
void put_selected_part(Workspace& workspace, const PartDef& part, std::string_view label);
void set_selected_down(Workspace& workspace);
void rename_body(Workspace& workspace, BodyId id, const std::string& name);
void select_all_bodies(Workspace& workspace);
void make_moment_the_start(Workspace& workspace);

}  // namespace carom
