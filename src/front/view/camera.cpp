#include "view/camera.hpp"

#include <algorithm>

namespace carom {
namespace {

// Metres up the view, for each metre of distance: a field of view of 35°.
constexpr double view_spread = 0.6306;

// A view that is narrower than this shows more above and below, so that a panel never cuts the scene's ends off.
constexpr double least_view_aspect = 1.5;

// Metres. These keep the camera's sums finite and meaningful however far it is zoomed or panned.
constexpr double least_camera_distance = 1e-5;
constexpr double most_camera_distance = 1e11;
constexpr double farthest_target = 1e9;

constexpr double steepest_pitch = 89;  // degrees; at 90 the yaw would lose its meaning

double nearest_quarter(double degrees) { return 90 * std::round(degrees / 90); }

// A side view tips over into a plan only when the camera is well above.
double side_pitch(double pitch) { return std::abs(pitch) > 60 ? nearest_quarter(pitch) : 0; }

double usable_distance(double distance) { return std::clamp(distance, least_camera_distance, most_camera_distance); }

void take_in(std::optional<Bounds>& all, const Bounds& more) { all = all ? merged(*all, more) : more; }

Vec3 nearest_axis(const Vec3& direction) {
    int best = 1;
    for (const int other : {2, 0}) {
        if (std::abs(direction[other]) > std::abs(direction[best])) best = other;
    }
    Vec3 axis(0);
    axis[best] = direction[best] < 0 ? -1 : 1;
    return axis;
}

}  // namespace

Vec3 zenith_of(const CameraPose& pose) { return nearest_axis(pose.up.value_or(Vec3(0, 1, 0))); }

Vec3 natural_zenith(const Scene& scene) {
    const Vec3& gravity = scene.settings.gravity;
    for (const BodyDef& body : scene.bodies) {
        if (!body.model.shape.is_plane()) continue;
        const Vec3& normal = body.model.shape.normal;
        if (normal == Vec3(0, 1, 0) && gravity.y < 0) return normal;
    }
    return nearest_axis(-gravity);
}

Lens lens_of(const CameraPose& pose, const Vec2& view_size) {
    const double yaw = glm::radians(pose.side_view ? nearest_quarter(pose.yaw) : pose.yaw);
    const double pitch = glm::radians(pose.side_view ? side_pitch(pose.pitch) : pose.pitch);
    Lens lens;
    lens.target = pose.target;
    lens.forward = -Vec3(std::sin(yaw) * std::cos(pitch), std::sin(pitch), std::cos(yaw) * std::cos(pitch));
    lens.right = Vec3(std::cos(yaw), 0, -std::sin(yaw));
    if (pose.side_view) {
        // Exact axes keep a drag exactly in the plane.
        lens.forward = glm::round(lens.forward);
        lens.right = glm::round(lens.right);
    }
    lens.zenith = zenith_of(pose);
    lens.forward = upright_axes(lens.zenith) * lens.forward;
    lens.right = upright_axes(lens.zenith) * lens.right;
    lens.up = glm::cross(lens.right, lens.forward);
    lens.distance = usable_distance(pose.distance);
    lens.size = glm::max(view_size, 1.0);
    lens.zoom = std::min(lens.size.x / least_view_aspect, lens.size.y) / (view_spread * lens.distance);
    lens.perspective = !pose.side_view;
    return lens;
}

bool is_side_view(const CameraPose& pose) { return pose.side_view && side_pitch(pose.pitch) == 0; }

bool is_top_view(const CameraPose& pose) { return pose.side_view && !is_side_view(pose); }

ReferenceFrame unless_hidden(const ReferenceFrame& frame, const Secrets& secrets) {
    const bool is_hidden = frame.body == no_body ? secrets.hides(Derived::centre_of_mass)
                                                 : secrets.hides(Derived::position, frame.body) ||
                                                       secrets.hides(Derived::velocity, frame.body);
    return is_hidden ? ReferenceFrame() : frame;
}

Ray ray_through(const Lens& lens, const Vec2& place) {
    if (!lens.perspective) return {unproject(lens, place, lens.nearest()), lens.forward};
    return {lens.eye(), line_of_sight(lens, unproject(lens, place, lens.distance))};
}

void orbit(CameraPose& pose, const Vec2& drag) {
    constexpr double degrees_per_point = 0.3;
    if (pose.side_view) {
        pose.yaw = nearest_quarter(pose.yaw);
        pose.pitch = side_pitch(pose.pitch);
        pose.side_view = false;
    }
    pose.yaw = std::remainder(pose.yaw - drag.x * degrees_per_point, 360);
    pose.pitch = std::clamp(pose.pitch + drag.y * degrees_per_point, -steepest_pitch, steepest_pitch);
}

void pan(CameraPose& pose, const Vec2& drag, const Vec2& view_size) {
    const Lens lens = lens_of(pose, view_size);
    pose.follow.clear();
    pose.target = glm::clamp(unproject(lens, lens.size / 2.0 - drag, lens.distance), -farthest_target, farthest_target);
}

void zoom(CameraPose& pose, double notches, const Vec2& place, const Vec2& view_size) {
    const Lens lens = lens_of(pose, view_size);
    const Vec3 held = unproject(lens, place, lens.distance);
    pose.distance = usable_distance(lens.distance * std::pow(zoom_per_notch, notches));
    pose.target =
        glm::clamp(held + (pose.target - held) * (pose.distance / lens.distance), -farthest_target, farthest_target);
}

void frame_bounds(CameraPose& pose, const Bounds& bounds, const Vec2& view_size) {
    constexpr double share_filled = 0.76;
    pose.target = (bounds.lower + bounds.upper) / 2.0;
    const Lens lens = lens_of(pose, view_size);
    const Vec2 slope = share_filled * lens.size / (2 * lens.zoom * lens.distance);
    double distance = 0;
    for (int corner = 0; corner < 8; ++corner) {
        const Vec3 offset =
            glm::mix(bounds.lower, bounds.upper, glm::bvec3(corner & 1, corner & 2, corner & 4)) - pose.target;
        const double to_fit =
            std::max(std::abs(glm::dot(offset, lens.right)) / slope.x, std::abs(glm::dot(offset, lens.up)) / slope.y);
        distance = std::max(distance, to_fit - (lens.perspective ? glm::dot(offset, lens.forward) : 0));
    }
    pose.distance = usable_distance(distance);
}

Bounds merged(const Bounds& a, const Bounds& b) { return {glm::min(a.lower, b.lower), glm::max(a.upper, b.upper)}; }

Bounds bounds_around(const BodyModel& model, const BodyState& state) {
    constexpr double shown_of_plane = 1;  // m each way, since a plane has no size of its own
    if (model.shape.is_plane()) return {state.position - shown_of_plane, state.position + shown_of_plane};
    return bounds_of(place(model.shape, state));
}

Bounds subject_bounds(std::span<const BodyModel> models, std::span<const BodyState> states,
                      std::span<const std::uint8_t> gone) {
    const auto counts = [&](std::size_t id) {
        return !models[id].shape.is_plane() && (id >= gone.size() || gone[id] == 0);
    };
    std::optional<Bounds> moving;
    for (std::size_t id = 0; id < models.size(); ++id) {
        if (counts(id) && models[id].moves()) take_in(moving, bounds_around(models[id], states[id]));
    }
    std::optional<Bounds> all = moving;
    for (std::size_t id = 0; id < models.size(); ++id) {
        if (!counts(id) || models[id].moves()) continue;
        const Bounds fixed = bounds_around(models[id], states[id]);
        const auto size = [](const Bounds& bounds) { return glm::distance(bounds.lower, bounds.upper); };
        if (!moving || size(merged(*moving, fixed)) < 3 * size(*moving)) take_in(all, fixed);
    }
    return all.value_or(Bounds{{-2, 0, -2}, {2, 2, 2}});
}

}  // namespace carom
