// What the editor does to the open scene. Each function is one step of undo. One that cannot be done changes nothing,
// and tells the user why.
#pragma once

#include "session/session.hpp"
#include "ui/editor/arrangement.hpp"
#include "ui/editor/placing.hpp"
#include "ui/workspace.hpp"

#include <functional>

namespace carom {

// What is edited is what is seen: the start at time 0, and the running moment after that.
Target edit_target(const Session& session);

std::vector<BodyDef> selected_bodies(const Workspace& workspace);
std::vector<Obstacle> obstacles_in(const Session& session, std::span<const BodyId> but_for = {});

// `bodies` take the places of the selected ones, in the selection's order.
void replace_selected(Workspace& workspace, std::span<const BodyDef> bodies, std::string_view label);
void change_selected(Workspace& workspace, std::string_view label, const std::function<void(BodyDef&)>& change);

// A sphere or a box of a size that suits the view.
BodyDef new_body(const Workspace& workspace, ShapeKind kind);

// These put the new bodies where there is room near the middle of the view, and select them.
void add_body(Workspace& workspace, ShapeKind kind);
bool add_group(Workspace& workspace, const GroupSpec& spec);
void duplicate_selected(Workspace& workspace);

void delete_selected(Workspace& workspace);
void set_selected_down(Workspace& workspace);
void rename_body(Workspace& workspace, BodyId id, const std::string& name);
void select_all_bodies(Workspace& workspace);  // but for planes

// The bodies as they are now become the start, and the run goes back to it.
void make_moment_the_start(Workspace& workspace);

// Keeps a hollow body hollow when its mass or shape has changed from those of `before`.
void carry_inertia_over(BodyModel& model, const BodyModel& before);

// Of a shell with thin walls.
Vec3 hollow_inertia(const Shape& shape, double mass);

}  // namespace carom
