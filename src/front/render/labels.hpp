// Finds each label a place: beside what it names, off the bodies, the arrows and the other labels. A label that has to
// stand away gets a line to what it names.
#pragma once

#include "render/frame.hpp"
#include "render/marks.hpp"

#include <span>

namespace carom {

// An upright rectangle of the view.
struct Patch {
    Vec2 lower{0};
    Vec2 upper{0};

    Vec2 middle() const { return (lower + upper) / 2.0; }
    Vec2 nearest_to(const Vec2& place) const { return glm::clamp(place, lower, upper); }
    bool meets(const Patch& other) const {
        return lower.x < other.upper.x && other.lower.x < upper.x && lower.y < other.upper.y && other.lower.y < upper.y;
    }
};

// An arrow as it is seen, or with both ends alike a point. One without words is only something to keep off.
struct Tag {
    Vec2 from{0};
    Vec2 tip{0};
    std::string_view words;
    Color color;
    bool glows = false;
};

struct PlacedLabel {
    Patch patch;
    Tag tag;
    bool has_leader = false;
};

// The last tags get first choice. `taken` is what no label may cover.
std::vector<PlacedLabel> place_labels(const Frame& frame, std::vector<Tag> tags, std::vector<Patch> taken,
                                      MarkList& marks);

void draw_labels(std::span<const PlacedLabel> labels, const Backdrop& colors, MarkList& marks);

}  // namespace carom
