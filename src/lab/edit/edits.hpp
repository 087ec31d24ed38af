// What the editor does to the open scene. Each function is one step of undo. One that cannot be done changes nothing,
// and gives the cause.
#pragma once

#include "edit/arrangement.hpp"
#include "edit/selection.hpp"
#include "scene/limits.hpp"
#include "session/session.hpp"

#include <functional>

namespace carom {

// Where the user is looking, which decides where new bodies go and how large they are.
struct Viewpoint {
    Vec3 target{0, 1, 0};
    double distance = 10;  // m from the eye to the target
    Vec3 zenith{0, 1, 0};  // the axis of the world that is upright in the view
    Vec3 right{1, 0, 0};   // the level axis of the world that runs most nearly across it
    Vec3 forward{0, 0, -1};
};

struct EditResult {
    Problem refusal;               // why nothing was changed, in words for the user
    std::optional<Bounds> added;   // around new bodies that the user should get to see
    bool changes_impacts = false;  // masses, motions or the bodies themselves are others now
};

// What is edited is what is seen: the start at time 0, and the running moment after that.
Target edit_target(const Session& session);

std::vector<BodyDef> selected_bodies(const Session& session, const Selection& selection);

// `bodies` take the places of the selected ones, in the selection's order.
EditResult replace_selected(Session& session, const Selection& selection, std::span<const BodyDef> bodies,
                            std::string_view label);
EditResult change_selected(Session& session, const Selection& selection, std::string_view label,
                           const std::function<void(BodyDef&)>& change);

// A solid body of a size that suits the view.
BodyDef new_body(const Viewpoint& view, ShapeKind kind);

// These put the new bodies where there is room near the middle of the view, and select them.
EditResult add_body(Session& session, Selection& selection, const Viewpoint& view, ShapeKind kind);
EditResult add_group(Session& session, Selection& selection, const Viewpoint& view, const GroupSpec& spec);
EditResult duplicate_selected(Session& session, Selection& selection, const Viewpoint& view);

void delete_selected(Session& session, Selection& selection);
EditResult set_selected_down(Session& session, const Selection& selection, const Vec3& zenith);
EditResult rename_body(Session& session, BodyId id, const std::string& name);
void select_all_bodies(const Session& session, Selection& selection);  // but for planes

// The bodies as they are now become the start, and the run goes back to it.
EditResult make_moment_the_start(Session& session);

}  // namespace carom
