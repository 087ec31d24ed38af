// Chooses the camera and the arrows' scales for a scene. A small scene is run ahead in coarse steps, to see how far
// its bodies go and how large its impulses and speeds become.
#include "view/fit.hpp"

#include "platform/job.hpp"
#include "scene/secrets.hpp"
#include "study/scene_run.hpp"
#include "view/camera.hpp"
#include "world/world.hpp"

#include <algorithm>

namespace carom {
namespace {

constexpr std::size_t most_bodies_run_ahead = 64;
constexpr int steps_run_ahead = 120;

// Seconds to run ahead: the lesson's own time within these limits, or the usual time if it gives none.
constexpr double usual_run_ahead = 2.5;
constexpr double shortest_run_ahead = 1e-3;
constexpr double longest_run_ahead = 4;

// After the first impacts, a body is followed for this share of the view's diagonal or this many typical radii,
// whichever is farther.
constexpr double followed_share = 0.4;
constexpr double followed_radii = 5;

// The camera stays at least this many typical radii away.
constexpr double nearest_camera_radii = 9;

// Extra room under the scene, as a share of its height.
constexpr double room_below_share = 0.18;

// The scales come from a view of one fixed shape, so that they are the same in any window and any picture.
const Vec2 view_for_scales(1280, 720);

// The length of the longest arrow of each kind, as a share of the view's height.
constexpr double impulse_arrow_share = 0.26;
constexpr double force_arrow_share = 0.2;
constexpr double velocity_arrow_share = 0.2;
constexpr double spin_arrow_share = 0.25;
constexpr double momentum_arrow_share = 0.26;

// How far the scene's motion reaches, and the largest of each quantity in it.
struct Extremes {
    Bounds bounds;
    double impulse = 0;
    double impulse_between_movers = 0;
    double speed = 0;
    double spin = 0;
    std::vector<double> speeds;  // by id
};

struct TypicalBody {
    double mass = 1;
    double radius = 0.5;
};

TypicalBody typical_body(const Scene& scene) {
    std::vector<TypicalBody> moving;
    for (const BodyDef& body : scene.bodies) {
        if (body.model.moves()) moving.push_back({body.model.mass, body.model.shape.outer_radius()});
    }
    if (moving.empty()) return {};
    const auto middle = moving.begin() + static_cast<std::ptrdiff_t>(moving.size() / 2);
    std::nth_element(moving.begin(), middle, moving.end(),
                     [](const auto& a, const auto& b) { return a.mass < b.mass; });
    return *middle;
}

void note_motion(Extremes& seen, std::size_t id, const BodyState& state) {
    seen.speeds[id] = std::max(seen.speeds[id], glm::length(state.velocity));
    seen.speed = std::max(seen.speed, glm::length(state.velocity));
    seen.spin = std::max(seen.spin, glm::length(state.angular_velocity));
}

// Takes in the ground that the bodies will fall to.
Bounds down_to_the_floor(const Scene& scene, const Bounds& bounds) {
    const Vec3 middle = (bounds.lower + bounds.upper) / 2.0;
    if (scene.settings.gravity == Vec3(0)) return bounds;
    const Ray fall{middle, glm::normalize(scene.settings.gravity)};
    double drop = infinity;
    for (const BodyDef& body : scene.bodies) {
        if (!body.model.shape.is_plane()) continue;
        if (const auto hit = cast_ray(fall, place(body.model.shape, body.state))) drop = std::min(drop, hit->distance);
    }
    const Vec3 landing = middle + fall.direction * (drop < infinity ? drop : 0);
    return merged(bounds, {landing, landing});
}

Extremes at_the_start(const Scene& scene) {
    Extremes seen{.speeds = std::vector<double>(scene.bodies.size())};
    std::vector<BodyModel> models;
    std::vector<BodyState> states;
    for (const BodyDef& body : scene.bodies) {
        models.push_back(body.model);
        states.push_back(body.state);
        if (body.model.moves()) note_motion(seen, states.size() - 1, body.state);
    }
    seen.bounds = down_to_the_floor(scene, subject_bounds(models, states));
    const auto take_in = [&](const Vec3& point) { seen.bounds = merged(seen.bounds, {point, point}); };
    for (const JointDef& joint : scene.mechanism.joints) {
        if (joint.at) take_in(*joint.at);
        if (joint.at_b) take_in(*joint.at_b);
        if (joint.model.kind != JointKind::pulley) continue;
        take_in(joint.model.over_a);
        take_in(joint.model.over_b);
    }
    return seen;
}

// All the way to the first impacts counts. After them, a body that only flies or rolls off is followed a little way.
void run_ahead(const Scene& scene, Extremes& seen, const AbandonFlag* abandon) {
    constexpr std::uint64_t impacts_followed = 3;
    // Counted in work and not in time, so that the result repeats. It keeps a wall of bricks from delaying its loading.
    constexpr std::size_t most_work = 20'000;
    std::size_t work = 0;
    Settings settings = scene.settings;
    settings.time_step =
        std::clamp(scene.lesson.seconds.value_or(usual_run_ahead), shortest_run_ahead, longest_run_ahead) /
        steps_run_ahead;
    Bounds visited = seen.bounds;
    const auto observe = [&](const World& world) {
        if (world.step_count() == 0) return;
        const bool early = world.impact_count() - world.impacts().size() < impacts_followed;
        const std::size_t contacts = world.strongest_contacts(most_work).size();
        work += (1 + world.impacts().size()) * (1 + contacts + contacts * contacts / 32);
        for (BodyId id = 0; id < world.body_count(); ++id) {
            if (!world.models()[id].moves()) continue;
            const Bounds now = bounds_around(world.models()[id], world.states()[id]);
            visited = merged(visited, now);
            const bool near =
                glm::distance(now.lower, seen.bounds.lower) < 3 * glm::distance(seen.bounds.lower, seen.bounds.upper);
            if (near) note_motion(seen, id, world.states()[id]);
        }
        for (const ImpactRecord& impact : world.impacts()) {
            seen.impulse = std::max(seen.impulse, glm::length(impact.solution.impulse));
            if (!impact.b.is_static)
                seen.impulse_between_movers =
                    std::max(seen.impulse_between_movers, glm::length(impact.solution.impulse));
            note_motion(seen, impact.a.id, impact.a.before);
            if (early) seen.bounds = merged(visited, {impact.point, impact.point});
        }
    };
    try {
        run_scene(settings, scene.bodies, scene.mechanism,
                  {.steps = steps_run_ahead,
                   .record_impacts = true,
                   .observers = {observe},
                   .should_stop = [&](const World&) { return work >= most_work; },
                   .abandon = abandon});
    } catch (const BreakdownError&) {
        // What was seen until then still frames the scene. The run itself reports the breakdown.
    }
    // A hit between two bodies is mostly the point of a scene, and a harder one on the floor should not dwarf it.
    if (seen.impulse_between_movers > 0) seen.impulse = std::max(seen.impulse_between_movers, seen.impulse / 1.8);
    const double followed = std::max(followed_share * glm::distance(seen.bounds.lower, seen.bounds.upper),
                                     followed_radii * typical_body(scene).radius);
    seen.bounds = {glm::max(visited.lower, seen.bounds.lower - followed),
                   glm::min(visited.upper, seen.bounds.upper + followed)};
}

// False if it took too long. `seen` is then as it was.
bool run_ahead_in_time(const Scene& scene, Extremes& seen) {
    constexpr std::chrono::milliseconds patience(200);  // a hitch that is not yet a freeze
    const auto abandon = std::make_shared<AbandonFlag>(false);
    Job<Extremes> job;
    job.start([scene, seen, abandon]() mutable {
        run_ahead(scene, seen, abandon.get());
        return seen;
    });
    const bool in_time = job.is_done(patience);
    if (in_time) seen = job.take();
    *abandon = true;
    job.abandon();
    return in_time;
}

// The scene's own pose or the usual one, the right way up.
CameraPose upright_pose(const Scene& scene) {
    CameraPose pose = scene.camera.value_or(CameraPose{});
    if (const Vec3 zenith = natural_zenith(scene); !pose.up && zenith != zenith_of(pose)) pose.up = zenith;
    return pose;
}

// From the usual direction, unless the scene's floor would then be seen from behind.
CameraPose facing_the_floor(const Scene& scene) {
    CameraPose pose = upright_pose(scene);
    const Lens lens = lens_of(pose, Vec2(1));
    for (const BodyDef& body : scene.bodies) {
        const Vec3& normal = body.model.shape.normal;
        const bool is_floor = body.model.shape.is_plane() && glm::dot(normal, scene.settings.gravity) < 0;
        if (!is_floor) continue;
        if (glm::dot(normal, lens.forward) < -0.15) return upright_pose(scene);
        const Vec3 seen = normal * upright_axes(lens.zenith);
        pose.yaw = glm::degrees(std::atan2(seen.x, seen.z)) - 55;
    }
    return pose;
}

CameraPose camera_for(const Scene& scene, const Bounds& bounds, const Vec2& view_size) {
    if (scene.camera) return upright_pose(scene);
    CameraPose pose = facing_the_floor(scene);
    frame_bounds(pose, bounds, view_size);
    // A lone body that filled the view would leave no room to throw it.
    pose.distance = std::max(pose.distance, nearest_camera_radii * typical_body(scene).radius);
    return pose;
}

// Bodies whose momentum is hidden are left out, since the scale would give it away. `speed` stands in where all is
// still.
double largest_momentum(const Scene& scene, const Extremes& seen, double speed) {
    const Secrets secrets(scene);
    double largest = 0;
    for (BodyId id = 0; id < scene.bodies.size(); ++id) {
        const BodyModel& model = scene.bodies[id].model;
        if (model.moves() && !secrets.hides(Derived::momentum, id))
            largest = std::max(largest, model.mass * (speed > seen.speed ? speed : seen.speeds[id]));
    }
    return largest > 0 ? largest : speed;
}

// Makes the largest value at most `metres` long, by a scale that is round in units per metre.
double scale_for(double largest, double metres) {
    const double step = round_number_below(largest / metres / 2);
    return 1 / (step * std::ceil(largest / metres / step));
}

}  // namespace

SceneFit fit_scene(const Scene& scene, const Vec2& view_size, bool may_give_up) {
    Extremes seen = at_the_start(scene);
    const bool small = scene.bodies.size() <= most_bodies_run_ahead;
    if (small && !may_give_up) run_ahead(scene, seen, nullptr);
    const bool gave_up = small && may_give_up && !run_ahead_in_time(scene, seen);
    // The normal reaches into the floor, and the legend lies along the bottom.
    const Vec3 sunk = -room_below_share * zenith_of(upright_pose(scene)) * (seen.bounds.upper - seen.bounds.lower);
    seen.bounds = merged(seen.bounds, {seen.bounds.lower + sunk, seen.bounds.upper + sunk});

    const Lens lens = lens_of(camera_for(scene, seen.bounds, view_for_scales), view_for_scales);
    const double height = lens.size.y / lens.zoom;
    const TypicalBody typical = typical_body(scene);
    const double gravity = glm::length(scene.settings.gravity);
    // Where little happens by itself, the scales suit a throw across the view.
    const double throw_speed = gravity > 0 ? std::sqrt(gravity * height) : height / 2;
    const double speed =
        small && !gave_up && seen.speed > 0.02 * throw_speed ? seen.speed : std::max(seen.speed, throw_speed);
    // An impulse that is no more than rounding must not be blown up to an arrow.
    const double impulse = seen.impulse > 1e-9 * typical.mass * speed ? seen.impulse : 1.5 * typical.mass * speed;
    const double spin = std::max(seen.spin, 0.1 * speed / typical.radius);
    double force =
        typical.mass * (gravity > 0 ? gravity : speed) * std::cbrt(static_cast<double>(scene.bodies.size()) + 1);
    for (const ForceDef& applied : scene.mechanism.forces) force = std::max(force, glm::length(applied.force));

    const ArrowScales scales{
        scale_for(impulse, impulse_arrow_share * height), scale_for(force, force_arrow_share * height),
        scale_for(speed, velocity_arrow_share * height), scale_for(spin, spin_arrow_share * height),
        scale_for(largest_momentum(scene, seen, speed), momentum_arrow_share * height)};
    return {camera_for(scene, seen.bounds, view_size), scales, seen.bounds, gave_up};
}

ArrowScales scales_in_use(const Shown& shown, const ArrowScales& fitted) {
    return {shown.impulse_scale.value_or(fitted.impulse), shown.force_scale.value_or(fitted.force),
            shown.velocity_scale.value_or(fitted.velocity), shown.spin_scale.value_or(fitted.spin),
            shown.momentum_scale.value_or(fitted.momentum)};
}

double round_number_below(double value) {
    if (!(value > 0) || !std::isfinite(value)) return 1;
    const double power = std::pow(10, std::floor(std::log10(value)));
    return power * (value >= 5 * power ? 5 : value >= 2 * power ? 2 : 1);
}

}  // namespace carom
