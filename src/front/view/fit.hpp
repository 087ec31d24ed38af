// A camera and arrow scales that suit a scene. They depend on its start alone, so they hold still while it runs.
#pragma once

#include "render/lens.hpp"
#include "scene/scene.hpp"

namespace carom {

// Metres of arrow for each unit.
struct ArrowScales {
    double impulse = 0.1;   // per N·s
    double force = 0.05;    // per N
    double velocity = 0.2;  // per m/s
    double spin = 0.05;     // per rad/s
    double momentum = 0.1;  // per kg·m/s
};

struct SceneFit {
    CameraPose camera;  // the scene's own, or else one that frames its first seconds
    ArrowScales scales;
    Bounds bounds;         // of what happens in those seconds
    bool gave_up = false;  // running ahead took too long, so the start alone was used
};

// Runs a small scene ahead to see where it goes and how hard it hits: call it on loading or restarting, not each frame.
// The window lets it give up, at the price that the result then depends on the machine.
SceneFit fit_scene(const Scene& scene, const Vec2& view_size = {1280, 720}, bool may_give_up = false);

// The scales that `shown` sets, and the fitted ones for the rest.
ArrowScales scales_in_use(const Shown& shown, const ArrowScales& fitted);

// The largest of 1, 2 and 5 times a power of ten that is not more than `value`.
double round_number_below(double value);

}  // namespace carom
