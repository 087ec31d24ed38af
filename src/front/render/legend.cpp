#include "render/legend.hpp"

#include <algorithm>

namespace carom {
namespace {

constexpr double legend_margin = 8;
constexpr double legend_padding = 10;
constexpr double legend_line = 19;
constexpr double legend_gap = 14;
constexpr double legend_text = 12.5;
constexpr TextStyle legend_symbol{14, {}, true};

double swatch_width(const LegendRow& row) { return row.dot ? 8 : row.symbol.empty() ? 21 : 25; }

}  // namespace

LegendLayout::LegendLayout(const Frame& frame, MarkList& marks) : frame_(frame), marks_(marks) {
    // It is set tighter where that saves a line.
    wrap(1);
    const double least_height = size_.y;
    for (const double tightness : {0.0, 0.5, 1.0}) {
        wrap(tightness);
        if (size_.y <= least_height) break;
    }
    if (size_.y > frame.lens.size.y / 5) {
        with_meanings_ = false;
        wrap(0);
    }
    corner_ = {legend_margin, frame.lens.size.y - legend_margin - size_.y};
}

void LegendLayout::wrap(double tightness) {
    text_size_ = legend_text - 1.25 * tightness;
    gap_ = legend_gap - 5 * tightness;
    const Legend& legend = frame_.legend;
    const double room = frame_.lens.size.x - 2 * legend_margin - legend_padding;
    Vec2 pen(legend_padding, 4 + legend_line / 2);
    places_.clear();
    size_ = Vec2(0);
    const auto place = [&](double width) {
        if (pen.x > legend_padding && pen.x + width > room) pen = {legend_padding, pen.y + legend_line};
        places_.push_back(pen);
        size_ = {std::max(size_.x, pen.x + width + legend_padding), pen.y + legend_line / 2 + 4};
        pen.x += width + gap_;
    };
    const auto width_of = [&](std::string_view words) { return marks_.text_width(words, {text_size_}); };
    for (const LegendRow& row : legend.rows) {
        const double meaning = with_meanings_ || row.symbol.empty() ? 5 + width_of(row.meaning) : 0;
        place(swatch_width(row) + marks_.text_width(row.symbol, legend_symbol) + meaning);
    }
    for (const LegendScale& bar : legend.scales) place(bar.length + 7 + width_of(bar.amount));
    if (!legend.note.empty()) place(width_of(legend.note));
}

void LegendLayout::draw() const {
    if (places_.empty()) return;
    const Backdrop& colors = frame_.backdrop;
    const TextStyle plain{text_size_, colors.ink};
    marks_.plate(corner_, corner_ + size_, 7, faded(colors.panel, 0.86));
    auto place = places_.begin();
    for (const LegendRow& row : frame_.legend.rows) {
        Vec2 pen = corner_ + *place++;
        if (row.dot) {
            marks_.disc(pen + Vec2(4, 0), row.dot == DotStyle::solid ? 3.5 : 5.5, row.color, *row.dot);
        } else {
            marks_.arrow(pen + Vec2(1, 0), pen + Vec2(21, 0), {row.color, 2.8});
        }
        pen.x += swatch_width(row);
        marks_.text(pen - Vec2(0, 0.5), row.symbol, {legend_symbol.size, row.symbol_color, true});
        pen.x += marks_.text_width(row.symbol, legend_symbol) + 5;
        if (with_meanings_ || row.symbol.empty()) marks_.text(pen, row.meaning, plain);
    }
    for (const LegendScale& bar : frame_.legend.scales) {
        const Vec2 pen = corner_ + *place++;
        marks_.stroke(pen, pen + Vec2(bar.length, 0), 1.5, colors.ink);
        for (const double x : {0.0, bar.length}) marks_.stroke(pen + Vec2(x, -4), pen + Vec2(x, 4), 1.5, colors.ink);
        marks_.text(pen + Vec2(bar.length + 7, 0), bar.amount, plain);
    }
    if (place != places_.end())
        marks_.text(corner_ + *place, frame_.legend.note, {text_size_, faded(colors.ink, 0.72)});
}

}  // namespace carom
