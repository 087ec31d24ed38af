#include "view/plot_axis.hpp"

#include "view/label_text.hpp"

#include <algorithm>
#include <cmath>

namespace carom {

float PlotAxis::pixel(double value) const {
    const double share = (value - low) / (high - low);
    return low_pixel +
           static_cast<float>(std::isnan(share) ? 0 : std::clamp(share, -20.0, 20.0)) * (high_pixel - low_pixel);
}

double PlotAxis::value(float at_pixel) const {
    return low + (at_pixel - low_pixel) / (high_pixel - low_pixel) * (high - low);
}

std::vector<AxisMark> axis_marks(const PlotAxis& axis, float spacing) {
    const double least = (axis.high - axis.low) * spacing / std::abs(axis.high_pixel - axis.low_pixel);
    if (!std::isnormal(least) || least < 0) return {};
    const double power = std::pow(10, std::floor(std::log10(least)));
    const double step = power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
    const double largest = std::max(std::abs(axis.low), std::abs(axis.high));
    const int digits = static_cast<int>(std::clamp(std::log10(largest / step) + 2, 5.0, 12.0));
    const double first = std::ceil(axis.low / step - 1e-9);
    std::vector<AxisMark> marks;
    constexpr int most_marks = 200;
    for (int i = 0; i < most_marks && (first + i) * step <= axis.high + 1e-9 * step; ++i)
        marks.push_back({(first + i) * step, label_number((first + i) * step, digits)});
    return marks;
}

}  // namespace carom
