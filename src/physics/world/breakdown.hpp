// A body's numbers can outgrow what the solvers hold. The world then stops the body where it was, and says so.
#pragma once

#include "core/ids.hpp"
#include "dynamics/body.hpp"

namespace carom {

struct Breakdown {
    BodyId body = no_body;
    double time = 0;  // when its step began
};

// Each step starts by turning states into floats and squaring them, so "finite" ends well below a float's 3e38.
inline bool is_finite(const BodyState& state) {
    constexpr double largest_square = 1e36;
    return length_squared(state.position) + length_squared(state.velocity) + length_squared(state.angular_velocity) +
               glm::dot(state.orientation, state.orientation) <
           largest_square;
}

}  // namespace carom
