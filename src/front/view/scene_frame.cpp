#include "view/scene_frame.hpp"

#include "text/numbers.hpp"
#include "view/camera.hpp"
#include "view/frame_parts.hpp"

namespace carom {
namespace {

constexpr double smallest_grid_cell = 34;  // points
constexpr double longest_scale_bar = 60;

double distance_to_segment(const Vec2& place, const Vec2& from, const Vec2& to) {
    const Vec2 run = to - from;
    const double along = run == Vec2(0) ? 0 : std::clamp(glm::dot(place - from, run) / glm::dot(run, run), 0.0, 1.0);
    return glm::distance(place, from + run * along);
}

std::string length_in_words(double metres) {
    if (metres >= 1000) return rounded_text(metres / 1000) + " km";
    if (metres >= 0.1) return rounded_text(metres) + " m";
    return metres >= 0.01 ? rounded_text(metres * 100) + " cm" : rounded_text(metres * 1000) + " mm";
}

}  // namespace

bool FrameInProgress::in_view(const Vec3& point) const {
    Vec3 from = point;
    Vec3 to = point;
    return clip_to_view(lens(), from, to);
}

Color FrameInProgress::color_of(BodyId id) const {
    static const BodyLabel unlabelled;
    return body_color(id, id < sight.labels.size() ? sight.labels[id] : unlabelled, sight.models[id], look.theme);
}

void add_legend(FrameInProgress& work) {
    const Shown& shown = work.look.shown;
    Legend& legend = work.out.frame.legend;
    const auto row = [&](bool on, Quantity quantity) {
        if (!on) return;
        legend.rows.push_back({work.color_of(quantity), std::string(quantity_symbol(quantity)),
                               std::string(quantity_name(quantity)), quantity == Quantity::contact_point});
    };
    const auto bar = [&](bool on, Quantity quantity, double scale) {
        if (!on) return;
        const double points_per_unit = scale * work.lens().zoom;
        const double amount = round_number_below(longest_scale_bar / points_per_unit);
        legend.scales.push_back(
            {amount * points_per_unit, rounded_text(amount) + " " + std::string(quantity_unit(quantity))});
    };
    const bool velocity = shown.velocity || (work.sight.aiming && !work.sight.selected.empty());
    row(shown.contact_points, Quantity::contact_point);
    row(shown.normals, Quantity::normal);
    row(shown.tangents, Quantity::tangent);
    row(shown.normal_impulse, Quantity::normal_impulse);
    row(shown.tangential_impulse, Quantity::tangential_impulse);
    row(shown.total_impulse, Quantity::total_impulse);
    row(shown.forces, Quantity::force);
    row(velocity, Quantity::velocity);
    row(shown.spin, Quantity::spin);
    bar(shown.normal_impulse || shown.tangential_impulse || shown.total_impulse, Quantity::total_impulse,
        work.scales.impulse);
    bar(shown.forces, Quantity::force, work.scales.force);
    bar(velocity, Quantity::velocity, work.scales.velocity);
    bar(shown.spin, Quantity::spin, work.scales.spin);
    legend.note = "grid " + length_in_words(work.out.frame.grid_step) + legend.note;
}

void build_frame(const Sight& sight, const Look& look, SceneFrame& out) {
    Frame& frame = out.frame;
    frame.lens = lens_of(look.camera, look.size);
    frame.backdrop = backdrop_of(look.theme);
    frame.grid_step = round_number_below(2.5 * smallest_grid_cell / frame.lens.zoom);
    frame.solids.clear();
    frame.ghosts.clear();
    frame.planes.clear();
    frame.lines.clear();
    frame.arrows.clear();
    frame.dots.clear();
    frame.legend = {};
    frame.caption.clear();
    out.sources.clear();
    out.see_through.clear();

    FrameInProgress work{sight, look, out, scales_in_use(look.shown, look.fitted)};
    if (!sight.selected.empty()) work.is_selected.resize(sight.states.size());
    for (const BodyId id : sight.selected) {
        if (work.exists(id)) work.is_selected[id] = 1;
    }
    add_bodies(work);
    add_paths(work);
    add_vectors(work);
    if (look.legend) {
        add_legend(work);
    } else {
        frame.legend = {};
    }
}

std::optional<ArrowSource> arrow_at(const SceneFrame& built, const Vec2& place) {
    std::optional<ArrowSource> best;
    double least = 8;
    for (const ArrowSource& source : built.sources) {
        Vec3 start = source.from;
        Vec3 end = source.to;
        if (!clip_to_view(built.frame.lens, start, end)) continue;
        const auto from = project(built.frame.lens, start);
        const auto to = project(built.frame.lens, end);
        if (!from || !to) continue;
        const double distance = distance_to_segment(place, *from, *to);
        if (distance > least + 0.01) continue;  // of arrows along one line, the later is on top
        least = distance;
        best = source;
    }
    return best;
}

void add_ghost(Frame& frame, const Shape& shape, const BodyState& state, Color color) {
    if (shape.is_plane()) return;
    frame.ghosts.add(shape.kind, make_solid(frame.lens, state.position, state.orientation, shape.half, color));
}

}  // namespace carom
