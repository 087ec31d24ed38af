// A scene as its file describes it.
#pragma once

#include "dynamics/settings.hpp"
#include "scene/staging.hpp"
#include "world/body_def.hpp"
#include "world/mechanism.hpp"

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
    std::string follow;      // a body's name or "centre_of_mass", which then takes the place of the target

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
    bool full_working = false;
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
    PlotChoice plot;

    friend bool operator==(const Shown&, const Shown&) = default;
};

// A formula beside a measurement, as expressions (docs/scene-files.md). Either may be empty.
struct Readout {
    std::string label;
    std::string unit;
    std::string equation;  // the formula as people write it, such as "h = e² h₀"
    std::string formula;
    std::string measured;
    std::optional<double> tolerance;       // in `unit`; a thousandth of the formula's value unless set
    std::optional<double> after_question;  // it stays folded until this question, counted from 1, is answered

    friend bool operator==(const Readout&, const Readout&) = default;
};

// Asks for a choice if it has choices, for a number if it has only an answer, and otherwise for a moment's thought.
struct LessonQuestion {
    std::string text;
    std::vector<std::string> choices;
    std::string answer;  // an expression; with choices, for the right one's number, counted from 1
    std::string unit;
    double percent = 2;               // how far a typed answer may be off
    std::optional<double> tolerance;  // the same in `unit`, in place of `percent`
    std::string explanation;

    friend bool operator==(const LessonQuestion&, const LessonQuestion&) = default;
};

struct Lesson {
    std::optional<double> number;  // its place in the gallery
    std::string topic;             // the gallery's heading
    std::vector<std::string> things_to_try;
    std::optional<double> seconds;          // by when everything has been measured
    std::optional<double> picture_seconds;  // the moment that makes the best thumbnail
    std::vector<Readout> readouts;
    std::vector<LessonQuestion> questions;
    std::string track;  // the name of a file that the window opens with it

    friend bool operator==(const Lesson&, const Lesson&) = default;
};

// A number that each student gets a value of their own for.
struct VariedValue {
    std::string key;
    double from = 0;
    double to = 1;

    friend bool operator==(const VariedValue&, const VariedValue&) = default;
};

// What a students' copy keeps back (docs/labs.md). Keys are spelt as for --set: "contact.e", "cart.mass". To obey it,
// ask Secrets (scene/secrets.hpp).
struct Lab {
    std::vector<std::string> hidden;
    std::vector<std::string> locked;
    bool lock_all = false;
    std::vector<std::string> free;  // in spite of lock_all
    std::vector<VariedValue> varied;
    double seed = 0;                // another seed gives the class other values
    std::optional<double> student;  // whose values the scene has
    bool is_students_copy = false;  // no key sets this: such a scene is saved sealed

    friend bool operator==(const Lab&, const Lab&) = default;
};

struct Scene {
    std::string name;
    std::string description;
    Settings settings;
    std::vector<BodyDef> bodies;  // a body's place here is its id
    std::optional<CameraPose> camera;
    Shown shown;
    Lesson lesson;
    Staging staging;
    Lab lab;
    MechanismDef mechanism;

    friend bool operator==(const Scene&, const Scene&) = default;
};

}  // namespace carom
