#include "ui/icons.hpp"

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <numbers>

namespace carom {
namespace {

// Draws in a square from -8 to 8, with y down.
struct IconPen {
    ImDrawList& list;
    ImVec2 centre;
    float unit;
    ImU32 color;
    float mirror = 1;

    ImVec2 at(ImVec2 point) const { return {centre.x + point.x * unit * mirror, centre.y + point.y * unit}; }
    float width() const { return std::max(1.0F, 1.4F * unit); }

    // ImGui's stroke takes its arguments in another order from version to version, so lines go one by one.
    void line(std::initializer_list<ImVec2> points) const {
        for (const ImVec2* point = points.begin(); point + 1 < points.end(); ++point) segment(point[0], point[1]);
    }
    void segment(ImVec2 from, ImVec2 to) const {
        const ImVec2 a = at(from);
        const ImVec2 b = at(to);
        list.AddLine({a.x - 0.5F, a.y - 0.5F}, {b.x - 0.5F, b.y - 0.5F}, color, width());
        if (unit > 1.2F) list.AddCircleFilled(b, width() / 2, color, 8);
    }
    void triangle(ImVec2 a, ImVec2 b, ImVec2 c) const {
        list.AddTriangleFilled(at(a), at(mirror > 0 ? b : c), at(mirror > 0 ? c : b), color);
    }
    void block(ImVec2 from, ImVec2 to) const {
        const ImVec2 a = at(from);
        const ImVec2 b = at(to);
        list.AddRectFilled({std::min(a.x, b.x), a.y}, {std::max(a.x, b.x), b.y}, color, unit * 0.7F);
    }
    void ring(ImVec2 middle, float radius) const { list.AddCircle(at(middle), radius * unit, color, 28, width()); }
    void dot(ImVec2 middle, float radius) const { list.AddCircleFilled(at(middle), radius * unit, color, 16); }

