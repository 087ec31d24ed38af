#include "scene/lab.hpp"

#include "core/portable.hpp"
#include "scene/expression/facts.hpp"
#include "scene/keys.hpp"
#include "scene/mechanism_keys.hpp"
#include "scene/parts.hpp"
#include "scene/placeholders.hpp"
#include "scene/scene_file.hpp"
#include "scene/text_hash.hpp"
#include "scene/tunable.hpp"
#include "text/numbers.hpp"
#include "text/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <random>

namespace carom {
namespace {

void set_varied(Scene& scene, const VariedValue& varied, double value) {
    // Only a student's own changes are refused.
    Scene open = scene;
    open.lab.is_students_copy = false;
    apply_override(open, varied.key + "=" + exact_text(value));
    scene.settings = open.settings;
    scene.bodies = std::move(open.bodies);
    scene.mechanism = std::move(open.mechanism);
}

std::string_view whole_key_of(const VariedValue& varied) {
    const bool is_component = varied.key.ends_with(".x") || varied.key.ends_with(".y") || varied.key.ends_with(".z");
    return std::string_view(varied.key).substr(0, varied.key.size() - (is_component ? 2 : 0));
}

// Why a lab cannot name this key, as the end of a sentence.
std::string no_such_key(const Scene& scene, std::string_view path) {
    const std::optional<PartDef> part = find_part(scene.mechanism, path.substr(0, path.rfind('.')));
    if (!part) return "the scene has no such key";
    std::vector<std::string> names;
    for (const Tunable& one : tunables_of(*part)) names.push_back(in_quotes(one.key->name));
    if (names.empty()) return fmt::format("{} has no number for a lab to name", in_quotes(name_of(*part)));
    return fmt::format("of {} a lab can name only {}", in_quotes(name_of(*part)), fmt::join(names, ", "));
}

Problem problem_with_varied(Scene scene, const VariedValue& varied) {
    if (!find_key_place(scene, whole_key_of(varied)))
        return fmt::format("{} is to vary, but {}", in_quotes(varied.key), no_such_key(scene, whole_key_of(varied)));
    if (varied.from >= varied.to)
        return fmt::format("{} must vary from a smaller number to a larger one", in_quotes(varied.key));
    try {
        set_varied(scene, varied, varied.from);
        set_varied(scene, varied, varied.to);
    } catch (const InputError& error) {
        return fmt::format("{} cannot vary so: {}", in_quotes(varied.key), error.cause());
    }
    return std::nullopt;
}

Secrets as_students_find_it(Scene scene) {
    scene.lab.is_students_copy = true;
    return Secrets(scene);
}

// As a number of its own, and not as a part of a longer one.
bool holds_number(const std::string& text, const std::string& number) {
    const auto is_digit = [&](std::size_t at) {
        return at < text.size() && std::isdigit(static_cast<unsigned char>(text[at])) != 0;
    };
    for (std::size_t at = text.find(number); at != std::string::npos; at = text.find(number, at + 1)) {
        const std::size_t end = at + number.size();
        const bool goes_on = is_digit(end) || (is_digit(end + 1) && text[end] == '.');
        if (!goes_on && (at == 0 || (!is_digit(at - 1) && text[at - 1] != '.'))) return true;
    }
    return false;
}

template <class Owner>
Problem first_locked_change(const KeyTable<Owner>& table, const Secrets& secrets, BodyId id, const Owner& from,
                            const Owner& to, std::string_view body_name) {
    if (!secrets.is_students_copy()) return std::nullopt;
    for (const SceneKey<Owner>* key : table.leaves()) {
        if (key->get(from) != key->get(to) && secrets.locks(key->info.name, id))
            return lock_message(key->info.name, body_name);
    }
    return std::nullopt;
}

}  // namespace

bool is_lab(const Scene& scene) {
    const Lab& lab = scene.lab;
    return lab.lock_all || !lab.hidden.empty() || !lab.locked.empty() || !lab.varied.empty() || lab_names_parts(scene);
}

bool lab_names_parts(const Scene& scene) {
    const auto is_of_part = [&](std::string_view path) {
        return !find_key_place(scene, path).value_or(KeyPlace()).part.empty();
    };
    const Lab& lab = scene.lab;
    return std::ranges::any_of(lab.hidden, is_of_part) || std::ranges::any_of(lab.locked, is_of_part) ||
           std::ranges::any_of(lab.free, is_of_part) || std::ranges::any_of(lab.varied, is_of_part, whole_key_of);
}

Problem problem_with_lab(const Scene& scene) {
    const Lab& lab = scene.lab;
    for (const auto& [paths, what] : {std::pair{&lab.hidden, "hidden"}, {&lab.locked, "locked"}, {&lab.free, "free"}}) {
        for (const std::string& path : *paths) {
            if (!find_key_place(scene, path))
                return fmt::format("{} is to be {}, but {}", in_quotes(path), what, no_such_key(scene, path));
        }
    }
    for (const VariedValue& varied : lab.varied) {
        if (Problem problem = problem_with_varied(scene, varied)) return problem;
    }
    for (std::size_t i = 0; i < scene.lesson.questions.size(); ++i) {
        const std::string& answer = scene.lesson.questions[i].answer;
        if (const Problem problem = trim_spaces(answer).empty() ? Problem() : facts_of(answer, scene, {}).problem)
            return fmt::format("the answer to question {}: {}", i + 1, *problem);
    }
    return std::nullopt;
}

std::vector<std::string> lab_warnings(const Scene& scene) {
    std::vector<std::string> warnings;
    const Secrets secrets = as_students_find_it(scene);
    for (const Readout& readout : scene.lesson.readouts) {
        for (const std::string& expression : {readout.formula, readout.measured}) {
            if (!facts_of(expression, scene, secrets).reads_hidden) continue;
            warnings.push_back(fmt::format("The readout {} is shown without {}, which would give a hidden value away.",
                                           in_quotes(readout.label), in_quotes(expression)));
        }
    }
    Scene written = scene;
    std::string all_text = scene.name;
    for (const std::string* text : lesson_texts(written.description, written.lesson)) all_text += '\n' + *text;
    for (const BodyDef& body : scene.bodies) all_text += '\n' + body.label.name;
    for (const PartDef& part : all_parts(scene.mechanism)) all_text += '\n' + name_of(part);
    for (const std::string& path : scene.lab.hidden) {
        const auto place = find_key_place(scene, path);
        const KeyValue whole = place ? value_at(scene, *place) : KeyValue();
        const Vec3* vector = std::get_if<Vec3>(&whole);
        const std::optional<double> value = vector != nullptr ? glm::length(*vector) : number_in(whole);
        // A lone digit is too common in a text to mean anything.
        if (value && rounded_text(*value).size() > 1 && holds_number(all_text, rounded_text(*value)))
            warnings.push_back(
                fmt::format("{} is hidden, but the text says {}.", in_quotes(path), rounded_text(*value)));
    }
    return warnings;
}

Scene students_copy(Scene scene) {
    if (const Problem problem = problem_with_lab(scene)) throw InputError(*problem);
    scene.lab.is_students_copy = true;
    const Secrets secrets(scene);
    for (Readout& readout : scene.lesson.readouts) {
        for (std::string* expression : {&readout.formula, &readout.measured}) {
            if (facts_of(*expression, scene, secrets).reads_hidden) expression->clear();
        }
    }
    std::erase_if(scene.lesson.readouts,
                  [](const Readout& one) { return one.formula.empty() && one.measured.empty(); });
    return scene;
}

double varied_value(const VariedValue& varied, double seed, double student) {
    std::mt19937_64 engine(text_hash(fmt::format("{} {} {}", varied.key, seed, student)));
    // A hundred to a thousand round values, as a teacher would choose them. The standard fixes the engine's numbers
    // but not those of its distributions, so the choice is made by hand.
    constexpr double fewest_values = 100;
    constexpr double slack = 1e-9;  // keeps rounding from moving a whole number to the one below
    constexpr int typed_digits = 12;
    const double step =
        portable::pow(10.0, std::floor(portable::log10((varied.to - varied.from) / fewest_values) + slack));
    const double steps = std::floor((varied.to - varied.from) / step + slack);
    if (!(steps >= 1)) return varied.from;
    const double value = varied.from + step * static_cast<double>(engine() % static_cast<std::uint64_t>(steps + 1));
    return std::clamp(parse_number(rounded_text(value, typed_digits)).value_or(value), varied.from, varied.to);
}

void give_student_values(Scene& scene, double student) {
    if (const Problem problem = problem_with(student, limits::student)) throw InputError(*problem);
    if (student != std::floor(student)) throw InputError("a student number must be a whole number");
    Scene own = scene;
    own.lab.student = student + 0.0;  // adding 0 turns −0 into 0
    for (const VariedValue& varied : scene.lab.varied) {
        if (const Problem problem = problem_with_varied(scene, varied)) throw InputError(*problem);
        set_varied(own, varied, varied_value(varied, scene.lab.seed, student + 0.0));
    }
    scene = std::move(own);
}

std::string lock_message(std::string_view key, std::string_view body_name) {
    std::string words(key);
    std::ranges::replace(words, '_', ' ');
    if (body_name.empty()) return words + " is locked in this lab";
    return fmt::format("the {} of {} is locked in this lab", words, in_quotes(body_name));
}

Problem locked_change(const Secrets& secrets, const Settings& from, const Settings& to) {
    return first_locked_change(setting_keys(), secrets, no_body, from, to, {});
}

Problem locked_change(const Secrets& secrets, BodyId id, const BodyDef& from, const BodyDef& to) {
    // Moments of a body's own follow its mass and size, which may be free.
    BodyDef wanted = to;
    const bool is_remade = from.model.mass != to.model.mass || from.model.shape != to.model.shape;
    if (is_remade && from.model.own_inertia && to.model.own_inertia) wanted.model.own_inertia = from.model.own_inertia;
    return first_locked_change(body_keys(), secrets, id, from, wanted, from.label.name);
}

Problem locked_change(const Secrets& secrets, const std::optional<PartDef>& from, const std::optional<PartDef>& to) {
    if (!secrets.is_students_copy()) return std::nullopt;
    if (!from || !to || from->index() != to->index()) return lock_message("the mechanism");
    const auto check = [&]<class Def>(Def allowed) -> Problem {
        const Def& wanted = std::get<Def>(*to);
        for (const SceneKey<Def>* key : keys_of(wanted).leaves()) {
            if (key->get(allowed) == key->get(wanted)) continue;
            if (secrets.locks_in_part(key->info.name, allowed.name)) return lock_message(key->info.name, allowed.name);
            key->set(allowed, key->get(wanted));
        }
        return allowed == wanted ? Problem() : lock_message("the mechanism");
    };
    return std::visit(check, *from);
}

Problem locked_change(const Scene& from, const Scene& to) {
    const Secrets secrets(from);
    if (!secrets.is_students_copy()) return std::nullopt;
    if (from.bodies.size() != to.bodies.size()) return std::string(fixed_bodies_message);
    Problem problem = locked_change(secrets, from.settings, to.settings);
    for (BodyId id = 0; id < from.bodies.size() && !problem; ++id)
        problem = locked_change(secrets, id, from.bodies[id], to.bodies[id]);
    return problem;
}

}  // namespace carom
