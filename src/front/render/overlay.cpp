#include "render/overlay.hpp"

#include "render/legend.hpp"

#include <algorithm>

namespace carom {
namespace {

struct Patch {
    Vec2 lower{0};
    Vec2 upper{0};

    bool meets(const Patch& other) const {
        return lower.x < other.upper.x && other.lower.x < upper.x && lower.y < other.upper.y && other.lower.y < upper.y;
    }
};

struct Tag {
    Vec2 from{0};
    Vec2 tip{0};
    std::string_view words;
    Color color;
    bool glows = false;
};

// Without perspective the floor is only a line, so the grid goes behind everything, as on squared paper.
void add_squared_paper(const Frame& frame, MarkList& marks) {
    const Lens& lens = frame.lens;
    const double step = frame.grid_step * lens.zoom;
    if (!(step > 4)) return;
    const Vec2 shift = Vec2(-glm::dot(lens.target, lens.right), glm::dot(lens.target, lens.up)) * lens.zoom;
    const Color color = faded(frame.backdrop.grid, 0.1);
    for (int axis = 0; axis < 2; ++axis) {
        const double first = std::fmod(shift[axis] + lens.size[axis] / 2, step);
        for (int line = 0; first + line * step < lens.size[axis]; ++line) {
            Vec2 from(0);
            Vec2 to = lens.size;
            from[axis] = to[axis] = first + line * step;
            marks.stroke(from, to, 1, color, Vec2(0.99));
        }
    }
}

void add_line(const Lens& lens, Line line, MarkList& marks) {
    if (!clip_to_view(lens, line.from, line.to)) return;
    const auto from = project(lens, line.from);
    const auto to = project(lens, line.to);
    if (!from || !to) return;
    // A line that lies on a surface is lifted a little towards the eye, so that it shows.
    const auto depth = [&](const Vec3& point) {
        return line.on_top ? -1 : buffer_depth(lens, lens.depth_of(point) - 4 * metres_per_point(lens, point));
    };
    marks.stroke(*from, *to, line.width, line.color, {depth(line.from), depth(line.to)});
}

void add_arrow(const Lens& lens, const Arrow& arrow, MarkList& marks, std::vector<Tag>& tags) {
    Vec3 start = arrow.from;
    Vec3 end = arrow.to;
    if (start == end || !clip_to_view(lens, start, end)) return;
    const auto from = project(lens, start);
    const auto to = project(lens, end);
    if (!from || !to) return;
    const double tilt = glm::dot(glm::normalize(arrow.to - arrow.from), line_of_sight(lens, end));
    marks.arrow(*from, *to, {arrow.color, arrow.width, tilt, arrow.glows, arrow.is_cut});
    tags.push_back({*from, *to, arrow.label, arrow.color, arrow.glows});
}

int arrows_under(const Patch& patch, const std::vector<Tag>& tags) {
    const Vec2 middle = (patch.lower + patch.upper) / 2.0;
    return static_cast<int>(std::count_if(tags.begin(), tags.end(), [&](const Tag& tag) {
        const Vec2 run = tag.tip - tag.from;
        const double along = std::clamp(glm::dot(middle - tag.from, run) / (glm::dot(run, run) + 1e-9), 0.0, 1.0);
        const Vec2 nearest = tag.from + run * along;
        return patch.meets({nearest - 3.0, nearest + 3.0});
    }));
}

// The best free place around an arrow's tip: straight ahead if it can be, and off the other arrows.
std::optional<Patch> place_for(const Tag& tag, const Vec2& half, const Patch& view, const std::vector<Tag>& tags,
                               const std::vector<Patch>& taken) {
    const Vec2 run = tag.tip - tag.from;
    const double ahead = glm::length(run) > 3 ? std::atan2(run.y, run.x) : -0.8;
    const double gap = std::max(6.0, 24 - glm::length(run));  // clear of the body that a short arrow starts in
    std::optional<Patch> best;
    int fewest = 0;
    for (const double turn : {0.0, 0.8, -0.8, 1.57, -1.57, 2.2, -2.2, 2.7, -2.7}) {
        const Vec2 way(std::cos(ahead + turn), std::sin(ahead + turn));
        const double to_rim = 1 / std::max(std::abs(way.x) / half.x, std::abs(way.y) / half.y);
        const Vec2 middle = tag.tip + way * (to_rim + gap + 4 * std::abs(turn));
        const Patch patch{middle - half, middle + half};
        const bool in_view = view.meets({patch.upper, patch.lower});
        if (!in_view || std::any_of(taken.begin(), taken.end(), [&](const Patch& p) { return p.meets(patch); }))
            continue;
        const int crossed = arrows_under(patch, tags);
        if (!best || crossed < fewest) {
            best = patch;
            fewest = crossed;
        }
        if (crossed == 0) break;
    }
    return best;
}

void add_labels(const Frame& frame, std::vector<Tag>& tags, std::vector<Patch> taken, MarkList& marks) {
    // First choice goes to what glows, then to long labels, which are hard to fit, then to what is on top.
    std::reverse(tags.begin(), tags.end());
    std::stable_partition(tags.begin(), tags.end(), [](const Tag& tag) { return tag.words.size() > 6; });
    std::stable_partition(tags.begin(), tags.end(), [](const Tag& tag) { return tag.glows; });
    for (const Tag& tag : tags) {
        if (tag.words.empty()) continue;
        const TextStyle style{15, tag.color, true};
        const Vec2 half(marks.text_width(tag.words, style) / 2 + 5, 10.5);
        const auto patch = place_for(tag, half, {Vec2(0), frame.lens.size}, tags, taken);
        if (!patch) continue;
        taken.push_back(*patch);
        marks.plate(patch->lower, patch->upper, 6, faded(frame.backdrop.panel, 0.82 * tag.color.a / 255));
        marks.text({patch->lower.x + 5, patch->lower.y + half.y - 1}, tag.words, style);
    }
}

}  // namespace

double buffer_depth(const Lens& lens, double depth) {
    const double share = (depth - lens.nearest()) / (lens.farthest() - lens.nearest());
    return 2 * (lens.perspective ? share * lens.farthest() / depth : share) - 1;
}

void lay_out_overlay(const Frame& frame, MarkList& marks) {
    const Lens& lens = frame.lens;
    if (!lens.perspective) add_squared_paper(frame, marks);
    for (const Line& line : frame.lines) add_line(lens, line, marks);
    std::vector<Tag> tags;
    for (const Arrow& arrow : frame.arrows) add_arrow(lens, arrow, marks, tags);
    for (const Dot& dot : frame.dots) {
        const auto place = project(lens, dot.at);
        if (!place || !Patch{Vec2(-50), lens.size + 50.0}.meets({*place, *place})) continue;
        marks.disc(*place, dot.radius + 1.5, faded(frame.backdrop.panel, dot.color.a / 255.0));
        marks.disc(*place, dot.radius, dot.color);
        if (!dot.label.empty()) tags.push_back({*place, *place, dot.label, dot.color});
    }

    const LegendLayout legend(frame, marks);
    add_labels(frame, tags, {{legend.corner(), legend.corner() + legend.size()}}, marks);
    legend.draw();
    if (!frame.caption.empty()) {
        const TextStyle style{15, frame.backdrop.ink};
        marks.plate({10, 10}, {30 + marks.text_width(frame.caption, style), 38}, 8, faded(frame.backdrop.panel, 0.85));
        marks.text({20, 24}, frame.caption, style);
    }
}

}  // namespace carom
