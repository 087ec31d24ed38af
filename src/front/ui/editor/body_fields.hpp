// The sections of the Body panel. Each shows the values of `body`, the last one picked, and changes all that are
// selected.
#pragma once

#include "scene/keys.hpp"
#include "ui/workspace.hpp"

namespace carom {

// Values as they were typed, shown for as long as the body still has what they came to.
struct TypedDirections {
    Vec3 angles{0};
    Vec3 normal{0, 1, 0};
};

// The usual control for a key. `tip` stands in for its help.
void draw_body_key(Workspace& workspace, const BodyDef& body, const SceneKey<BodyDef>& key, std::string_view tip = {});

void draw_shape_fields(Workspace& workspace, const BodyDef& body);
void draw_place_fields(Workspace& workspace, const BodyDef& body, TypedDirections& typed);
void draw_motion_fields(Workspace& workspace, const BodyDef& body);
void draw_inertia_fields(Workspace& workspace, const BodyDef& body);
void draw_material_fields(Workspace& workspace, BodyId id, const BodyDef& body);
void draw_surface_fields(Workspace& workspace, const BodyDef& body);

}  // namespace carom
