#pragma once

#include "render/frame.hpp"
#include "render/marks.hpp"

namespace carom {

// The legend runs along the bottom of the view, where it hides least, and wraps as text does.
class LegendLayout {
public:
    LegendLayout(const Frame& frame, MarkList& marks);

    Vec2 corner() const { return corner_; }  // top left
    Vec2 size() const { return size_; }
    void draw() const;

private:
    void wrap(double tightness);

    const Frame& frame_;
    MarkList& marks_;
    double text_size_ = 0;
    double gap_ = 0;
    bool with_meanings_ = true;
    std::vector<Vec2> places_;  // of the rows, then the scales, then the note
    Vec2 corner_{0};
    Vec2 size_{0};
};

}  // namespace carom
