// Carom's physics as a library: convex shapes and planes under one contact law.
//
// Units are SI, axes are right-handed, and vectors are in world axes. Anything out of range throws
// std::invalid_argument, which names the value, and changes nothing. This header needs C++17.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <vector>

namespace carom::physics {

struct Vector {
    double x = 0;
    double y = 0;
    double z = 0;
};

// Any length but 0 is scaled to 1.
struct Quaternion {
    double w = 1;
    double x = 0;
    double y = 0;
    double z = 0;
};

inline constexpr double unlimited = std::numeric_limits<double>::infinity();

// The numbers of the contact law.
struct Contact {
    double e = 0.5;                   // restitution, 0 to 1
    double f = 0;                     // share of the slip kept, −1 to 1: 1 slides freely, 0 grips
    double mu = 0.5;                  // Coulomb's limit; may be unlimited
    std::optional<double> mu_static;  // the limit while a lasting contact holds; at least mu
    double rolling = 0;               // a rolling ball slows by this times g
};

// A body's own numbers win over the world's. Where both bodies set one, the deader and more slippery wins.
struct Surface {
    std::optional<double> e;
    std::optional<double> f;
    std::optional<double> mu;
    std::optional<double> mu_static;
    std::optional<double> rolling;
};

// How an impact is worked out. Under the last three, f = 1 still means no friction, and any other f has no effect.
enum class Law {
    newton,   // they part at e times the speed at which they met
    poisson,  // follows the slip; the impulse while parting is e times that while closing
    stronge,  // follows the slip; the normal force gives back e² of the work that it absorbed
    elastic,  // follows the squeeze itself, from the bodies' stiffness
};

struct Settings {
    Vector gravity{0, -9.81, 0};
    bool rotation = true;  // off treats every inverse inertia and angular velocity as zero
    Contact contact;
    double time_step = 1.0 / 60;
    double rest_speed = 0.1;  // closing more slowly is lasting contact, not an impact
    bool sleep = true;        // whether bodies at rest may be skipped
    Law law = Law::newton;
};

struct State {
    Vector position;
    Quaternion orientation;
    Vector velocity;
    Vector angular_velocity;
};

enum class Shape { sphere, box, plane, cylinder, capsule, wedge, hull };

struct Body {
    Shape shape = Shape::sphere;
    double radius = 0.5;     // of a sphere, a cylinder or a capsule
    Vector size{1, 1, 1};    // of a box or a wedge: its full edge lengths
    Vector normal{0, 1, 0};  // of a plane, which is endless, static, and solid behind
    bool is_static = false;
    double mass = 1;
    std::optional<Vector> inertia;  // principal moments about the body's own axes; those of the solid unless set
    Surface surface;
    State state;
    double length = 1;           // of a cylinder, or between the centres of a capsule's caps, along its own y axis
    double inner_radius = 0;     // makes a cylinder a tube, for its inertia only
    std::vector<Vector> points;  // of a hull: 4 to 256, which are moved so that its centre of mass is at its position
    Vector shape_offset;         // of the shape's own centre from the centre of mass, in the body's axes
    double young = 3e9;          // Pa; these two are for the elastic law
    double poisson_ratio = 0.35;
    bool driven = false;      // it keeps its velocity and spin whatever touches it
    Vector surface_velocity;  // of a static body: a belt
};

Body sphere(double radius, double mass = 1, const Vector& position = {});
Body box(const Vector& size, double mass = 1, const Vector& position = {});
Body cylinder(double radius, double length, double mass = 1, const Vector& position = {});
Body capsule(double radius, double length, double mass = 1, const Vector& position = {});
Body wedge(const Vector& size, double mass = 1, const Vector& position = {});  // its slope falls towards +x
Body hull(const std::vector<Vector>& points, double mass = 1, const Vector& position = {});
Body plane(const Vector& normal = {0, 1, 0}, const Vector& point = {});

// Bodies are numbered from 0 in the order that they are added. A number is never used twice.
using BodyId = std::uint32_t;

// Joints, forces and bursts are each numbered in the same way.
using JointId = std::uint32_t;
using ForceId = std::uint32_t;

enum class JointKind { rod, rope, spring, pulley, ball, hinge, slider, weld };

// Points and axes are in world axes, as the bodies stand when it is added. A kind ignores the fields that it has not.
struct Joint {
    JointKind kind = JointKind::rod;
    BodyId a = 0;
    std::optional<BodyId> b;     // the world unless set
    std::optional<Vector> at_a;  // the ends of a rod, rope, spring or pulley: the centres unless set
    std::optional<Vector> at_b;
    std::optional<double> length;  // as the bodies stand unless set
    double e = 0;                  // of a rope's jerk
    bool wound = false;            // the rope unwinds from a, about its own y axis
    double stiffness = 100;
    double damping = 0;
    bool push_only = false;
    Vector over_a;  // a pulley's two fixed points
    Vector over_b;
    double wheel_mass = 0;
    std::optional<Vector> at;  // of a ball or a hinge
    Vector axis{0, 0, 1};      // of a hinge or a slider
    double from = 0;
    bool on_touch = false;  // it begins when a and b first touch, in place of their bounce
    std::optional<double> until;
    std::optional<bool> collide;  // true for the first four kinds unless set
};

// What a joint does to its body a at the end of a step.
struct JointState {
    bool holds = false;     // it has begun, and has not been cut
    bool strained = false;  // it could not hold in the last step, as something contradicts it
    Vector point_a;
    Vector point_b;
    Vector force;
    Vector torque;       // about point_a
    double tension = 0;  // negative where a rod or a spring pushes
    Vector impulse;      // all that it has given so far
};

struct Force {
    BodyId body = 0;
    Vector force;
    Vector torque;
    std::optional<Vector> at;  // a point of the body: its centre unless set
    bool turns = false;        // with the body, as a rocket's does
    double from = 0;
    std::optional<double> until;
};

// Equal and opposite impulses along the line of the centres, which add this many joules.
struct Burst {
    BodyId a = 0;
    BodyId b = 0;
    double time = 0;
    double energy = 0;
};

enum class Friction { frictionless, grip, slide };

// What an impact did.
struct Outcome {
    Vector impulse;  // on b; a gets the opposite
    Vector tangent;
    double j_n = 0;     // the impulse's part along the normal
    double j_t = 0;     // the size of its part across the normal
    double e_used = 0;  // below e where e would have added energy
    Friction friction = Friction::frictionless;
    State a_after;
    State b_after;
    Law law = Law::newton;          // the one that ran: Newton's stands in where the chosen one cannot be applied
    std::optional<double> f_found;  // the slip afterwards over the slip before, if there was any
    double duration = 0;            // s; these three are 0 unless the elastic law ran
    double peak_force = 0;          // N
    double squeeze = 0;             // m
};

struct Impact {
    double time = 0;
    BodyId a = 0;  // if only one of the two moves, it is a
    BodyId b = 0;
    Vector point;
    Vector normal;  // from a to b
    State a_before;
    State b_before;
    Outcome outcome;
    bool exact = true;             // false in a group too large to be treated exactly
    std::optional<JointId> joint;  // whose rope went taut, or which made the two stick; b is a if it ends in the world
};

// Joules. kinetic + potential + elastic + the three losses = initial + all that was added + numerical_error.
struct Ledger {
    double initial = 0;
    double kinetic = 0;
    double potential = 0;
    double lost_to_restitution = 0;
    double lost_to_friction = 0;
    double added_by_user = 0;  // by changes made after the first step
    double numerical_error = 0;
    double elastic = 0;  // stored in springs
    double lost_to_damping = 0;
    double added_by_forces = 0;  // and by bursts, driven bodies and belts
};

// The contact law alone: two bodies meet at `point`, with the normal from a to b. Their shapes only give their
// inertia, which may also be a 2D engine's: {0, 0, I}. Bodies that are not closing get no impulse. A normal from b to a
// is turned round, if the bodies close and the centre of each that moves lies on the side that shows it.
Outcome collide(const Body& a, const Body& b, const Vector& point, const Vector& normal, const Contact& contact = {},
                bool rotation = true);

// The same under any law. The elastic one also takes the bodies' stiffness, and their curvature at the point.
Outcome collide(const Body& a, const Body& b, const Vector& point, const Vector& normal, const Contact& contact,
                bool rotation, Law law);

// The same calls give the same bits, on any number of threads. Use one world from one thread at a time.
class World {
public:
    explicit World(const Settings& settings = {}, int threads = 1);
    World(World&&) noexcept;  // leaves a world that can only be assigned to or destroyed
    World& operator=(World&&) noexcept;
    ~World();

    BodyId add(const Body& body);
    void remove(BodyId id);  // with its joints, forces and bursts
    bool contains(BodyId id) const;

    State state(BodyId id) const;
    void set_state(BodyId id, const State& state);

    JointId add_joint(const Joint& joint);
    void remove_joint(JointId id);
    JointState joint_state(JointId id) const;
    ForceId add_force(const Force& force);
    void remove_force(ForceId id);
    void add_burst(const Burst& burst);  // its time must not have passed

    Settings settings() const;
    void set_settings(const Settings& settings);

    // Advances by the time step, and gives that step's impacts in time order. They last until the next step.
    // Once a body's state has stopped being finite, each step throws std::range_error, which names the body and the
    // time.
    const std::vector<Impact>& step();

    double time() const;
    Ledger ledger() const;
    Vector momentum() const;
    Vector angular_momentum() const;  // about the origin

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace carom::physics
