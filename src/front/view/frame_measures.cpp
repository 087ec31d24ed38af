// Numbered axes, rulers and protractors. They lie in the world, and are drawn flat over the bodies.
#include "view/frame_parts.hpp"

#include "view/label_text.hpp"
#include "view/measuring.hpp"

#include <fmt/format.h>

namespace carom {
namespace {

constexpr double scale_text = 12;
constexpr int most_ticks = 400;  // on one scale, however the view is zoomed

// The round step at which numbers stand at least `points` apart.
double step_for(double points, double metres_per_point) { return round_number_below(2.5 * points * metres_per_point); }

void add_number(FrameInProgress& work, const Vec2& at, std::string words, double size = scale_text) {
    work.out.frame.measures.texts.push_back({at, std::move(words), work.colors().ink, size, FlatText::Align::middle});
}

// Downwards or to the left of a line, where a graph has its numbers.
Vec2 lower_side(const Vec2& run) {
    const Vec2 side = glm::normalize(Vec2(-run.y, run.x));
    return side.y - side.x / 2 >= 0 ? side : -side;
}

// Without perspective an axis can slide across the view and keep its numbers, so it never leaves it.
Vec3 axes_crossing(const FrameInProgress& work, const Vec3& origin) {
    const Lens& lens = work.lens();
    if (lens.perspective) return origin;
    const Vec2 lower(46, 24);
    const Vec2 upper = glm::max(lens.size - Vec2(24, work.look.legend ? 78 : 26), lower);
    const Vec2 seen = project(lens, origin).value_or(lower);
    return unproject(lens, glm::clamp(seen, lower, upper), lens.depth_of(origin));
}

bool is_under_a_plane(const FrameInProgress& work, const Vec3& point) {
    return std::ranges::any_of(work.out.frame.planes, [&](const Plane& plane) {
        return glm::dot(point - plane.point, plane.normal) < -metres_per_point(work.lens(), point);
    });
}

void add_axis(FrameInProgress& work, int axis, const Vec3& origin) {
    constexpr double least_apart = 34;  // points between numbers
    const Lens& lens = work.lens();
    const Vec3 way = Mat3(1)[axis];
    if (std::abs(glm::dot(way, lens.forward)) > 0.95) return;
    const Vec3 crossing = axes_crossing(work, origin);
    const double step = step_for(1.3 * least_apart, 1 / lens.zoom);
    const double middle = std::round((lens.target - origin)[axis] / step);
    const int reach = static_cast<int>(std::min(glm::length(lens.size) / 2 / lens.zoom / step + 1, double{most_ticks}));
    const Color ink = faded(work.colors().ink, 0.7);
    const auto point_at = [&](double tick) { return crossing + way * ((origin - crossing)[axis] + tick * step); };
    work.out.frame.lines.push_back({point_at(middle - reach), point_at(middle + reach), ink, 1.3});

    std::vector<std::pair<Vec2, double>> numbers;
    Vec2 side(0);
    for (int i = -reach; i <= reach; ++i) {
        const Vec3 point = point_at(middle + i);
        const auto seen = project(lens, point);
        const auto next = project(lens, point + step * way);
        if (!seen || !next || *seen == *next) continue;
        const bool in_view = glm::all(glm::lessThan(glm::abs(*seen - lens.size / 2.0), lens.size / 2.0 - 20.0));
        // In a flat view a body that stands on the axis must not take its numbers away, as they measure that body.
        const bool is_behind = lens.perspective ? work.is_hidden(point) || is_under_a_plane(work, point)
                                                : work.is_hidden(point - lens.up * (scale_text / lens.zoom));
        if (!in_view || is_behind) continue;
        if (!numbers.empty() && glm::distance(numbers.back().first, *seen) < least_apart) continue;
        side = lower_side(*next - *seen);
        work.out.frame.measures.stroke(*seen - 4.0 * side, *seen + 4.0 * side, 1.3, ink);
        numbers.emplace_back(*seen, (middle + i) * step);
    }
    const Vec2 seen_crossing = project(lens, crossing).value_or(Vec2(infinity));
    for (const auto& [seen, value] : numbers) {
        const std::string words = label_number(value, 7);
        const Vec2 clear(7 + 3.4 * static_cast<double>(words.size()), 13);  // about half of its size
        const Vec2 at = seen + side * clear;
        const auto is_near = [&](const FlatText& other) { return glm::distance(other.at, at) < least_apart / 1.5; };
        if (glm::distance(seen, seen_crossing) > least_apart / 2) {
            if (std::ranges::none_of(work.out.frame.measures.texts, is_near)) add_number(work, at, words);
        } else if (value == 0 && std::abs(lens.right[axis]) > 0.71) {
            add_number(work, seen + Vec2(-9, 13), words);
        }
    }
    if (!numbers.empty())
        add_number(work, numbers.back().first - side * Vec2(24, 15), fmt::format("{} (m)", "xyz"[axis]), 14);
}

void add_grip(FrameInProgress& work, const Vec2& at) {
    work.out.frame.measures.disc(at, 5.5, work.colors().panel);
    work.out.frame.measures.disc(at, 4, work.colors().accent);
}

Color scale_paper(const FrameInProgress& work) { return faded(mixed(work.colors().panel, rgb(0xe8b64a), 0.22), 0.8); }

// Its marked edge runs from end to end, and the rest lies below.
void add_ruler(FrameInProgress& work, const Ruler& ruler) {
    constexpr double breadth = 26;
    const Lens& lens = work.lens();
    const auto from = project(lens, ruler.from);
    const auto to = project(lens, ruler.to);
    if (!from || !to) return;
    const double length = ruler_reading(lens, ruler);
    const double seen_length = glm::distance(*from, *to);
    Sketch& sketch = work.out.frame.measures;
    if (seen_length > 1) {
        const Vec2 side = lower_side(*to - *from);
        const Vec2 overhang = 9.0 * (*to - *from) / seen_length;
        sketch.stroke(*from - overhang + side * breadth / 2.0, *to + overhang + side * breadth / 2.0, breadth,
                      scale_paper(work));
        sketch.stroke(*from, *to, 1.5, work.colors().ink);
        const double step = step_for(36, length / seen_length);
        const int parts = std::round(step / std::pow(10, std::floor(std::log10(step) + 1e-9))) == 2 ? 4 : 5;
        for (int tick = 0; tick < most_ticks && tick * step / parts <= length * (1 + 1e-9); ++tick) {
            const double along = tick * step / parts;
            const Vec2 at = project(lens, glm::mix(ruler.from, ruler.to, along / length)).value_or(*from);
            sketch.stroke(at, at + side * (tick % parts == 0 ? 8.0 : 4.5), 1, work.colors().ink);
            if (tick % parts == 0) add_number(work, at + side * 17.0, label_number(along, 6), 11);
        }
    }
    add_grip(work, *from);
    add_grip(work, *to);
    work.out.frame.dots.push_back({(ruler.from + ruler.to) / 2.0, work.colors().ink, 0, ruler_text(lens, ruler)});
}

// A half circle of degrees, in the plane of its two arms.
void add_protractor(FrameInProgress& work, const Protractor& protractor) {
    constexpr double radius = 74;
    constexpr double breadth = 25;
    const Lens& lens = work.lens();
    const auto at = project(lens, protractor.at);
    const auto from = project(lens, protractor.from);
    const auto to = project(lens, protractor.to);
    if (!at || !from || !to) return;
    Sketch& sketch = work.out.frame.measures;
    const double degrees = protractor_reading(lens, protractor);
    const auto flat = [&](const Vec3& end) {
        return lens.perspective ? end - protractor.at : across(end - protractor.at, lens.forward);
    };
    const Vec3 zero = flat(protractor.from) == Vec3(0) ? lens.right : glm::normalize(flat(protractor.from));
    Vec3 quarter = across(flat(protractor.to), zero);
    if (glm::length(quarter) < 1e-9 * lens.distance) quarter = across(lens.up + 1e-3 * lens.right, zero);
    quarter = glm::normalize(quarter);
    const auto point_at = [&](double angle, double points) {
        const Vec3 way = zero * std::cos(glm::radians(angle)) + quarter * std::sin(glm::radians(angle));
        return protractor.at + way * points * metres_per_point(lens, protractor.at);
    };
    const auto seen_at = [&](double angle, double points) {
        return project(lens, point_at(angle, points)).value_or(*at);
    };
    // The scale goes only as far as it is needed, so that it hides little.
    const int last = std::min(30 * static_cast<int>(degrees / 30 + 1.2), 180);
    for (int angle = 0; angle < last; angle += 5)
        sketch.stroke(seen_at(angle - 0.2, radius + breadth / 2), seen_at(angle + 5.2, radius + breadth / 2), breadth,
                      scale_paper(work));
    for (int angle = 0; angle <= last; angle += 5) {
        sketch.stroke(seen_at(angle, radius), seen_at(angle, radius + (angle % 10 == 0 ? 7 : 4)), 1, work.colors().ink);
        if (angle % 30 == 0 && angle > 0 && std::abs(angle - degrees) > 6)
            add_number(work, seen_at(angle - (angle == last ? 6 : 0), radius + 16), std::to_string(angle), 11);
    }
    constexpr int pieces = 24;
    for (int piece = 0; piece < pieces; ++piece)
        sketch.stroke(seen_at(degrees * piece / pieces, radius), seen_at(degrees * (piece + 1.1) / pieces, radius), 2.5,
                      work.colors().accent);
    for (const Vec2& end : {*from, *to}) {
        sketch.stroke(*at, end, 3.5, faded(work.colors().panel, 0.6));
        sketch.stroke(*at, end, 1.5, work.colors().ink);
    }
    for (const Vec2& grip : {*at, *from, *to}) add_grip(work, grip);
    work.out.frame.dots.push_back(
        {point_at(degrees / 2, radius + breadth), work.colors().ink, 0, protractor_text(lens, protractor)});
}

}  // namespace

void add_measures(FrameInProgress& work) {
    const Shown& shown = work.look.shown;
    for (int axis = 0; shown.axes && axis < 3; ++axis) add_axis(work, axis, work.sight.frame_motion.position);
    for (const Ruler& ruler : shown.rulers) add_ruler(work, ruler);
    for (const Protractor& protractor : shown.protractors) add_protractor(work, protractor);
}

}  // namespace carom
