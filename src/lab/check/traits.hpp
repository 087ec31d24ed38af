// The things that may set an engine, or its log, apart from a plain right one: mistakes, habits and other terms.
#pragma once

#include "check/comparison.hpp"
#include "check/mistakes.hpp"

namespace carom {

// Not mistakes.
enum class Note : std::uint8_t {
    normal_then_friction,
    iterated,
    one_tangent,
    grip_direction,
    static_friction,
    threshold,
    bias,
    shared_impulse,
    increments,
    one_manifold,
    gravity_included,
    degrees,
    spin_sign,
    poisson,
    stronge,
};

std::string_view note_name(Note note);

struct Trait {
    std::string_view group;  // an engine has at most one trait of a group
    std::function<void(Engine&)> make;
    double cost = 0;  // in records: it must explain this many more to be believed
    std::optional<Mistake> mistake;
    std::optional<Note> note;
    std::string words;               // of a mistake, where it is made; else a sentence
    std::string log_instead;         // not empty if a log with this trait cannot be judged as it stands
    bool is_common = true;           // worth trying in every pair
    bool is_hidden_by_bias = false;  // it only weakens the normal impulse, which a bias can make up for
};

// Whether records can tell an engine with both from one with neither. Loose traits together would fit anything.
bool go_together(const Trait& a, const Trait& b);

// Those that could show in these records. Some take a number from them, such as the strength of gravity.
std::vector<Trait> traits_for(std::span<const Comparison> records);

Trait trait_of(const MistakeVariant& variant);

// The sound methods that these records could tell apart, the plainest first.
std::vector<Method> methods_for(std::span<const Comparison> records);

// Whether the engine's faults mean anything in that method.
bool suits(const Method& method, const Engine& engine);

}  // namespace carom
