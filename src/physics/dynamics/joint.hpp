// Joints. A JointDef is what a person gives, in world axes. A Joint is the same, fixed to its bodies in their own axes.
#pragma once

#include "core/ids.hpp"
#include "dynamics/body.hpp"

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace carom {

enum class JointKind : std::uint8_t { rod, rope, spring, pulley, ball, hinge, slider, weld };

inline constexpr std::array<std::string_view, 8> joint_kind_names{"rod",  "rope",  "spring", "pulley",
                                                                  "ball", "hinge", "slider", "weld"};

inline std::string_view name_of(JointKind kind) { return joint_kind_names[static_cast<std::size_t>(kind)]; }

// A rod, a rope, a spring or a pulley: it has two ends and a length.
inline bool has_ends(JointKind kind) { return kind <= JointKind::pulley; }

// All of a joint but its place on the bodies.
struct JointModel {
    JointKind kind = JointKind::rod;
    BodyId a = no_body;
    BodyId b = no_body;            // no_body is the world
    std::optional<double> length;  // m; as the bodies stand, unless given
    double e = 0;                  // of a rope's jerk
    bool wound = false;            // a rope that unwinds from a, about its own y axis
    double stiffness = 100;        // N/m
    double damping = 0;            // N·s/m
    bool push_only = false;
    Vec3 over_a{0};  // a pulley's two fixed points
    Vec3 over_b{0};
    double wheel_mass = 0;
    double from = 0;        // s
    bool on_touch = false;  // it begins when a and b first touch, in place of `from`
    std::optional<double> until;
    std::optional<bool> collide;

    bool collides() const { return collide.value_or(has_ends(kind)); }

    friend bool operator==(const JointModel&, const JointModel&) = default;
};

// Points and axes are in world axes, as the bodies stand. A point that is not given is its body's centre.
struct JointDef {
    std::string name;
    JointModel model;
    std::optional<Vec3> at_a;
    std::optional<Vec3> at_b;
    std::optional<Vec3> at;  // of a ball or a hinge. On touch, it is the point of touch unless given
    Vec3 axis{0, 0, 1};      // of a hinge or a slider; any length but zero

    friend bool operator==(const JointDef&, const JointDef&) = default;
};

// Each point is in its body's own axes, from the centre of mass. The world's axes serve for the world.
struct JointAnchors {
    Vec3 on_a{0};
    Vec3 on_b{0};
    Vec3 axis{0, 0, 1};     // a unit vector, in a's axes
    Quat rest{1, 0, 0, 0};  // b's orientation in a's axes, when the joint began
    double length = 0;      // of a pulley, both sides together; of a wound rope, the part that is off the spool
    double side_a = 0;      // the part of a pulley's rope that is on a's side
    double hand = 1;        // 1 if a wound rope leaves its spool anticlockwise about a's y axis, and −1 if clockwise

    friend bool operator==(const JointAnchors&, const JointAnchors&) = default;
};

struct Joint {
    std::string name;
    JointModel model;
    JointAnchors anchors;    // as given. JointState has them as they are now
    bool has_point = false;  // `at` was given
    bool exists = true;

    friend bool operator==(const Joint&, const Joint&) = default;
};

enum class JointPhase : std::uint8_t { waiting, holding, cut };

// What a joint does to its two bodies: forces in N and N·m, or the impulses of an impact. Each torque is about the
// joint's own point on that body. The two sides are equal and opposite, except round a pulley.
struct JointLoad {
    Vec3 force_a{0};
    Vec3 torque_a{0};
    Vec3 force_b{0};
    Vec3 torque_b{0};
    double tension = 0;  // at a, of a joint with ends; negative where a rod or a spring pushes

    friend bool operator==(const JointLoad&, const JointLoad&) = default;
};

inline constexpr std::size_t most_joint_rows = 6;

// What changes as a joint runs.
struct JointState {
    JointPhase phase = JointPhase::waiting;
    bool strained = false;             // in the last step it could not hold, as other joints or contacts contradict it
    std::uint32_t strained_steps = 0;  // so far
    JointAnchors anchors;
    double wheel_speed = 0;  // m/s of a pulley's rope towards a's side
    JointLoad load;          // at the end of the last step
    Vec3 impulse{0};         // N·s, on a: all that it has given so far, by forces and in impacts
    std::array<double, most_joint_rows> row_forces{};  // the solver's warm start

    bool holds() const { return phase == JointPhase::holding; }
};

// The states of a joint's two bodies. The world lies at rest at the origin.
struct JoinedStates {
    BodyState a;
    BodyState b;
};

JoinedStates joined_states(const JointModel& model, std::span<const BodyState> states);

inline Vec3 point_in_world(const BodyState& body, const Vec3& own) { return body.position + body.orientation * own; }

inline Vec3 point_in_body(const BodyState& body, const Vec3& point) {
    return glm::conjugate(body.orientation) * (point - body.position);
}

// Where a joint is, in world axes.
struct JointPlace {
    Vec3 point_a{0};
    Vec3 point_b{0};
    Vec3 axis{0};
    double distance = 0;  // from end to end; round a pulley, both sides together
};

JointPlace place_of(const JointModel& model, const JointAnchors& anchors, const JoinedStates& bodies);

// Why the joint cannot be made as the bodies stand, as the end of a sentence; empty if it can. Ranges are not checked.
std::string_view fault_in(const JointDef& def, const JoinedStates& bodies);

Joint fixed_to_bodies(const JointDef& def, const JoinedStates& bodies);

// The way back: a definition that gives the joint as it now is.
JointDef as_it_stands(const Joint& joint, const JointState& state, const JoinedStates& bodies);

// The state of a joint that is given at `time`. It holds at once, unless its time or touch is still to come.
JointState first_state(const Joint& joint, const JoinedStates& bodies, double time);

// Begins a joint that waited. Whatever holds a pose takes the present one, and `touch` is where the bodies met.
void begin_joint(const Joint& joint, JointState& state, const JoinedStates& bodies, const std::optional<Vec3>& touch);

// Joules in a spring that holds, and in the turning of a pulley's wheel.
double elastic_energy(const JointModel& model, const JointState& state, const JoinedStates& bodies);
inline double wheel_energy(const JointModel& model, const JointState& state) {
    return model.wheel_mass * square(state.wheel_speed) / 4;
}

// Where a rope to `point` leaves the spool that `anchors.on_a` lies on. Both are in a's axes.
Vec3 leaving_point(const JointAnchors& anchors, const Vec3& point);

}  // namespace carom
