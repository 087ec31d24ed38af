// The conditions that a joint puts on its bodies as they stand. Each is a row and a gap, which the row's velocity
// closes. An equality keeps its gap at zero, and a limit keeps it from falling below zero. A spring pushes on its gap
// instead.
#pragma once

#include "dynamics/constraint_row.hpp"
#include "dynamics/joint.hpp"

namespace carom {

// What a row acts between. A pulley's wheel counts as a body of half its mass, which moves along x with the rope.
enum class JointSide : std::uint8_t { a, b, wheel, world };

inline bool has_wheel(const JointModel& model) { return model.kind == JointKind::pulley && model.wheel_mass > 0; }

// How near each end may come to its pulley, or a spool to the far end of its rope. The direction of the rope would
// have no meaning there, so the body stops.
struct JointStops {
    double a = 0;
    double b = 0;
};

struct JointRow {
    RowKind kind = RowKind::equality;
    JointSide first = JointSide::a;  // the row's body a
    JointSide second = JointSide::b;
    bool is_stop = false;
    Jacobian jacobian;
    Vec3 normal{0};
    double gap = 0;          // m, or rad if the row is angular
    double span = infinity;  // m; the row's direction swings on a line of this length
};

struct JointRows {
    std::array<JointRow, most_joint_rows> rows;
    std::size_t count = 0;

    const JointRow* begin() const { return rows.data(); }
    const JointRow* end() const { return rows.data() + count; }
};

// A joint always has the same rows in the same order. Where their directions are a matter of choice, as across a hinge,
// `earlier` makes them follow on from those of a moment before. A first row that has ends carries the tension.
JointRows joint_rows(const JointModel& model, const JointAnchors& anchors, const JoinedStates& bodies,
                     const JointStops& stops, const JointRows* earlier = nullptr);

// The stops for bodies of these inner radii. They are never farther out than the bodies already are.
JointStops joint_stops(const JointModel& model, const JointAnchors& anchors, const JoinedStates& bodies,
                       double radius_a, double radius_b);

// Moves a wound rope's anchor to where the rope now leaves, and lengthens it by what has come off. The spool must have
// turned by less than half a turn since the last call.
void unwind(JointAnchors& anchors, const JoinedStates& bodies);

}  // namespace carom
