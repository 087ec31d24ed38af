#include "session/step_motion.hpp"

#include <algorithm>
#include <map>

namespace carom {
namespace {

// A stretch of one body's motion with no impact in it.
struct Piece {
    double begin = 0;
    double end = 0;
    BodyState from;
    BodyState to;
    bool closed = false;
};

Quat blend(const Quat& from, const Quat& to, double share) {
    return glm::normalize(from * (1 - share) + to * (glm::dot(from, to) < 0 ? -share : share));
}

BodyState straight_between(const BodyState& from, const BodyState& to, double share) {
    return {glm::mix(from.position, to.position, share), blend(from.orientation, to.orientation, share),
            glm::mix(from.velocity, to.velocity, share), glm::mix(from.angular_velocity, to.angular_velocity, share)};
}

BodyState curve_at(const Piece& piece, double time) {
    if (time <= piece.begin) return piece.from;
    if (time >= piece.end) return piece.to;
    const BodyState& from = piece.from;
    const BodyState& to = piece.to;
    const double h = piece.end - piece.begin;
    const double share = (time - piece.begin) / h;

    // The cubic that has both ends' positions and velocities.
    BodyState state = straight_between(from, to, share);
    const Vec3 chord = to.position - from.position;
    state.position +=
        share * (1 - share) * ((1 - share) * (from.velocity * h - chord) - share * (to.velocity * h - chord));

    // A fast spin may make whole turns in one step, so follow the spin, and blend in only what that leaves over.
    const Vec3 turn = (from.angular_velocity + to.angular_velocity) * (h / 2);
    const Quat left_over = to.orientation * glm::conjugate(turn_by(turn) * from.orientation);
    state.orientation = blend(Quat(1, 0, 0, 0), left_over, share) * turn_by(turn * share) * from.orientation;
    return state;
}

std::map<BodyId, Piece> pieces_at(const StepMotion& motion, std::uint64_t passed) {
    std::map<BodyId, Piece> pieces;
    const ImpactRound* last_round = nullptr;
    for (const NumberedImpact& impact : motion.impacts) {
        const ImpactRecord& record = impact.record;
        const bool same_round = record.round && record.round.get() == last_round;
        last_round = record.round.get();
        if (same_round || !record.exact) continue;
        for_each_impact_body(record, [&](const ImpactBody& body) {
            const Piece whole{motion.begin, motion.end, motion.from[body.id], motion.to[body.id]};
            Piece& piece = pieces.try_emplace(body.id, whole).first->second;
            if (impact.number <= passed) {
                piece.begin = record.time;
                piece.from = {body.before.position, body.before.orientation, body.velocity_after,
                              body.angular_velocity_after};
            } else if (!piece.closed) {
                piece.end = record.time;
                piece.to = body.before;
                piece.closed = true;
            }
        });
    }
    return pieces;
}

}  // namespace

void states_inside(const StepMotion& motion, double time, std::uint64_t passed, std::vector<BodyState>& states) {
    const double share = std::clamp((time - motion.begin) / (motion.end - motion.begin), 0.0, 1.0);
    states.resize(motion.to.size());
    for (std::size_t id = 0; id < states.size(); ++id) {
        const BodyState& from = motion.from[id];
        const BodyState& to = motion.to[id];
        if (from == to) {
            states[id] = to;
        } else {
            states[id] = motion.complete ? curve_at({motion.begin, motion.end, from, to}, time)
                                         : straight_between(from, to, share);
        }
    }
    for (const auto& [id, piece] : pieces_at(motion, passed)) states[id] = curve_at(piece, time);
}

}  // namespace carom
