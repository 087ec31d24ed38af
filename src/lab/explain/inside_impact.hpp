// What happened within one impact, moment by moment.
//
// A record keeps only what its law was given. The curves come from running that same law on it again, which gives the
// same bits, so they are what the solver followed.
#pragma once

#include "dynamics/laws/elastic.hpp"
#include "dynamics/laws/slip_path.hpp"
#include "dynamics/records.hpp"
#include "world/body_def.hpp"

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace carom {

// Vectors are given along n, t and s = n × t, in that order. Of several points between the two bodies, forces and
// impulses are summed, and the rest is that of the point which takes the most.
struct ImpactMoment {
    Vec3 impulse{0};   // so far, on b
    Vec3 velocity{0};  // v_ab
    PathEvent event = PathEvent::none;

    // Under the elastic law only.
    double time = 0;
    Vec3 force{0};
    double depth = 0;  // 0 while they are apart
    double patch_radius = 0;
    double stuck_radius = 0;
};

// One pair of bodies in an elastic impact, at each of its moments.
struct PairCurves {
    BodyPair bodies;
    Vec3 point{0};
    Vec3 normal{0};
    std::vector<Vec3> forces;    // on b, in world axes
    std::vector<double> depths;  // below 0 they are apart
};

struct InsideImpact {
    LawKind law = LawKind::newton;
    Mat3 axes{1};  // n, t and s
    std::vector<ImpactMoment> moments;

    SlipPath path;  // under Poisson's and Stronge's laws

    // Under the elastic law: the pairs that pushed, in the order in which the blow reached them.
    std::vector<PairCurves> pairs;
    std::size_t own_pair = 0;
    SqueezedPair figures;  // of its own pair
    SqueezePoint point;    // the one of that pair's points that takes the most
    Squeeze squeeze;
    SqueezeTrace trace;

    // How far into the impact a moment is: its time under the elastic law, and otherwise its normal impulse.
    double progress(const ImpactMoment& moment) const {
        return law == LawKind::elastic ? moment.time : moment.impulse.x;
    }
    std::size_t index_at(double reached) const;  // of the last moment up to there
    ImpactMoment at(double reached) const;       // between the two moments around it

    std::vector<Motion> motions_at(std::size_t index) const;  // of the squeeze's bodies
};

// Newton's law goes straight from before to after, so it has no inside.
inline bool has_inside(const ImpactRecord& impact) { return impact.law_used != LawKind::newton && !impact.overruled; }

InsideImpact look_inside(const ImpactRecord& impact);

std::string_view event_name(PathEvent event);  // "slip stops"; empty for none

// A row for each moment.
std::string curves_csv(const InsideImpact& inside, std::span<const BodyLabel> labels);

}  // namespace carom
