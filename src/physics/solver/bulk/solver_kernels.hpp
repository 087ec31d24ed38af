// The data of the vector loops that solve contacts in bulk.
//
// A body's spin is kept as √I ω in its own axes. One vector then serves both to read a point's speed and to apply an
// impulse there, no constraint holds an inertia tensor, and the energy of spin is half its square.
#pragma once

#include "solver/common/solved_contact.hpp"

namespace carom {

// A body's velocity, or how far it has moved in the step.
template <class Number>
struct MotionRow {
    Triple<Number> linear;
    Number inverse_mass;
    Triple<Number> angular;
    Number is_held;  // by rigid joints; 1 or 0
};

struct alignas(32) BulkMotion : MotionRow<float> {};

// A float for each lane of a pack.
struct alignas(64) Pack {
    float lane[pack_size];
};

// The coefficients of a batch's pairs. A frictionless pair has both limits zero.
struct BatchLaw {
    Pack e;
    Pack f;
    Pack mu;
    Pack mu_static;
    Pack rolling;
    Pack slip_kept;  // by lasting contact, in one sub-step
};

// Up to pack_size contacts, no two of which share a moving body. Lanes past `count` repeat the last contact.
struct Batch {
    std::uint32_t a[pack_size];  // slots
    std::uint32_t b[pack_size];  // slots, or against static bodies their ids
    Pack* normal_rows;           // the constraints; these lie apart, as a search for impacts reads no others
    Pack* friction_rows;
    const BatchLaw* law;
    std::uint8_t normal_row_count;
    std::uint8_t friction_row_count;
    std::uint8_t count;
    std::uint8_t point_count;  // the most of any lane
    bool against_static;
    bool rolls;
    const Manifold* manifolds[pack_size];
};

// The sizes of the constraints in wide_constraint.hpp, which checks them.
inline constexpr std::uint32_t normal_packs = 3;
inline constexpr std::uint32_t point_packs = 10;
inline constexpr std::uint32_t patch_packs = 27;
inline constexpr std::uint32_t twist_packs = 9;
inline constexpr std::uint32_t rolling_packs = 18;

// What a pack of bodies keeps between sub-steps.
struct BodyPack {
    Pack rows[20];
};

struct SubStep {
    std::uint32_t index;
    std::uint32_t count;  // in the step
    float seconds;
    float per_second;
    Float3 gravity;
    float softness;        // the share of its impulse by which a contact under load yields
    float wall_softness;   // the same, against a static body
    float stiffening;      // the factor by which SolvedRow::firmness may change in a step
    float recovery;        // 1/s; the rate at which overlap is pushed out
    float parting_speed;   // and the most speed with which
    float impact_speed;    // closing faster than this is an impact
    float rattling_speed;  // likewise, where a contact bears weight
    float holding_speed;   // a contact that slips more slowly than this has mu_static
    float gravity_speed;   // what gravity adds in a sub-step
};

// The arrays, by slot. These slots are the solver's own (see bulk_blocks.hpp), and not the active set's.
struct BulkBodies {
    const Collider* const* colliders;  // a slot without a body has one that is all zeros
    BulkMotion* velocities;
    BulkMotion* displacements;
    BodyPack* packs;
};

struct BulkImpact {
    struct Side {
        std::uint32_t slot;  // as in a Batch
        Float3 shift;        // since the step began
        Float3 arm;
        Float3 velocity;  // before
        Float3 spin;
    };

    Side a;
    Side b;
    Float3 normal;
    Float3 impulse;
    float seconds;  // since the step began
    bool against_static;
    bool slid;
};

// Sums that are kept a lane at a time, so that their rounding does not depend on the processor's width.
struct Tally {
    Pack contact_loss;  // of all lasting contact
    Pack lasting_friction_loss;
    Pack restitution_loss;  // of impacts
    Pack friction_loss;
    Pack lasting_drive_work;  // of belts and driven bodies, in lasting contact and in impacts
    Pack drive_work;
    bool has_drives;
    std::uint64_t impact_count;
    void (*record)(void* listener, const BulkImpact& impact);  // may be null
    void* listener;
    void (*hold)(void* list, const BulkImpact& impact);  // one that is due on a held body, and is left to its rig
    void* held;
};

// How a body ends the step: its velocities, and how far it went.
template <class Number>
struct EndVelocityRow {
    Triple<Number> velocity;
    Number check;  // zero, unless some number of the body's overflowed
    Triple<Number> angular_velocity;
    Number unused;
};

template <class Number>
struct EndMoveRow {
    Triple<Number> shift;
    Number turn_w;  // a unit quaternion, in the body's own axes
    Triple<Number> turn_axis;
    Number unused;
};

struct BodyEnd {
    EndVelocityRow<float> velocity;
    EndMoveRow<float> move;
};

// The hand's force over the body's mass, and its torque, in world axes.
struct BulkPush {
    std::uint32_t slot;
    Float3 acceleration;
    Float3 torque;
};

// What is learnt of a batch's contacts as they are saved.
struct SavedBatch {
    Pack strength;  // as in CachedPair
    Pack firmness;
    Pack overlap;  // the deepest, as a share of the smaller body's inner radius
};

struct BatchSpan {
    const Batch* first;
    const Batch* end;
};

// Ranges of bodies are whole packs of slots.
struct SolverKernels {
    // These two return the greatest speed of any body's surface.
    float (*load_bodies)(const BulkBodies&, IndexRange packs, const SubStep&, const BulkPush&);
    float (*end_sub_step)(const BulkBodies&, IndexRange packs, Tally&);

    // Builds the constraints from last step's contacts, none null, and sums their impulses in `displacements`.
    void (*prepare)(const BulkBodies&, const Batch&, const SolvedContact* const* previous, const SubStep&);
    void (*take_warm_start)(const BulkBodies&, IndexRange packs);

    // Applies the impacts that are due. There is one for each law that has a bulk form.
    using Bounce = void (*)(const BulkBodies&, BatchSpan, const SubStep&, Tally&);
    Bounce newton_bounce;

    // The rest of a sub-step: forces and warm start, the soft pass, moving, and the rigid pass.
    void (*accelerate)(const BulkBodies&, IndexRange packs);
    void (*push)(const BulkBodies&, BatchSpan, const SubStep&);
    void (*advance)(const BulkBodies&, IndexRange packs, const SubStep&);
    void (*relax)(const BulkBodies&, BatchSpan, const SubStep&, Tally&);

    // After the rigid pass, for batches that may have stand-ins (see bulk_blocks.hpp).
    void (*tally_drives)(const BulkBodies&, BatchSpan, Tally&);

    // Writes pack_size contacts.
    void (*save)(const BulkBodies&, const Batch&, const SubStep&, SolvedContact* out, SavedBatch& saved);
    void (*finish_bodies)(const BulkBodies&, std::uint32_t pack, float seconds, BodyEnd* out);

    template <int Lanes>
    static const SolverKernels& with_lanes();
};

}  // namespace carom
