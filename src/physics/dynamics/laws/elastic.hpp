// The elastic law, which follows the squeeze itself, at all the touching points of a cluster together.
//
// The impact runs in its own time, with the bodies' positions held still. A point squeezed by δ pushes with
// F = k δ^1.5 (1 + c δ̇) and never pulls (Hertz, with the damping of Hunt and Crossley, 1975). c is such that the pair
// alone, head-on, would return e. Friction comes from the patch's springs (spring_bed.hpp), so f is a result.
#pragma once

#include "core/ids.hpp"
#include "dynamics/constraint_row.hpp"
#include "dynamics/impact_law.hpp"
#include "dynamics/laws/contact_spring.hpp"

#include <memory>
#include <vector>

namespace carom {

// No finite damping returns e = 0, so a deader pair is followed with this e.
inline constexpr double least_elastic_e = 0.01;

struct SqueezeBody {
    BodyId id = no_body;
    Mobility mobility;
    Motion before;
    Vec3 position{0};  // these two are kept only to be shown
    Elasticity material;
};

struct SqueezePoint {
    int a = 0;  // in Squeeze::bodies
    int b = 0;
    Vec3 arm_a{0};
    Vec3 arm_b{0};
    Vec3 normal{0};  // from a to b
    double e = 0;
    double mu = 0;  // 0 without friction
    ContactSpring spring;

    // What came of it.
    Vec3 impulse{0};     // on b
    double damping = 0;  // c, in s/m
    double fastest = 0;  // its greatest closing speed
    bool grips = false;  // the patch's centre stuck for more than a moment
};

// What came of the points between two bodies.
struct SqueezedPair {
    int first_point = 0;
    int point_count = 0;
    double start = 0;       // s after the first touch, at which the blow reached it
    double duration = 0;    // s
    double peak_force = 0;  // N, along the normal
    double depth = 0;       // m: the greatest δ
};

// One elastic impact. It holds all that is needed to follow it again, so its curves need not be kept.
struct Squeeze {
    std::vector<SqueezeBody> bodies;
    std::vector<SqueezePoint> points;  // those of a pair stand together
    double rest_speed = 0;             // a pair that closes faster than this strikes
    std::vector<SqueezedPair> pairs;

    const SqueezedPair& pair_of(BodyId one, BodyId other) const;
    std::vector<Motion> motions_after() const;  // of the bodies
};

// One point at one moment.
struct SqueezeSample {
    double depth = 0;         // δ; below 0 the surfaces are apart
    double stuck_radius = 0;  // of the patch's centre, which does not slip
    Vec3 force{0};            // on b
    Vec3 impulse{0};          // so far
    Vec3 velocity{0};         // v_ab
};

struct SqueezeTrace {
    std::vector<double> times;
    std::vector<SqueezeSample> samples;  // for each time, one for each point
};

// Fills in what came of the impact, and adds its cost to `work`. Returns false if it could not be followed to its end
// within `most_work`. The same squeeze always gives the same bits, with or without a trace.
bool follow_squeeze(Squeeze& squeeze, std::int64_t most_work, std::int64_t& work, SqueezeTrace* trace = nullptr);

// The most that one impact may cost, in the exact solver's units. It is enough for a blow on a stack of ten boxes.
inline constexpr std::int64_t most_squeeze_work = 40'000;

struct LoneImpact {
    ImpactSolution solution;
    LawKind law_used = LawKind::newton;
    std::shared_ptr<const Squeeze> squeeze;  // if the elastic law ran; a and b have the ids 0 and 1
};

// As solve_impact, but under any law.
LoneImpact solve_lone_impact(const ImpactSide& a, const ImpactSide& b, const Vec3& normal, Coefficients pair,
                             LawKind law, const ContactSpring& spring);

}  // namespace carom
