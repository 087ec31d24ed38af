#include "solver/bulk/rig_impacts.hpp"

#include "dynamics/sliding.hpp"
#include "solver/bulk/bulk_records.hpp"
#include "solver/common/burst_law.hpp"

#include <algorithm>
#include <array>

namespace carom {
namespace {

// Each hit that a rig takes with its joints costs about as much as a sub-step. After this many in a step, and this much
// work, its bodies rebound as if they were free, and one jolt passes all that on.
constexpr std::uint32_t least_hits = 16;
constexpr double work_for_hits = 1500;

// As shares of the response of the free bodies. Joints that leave less than the first give no way at all. The second
// is added, as a law needs some response in every direction.
constexpr double least_freedom = 1e-5;
constexpr double added_freedom = 1e-8;

// One of the two bodies, as the contacts' kernels have it.
struct Party {
    BodyId id = no_body;
    BulkMotion* motion = nullptr;  // null if it is static
    Vec3 shift{0};
    double inverse_mass = 0;
    Mat3 spin{0};          // from its √I ω to its angular velocity
    Mat3 turning{0};       // from an impulse to what that adds to its √I ω
    RigLayout::Seat seat;  // no rig, unless its joints take part

    bool is_held() const { return seat.rig != RigLayout::none; }

    Vec3 point_velocity() const {
        return motion == nullptr ? Vec3(0) : to_doubles(motion->linear) + to_doubles(motion->angular) * turning;
    }

    Mat3 free_response() const {
        return inverse_mass > 0 ? Mat3(inverse_mass) + glm::transpose(turning) * turning : Mat3(0);
    }
};

// An impulse between two bodies, which acts on the second.
class HeldHit {
public:
    explicit HeldHit(const RigImpacts& around) : around_(around), task_(around.task) {}

    void set_static(int side, BodyId id) { parties_[side].id = id; }

    void set_moving(int side, std::uint32_t slot, const Vec3& arm, const Vec3& shift, bool is_rationed) {
        const Collider& collider = *around_.bodies.colliders[slot];
        Party& party = parties_[side];
        party = {around_.blocks.ids()[slot], &around_.bodies.velocities[slot], shift};
        const Mat3 axes = glm::mat3_cast(glm::normalize(orientation_of(collider)));
        const Vec3 scale = to_doubles(collider.turn.inverse_root_inertia);
        for (int axis = 0; axis < 3; ++axis) party.spin[axis] = axes[axis] * scale[axis];
        for (int axis = 0; axis < 3; ++axis) party.turning[axis] = glm::cross(arm, Mat3(1)[axis]) * party.spin;
        if (!yields(task_, party.id)) return;
        party.inverse_mass = 1 / task_.traits[party.id].mass;
        if (party.motion->is_held == 0) return;
        const RigLayout::Seat seat = around_.rigs.layout().seat_of(party.id);
        const BulkRig& rig = around_.rigs.rigs()[seat.rig];
        if (log_ == nullptr) log_ = &around_.rigs.rigs()[seat.rig];
        if (!is_rationed || rig.hits_taken < least_hits || rig.hits_taken * rig.pattern->work() < work_for_hits)
            party.seat = seat;
    }

    bool strike(const Vec3& point, const Vec3& normal, double seconds);
    void burst(const Burst& burst, const Vec3& normal);

private:
    // Calls visit(rig, hit) for each rig whose joints take part.
    template <class Visit>
    void for_rigs(const Vec3& impulse, const Visit& visit) const {
        RigHit hit{};
        hit.impulse = triple_of(impulse);
        for (int side = 0; side < 2; ++side) {
            const Party& party = parties_[side];
            if (!party.is_held()) continue;
            hit.nodes[hit.count] = party.seat.node;
            for (int axis = 0; axis < 3; ++axis) {
                hit.sides[hit.count][axis] = {triple_of(Mat3(sign_of(side) * std::sqrt(party.inverse_mass))[axis]),
                                              triple_of(sign_of(side) * party.turning[axis])};
            }
            ++hit.count;
            if (side == 0 && parties_[1].seat.rig == party.seat.rig) continue;
            visit(party.seat.rig, hit);
            hit.count = 0;
        }
    }

