// Students' copies whose hidden values have digits that nothing else has.
#pragma once

#include "scene/keys.hpp"
#include "scene/lab.hpp"
#include "scene/scene_file.hpp"

#include <cctype>

namespace carom {

inline void show_everything(Shown& shown) {
    for (const SceneKey<Shown>* key : show_keys().leaves()) {
        if (key->info.type == KeyType::boolean && key->info.name != "full_working") key->set(shown, true);
    }
}

// Red hits blue at t = 0.1 s, while a crate rests on the floor and a bob hangs from a rope.
inline Scene telltale_scene() {
    Scene scene = parse_scene(R"json({"name": "Telltale", "contact": {"e": 0.6217, "f": 1, "mu": 0.4139},
        "description": "{blue.mass} {e} {mu} {g} {red.vx} {blue.radius} {px} {kinetic} {blue.ixx}",
        "gravity": [0, -7.3311, 0], "start_paused": true,
        "sliders": [{"key": "blue.mass"}, {"key": "contact.e"}, {"key": "contact.mu"}, {"key": "red.velocity.x"}],
        "lesson": {"seconds": 0.3,
          "questions": [{"text": "?", "answer": "blue.mass", "explanation": "{blue.mass}"}, {"text": "?", "answer": "e"}],
          "readouts": [{"label": "{blue.mass}", "formula": "blue.mass", "measured": "after(1, blue.vx)"},
                       {"measured": "after(1, e_used)"}, {"measured": "after(1, j_n)"}, {"measured": "start(red.vx)"}]},
        "bodies": [{"name": "floor", "shape": "plane"},
          {"name": "red", "shape": "sphere", "mass": 1.2917, "position": [-1.3, 0.5, 0], "velocity": [2.9173, 0, 0]},
          {"name": "blue", "shape": "sphere", "mass": 3.7193, "position": [0, 0.5, 0]},
          {"name": "crate", "shape": "box", "size": [0.8731, 1, 1], "mass": 5.1871, "position": [0, 0.5, -3]},
          {"name": "bob", "shape": "sphere", "mass": 3.7193, "position": [0, 1.5, 3]}],
        "joints": [{"kind": "rope", "a": "bob", "at_b": [0, 3, 3]}]})json",
                              "");
    show_everything(scene.shown);
    return scene;
}

// With every mass times a power of two the motion has the very same bits. So whatever differs between two such copies,
// be it a number, an arrow's length or a plot's scale, gives a mass away.
inline Scene with_masses_hidden(double factor) {
    Scene scene = telltale_scene();
    for (BodyDef& body : scene.bodies) body.model.mass *= body.model.moves() ? factor : 1;
    scene.lab.hidden = {"red.mass", "blue.mass", "crate.mass", "bob.mass", "contact.e"};
    return students_copy(scene);
}

inline const std::vector<std::string> telltale_masses_and_e{"1.29",  "3.72",  "3.719", "5.19",
                                                            "5.187", "0.622", "0.6217"};

inline Scene with_other_keys_hidden() {
    Scene scene = telltale_scene();
    scene.lab.hidden = {"red.velocity", "contact.mu", "gravity", "crate.size"};
    return students_copy(scene);
}

inline const std::vector<std::string> telltale_others{"2.92", "2.917", "0.414", "0.4139", "7.33", "0.873"};

// Driven bodies move the same whatever pulls on them, so here too two copies may differ in nothing. The spring is
// stretched by 1 m, which makes its tension its stiffness. The first impact is the burst, whose energy is the same in
// all.
inline Scene with_parts_hidden(double factor) {
    Scene scene = parse_scene(R"json({"name": "Telltale", "start_paused": true, "gravity": [0, 0, 0],
        "description": "{spring.stiffness} {spring.tension} {elastic} {pull.force} {pull.fy} {burst.energy} {rope.e}",
        "sliders": [{"key": "spring.stiffness"}, {"key": "pull.force"}, {"key": "burst.energy"}, {"key": "rope.length"}],
        "lesson": {"seconds": 0.3, "readouts": [{"formula": "spring.damping", "measured": "spring.stretch"}]},
        "lab": {"hidden": ["spring.stiffness", "spring.damping", "pull.force", "pull.torque", "burst.energy", "rope.e",
                           "rope.length"]},
        "bodies": [{"name": "crate", "shape": "box", "driven": true, "position": [0, 0, -3]},
          {"name": "red", "shape": "sphere", "position": [-1.3, 0, 0]}, {"name": "blue", "shape": "sphere"}],
        "joints": [{"kind": "spring", "a": "crate", "at_b": [0, 2, -3], "length": 1, "stiffness": 37.93, "damping": 4.717},
                   {"kind": "rope", "a": "crate", "at_b": [0, 0, -11.37], "e": 0.1553}],
        "forces": [{"name": "pull", "body": "crate", "force": [0, 23.11, 0], "torque": [0, 0, 9.137]}],
        "bursts": [{"a": "red", "b": "blue", "time": 0.1, "energy": 6.283}]})json",
                              "");
    JointModel& spring = scene.mechanism.joints[0].model;
    for (double* number : {&spring.stiffness, &spring.damping, &scene.mechanism.joints[1].model.e}) *number *= factor;
    scene.mechanism.forces[0].force *= factor;
    scene.mechanism.forces[0].torque *= factor;
    show_everything(scene.shown);
    return students_copy(scene);
}

inline const std::vector<std::string> telltale_parts{"37.9", "18.96", "18.97", "4.72",  "4.717", "23.1",
                                                     "9.14", "9.137", "6.28",  "0.155", "8.37"};

// The first of them that begins a number in the text, with what stands around it. The digits of a place or a time
// that is written in full may begin like one by chance, so a long number counts only if it goes on with zeros or nines.
inline std::string telltale_in(const std::string& text, const std::vector<std::string>& telltales) {
    for (const std::string& digits : telltales) {
        for (std::size_t at = text.find(digits); at != std::string::npos; at = text.find(digits, at + 1)) {
            if (at > 0 && std::isdigit(static_cast<unsigned char>(text[at - 1])) != 0) continue;
            const std::string number = text.substr(at, text.find_first_not_of(".0123456789", at) - at);
            if (number.size() > 6 && number.find("0000") == std::string::npos &&
                number.find("9999") == std::string::npos)
                continue;
            return text.substr(at - std::min<std::size_t>(at, 60), 90);
        }
    }
    return "";
}

}  // namespace carom
