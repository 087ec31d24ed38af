#include "render/color.hpp"

#include <algorithm>
#include <cmath>

namespace carom {

Color faded(Color color, double share) { return mixed({color.r, color.g, color.b, 0}, color, share); }

Color mixed(Color from, Color to, double share) {
    const auto part = [t = std::clamp(share, 0.0, 1.0)](int a, int b) {
        return static_cast<std::uint8_t>(std::lround(a + (b - a) * t));
    };
    return {part(from.r, to.r), part(from.g, to.g), part(from.b, to.b), part(from.a, to.a)};
}

}  // namespace carom
