#include "render/overlay.hpp"

#include "render/labels.hpp"
#include "render/legend.hpp"

#include <algorithm>

namespace carom {
namespace {

constexpr double edge_margin = 10;  // points between the view's edge and what stands along it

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
    tags.push_back({*from, *to, arrow.label, arrow.label_color.value_or(arrow.color), arrow.glows});
}

void add_dot(const Frame& frame, const Dot& dot, MarkList& marks, std::vector<Tag>& tags) {
    const auto place = project(frame.lens, dot.at);
    if (!place || !Patch{Vec2(-50), frame.lens.size + 50.0}.meets({*place, *place})) return;
    if (dot.radius > 0) {
        const bool is_ring = dot.style == DotStyle::ring;
        if (!is_ring) marks.disc(*place, dot.radius + 1.5, faded(frame.backdrop.panel, dot.color.a / 255.0));
        marks.disc(*place, dot.radius, dot.color, dot.style);
    }
    if (!dot.label.empty() || dot.style == DotStyle::quartered) tags.push_back({*place, *place, dot.label, dot.color});
}

constexpr double heading_text = 15;
constexpr double heading_padding = 10;
constexpr double card_gap = 8;

// A caption or a notice at the left edge. Moves `top` down past it, and adds the place that it takes.
void add_heading(const Frame& frame, std::string_view all, bool is_notice, double& top, MarkList& marks,
                 std::vector<Patch>& taken) {
    constexpr double height = 28;
    const TextStyle style{heading_text, frame.backdrop.ink};
    const std::string words = marks.cut_to_fit(all, style, frame.lens.size.x - 2 * (edge_margin + heading_padding));
    const Vec2 corner(edge_margin, top);
    const Patch patch{corner, corner + Vec2(2 * heading_padding + marks.text_width(words, style), height)};
    if (is_notice) marks.plate(patch.lower - 1.0, patch.upper + 1.0, 9, faded(frame.backdrop.ink, 0.55));
    marks.plate(patch.lower, patch.upper, 8, faded(frame.backdrop.panel, is_notice ? 1 : 0.85));
    marks.text(corner + Vec2(heading_padding, height / 2), words, style);
    taken.push_back(patch);
    top += height + card_gap;
}

// In a row from the right edge, shrunk to fit the view. Gives the place of the whole row.
Patch add_cards(const Frame& frame, double top, MarkList& marks, std::vector<Patch>& taken) {
    constexpr double tallest_share = 0.38;  // of the view
    Vec2 size(-card_gap, 0);
    for (const Card& card : frame.cards) size = {size.x + card_gap + card.size.x, std::max(size.y, card.size.y)};
    const double room = frame.lens.size.x - 2 * edge_margin;
    const double scale = std::clamp(std::min(room / size.x, tallest_share * frame.lens.size.y / size.y), 0.05, 1.0);
    const Vec2 start(edge_margin + room - scale * size.x, top);
    Vec2 corner = start;
    for (const Card& card : frame.cards) {
        const Patch patch{corner, corner + scale * card.size};
        marks.plate(patch.lower - 1.0, patch.upper + 1.0, 9, faded(frame.backdrop.ink, 0.16));
        marks.plate(patch.lower, patch.upper, 8, faded(frame.backdrop.panel, 0.94));
        draw_sketch(card.sketch, marks, corner, scale);
        taken.push_back(patch);
        corner.x += scale * (card.size.x + card_gap);
    }
    return {start, start + scale * size};
}

// The caption comes first. A notice with no room beside the cards goes under them, where it hides less than they would.
void add_top_matter(const Frame& frame, MarkList& marks, std::vector<Patch>& taken) {
    double top = edge_margin + frame.top_margin;
    if (!frame.caption.empty()) add_heading(frame, frame.caption, false, top, marks, taken);
    const Patch cards = frame.cards.empty() ? Patch{} : add_cards(frame, top, marks, taken);
    for (const std::string& notice : frame.notices) {
        const double right = edge_margin + 2 * heading_padding + marks.text_width(notice, {heading_text}) + card_gap;
        if (right > cards.lower.x) top = std::max(top, cards.upper.y + card_gap);
        add_heading(frame, notice, true, top, marks, taken);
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
    draw_sketch(frame.measures, marks);
    std::vector<Tag> tags;
    for (const Arrow& arrow : frame.arrows) add_arrow(lens, arrow, marks, tags);
    for (const Dot& dot : frame.dots) add_dot(frame, dot, marks, tags);

    std::vector<Patch> taken;
    add_top_matter(frame, marks, taken);
    const LegendLayout legend(frame, marks);
    taken.push_back({legend.corner(), legend.corner() + legend.size()});
    taken.push_back({Vec2(0), {lens.size.x, frame.top_margin}});
    for (const FlatText& number : frame.measures.texts) taken.push_back({number.at - 7.0, number.at + 7.0});
    legend.draw();
    draw_labels(place_labels(frame, std::move(tags), std::move(taken), marks), frame.backdrop, marks);
}

}  // namespace carom
