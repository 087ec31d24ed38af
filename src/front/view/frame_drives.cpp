// What drives a scene from outside: applied forces and torques, bursts, and the running surface of a belt.
#include "view/arrow_pen.hpp"

#include "text/json.hpp"
#include "view/label_text.hpp"

#include <numbers>

namespace carom {
namespace {

constexpr std::size_t most_drives_drawn = 24;
constexpr std::size_t most_drives_labelled = 4;
constexpr double flash_seconds = 0.3;

// Where a lab hides the forces, their scale would tell too much. So this arrow has one length, and shows only the way.
void draw_way_of_force(FrameInProgress& work, const ForceDef& force, const Pen& pen, const Vec3& at) {
    constexpr double length = 80;  // points
    constexpr Quantity quantity = Quantity::applied_force;
    const bool is_hidden = work.sight.secrets.hides_in_part("force", force.name);
    const double opacity = pen.opacity * dimming(work);
    work.out.frame.arrows.push_back({.from = at,
                                     .to = at + length * metres_per_point(work.lens(), at) * to_unit(force.force),
                                     .color = faded(work.color_of(quantity), opacity),
                                     .label = pen.words == Words::none ? ""
                                              : is_hidden              ? pen.name + " " + std::string(hidden_text)
                                                                       : label_for(pen, quantity, force.force),
                                     .is_cut = true,
                                     .label_color = faded(work.text_color(quantity), opacity)});
}

void draw_applied(FrameInProgress& work, const ForceDef& force, bool is_labelled, double opacity) {
    const Vec3 at = force.at.value_or(work.sight.states[force.body].position);
    const Pen pen{.index = force.body,
                  .opacity = opacity,
                  .weight = 1 + 0.4 * work.emphasis_of(force.name),
                  .words = is_labelled ? Words::value : Words::none,
                  .name = label_name(force.name)};
    const Secrets& secrets = work.sight.secrets;
    const bool shows_only_way = secrets.hides(Derived::force) && force.force != Vec3(0);
    if (shows_only_way) draw_way_of_force(work, force, pen, at);
    const bool has_arrow = shows_only_way || draw_vector(work, pen, Quantity::applied_force, at, force.force);
    work.out.part_marks.push_back({force.name, at, has_arrow ? work.out.frame.arrows.back().to : at});
    if (force.torque == Vec3(0)) return;
    // Torques have no scale of their own, so the arc tells the sense and the label the size.
    constexpr double sweep = 0.55 * std::numbers::pi;  // a longer arc, seen edge on, would end pointing at the eye
    const Vec3& centre = work.sight.states[force.body].position;
    const double point = metres_per_point(work.lens(), centre);
    const double radius = std::min(work.sight.models[force.body].shape.outer_radius() + 20 * point, 90 * point);
    const std::string label = secrets.hides_in_part("torque", force.name)
                                  ? "torque " + std::string(hidden_text)
                                  : "torque = " + label_number(glm::length(force.torque)) + " N·m";
    draw_arc(work, {centre, glm::normalize(force.torque), radius, sweep}, Quantity::applied_force, opacity,
             is_labelled ? label : "");
}

// A charge waits between its bodies, and flashes when it goes off.
void draw_burst(FrameInProgress& work, const Burst& burst) {
    constexpr int rays = 12;
    const double age = (work.sight.time - burst.time) / flash_seconds;
    const auto middle_of = [&](BodyId id, BodyId other) {
        return work.sight.states[work.sight.models[id].shape.is_plane() ? other : id].position;
    };
    Vec3 at = (middle_of(burst.a, burst.b) + middle_of(burst.b, burst.a)) / 2.0;
    for (const ImpactRecord& impact : work.sight.impacts) {
        if (impact.is_burst && std::abs(impact.time - burst.time) < 1e-9 &&
            std::minmax(impact.a.id, impact.b.id) == std::minmax(burst.a, burst.b))
            at = impact.point;
    }
    const double emphasis = work.emphasis_of(burst.name);
    if (age >= 1 && emphasis == 0) return;
    const bool flashes = age >= 0 && age < 1;
    const double point = metres_per_point(work.lens(), at);
    const double inner = (flashes ? 10 + 50 * age : 4) * point;
    const Color color = mixed(work.text_color(Quantity::applied_force), selection_color(work.look.theme), emphasis);
    for (int ray = 0; ray < rays; ++ray) {
        const double angle = 2 * std::numbers::pi * ray / rays;
        const Vec3 way = std::cos(angle) * work.lens().right + std::sin(angle) * work.lens().up;
        const double outer = inner + (flashes ? 3 : 1) * (ray % 2 == 0 ? 8 : 5) * point;
        work.out.frame.lines.push_back(
            {at + inner * way, at + outer * way, faded(color, flashes ? 1 - age : 1), flashes ? 3.0 : 2.0, true});
    }
    work.out.part_marks.push_back({burst.name, at, at});
}

// Chevrons on a face, which point the way that it runs and move with it. `middle` ± `run` ± `width` are its corners.
void draw_tread(FrameInProgress& work, const Vec3& middle, const Vec3& run, const Vec3& width, double speed,
                double phase) {
    constexpr int most_chevrons = 200;
    const double half = glm::length(run);
    const Vec3 way = run / half;
    const double pitch = std::max(work.out.frame.grid_step, 2 * half / most_chevrons);
    const double depth = std::min(0.3 * pitch, 0.7 * glm::length(width));
    const double first = std::fmod(speed * work.sight.time - phase, pitch);
    const int reach = static_cast<int>(half / pitch) + 2;
    for (int n = -reach; n <= reach; ++n) {
        const double tip = first + n * pitch;
        if (tip > half || tip - depth < -half) continue;
        for (const double side : {-0.8, 0.8}) {
            work.out.frame.lines.push_back(
                {middle + tip * way, middle + (tip - depth) * way + side * width, faded(work.colors().ink, 0.6), 2});
        }
    }
}

void draw_belt(FrameInProgress& work, BodyId id) {
    const BodyModel& model = work.sight.models[id];
    const PlacedShape body = place(model.shape, work.sight.states[id]);
    const Lens& lens = work.lens();
    const double lift = 1.5 * metres_per_point(lens, lens.target);  // clear of the face, or the two would flicker
    if (model.shape.is_plane()) {
        const Vec3& normal = model.shape.normal;
        const Vec3 velocity = across(model.surface_velocity, normal);
        if (velocity == Vec3(0)) return;
        const Vec3 way = glm::normalize(velocity);
        const Vec3 middle = body.position + across(lens.target - body.position, normal);
        // Edge on, the tread is drawn on the cut through the plane.
        const bool is_edge_on = std::abs(glm::dot(normal, lens.forward)) < 1e-3;
        const double width = is_edge_on ? 8 * lift : work.out.frame.grid_step;
        draw_tread(work, middle + (is_edge_on ? -width * normal - 50 * lens.distance * lens.forward : lift * normal),
                   way * lens.size.x / lens.zoom, width * (is_edge_on ? normal : glm::cross(normal, way)),
                   glm::length(velocity), glm::dot(middle, way));
        return;
    }
    if (model.shape.kind != ShapeKind::box) {
        if (work.sight.secrets.hides("surface_velocity", id)) return;
        draw_vector(work, {.index = id, .words = Words::value, .name = "surface"}, Quantity::velocity, body.position,
                    model.surface_velocity);
        return;
    }
    const Vec3 own = model.surface_velocity * body.axes;
    const Vec3 size = glm::abs(own);
    const int along = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    const Vec3& half = model.shape.half;
    for (const int turn : {1, 2}) {
        const int face = (along + turn) % 3;
        const int other = 3 - along - face;
        for (const double side : {-1.0, 1.0}) {
            draw_tread(work, body.centre() + side * (half[face] + lift) * body.axes[face],
                       std::copysign(half[along], own[along]) * body.axes[along], half[other] * body.axes[other],
                       size[along], 0);
        }
    }
}

}  // namespace

void add_drives(FrameInProgress& work) {
    const Sight& sight = work.sight;
    std::size_t drawn = 0;
    for (BodyId id = 0; id < sight.models.size() && drawn < most_drives_drawn; ++id) {
        if (sight.models[id].moves() || sight.models[id].surface_velocity == Vec3(0) || !work.exists(id)) continue;
        draw_belt(work, id);
        ++drawn;
    }
    if (sight.parts.mechanism == nullptr) return;
    drawn = 0;
    for (const AppliedForce& force : sight.parts.mechanism->forces) {
        const bool is_chosen = force.exists && work.emphasis_of(force.own.name) > 0;
        const bool acts = force.acts_at(sight.time);
        if (!work.exists(force.own.body) || !(is_chosen || (acts && drawn < most_drives_drawn))) continue;
        const bool is_labelled = is_chosen || drawn < most_drives_labelled;
        draw_applied(work, as_it_stands(force, sight.states[force.own.body]), is_labelled, acts ? 1 : 0.45);
        ++drawn;
    }
    drawn = 0;
    for (const Burst& burst : sight.parts.mechanism->bursts) {
        if (!burst.exists || !work.exists(burst.a) || !work.exists(burst.b)) continue;
        if (burst.time + flash_seconds > sight.time && ++drawn > most_drives_drawn) break;
        draw_burst(work, burst);
    }
}

}  // namespace carom
