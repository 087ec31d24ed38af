// A hull in rows of eight floats, for the vector loops.
#pragma once

#include "core/rows.hpp"

namespace carom {

inline constexpr std::uint32_t most_corner_rows = 128;

// A face with more corners is given by this many of them, spread around it.
inline constexpr std::uint32_t most_outline_corners = 8;

// Two vectors in the hull's own axes, each with a whole number.
template <class Number>
struct HullRow {
    Triple<Number> first;
    Number first_number;
    Triple<Number> second;
    Number second_number;
};

struct HullFaceRows {
    HullRow<float> head;                               // the normal, the corners given, and how many it has
    HullRow<float> corners[most_outline_corners / 2];  // anticlockwise from outside, and then the first again
};

struct HullRows {
    const HullRow<float>* corners;  // each with its index; an odd one out is there twice

    // For each edge that leaves a corner: its way, and one face's normal less the other's. The numbers are those faces.
    const HullRow<float>* fans;
    const std::uint16_t* first_fan;  // by corner, and one more for the end
    const HullFaceRows* faces;
    std::uint32_t corner_rows;  // zero if the solid is no hull
};

}  // namespace carom
