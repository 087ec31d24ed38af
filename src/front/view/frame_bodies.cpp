// The bodies of a frame, their ghosts and their paths. A static body that hides the moving ones, the subjects of the
// picture, is drawn as glass.
#include "view/frame_parts.hpp"

#include "collision/ray.hpp"

namespace carom {
namespace {

constexpr std::size_t most_subjects = 48;
constexpr std::size_t most_glass_candidates = 200;
constexpr std::size_t most_bodies_with_specks = 64;

// Up to this many bodies are all looked at in the search for subjects; of more, only a sample.
constexpr std::size_t most_searched_in_full = 512;

// A face whose normal has less than this upward part, about 45° from straight down, is an underside.
constexpr double underside_upward_part = -0.7;

constexpr std::uint8_t selected_glow = 255;
constexpr std::uint8_t hovered_glow = 110;
constexpr double glass_opacity = 0.12;

// A ghost is in its twin's place if it is nearer than this share of its inner radius, and the dot product of their
// orientations is above the second number, which is a turn of about 1.6°.
constexpr double same_place_share = 0.01;
constexpr double same_orientation_dot = 0.9999;

// Some of the moving bodies in view, to stand for all of them.
std::vector<BodyId> subjects_of(const FrameInProgress& work) {
    const std::size_t count = work.sight.states.size();
    const std::size_t stride = count <= most_searched_in_full ? 1 : count / most_subjects | 1;
    std::vector<BodyId> subjects;
    const auto consider = [&](std::size_t id) {
        if (subjects.size() < most_subjects && work.exists(id) && work.sight.models[id].moves() &&
            work.in_view(work.sight.states[id].position)) {
            subjects.push_back(static_cast<BodyId>(id));
        }
    };
    if (!work.sight.selected.empty()) consider(work.sight.selected.front());
    for (std::size_t id = 0; id < count; id += stride) consider(id);
    return subjects;
}

// A few bodies that have fallen under a table are no reason to turn it to glass.
bool hides_subject(const FrameInProgress& work, BodyId wall_id, std::span<const BodyId> subjects) {
    const Lens& lens = work.lens();
    const PlacedShape wall = place(work.sight.models[wall_id].shape, work.sight.states[wall_id]);
    std::size_t underneath = 0;
    for (const BodyId id : subjects) {
        if (wall.shape.outer_radius() < 2 * work.sight.models[id].shape.outer_radius()) continue;
        const Vec3& centre = work.sight.states[id].position;
        const auto hit = cast_ray({centre, -line_of_sight(lens, centre)}, wall);
        if (!hit || (lens.perspective && hit->distance > glm::distance(centre, lens.eye()))) continue;
        if (glm::dot(hit->normal, lens.zenith) > underside_upward_part || 2 * ++underneath > subjects.size())
            return true;
    }
    return false;
}

void add_solid(FrameInProgress& work, BodyId id, bool as_glass) {
    Frame& frame = work.out.frame;
    const Shape& shape = work.sight.models[id].shape;
    const BodyState& state = work.sight.states[id];
    Solid solid = make_solid(frame.lens, state.position, state.orientation, shape.half, work.color_of(id));
    solid.glow = work.selected(id) ? selected_glow : id == work.sight.hovered ? hovered_glow : 0;
    if (!work.sight.models[id].moves()) solid.pattern = 0;
    if (as_glass) solid.color = faded(mixed(solid.color, frame.backdrop.grid, 0.4), glass_opacity);
    (as_glass ? frame.ghosts : frame.solids).add(shape, solid);
}

// A body too small to see is marked, so that a marble in a hall is not lost. So is a loaded body's centre of mass.
void add_specks(FrameInProgress& work) {
    if (work.sight.states.size() > most_bodies_with_specks) return;
    for (BodyId id = 0; id < work.sight.states.size(); ++id) {
        if (!work.exists(id) || !work.sight.models[id].moves()) continue;
        const Vec3& centre = work.sight.states[id].position;
        if (work.sight.models[id].shape.outer_radius() < 2 * metres_per_point(work.lens(), centre)) {
            work.out.frame.dots.push_back({centre, work.color_of(id), 2.5});
        } else if (work.sight.models[id].shape.is_loaded()) {
            work.out.frame.dots.push_back({centre, work.out.frame.backdrop.ink, 5, "", DotStyle::quartered});
        }
    }
}

// A grid of lines on a plane, which fades away from the middle of the view. It ends at the scene's other planes.
void add_faint_grid(Frame& frame, const Vec3& point, const Vec3& u, const Vec3& v, double opacity) {
    constexpr int reach = 12;
    const double step = frame.grid_step;
    const Vec3 normal = glm::cross(u, v);
    const Vec2 middle = Vec2(glm::dot(frame.lens.target, u), glm::dot(frame.lens.target, v)) / step;
    const auto add_line = [&](Vec3 from, Vec3 to, Color color) {
        for (const Plane& plane : frame.planes) {
            const double start = glm::dot(from - plane.point, plane.normal) + step * 1e-6;
            const double end = glm::dot(to - plane.point, plane.normal) + step * 1e-6;
            if (start < 0 && end < 0) return;
            if (start < 0 || end < 0) (start < 0 ? from : to) = glm::mix(from, to, start / (start - end));
        }
        frame.lines.push_back({from, to, color, 1});
    };
    for (int i = -reach; i <= reach; ++i) {
        for (int k = -reach; k <= reach; ++k) {
            const Vec2 cell = glm::round(middle) + Vec2(i, k);
            const double strength = 1 - glm::distance(cell, middle) / reach;
            if (strength <= 0) continue;
            const Vec3 corner = glm::dot(point, normal) * normal + step * (cell.x * u + cell.y * v);
            for (const Vec3& side : {u, v})
                add_line(corner, corner + step * side, faded(frame.backdrop.grid, opacity * strength));
        }
    }
}

// From behind, a solid wall would hide the whole scene. It is drawn as a net, so that what bounces off it is explained.
void add_walls_from_behind(Frame& frame) {
    constexpr std::size_t most_planes = 16;
    if (!frame.lens.perspective || frame.planes.size() > most_planes) return;
    for (const Plane& plane : frame.planes) {
        if (glm::dot(frame.lens.eye() - plane.point, plane.normal) > 0) continue;
        const Vec3 level = glm::cross(frame.lens.zenith, plane.normal);
        const Vec3 u = length_squared(level) > 1e-12 ? glm::normalize(level) : any_perpendicular(plane.normal);
        add_faint_grid(frame, plane.point, u, glm::cross(plane.normal, u), 0.35);
    }
}

void add_ghost_bodies(FrameInProgress& work, const GhostBodies& ghosts) {
    const std::span<const BodyModel> models = ghosts.models.empty() ? work.sight.models : ghosts.models;
    for (BodyId id = 0; id < std::min(models.size(), ghosts.states.size()); ++id) {
        if (!models[id].moves() || (id < ghosts.gone.size() && ghosts.gone[id] != 0)) continue;
        const bool has_twin = work.exists(id) && work.sight.models[id].shape == models[id].shape;
        const BodyState& state = ghosts.states[id];
        // In the very place of its twin, the two would only flicker through each other.
        if (has_twin &&
            glm::distance(state.position, work.sight.states[id].position) <
                same_place_share * models[id].shape.inner_radius() &&
            std::abs(glm::dot(state.orientation, work.sight.states[id].orientation)) > same_orientation_dot) {
            continue;
        }
        const Color color = has_twin ? work.color_of(id) : body_color(id, {}, models[id], work.look.theme);
        add_ghost(work.out.frame, models[id].shape, state, faded(color, ghosts.opacity));
    }
}

Color path_color(const FrameInProgress& work, BodyId id) {
    const Color ink = work.out.frame.backdrop.ink;
    return work.exists(id) ? mixed(work.color_of(id), ink, 0.25) : ink;
}

// Points nearer together than this on the screen are merged, which bounds the lines of a slow or long path.
constexpr double shortest_path_piece = 3;

void add_trail(FrameInProgress& work, std::span<const Vec3> points, Color color, double width) {
    std::size_t last = 0;
    for (std::size_t i = 1; i < points.size(); ++i) {
        const double shortest = shortest_path_piece * metres_per_point(work.lens(), points[i]);
        if (i + 1 < points.size() && length_squared(points[i] - points[last]) < square(shortest)) continue;
        const double freshness = static_cast<double>(i + 1) / static_cast<double>(points.size());
        work.out.frame.lines.push_back({points[last], points[i], faded(color, 0.12 + 0.88 * freshness), width});
        last = i;
    }
}

}  // namespace

void add_dashes(FrameInProgress& work, std::span<const Vec3> points, Color color) {
    constexpr double dash = 7;
    constexpr double period = 12;
    double travelled = 0;  // points, within a period
    for (std::size_t i = 1; i < points.size(); ++i) {
        Vec3 from = points[i - 1];
        Vec3 to = points[i];
        if (!clip_to_view(work.lens(), from, to)) continue;
        const double length = std::min(glm::distance(from, to) / metres_per_point(work.lens(), (from + to) / 2.0), 1e4);
        for (int n = 0; n * period - travelled < length; ++n) {
            const double start = std::max(n * period - travelled, 0.0);
            const double end = std::min(n * period - travelled + dash, length);
            if (end <= start) continue;
            work.out.frame.lines.push_back(
                {glm::mix(from, to, start / length), glm::mix(from, to, end / length), color, 2});
        }
        travelled = std::fmod(travelled + length, period);
    }
}

void add_bodies(FrameInProgress& work) {
    const Sight& sight = work.sight;
    std::vector<BodyId> walls;
    for (BodyId id = 0; id < sight.states.size(); ++id) {
        if (!work.exists(id)) continue;
        const BodyModel& model = sight.models[id];
        if (model.shape.is_plane()) {
            const Color color = mixed(work.color_of(id), work.out.frame.backdrop.accent, work.selected(id) ? 0.1 : 0);
            work.out.frame.planes.push_back({sight.states[id].position, model.shape.normal, color});
        } else if (model.is_static && model.shape.kind != ShapeKind::sphere) {
            walls.push_back(id);
        } else {
            add_solid(work, id, false);
        }
    }

    std::vector<BodyId> largest = walls;
    keep_highest(largest, most_glass_candidates,
                 [&](BodyId id) { return length_squared(sight.models[id].shape.half); });
    const std::vector<BodyId> subjects = walls.empty() ? walls : subjects_of(work);
    std::vector<BodyId>& glass = work.out.see_through;
    for (const BodyId id : largest) {
        if (hides_subject(work, id, subjects)) glass.push_back(id);
    }
    std::sort(glass.begin(), glass.end());
    for (const BodyId id : walls) add_solid(work, id, std::binary_search(glass.begin(), glass.end(), id));

    // With nothing fixed to go by, a grid through the origin shows how things move and how the camera turns.
    if (walls.empty() && work.out.frame.planes.empty() && work.lens().perspective)
        add_faint_grid(work.out.frame, Vec3(0), {1, 0, 0}, {0, 0, 1}, 0.2);
    add_walls_from_behind(work.out.frame);
    add_specks(work);
    for (const GhostBodies& ghosts : sight.ghosts) add_ghost_bodies(work, ghosts);
}

void add_paths(FrameInProgress& work) {
    for (const PathView& path : work.sight.ghost_paths) {
        add_trail(work, path.points, faded(work.out.frame.backdrop.ink, 0.45), 1.5);
    }
    if (work.look.shown.trails) {
        for (const PathView& path : work.sight.trails) add_trail(work, path.points, path_color(work, path.body), 2.2);
    }
    for (const PathView& path : work.sight.predicted)
        add_dashes(work, path.points, faded(path_color(work, path.body), 0.9));
}

}  // namespace carom
