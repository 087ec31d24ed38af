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
    double yaw = 25;       // degrees about the upright; with y up, 0 looks along −z
    double pitch = 20;     // degrees above the target
    double distance = 10;  // m
    bool side_view = false;
    std::optional<Vec3> up;  // the axis nearest to it is upright; a scene that gives none goes by its gravity

    friend bool operator==(const CameraPose&, const CameraPose&) = default;
};

struct Ruler {
    Vec3 from{0};
    Vec3 to{0};

    friend bool operator==(const Ruler&, const Ruler&) = default;
};

// Measures the angle between the lines from `at` to `from` and from `at` to `to`.
struct Protractor {
    Vec3 at{0};
    Vec3 from{0};
    Vec3 to{0};

    friend bool operator==(const Protractor&, const Protractor&) = default;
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
    bool momentum = false;
    bool momentum_sum = false;
    bool bars = false;
    bool centre_of_mass = false;
    bool free_body = false;
    bool weight_parts = false;
    bool names = false;
    bool masses = false;
    bool speeds = false;
    bool axes = false;
    std::string frame;         // see mechanics/reference_frame.hpp; empty for the ground
    std::string free_body_of;  // the body whose forces are drawn while none is selected
    std::vector<Ruler> rulers;
    std::vector<Protractor> protractors;
    std::optional<double> impulse_scale;    // metres of arrow per N·s
    std::optional<double> force_scale;      // per N
    std::optional<double> velocity_scale;   // per m/s
    std::optional<double> momentum_scale;   // per kg·m/s
    std::optional<double> spin_scale;       // per rad/s
    std::optional<double> direction_scale;  // of n and t, as a multiple of their usual length

    friend bool operator==(const Shown&, const Shown&) = default;
};

// A formula beside a measurement, as expressions (docs/scene-files.md). Either may be empty.
struct Readout {
    std::string label;
    std::string unit;
    std::string equation;  // the formula as people write it, such as "h = e² h₀"
    std::string formula;
    std::string measured;
    std::optional<double> tolerance;  // in `unit`; a thousandth of the formula's value unless set

    friend bool operator==(const Readout&, const Readout&) = default;
};

struct Lesson {
    std::optional<double> number;  // its place in the gallery
    std::string topic;             // the gallery's heading
    std::vector<std::string> things_to_try;
    std::optional<double> seconds;          // by when everything has been measured
    std::optional<double> picture_seconds;  // the moment that makes the best thumbnail
    std::vector<Readout> readouts;

    friend bool operator==(const Lesson&, const Lesson&) = default;
};

struct Scene {
    std::string name;
    std::string description;
    Settings settings;
    std::vector<BodyDef> bodies;  // a body's place here is its id
    std::optional<CameraPose> camera;
    Shown shown;
    Lesson lesson;

    friend bool operator==(const Scene&, const Scene&) = default;
};

}  // namespace carom
