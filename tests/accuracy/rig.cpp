#include "accuracy/rig.hpp"

#include "dynamics/joint_rows.hpp"

#include <algorithm>
#include <numeric>

namespace carom {
namespace {

BodyState carried(const BodyState& state, const Quat& turn, const Vec3& before, const Vec3& after) {
    return {turn * (state.position - before) + after, turn * state.orientation, turn * state.velocity,
            turn * state.angular_velocity};
}

MechanismDef carried(MechanismDef parts, const Quat& turn, const Vec3& shift, std::span<const std::size_t> order) {
    const auto renumber = [&](BodyId& id) {
        if (id != no_body) id = static_cast<BodyId>(std::ranges::find(order, id) - order.begin());
    };
    const auto carry = [&](std::optional<Vec3>& point) {
        if (point) point = turn * *point + shift;
    };
    for (JointDef& joint : parts.joints) {
        for (BodyId* id : {&joint.model.a, &joint.model.b}) renumber(*id);
        for (std::optional<Vec3>* point : {&joint.at_a, &joint.at_b, &joint.at}) carry(*point);
        for (Vec3* point : {&joint.model.over_a, &joint.model.over_b}) *point = turn * *point + shift;
        joint.axis = turn * joint.axis;
    }
    for (ForceDef& force : parts.forces) {
        renumber(force.body);
        carry(force.at);
        force.force = turn * force.force;
        force.torque = turn * force.torque;
    }
    for (Burst& burst : parts.bursts) {
        for (BodyId* id : {&burst.a, &burst.b}) renumber(*id);
    }
    return parts;
}

double widest_gap(const World& world) {
    double widest = 0;
    for (JointId id = 0; id < world.joint_states().size(); ++id) {
        const JointModel& model = world.mechanism().joints[id].model;
        const JointState& state = world.joint_states()[id];
        if (!state.holds() || model.kind == JointKind::spring) continue;
        for (const JointRow& row : joint_rows(model, state.anchors, joined_states(model, world.states()), {})) {
            if (!row.jacobian.angular)
                widest = std::max(widest, row.kind == RowKind::limit ? -row.gap : std::abs(row.gap));
        }
    }
    return widest;
}

}  // namespace

Piece piece_of(const Shape& shape, const Vec3& position) {
    Piece piece;
    piece.model.shape = shape;
    piece.state.position = position;
    return piece;
}

Piece ball(double radius, const Vec3& position) { return piece_of(Shape::sphere(radius), position); }
Piece block(const Vec3& size, const Vec3& position) { return piece_of(Shape::box(size), position); }
Piece wall(const Vec3& normal, const Vec3& position) { return piece_of(Shape::plane(normal), position); }

Rig on_earth(const SceneSurface& contact, std::vector<BodyDef> bodies) {
    return {{.contact = contact}, std::move(bodies)};
}

Rig in_space(const SceneSurface& contact, std::vector<BodyDef> bodies) {
    return {{.gravity = Vec3(0), .contact = contact}, std::move(bodies)};
}

Outcome simulate(const Rig& rig, double seconds, int disguise) {
    Dice dice(disguise);
    const Quat turn = disguise != 0 ? dice.orientation() : Quat(1, 0, 0, 0);
    const Vec3 shift = disguise != 0 ? dice.vector(20) : Vec3(0);
    std::vector<std::size_t> order(rig.bodies.size());
    std::iota(order.begin(), order.end(), 0);
    for (int i = 1; disguise != 0 && i < static_cast<int>(order.size()); ++i)
        std::swap(order[i], order[dice.below(i + 1)]);

    Settings settings = rig.settings;
    settings.gravity = turn * settings.gravity;
    std::vector<BodyDef> bodies;
    for (const std::size_t index : order) {
        BodyDef& body = bodies.emplace_back(rig.bodies[index]);
        body.state = carried(body.state, turn, Vec3(0), shift);
        body.model.surface_velocity = turn * body.model.surface_velocity;
        if (!body.model.shape.is_plane()) continue;
        body.model.shape.normal = turn * body.model.shape.normal;
        body.state.orientation = Quat(1, 0, 0, 0);
    }

    World world(settings, bodies, carried(rig.parts, turn, shift, order));
    Outcome outcome;
    outcome.tracks.resize(bodies.size());
    const double first_potential = world.totals().energy.potential;
    double in_play = 1e-9;
    double worst = 0;
    for (long step = 0, steps = std::lround(seconds / settings.time_step); step <= steps; ++step) {
        if (step > 0) world.step({.impacts = false});
        for (std::size_t i = 0; i < order.size(); ++i) {
            outcome.tracks[order[i]].push_back(
                {carried(world.states()[i], glm::conjugate(turn), shift, Vec3(0)), world.time()});
        }
        outcome.ledger = world.totals().energy;
        in_play = std::max({in_play, outcome.ledger.kinetic, outcome.ledger.elastic,
                            std::abs(outcome.ledger.potential - first_potential)});
        worst = std::max(worst, std::abs(outcome.ledger.numerical_error()));
        outcome.worst_joint_gap = std::max(outcome.worst_joint_gap, widest_gap(world));
        outcome.exact = outcome.exact && world.profile().bulk_bodies == 0;
    }
    outcome.worst_ledger_error = worst / std::max(in_play, 1e-3);
    outcome.joints.assign(world.joint_states().begin(), world.joint_states().end());
    outcome.sleepers = world.profile().sleeping_bodies;
    outcome.impacts = world.impact_count();
    return outcome;
}

Outcome Experiment::run(const Rig& rig, double seconds) {
    Outcome outcome = simulate(rig, seconds, GetParam());
    EXPECT_TRUE(outcome.exact);
    EXPECT_LT(outcome.worst_ledger_error, 1e-3);
    return outcome;
}

INSTANTIATE_TEST_SUITE_P(Seen, Experiment, testing::Values(0, 1, 2), [](const testing::TestParamInfo<int>& seed) {
    return seed.param == 0 ? "plainly" : "turned" + std::to_string(seed.param);
});

double worst_along(const Track& track, const std::function<double(const Moment&)>& error) {
    double worst = 0;
    for (const Moment& moment : track) {
        const double here = std::abs(error(moment));
        if (std::isnan(here)) return infinity;
        worst = std::max(worst, here);
    }
    return worst;
}

double farthest_from_start(const Track& track) {
    return worst_along(track, [&](const Moment& m) { return glm::distance(m.position, track.front().position); });
}

double energy_of(const BodyDef& body, const BodyState& state, const Vec3& gravity) {
    return kinetic_energy(body.model.mass, body.model.inertia(), state) +
           potential_energy(body.model.mass, gravity, state.position);
}

double lowest_corner(const Shape& box, const BodyState& state) {
    return state.position.y - glm::dot(glm::abs(glm::conjugate(state.orientation) * Vec3(0, 1, 0)), box.half);
}

double bounce_height(double height, double e, double time) {
    double speed = std::sqrt(2 * g * height);
    if (time < speed / g) return height - g * time * time / 2;
    time -= speed / g;
    while (speed > 1e-6) {
        speed *= e;
        if (time < 2 * speed / g) return speed * time - g * time * time / 2;
        time -= 2 * speed / g;
    }
    return 0;
}

}  // namespace carom
