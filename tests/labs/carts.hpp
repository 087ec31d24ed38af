// A lab with known answers: a 2 kg cart at 3 m/s hits one at rest, whose mass is hidden, as e is.
#pragma once

#include "scene/lab.hpp"
#include "scene/scene_file.hpp"

namespace carom {

inline constexpr double hidden_mass = 3.7193;
inline constexpr double hidden_e = 0.6217;

inline Scene carts_lab() {
    return parse_scene(R"json({"name": "Carts", "description": "Red has {red.mass} kg, and blue {blue.mass} kg.",
        "gravity": [0, 0, 0], "contact": {"e": 0.6217},
        "lesson": {"seconds": 1,
          "questions": [{"text": "The mass?", "answer": "blue.mass", "unit": "kg", "explanation": "It is {blue.mass}."},
                        {"text": "Blue's speed?", "answer": "after(blue, 1, blue.vx)", "tolerance": 0.05}],
          "readouts": [{"label": "Blue leaves at", "formula": "(1 + e) * 6 / (2 + blue.mass)",
                        "measured": "after(blue, 1, blue.vx)"},
                       {"label": "Energy", "measured": "kinetic"}]},
        "lab": {"hidden": ["blue.mass", "contact.e"], "locked": ["red.position"]},
        "bodies": [{"name": "red", "shape": "sphere", "mass": 2, "position": [-2, 0, 0], "velocity": [3, 0, 0]},
                   {"name": "blue", "shape": "sphere", "mass": 3.7193}]})json",
                       "");
}

}  // namespace carom
