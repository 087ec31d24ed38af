#include "render/sketch.hpp"

#include "render/marks.hpp"

namespace carom {

void draw_sketch(const Sketch& sketch, MarkList& marks, const Vec2& corner, double scale) {
    for (const FlatShape& shape : sketch.shapes) {
        const Vec2 from = corner + scale * shape.from;
        const Vec2 to = corner + scale * shape.to;
        switch (shape.kind) {
            case FlatShape::Kind::stroke: marks.stroke(from, to, scale * shape.width, shape.color); break;
            case FlatShape::Kind::arrow: marks.arrow(from, to, {shape.color, scale * shape.width}); break;
            case FlatShape::Kind::plate: marks.plate(from, to, scale * shape.width, shape.color); break;
        }
    }
    for (const FlatText& text : sketch.texts) {
        const TextStyle style{scale * text.size, text.color};
        const std::string words = marks.cut_to_fit(text.words, style, scale * text.room);
        const double share_before = static_cast<int>(text.align) / 2.0;
        marks.text(corner + scale * text.at - Vec2(share_before * marks.text_width(words, style), 0), words, style);
    }
}

}  // namespace carom
