#include "check/log_scene.hpp"

#include <algorithm>

namespace carom {
namespace {

constexpr double fastest_shown = 1e4;

constexpr double least_arm = 1e-6;     // m; a point nearer to the centre tells nothing of the body's size
constexpr double flattest_box = 1e-3;  // the least ratio of two sides, squared, so that a plate can still be seen

double largest_of(const Vec3& v) { return std::max({v.x, v.y, v.z}); }

Shape shape_to_show(const LoggedImpact& record, const GivenImpact& given, int index) {
    const GivenBody& body = given.bodies[index];
    if (body.is_static()) return Shape::plane(index == 0 ? given.normal : -given.normal);
    if (const std::optional<Shape>& logged = record.shapes[index]; logged && logged->inner_radius() > 0) return *logged;
    const Vec3 arm = given.point - body.state.position;
    const double reach = glm::length(arm);
    if (reach < least_arm) return Shape::sphere(0.5);
    const bool has_moments = std::isfinite(largest_of(body.moments));
    const bool is_round = !has_moments || glm::distance(body.moments, Vec3(body.moments.x)) < 0.02 * body.moments.x;
    if (is_round && glm::length(across(arm, given.normal)) < 0.01 * reach) return Shape::sphere(reach);

    // The solid box with these moments, scaled until the point is on its surface. In 2D the point gives the outline.
    const Vec3 own_arm = glm::abs(glm::transpose(body.axes()) * arm);
    const Vec3 squares = Vec3(body.moments.x + body.moments.y + body.moments.z) - 2.0 * body.moments;
    Vec3 half = has_moments ? glm::sqrt(glm::max(squares, Vec3(flattest_box * largest_of(squares)))) : Vec3(1);
    if (record.is_flat) half = glm::max(own_arm, Vec3(0.15 * reach));
    return Shape::box(2.0 * half * largest_of(own_arm / half));
}

}  // namespace

std::optional<Scene> scene_after(const LoggedImpact& record, const Velocities& motion) {
    const GivenImpact given = facing_closing(record.given);
    Scene scene{
        .name = record.names[0] + " → " + record.names[1],
        .description = "An impact from another engine's log, from the instant after it.",
        .settings = {
            .gravity = Vec3(0), .rotation = given.rotation, .contact = {given.e, given.f, given.mu}, .sleep = false}};
    for (const std::size_t i : {0U, 1U}) {
        const GivenBody& body = given.bodies[i];
        BodyDef def{
            .label = {record.names[i] + (i == 1 && record.names[0] == record.names[1] ? " 2" : "")},
            .model = {.shape = shape_to_show(record, given, static_cast<int>(i)), .is_static = body.is_static()},
            .state = {.position = given.point}};
        if (!body.is_static()) {
            if (!(glm::length(motion[2 * i]) + glm::length(motion[2 * i + 1]) < fastest_shown)) return std::nullopt;
            def.model.mass = body.mass;
            if (std::isfinite(largest_of(body.moments))) def.model.own_inertia = body.moments;
            def.state = {body.state.position, glm::normalize(body.state.orientation), motion[2 * i], motion[2 * i + 1]};
        }
        scene.bodies.push_back(std::move(def));
    }
    return scene;
}

}  // namespace carom
