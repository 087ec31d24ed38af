// A scene as its file describes it.
#pragma once

#include "dynamics/settings.hpp"
#include "world/body_def.hpp"

#include <optional>
#include <string>
#include <vector>

namespace carom {

struct CameraPose {
    Vec3 target{0, 1, 0};
    double yaw = 25;       // degrees about y; 0 looks along −z
    double pitch = 20;     // degrees above the target
    double distance = 10;  // m
    bool side_view = false;

    friend bool operator==(const CameraPose&, const CameraPose&) = default;
};

// What is drawn over the bodies. A scale that is not set is fitted to the scene.
struct Shown {
    bool contact_points = true;
    bool normals = true;
    bool tangents = true;
    bool normal_impulse = true;
    bool tangential_impulse = true;
    bool total_impulse = true;
    bool forces = false;
    bool velocity = false;
    bool spin = false;
    bool trails = false;
    std::optional<double> impulse_scale;   // metres of arrow per N·s
    std::optional<double> force_scale;     // per N
    std::optional<double> velocity_scale;  // per m/s
    std::optional<double> spin_scale;      // per rad/s

    friend bool operator==(const Shown&, const Shown&) = default;
};

struct Scene {
    std::string name;
    std::string description;
    Settings settings;
    std::vector<BodyDef> bodies;  // a body's place here is its id
    std::optional<CameraPose> camera;
    Shown shown;

    friend bool operator==(const Scene&, const Scene&) = default;
};

}  // namespace carom
