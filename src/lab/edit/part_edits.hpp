// Making and moving joints, forces and bursts from points that are picked in a view.
#pragma once

#include "edit/edits.hpp"

namespace carom {

struct PickedPoint {
    BodyId body = no_body;  // no_body is the world
    Vec3 point{0};
};

// A point of a part that can be dragged. A tip is that of a force's arrow or of a joint's axis.
enum class Grip : std::uint8_t { a, b, over_a, over_b, at, tip };

struct PartGrip {
    Grip grip = Grip::a;
    Vec3 point{0};
    Vec3 anchor{0};  // what it is measured from: the other end, or the foot of its arrow or axis
};

struct PlacedPart {
    PartDef part;
    Problem refusal;
};

// As an edit should start from it. At the start, what the scene leaves unsaid stays so, and goes on following the
// bodies.
std::optional<PartDef> editable_part(const Session& session, std::string_view name);

// A part like `kind` from its two picked points, with numbers that suit its bodies. A force is as strong as an arrow
// from the first to the second, at `force_scale` metres a newton.
PlacedPart place_part(const Session& session, const PartDef& kind, PickedPoint first, PickedPoint second,
                      const Viewpoint& view, double force_scale);

std::vector<PartGrip> grips_of(const Session& session, const PartDef& part, double force_scale);

// An end goes to the picked body. A rope or a rod that was just as long as its span stays so.
PartDef with_grip_at(const Session& session, PartDef part, Grip grip, const PickedPoint& to, double force_scale);

// For copies of bodies, the parts that the originals have among themselves and with the world, moved by `shift`. The
// copies' ids follow on from the world's, as RunEditor::add_bodies takes them.
MechanismDef copied_parts(const Session& session, std::span<const BodyId> originals, const Vec3& shift);

}  // namespace carom