    // Angles are in turns, clockwise from the right.
    void arc(ImVec2 middle, ImVec2 radii, float from, float to) const {
        constexpr int pieces = 16;
        const auto point = [&](int i) {
            const float angle = 2 * std::numbers::pi_v<float> * (from + (to - from) * static_cast<float>(i) / pieces);
            return ImVec2(middle.x + radii.x * std::cos(angle), middle.y + radii.y * std::sin(angle));
        };
        for (int i = 0; i < pieces; ++i) segment(point(i), point(i + 1));
    }
};

bool draw_time_icon(IconPen& pen, Icon icon) {
    switch (icon) {
        case Icon::play: pen.triangle({-4, -6}, {6.5F, 0}, {-4, 6}); break;
        case Icon::pause:
            pen.block({-5, -5.5F}, {-1.5F, 5.5F});
            pen.block({1.5F, -5.5F}, {5, 5.5F});
            break;
        case Icon::restart: pen.mirror = -1; [[fallthrough]];
        case Icon::turn:
            pen.arc({0, 0}, {5.5F, 5.5F}, 0.06F, 0.88F);
            pen.triangle({6.8F, -6.6F}, {6.8F, -1}, {1.2F, -1});
            break;
        case Icon::step_back: pen.mirror = -1; [[fallthrough]];
        case Icon::step_forward:
            pen.block({-5.5F, -5}, {-3.5F, 5});
            pen.triangle({-1.5F, -5}, {6, 0}, {-1.5F, 5});
            break;
        case Icon::previous_impact: pen.mirror = -1; [[fallthrough]];
        case Icon::next_impact:
            pen.triangle({-8, -4.5F}, {-1.5F, 0}, {-8, 4.5F});
            pen.dot({2.5F, 0}, 3.4F);
            pen.block({6, -6}, {7.8F, 6});
            break;
        case Icon::undo: pen.mirror = -1; [[fallthrough]];
        case Icon::redo:
            pen.line({{2.5F, -6}, {6, -2.5F}, {2.5F, 1}});
            pen.line({{6, -2.5F}, {-2, -2.5F}});
            pen.arc({-2, 1.5F}, {4, 4}, 0.25F, 0.75F);
            pen.line({{-2, 5.5F}, {2, 5.5F}});
            break;
        default: return false;
    }
    return true;
}

bool draw_scene_icon(const IconPen& pen, Icon icon) {
    switch (icon) {
        case Icon::sphere:
            pen.ring({0, 0}, 6.5F);
            pen.arc({0, 0}, {6.2F, 2.6F}, 0, 0.5F);
            break;
        case Icon::box:
            pen.line({{0, -7}, {6, -3.5F}, {6, 3.5F}, {0, 7}, {-6, 3.5F}, {-6, -3.5F}, {0, -7}});
            pen.line({{-6, -3.5F}, {0, 0}, {6, -3.5F}});
            pen.line({{0, 0}, {0, 7}});
            break;
        case Icon::plane: pen.line({{-3.5F, -3}, {7.5F, -3}, {3.5F, 4}, {-7.5F, 4}, {-3.5F, -3}}); break;
        case Icon::side_view:
            pen.line({{-7.5F, 5}, {7.5F, 5}});
            pen.line({{1, 5}, {1, -4}, {6.5F, -4}, {6.5F, 5}});
            pen.ring({-4, 1.5F}, 2.8F);
            break;
        case Icon::top_view:
            pen.line({{-7, -5.5F}, {7, -5.5F}, {7, 5.5F}, {-7, 5.5F}, {-7, -5.5F}});
            pen.dot({-2.8F, 1.2F}, 1.9F);
            pen.dot({2.8F, -1.2F}, 1.9F);
            break;
        case Icon::follow:
            pen.line({{-7, -4}, {2.5F, -4}, {2.5F, 4.5F}, {-7, 4.5F}, {-7, -4}});
            pen.triangle({3, 0.2F}, {7.5F, -3.5F}, {7.5F, 4});
            break;
        case Icon::loop:
            pen.line({{-6, 0.5F}, {-6, -3.5F}, {3, -3.5F}});
            pen.triangle({2.5F, -6.8F}, {7, -3.5F}, {2.5F, -0.2F});
            pen.line({{6, 0.5F}, {6, 4}, {-3, 4}});
            pen.triangle({-2.5F, 7.3F}, {-7, 4}, {-2.5F, 0.7F});
            break;
        case Icon::frame:
            for (const float x : {-1.0F, 1.0F}) {
                for (const float y : {-1.0F, 1.0F}) pen.line({{6 * x, 2.5F * y}, {6 * x, 6 * y}, {2.5F * x, 6 * y}});
            }
            pen.dot({0, 0}, 2);
            break;
        case Icon::move:
            for (const float s : {-1.0F, 1.0F}) {
                pen.line({{0, 0}, {7 * s, 0}});
                pen.line({{0, 0}, {0, 7 * s}});
                pen.line({{4.8F * s, -2.2F}, {7 * s, 0}, {4.8F * s, 2.2F}});
                pen.line({{-2.2F, 4.8F * s}, {0, 7 * s}, {2.2F, 4.8F * s}});
            }
            break;
        case Icon::resize:
            pen.line({{-5.5F, 5.5F}, {5.5F, -5.5F}});
            for (const float s : {-1.0F, 1.0F}) pen.line({{s, -5.5F * s}, {5.5F * s, -5.5F * s}, {5.5F * s, -s}});
            break;
        default: return false;
    }
    return true;
}

void draw_general_icon(IconPen& pen, Icon icon) {
    switch (icon) {
        case Icon::left: pen.mirror = -1; [[fallthrough]];
        case Icon::right: pen.line({{-2, -4.5F}, {2.5F, 0}, {-2, 4.5F}}); break;
        case Icon::up: pen.line({{-4.5F, 2}, {0, -2.5F}, {4.5F, 2}}); break;
        case Icon::down: pen.line({{-4.5F, -2}, {0, 2.5F}, {4.5F, -2}}); break;
        case Icon::plus:
            pen.line({{-5, 0}, {5, 0}});
            pen.line({{0, -5}, {0, 5}});
            break;
        case Icon::close:
            for (const float s : {-4.0F, 4.0F}) pen.line({{-s, -4}, {s, 4}});
            break;
        case Icon::check: pen.line({{-4.5F, 0}, {-1.5F, 3.5F}, {4.5F, -3.5F}}); break;
        case Icon::copy:
            pen.line({{-2, -2}, {6, -2}, {6, 6}, {-2, 6}, {-2, -2}});
            pen.line({{-4.5F, 2}, {-6, 2}, {-6, -6}, {2, -6}, {2, -4.5F}});
            break;
        case Icon::trash:
            pen.line({{-6, -4}, {6, -4}});
            pen.line({{-4.5F, -4}, {-3.8F, 6.5F}, {3.8F, 6.5F}, {4.5F, -4}});
            pen.line({{-2, -4}, {-2, -6.5F}, {2, -6.5F}, {2, -4}});
            break;
        case Icon::pin:
            pen.line({{-3.5F, -6.5F}, {3.5F, -6.5F}});
            pen.line({{-2.3F, -6.5F}, {-2.3F, -2}, {-5, 2}, {5, 2}, {2.3F, -2}, {2.3F, -6.5F}});
            pen.line({{0, 2}, {0, 7.5F}});
            break;
        case Icon::save:
            pen.line({{0, -6.5F}, {0, 2}});
            pen.line({{-3.5F, -1.5F}, {0, 2}, {3.5F, -1.5F}});
            pen.line({{-6, 2.5F}, {-6, 6}, {6, 6}, {6, 2.5F}});
            break;
        case Icon::folder: pen.line({{-7, -5}, {-2, -5}, {0, -3}, {7, -3}, {7, 5.5F}, {-7, 5.5F}, {-7, -5}}); break;
        case Icon::file:
            pen.line({{-5, -7}, {1, -7}, {5, -3}, {5, 7}, {-5, 7}, {-5, -7}});
            pen.line({{1, -7}, {1, -3}, {5, -3}});
            break;
        case Icon::info:
            pen.ring({0, 0}, 7);
            pen.line({{0, -0.8F}, {0, 3.8F}});
            pen.dot({0, -3.2F}, 1);
            break;
        default:
            pen.line({{0, -6.5F}, {7.3F, 6}, {-7.3F, 6}, {0, -6.5F}});
            pen.line({{0, -2}, {0, 1.6F}});
            pen.dot({0, 3.6F}, 0.9F);
    }
}

}  // namespace

void draw_icon(ImDrawList& list, Icon icon, ImVec2 centre, float size, ImU32 color) {
    IconPen pen{list, centre, size / 16, color};
    if (!draw_time_icon(pen, icon) && !draw_scene_icon(pen, icon)) draw_general_icon(pen, icon);
}

}  // namespace carom
