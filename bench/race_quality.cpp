#include "race_quality.hpp"

#include "collision/swept_shape.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <fstream>

namespace carom {
namespace {

struct Finisher {
    const BodyDef* start;
    BodyState end;
};

std::vector<Finisher> read_finishers(const Scene& scene, const std::filesystem::path& result) {
    const nlohmann::json printed = nlohmann::json::parse(std::ifstream(result));
    const auto vector = [](const nlohmann::json& v) {
        return Vec3(v.at(0).get<double>(), v.at(1).get<double>(), v.at(2).get<double>());
    };
    std::vector<Finisher> finishers;
    for (const BodyDef& body : scene.bodies) {
        if (!body.model.moves()) continue;
        const nlohmann::json& end = printed.at("bodies").at(finishers.size());
        const nlohmann::json& turn = end.at("orientation");
        finishers.push_back({&body,
                             {.position = vector(end.at("position")),
                              .orientation = Quat(turn.at("w").get<double>(), turn.at("x").get<double>(),
                                                  turn.at("y").get<double>(), turn.at("z").get<double>()),
                              .velocity = vector(end.at("velocity")),
                              .angular_velocity = vector(end.at("angular_velocity"))}});
    }
    return finishers;
}

// Every bin is convex, and holds this point.
bool is_in_bin(const Scene& scene, const Vec3& position) {
    const Vec3 inside(0, 1, 0);
    for (const BodyDef& body : scene.bodies) {
        if (body.model.moves()) break;
        const SurfaceDistance wall = distance_from(place(body.model.shape, body.state), inside);
        if (wall.distance + glm::dot(position - inside, wall.outward) < 0) return false;
    }
    return true;
}

// Over the pairs of balls that overlap at all.
double mean_overlap(std::vector<Finisher> bodies) {
    std::erase_if(bodies, [](const Finisher& body) { return body.start->model.shape.kind != ShapeKind::sphere; });
    std::ranges::sort(bodies, {}, [](const Finisher& body) { return body.end.position.x; });
    double sum = 0;
    double count = 0;
    for (auto a = bodies.begin(); a != bodies.end(); ++a) {
        const double width = 2 * a->start->model.shape.radius();
        for (auto b = a + 1; b != bodies.end() && b->end.position.x - a->end.position.x < width; ++b) {
            const double depth = width - glm::distance(a->end.position, b->end.position);
            sum += std::max(depth, 0.0);
            count += depth > 0 ? 1 : 0;
        }
    }
    return sum / std::max(count, 1.0);
}

// The widest gap at any joint, and how much of the energy of the swing is left. Every body is a link that hangs by the
// joint of its own number.
std::string judge_chains(const Scene& scene, const std::vector<Finisher>& links) {
    std::vector<BodyState> starts;
    std::vector<BodyState> ends;
    for (const Finisher& link : links) {
        starts.push_back(link.start->state);
        ends.push_back(link.end);
    }
    double widest = 0;
    double before = 0;
    double after = 0;
    Vec3 hook(0);  // where the joint would be if its chain hung straight down
    for (const JointDef& def : scene.mechanism.joints) {
        const Joint joint = fixed_to_bodies(def, joined_states(def.model, starts));
        widest = std::max(widest, place_of(def.model, joint.anchors, joined_states(def.model, ends)).distance);
        if (def.model.b == no_body) hook = joint.anchors.on_b;
        const Vec3 half(0, glm::length(joint.anchors.on_a), 0);
        const BodyModel& model = links[def.model.a].start->model;
        const auto energy = [&](const BodyState& state) {
            return kinetic_energy(model.mass, model.inertia(), state) +
                   potential_energy(model.mass, scene.settings.gravity, state.position - (hook - half));
        };
        before += energy(starts[def.model.a]);
        after += energy(ends[def.model.a]);
        hook -= 2.0 * half;
    }
    return fmt::format("gap {:.2f} mm, energy {:.2f}%", 1000 * widest, 100 * after / before);
}

}  // namespace

std::string judge_result(RaceKind kind, const Scene& scene, const std::filesystem::path& result) {
    std::vector<Finisher> bodies = read_finishers(scene, result);
    if (kind == RaceKind::chains) return judge_chains(scene, bodies);
    if (kind == RaceKind::pyramids) {
        double farthest = 0;
        for (const Finisher& body : bodies)
            farthest = std::max(farthest, glm::distance(body.start->state.position, body.end.position));
        return fmt::format("moved {:.1f} mm", 1000 * farthest);
    }
    const std::size_t lost =
        std::erase_if(bodies, [&](const Finisher& body) { return !is_in_bin(scene, body.end.position); });
    const std::string losses = lost > 0 ? fmt::format(", {} lost", lost) : "";
    double before = 0;
    double after = 0;
    double squares = 0;
    for (const auto& [start, end] : bodies) {
        before += kinetic_energy(start->model.mass, start->model.inertia(), start->state);
        after += kinetic_energy(start->model.mass, start->model.inertia(), end);
        squares += length_squared(end.velocity);
    }
    if (kind == RaceKind::gas) return fmt::format("energy {:.2f}%{}", 100 * after / before, losses);
    const double overlap = mean_overlap(bodies);
    return fmt::format("{:.3f} m/s{}{}", std::sqrt(squares / static_cast<double>(bodies.size())),
                       overlap > 0 ? fmt::format(", {:.1f} mm", 1000 * overlap) : "", losses);
}

}  // namespace carom
