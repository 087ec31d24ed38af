// What a session hands out to be drawn.
#pragma once

#include "world/world.hpp"

#include <string>

namespace carom {

struct Scene;

// Impacts are numbered through the run from 1, as `carom explain` numbers them.
struct NumberedImpact {
    std::uint64_t number = 0;
    ImpactRecord record;
};

// The line that a body's centre follows, earliest point first, with a point at each of its impacts.
struct BodyPath {
    BodyId body = no_body;
    std::vector<Vec3> points;
};

struct Prediction {
    std::vector<BodyPath> paths;      // from the cursor on
    std::vector<Vec3> impact_points;  // the first few to come
    double seconds = 0;               // how far it reaches; less than asked for in a heavy scene
};

// A second run, at the cursor's time. Its ids are its own: see WhatIf::ghost_body().
struct Ghost {
    std::string label;
    const World* world = nullptr;       // for models, labels and settings
    std::span<const BodyState> states;  // by id
    const Scene* start = nullptr;       // of its run
};

struct BodyMotion {
    BodyId body = no_body;
    Vec3 position{0};
    Vec3 velocity{0};
    Vec3 angular_velocity{0};
    double mass = 0;
    double spin_energy = 0;  // the part of its kinetic energy that is the same in every frame
};

struct JointTension {
    JointId joint = no_joint;
    double tension = 0;  // N; of a joint without ends, the size of its force
};

// The end of one step, for the plots.
struct Sample {
    std::uint64_t step = 0;
    double time = 0;
    Totals totals;
    std::vector<BodyMotion> bodies;  // by ascending id; in a large scene only a few and the watched one
    double mass = 0;                 // of all that moves
    Vec3 centre_of_mass{0};
    std::vector<JointTension> joints;  // the first few on those bodies

    const BodyMotion* find(BodyId id) const;
};

enum class ActionKind : std::uint8_t { settings, hand, edit };

// Something that the user did to the running scene, as a stretch of the timeline.
struct ActionMark {
    ActionKind kind = ActionKind::settings;
    double begin = 0;
    double end = 0;
};

}  // namespace carom
