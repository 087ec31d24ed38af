#include "session/recorder.hpp"

#include <algorithm>
#include <numeric>

namespace carom {
namespace {

constexpr std::size_t small_scene_bodies = 160;
constexpr std::size_t huge_scene_bodies = 2000;  // beyond this, even listing every impact in bulk costs too much
constexpr std::size_t impacts_kept_a_step = 16;  // in a scene that is not small
constexpr std::size_t bodies_followed = 8;       // likewise
constexpr std::size_t joints_followed = 160;
constexpr std::uint64_t steps_a_sample = 4;  // in a huge scene

}  // namespace

bool is_small_scene(const World& world) { return world.body_count() <= small_scene_bodies; }

Recording recording_for(const World& world) {
    return {.most_approximate_impacts = world.body_count() > huge_scene_bodies ? impacts_kept_a_step : SIZE_MAX};
}

void collect_impacts(const World& world, std::vector<NumberedImpact>& impacts) {
    const std::span<const ImpactRecord> records = world.impacts();
    std::vector<std::size_t> kept(records.size());
    std::iota(kept.begin(), kept.end(), std::size_t{0});
    if (!is_small_scene(world) && kept.size() > impacts_kept_a_step) {
        const auto rank = [&](std::size_t i) { return std::pair(-length_squared(records[i].solution.impulse), i); };
        std::ranges::nth_element(kept, kept.begin() + impacts_kept_a_step, {}, rank);
        kept.resize(impacts_kept_a_step);
        std::ranges::sort(kept);
    }
    const std::uint64_t first = world.impact_count() - records.size() + 1;
    for (const std::size_t i : kept) impacts.push_back({first + i, records[i]});
}

std::vector<BodyId> followed_bodies(const World& world, BodyId watched) {
    const std::span<const BodyModel> models = world.models();
    const auto moves = [&](BodyId id) { return world.exists(id) && models[id].moves(); };

    // The newest bodies are the likeliest to have been thrown in.
    const std::size_t most = is_small_scene(world) ? small_scene_bodies : bodies_followed;
    std::vector<BodyId> ids;
    for (auto id = static_cast<BodyId>(models.size()); id > 0 && ids.size() < most; --id) {
        if (id - 1 != watched && moves(id - 1)) ids.push_back(id - 1);
    }
    if (watched < models.size() && moves(watched)) ids.push_back(watched);
    std::ranges::sort(ids);
    return ids;
}

bool sample_is_due(const World& world) {
    return world.body_count() <= huge_scene_bodies || world.step_count() % steps_a_sample == 0;
}

Sample sample_of(const World& world, BodyId watched) {
    Sample sample{world.step_count(), world.time(), world.totals()};
    const std::span<const BodyState> states = world.states();
    const std::vector<BodyId> ids = followed_bodies(world, watched);
    sample.bodies.reserve(ids.size());
    const std::span<const BodyModel> models = world.models();
    for (const BodyId id : ids) {
        const BodyState& state = states[id];
        sample.bodies.push_back({id, state.position, state.velocity, state.angular_velocity, models[id].mass,
                                 kinetic_energy(0, models[id].inertia(), state)});
    }
    const std::vector<Joint>& joints = world.mechanism().joints;
    for (JointId id = 0; id < joints.size() && sample.joints.size() < joints_followed; ++id) {
        const JointModel& model = joints[id].model;
        const JointLoad& load = world.joint_states()[id].load;
        if (joints[id].exists && (sample.find(model.a) != nullptr || sample.find(model.b) != nullptr))
            sample.joints.push_back({id, has_ends(model.kind) ? load.tension : glm::length(load.force_a)});
    }
    for (BodyId id = 0; id < models.size(); ++id) {
        if (!models[id].moves() || !world.exists(id)) continue;
        sample.mass += models[id].mass;
        sample.centre_of_mass += models[id].mass * states[id].position;
    }
    if (sample.mass > 0) sample.centre_of_mass /= sample.mass;
    return sample;
}

}  // namespace carom
