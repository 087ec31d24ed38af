#include "view/scene_frame.hpp"

#include "view/camera.hpp"
#include "view/frame_parts.hpp"
#include "view/plot_sketch.hpp"

namespace carom {
namespace {

constexpr double smallest_grid_cell = 34;  // points
constexpr Vec2 plot_card_size(380, 160);

// A switch that is on but draws nothing would look broken, so the picture says why.
void add_notices(FrameInProgress& work) {
    const Sight& sight = work.sight;
    const Shown& shown = work.look.shown;
    std::vector<std::string>& notices = work.out.frame.notices;
    if (!sight.frame.is_ground()) {
        notices.push_back(sight.frame.title(sight.labels));
    } else if (!shown.frame.empty()) {
        const bool exists = !frame_named(shown.frame, sight.labels, sight.gone).is_ground();
        notices.push_back("Frame of the ground: " +
                          (exists ? "the other is hidden" : "no body is named " + shown.frame));
    }
    if (shown.free_body && sight.secrets.hides(Derived::force)) {
        notices.emplace_back("The forces are hidden");
    } else if (shown.free_body) {
        notices.push_back(sight.free_body ? "Forces on " + std::string(work.name_of(sight.free_body->body))
                                          : "Choose a body to see the forces on it");
    }
}

// In points; infinite if it is out of sight.
double distance_in_view(const Lens& lens, const Vec2& place, Vec3 start, Vec3 end) {
    if (!clip_to_view(lens, start, end)) return infinity;
    const auto from = project(lens, start);
    const auto to = project(lens, end);
    return from && to ? distance_to_segment(place, *from, *to) : infinity;
}

}  // namespace

bool FrameInProgress::in_view(const Vec3& point) const {
    Vec3 from = point;
    Vec3 to = point;
    return clip_to_view(lens(), from, to);
}

bool FrameInProgress::is_hidden(const Vec3& point, const BodyPair& near) const {
    constexpr std::size_t most_bodies_searched = 200;
    constexpr double shallowest = 4;  // points behind a surface; any less deep is on it
    const Vec3 way = line_of_sight(lens(), point);
    const double far = lens().perspective ? glm::distance(point, lens().eye()) : lens().distance;
    const Ray ray{point - far * way, way};
    const auto hides = [&](BodyId id) {
        if (!exists(id) || sight.models[id].shape.is_plane() || std::ranges::binary_search(out.see_through, id))
            return false;
        const Shape& shape = sight.models[id].shape;
        if (length_squared(across(sight.states[id].position - point, way)) > square(shape.outer_radius())) return false;
        const std::optional<RayHit> hit = cast_ray(ray, place(shape, sight.states[id]));
        return hit && hit->distance < far - shallowest * metres_per_point(lens(), point);
    };
    if (sight.states.size() > most_bodies_searched) return hides(near.a) || hides(near.b);
    for (BodyId id = 0; id < sight.states.size(); ++id) {
        if (hides(id)) return true;
    }
    return false;
}

bool FrameInProgress::looks_at_a(const BodyPair& pair, bool at_rest) const {
    if (moves(pair.a) != moves(pair.b)) return moves(pair.a);
    if (selected(pair.a) != selected(pair.b)) return selected(pair.a);
    // The force that holds a body up says more than the one that it presses down with.
    return at_rest && moves(pair.a) &&
           glm::dot(sight.states[pair.a].position - sight.states[pair.b].position, lens().zenith) > 0;
}

std::string_view FrameInProgress::name_of(BodyId id) const {
    return id < sight.labels.size() ? std::string_view(sight.labels[id].name) : "";
}

Color FrameInProgress::color_of(BodyId id) const {
    static const BodyLabel unlabelled;
    const BodyLabel& label = id < sight.labels.size() ? sight.labels[id] : unlabelled;
    const Shape& shape = sight.models[id].shape;
    if (shape.is_plane() && !label.color) return plane_color(shape.normal, lens().zenith, look.theme);
    return body_color(id, label, sight.models[id], look.theme);
}

void build_frame(const Sight& sight, const Look& look, SceneFrame& out) {
    Frame& frame = out.frame;
    frame.lens = lens_of(look.camera, look.size);
    const ReferenceFrame followed =
        unless_hidden(frame_named(look.camera.follow, sight.labels, sight.gone), sight.secrets);
    if (!followed.is_ground()) frame.lens.target = followed.motion(sight.models, sight.states, sight.gone).position;
    frame.backdrop = backdrop_of(look.theme);
    // Seen edge on, a floor or a wall must be darker than the air, or it looks like a hole.
    if (!frame.lens.perspective && look.theme == Theme::light) frame.backdrop.sky = rgb(0xf9fafb);
    frame.grid_step = round_number_below(2.5 * smallest_grid_cell / frame.lens.zoom);
    frame.solids.clear();
    frame.ghosts.clear();
    frame.planes.clear();
    frame.lines.clear();
    frame.arrows.clear();
    frame.dots.clear();
    frame.legend = {};
    frame.caption.clear();
    frame.measures = {};
    frame.notices.clear();
    frame.cards.clear();
    out.sources.clear();
    out.part_marks.clear();
    out.see_through.clear();

    FrameInProgress work{sight, look, out, scales_in_use(look.shown, look.fitted)};
    if (!sight.selected.empty()) work.is_selected.resize(sight.states.size());
    for (const BodyId id : sight.selected) {
        if (work.exists(id)) work.is_selected[id] = 1;
    }
    add_bodies(work);
    add_joints(work);
    add_paths(work);
    add_measures(work);
    add_forces(work);
    add_drives(work);
    add_motion(work);
    (sight.squeeze != nullptr ? add_squeeze : add_impacts)(work);
    keep_arrows_apart(work);
    add_lit_terms(work);
    add_body_labels(work);
    add_momentum_cards(work);
    // A plot that has the top of a wide view to itself takes more of it.
    const double plot_growth = frame.cards.empty() ? std::clamp(look.size.x / 2 / plot_card_size.x, 1.0, 1.4) : 1;
    if (sight.plot != nullptr) frame.cards.push_back(plot_card(*sight.plot, plot_growth * plot_card_size, look.theme));
    add_notices(work);
    if (look.legend) add_legend(work);
}

std::optional<ArrowSource> arrow_at(const SceneFrame& built, const Vec2& place) {
    std::optional<ArrowSource> best;
    double least = 8;
    for (const ArrowSource& source : built.sources) {
        if (source.kind == ArrowSource::Kind::reading) continue;
        const double distance = distance_in_view(built.frame.lens, place, source.from, source.to);
        if (distance > least + 0.01) continue;  // of arrows along one line, the later is on top
        least = distance;
        best = source;
    }
    return best;
}

const PartMark* part_at(const SceneFrame& built, const Vec2& place) {
    const PartMark* best = nullptr;
    double least = 8;
    for (const PartMark& mark : built.part_marks) {
        const double distance = distance_in_view(built.frame.lens, place, mark.from, mark.to);
        if (distance > least) continue;
        least = distance;
        best = &mark;
    }
    return best;
}

void add_ghost(Frame& frame, const Shape& shape, const BodyState& state, Color color) {
    if (shape.is_plane()) return;
    frame.ghosts.add(shape, make_solid(frame.lens, state.position, state.orientation, shape.half, color));
}

}  // namespace carom
