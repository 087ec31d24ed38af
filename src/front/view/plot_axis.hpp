// From values to pixels, and round numbers to mark.
#pragma once

#include <string>
#include <vector>

namespace carom {

struct PlotAxis {
    double low = 0;
    double high = 1;
    float low_pixel = 0;
    float high_pixel = 1;

    float pixel(double value) const;  // far-off values are brought near, so that they can still be drawn
    double value(float at_pixel) const;
};

struct AxisMark {
    double value = 0;
    std::string text;
};

// At multiples of 1, 2 or 5 times a power of ten, at least `spacing` pixels apart.
std::vector<AxisMark> axis_marks(const PlotAxis& axis, float spacing);

}  // namespace carom