    static double sign_of(int side) { return side == 0 ? -1 : 1; }
    Vec3 relative_velocity() const { return parties_[0].point_velocity() - parties_[1].point_velocity(); }
    Mat3 free_response() const { return parties_[0].free_response() + parties_[1].free_response(); }
    bool has_ropes() const;
    Mat3 response(const Vec3& aim) const;
    bool gives_way(const Mat3& k, const Vec3& normal) const;
    BodyState state_of(const Party& party) const;
    ImpactRound apply(const Vec3& impulse);

    const RigImpacts& around_;
    const BulkTask& task_;
    std::array<Party, 2> parties_;
    BulkRig* log_ = nullptr;
};

bool HeldHit::has_ropes() const {
    return std::ranges::any_of(parties_, [&](const Party& party) {
        return party.is_held() && around_.rigs.rigs()[party.seat.rig].shape().has_limits;
    });
}

// With those ropes taut that an impulse along `aim` leaves so.
Mat3 HeldHit::response(const Vec3& aim) const {
    Mat3 sum(0);
    for (const Party& party : parties_) sum += (party.is_held() ? added_freedom : 1) * party.free_response();
    for_rigs(aim, [&](std::uint32_t rig, const RigHit& hit) { sum += around_.packs.respond(rig, hit); });
    return (sum + glm::transpose(sum)) / 2.0;
}

bool HeldHit::gives_way(const Mat3& k, const Vec3& normal) const {
    return glm::dot(normal, k * normal) > least_freedom * glm::dot(normal, free_response() * normal);
}

BodyState HeldHit::state_of(const Party& party) const {
    BodyState state = task_.states[party.id];
    if (party.motion == nullptr) return state;
    state.position += party.shift;
    state.velocity = to_doubles(party.motion->linear) + 0.0;
    state.angular_velocity = party.spin * to_doubles(party.motion->angular) + 0.0;
    return state;
}

// If impacts are recorded, the round has the two bodies first, and the joints on them.
ImpactRound HeldHit::apply(const Vec3& impulse) {
    const std::array before{state_of(parties_[0]), state_of(parties_[1])};
    for (int side = 0; side < 2; ++side) {
        const Party& party = parties_[side];
        if (party.is_held() || party.inverse_mass == 0) continue;
        const Vec3 own = sign_of(side) * impulse;
        party.motion->linear = to_floats(to_doubles(party.motion->linear) + own * party.inverse_mass);
        party.motion->angular = to_floats(to_doubles(party.motion->angular) + party.turning * own);
    }
    BulkRigs& rigs = around_.rigs;
    for_rigs(impulse, [&](std::uint32_t rig, const RigHit& hit) {
        around_.packs.strike(rig, hit);
        ++rigs.rigs()[rig].hits_taken;
    });
    ++log_->impact_count;

    ImpactRound round;
    if (task_.most_impact_records == 0) return round;
    round.bodies.reserve(2);
    for (int side = 0; side < 2; ++side) {
        const Party& party = parties_[side];
        round.bodies.push_back(party.is_held() ? rigs.jolted_body(party.id)
                                               : moved_body(task_, party.id, before[side], state_of(party)));
        round.bodies.back().is_static = party.inverse_mass == 0;
    }
    for_rigs(impulse, [&](std::uint32_t rig, const RigHit&) {
        rigs.add_jolted_joints(rigs.rigs()[rig], parties_[0].id, parties_[1].id,
                               unrecorded_share * glm::length(impulse), round);
    });
    return round;
}

bool HeldHit::strike(const Vec3& point, const Vec3& normal, double seconds) {
    const Vec3 before = relative_velocity();
    if (!(glm::dot(before, normal) > 0)) return false;
    const Settings& settings = *task_.settings;
    Coefficients pair =
        pair_coefficients(settings.contact, task_.models[parties_[0].id].surface, task_.models[parties_[1].id].surface);
    pair.f = impact_f(settings.law, pair.f);
    ImpactSolution solution{.relative_velocity = before, .tangent = slip_direction(before, normal), .impulse = normal};
    const auto solve = [&] {
        solution.response = response(solution.impulse);
        if (!gives_way(solution.response, normal)) return false;
        solution.e_used = pair.e;
        impact_law(settings.law, LawForm::bulk).solve_point(solution, normal, pair);
        return std::isfinite(length_squared(solution.impulse));
    };
    if (!solve()) return false;
    Vec3& impulse = solution.impulse;
    if (has_ropes() && has_slip(impulse, normal)) {
        // Friction may slacken other ropes than the normal impulse did. If it still does, it must add no energy by it.
        if (!solve()) return false;
        impulse *= std::clamp(2 * glm::dot(impulse, before) / glm::dot(impulse, response(impulse) * impulse), 0.0, 1.0);
    }
    if (parties_[1].inverse_mass == 0) log_->added -= glm::dot(impulse, parties_[1].point_velocity());
    ImpactRound round = apply(impulse);
    log_->losses.add(impulse, normal, before, relative_velocity());
    if (round.bodies.empty()) return true;

    ImpactRecord& record = log_->impacts.emplace_back(
        describe_impulse(task_, round.bodies[0], round.bodies[1], seconds, point, normal, impulse));
    record.law = pair;
    record.solution.slip_aimed_at = solution.slip_aimed_at + 0.0;
    record.solution.e_used = solution.e_used;
    record.solution.state = solution.state;
    if (round.joints.empty()) return true;
    round.points.push_back({record.a.id, record.b.id, point, record.normal, record.solution.impulse, pair,
                            solution.e_used, solution.state});
    record.round = std::make_shared<const ImpactRound>(std::move(round));
    return true;
}

void HeldHit::burst(const Burst& burst, const Vec3& normal) {
    const Mat3 k = response(normal);
    if (!gives_way(k, normal)) return;
    const auto speed_of = [&](int side) {
        const Party& party = parties_[side];
        return sign_of(side) * glm::dot(state_of(party).velocity, normal);
    };
    const std::array before{speed_of(0), speed_of(1)};
    const double amount = burst_impulse(burst, before[0] + before[1], glm::dot(normal, k * normal));
    if (amount == 0) return;
    const ImpactRound round = apply(amount * normal);
    for (int side = 0; side < 2; ++side) {
        if (parties_[side].inverse_mass > 0) log_->added += amount * (before[side] + speed_of(side)) / 2;
    }
    if (!round.bodies.empty())
        log_->impacts.push_back(describe_burst(task_, round.bodies[0], round.bodies[1], amount * normal, round));
}

}  // namespace

// They are taken in the order of their ids, as that of the batches follows the whole scene.
bool RigImpacts::take(std::vector<BulkImpact>& held) const {
    const std::span<const BodyId> ids = blocks.ids();
    const auto id_of_b = [&](const BulkImpact& one) { return one.against_static ? one.b.slot : ids[one.b.slot]; };
    std::ranges::sort(held, {}, [&](const BulkImpact& one) { return std::pair(ids[one.a.slot], id_of_b(one)); });
    bool any = false;
    for (const BulkImpact& impact : held) {
        const BulkImpact::Side& a = impact.a;
        const BulkImpact::Side& b = impact.b;
        HeldHit hit(*this);
        hit.set_moving(0, a.slot, to_doubles(a.arm), to_doubles(a.shift), true);
        if (impact.against_static) {
            hit.set_static(1, b.slot);
        } else {
            hit.set_moving(1, b.slot, to_doubles(b.arm), to_doubles(b.shift), true);
        }
        const Vec3 point = task.states[ids[a.slot]].position + to_doubles(a.shift) + to_doubles(a.arm);
        any = hit.strike(point, glm::normalize(to_doubles(impact.normal)), impact.seconds) || any;
    }
    held.clear();
    return any;
}

bool RigImpacts::set_off(std::span<const Burst* const> bursts, IndexRange own_packs) const {
    bool any = false;
    for (const Burst* burst : bursts) {
        const std::uint32_t pack = packs.pack_of(rigs.layout().seat_of(rigs.has(burst->a) ? burst->a : burst->b).rig);
        if (pack < own_packs.first || pack >= own_packs.end) continue;
        HeldHit hit(*this);
        for (int side = 0; side < 2; ++side) {
            const BodyId id = side == 0 ? burst->a : burst->b;
            if (yields(task, id)) {
                hit.set_moving(side, blocks.slot_of(task.parts.slots[id]), Vec3(0), Vec3(0), false);
            } else {
                hit.set_static(side, id);
            }
        }
        hit.burst(*burst, burst_direction(task.models[burst->a].shape, task.models[burst->b].shape,
                                          task.states[burst->b].position - task.states[burst->a].position));
        any = true;
    }
    return any;
}

}  // namespace carom
