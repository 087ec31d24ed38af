// Bodies and records set out by hand, and ways to ask what is in a picture of them.
#pragma once

#include "render/offscreen.hpp"
#include "render/renderer.hpp"
#include "view/camera.hpp"
#include "view/scene_frame.hpp"

#include <algorithm>
#include <functional>

namespace carom {

struct Stage {
    std::vector<BodyLabel> labels;
    std::vector<BodyModel> models;
    std::vector<BodyState> states;
    std::vector<ImpactRecord> impacts;
    Look look{.camera = {.target = Vec3(0), .yaw = 0, .pitch = 0}, .size = {320, 240}, .legend = false};

    BodyId add(const Shape& shape, const Vec3& position, std::uint32_t color = 0xff0000, bool is_static = false) {
        labels.push_back({"", color});
        models.push_back({shape, is_static});
        states.push_back({position});
        return static_cast<BodyId>(states.size() - 1);
    }

    void hit(const Vec3& point, const Vec3& impulse, double time = 0) {
        impacts.push_back({.time = time, .point = point, .normal = {0, 1, 0}});
        impacts.back().solution.impulse = impulse;
        impacts.back().solution.tangent = {1, 0, 0};
        impacts.back().solution.relative_velocity = {1, 1, 0};
    }

    Sight sight() const { return {.labels = labels, .models = models, .states = states, .impacts = impacts}; }

    SceneFrame build(const Sight& seen) const {
        SceneFrame built;
        build_frame(seen, look, built);
        return built;
    }
    SceneFrame build() const { return build(sight()); }
};

inline int difference(Color a, Color b) {
    return std::max({std::abs(a.r - b.r), std::abs(a.g - b.g), std::abs(a.b - b.b)});
}

inline bool is_red(Color color) { return color.r > 90 && color.r > color.g + 45 && color.r > color.b + 45; }

// The pixels that pass a test.
struct Blot {
    int count = 0;
    Vec2 middle{0};
    Vec2 lower{infinity};
    Vec2 upper{-infinity};
};

inline Blot blot_of(const Image& image, const std::function<bool(Color)>& test) {
    Blot blot;
    for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x) {
            if (!test(image.at(x, y))) continue;
            const Vec2 pixel(x + 0.5, y + 0.5);
            blot = {blot.count + 1, blot.middle + pixel, glm::min(blot.lower, pixel), glm::max(blot.upper, pixel)};
        }
    }
    blot.middle /= std::max(blot.count, 1);
    return blot;
}

}  // namespace carom
