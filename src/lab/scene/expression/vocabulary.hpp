// The words of an expression. NaN stands for "no value" throughout.
#pragma once

#include "dynamics/records.hpp"
#include "scene/keys.hpp"

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace carom {

class World;

inline constexpr double no_value = std::numeric_limits<double>::quiet_NaN();

// When an expression is worked out: at the end of a step, or just before or after an impact in it.
struct Instant {
    const World* world = nullptr;
    const ImpactRecord* impact = nullptr;
    bool after_impact = false;
    BodyId each = no_body;
};

enum class KnownAt : std::uint8_t { any_instant, step_end, impact };

struct WorldWord {
    std::string_view name;
    KnownAt known_at;
    double (*value)(const Instant&);
    const SceneKey<Settings>* key = nullptr;  // in place of `value`
};

struct BodyWord {
    std::string_view name;
    std::string_view long_name;  // as --set spells it, if that differs
    double (*value)(const BodyModel&, const BodyState&, const Coefficients&);
    bool needs_state = true;
    const SceneKey<BodyDef>* key = nullptr;  // in place of `value`
};

struct FunctionWord {
    std::string_view name;
    std::size_t arguments;
    double (*value)(double, double);
};

template <class Owner>
std::vector<const SceneKey<Owner>*> number_keys(const KeyTable<Owner>& table) {
    std::vector<const SceneKey<Owner>*> keys = table.leaves();
    std::erase_if(keys,
                  [](auto* key) { return key->info.type != KeyType::number && key->info.type != KeyType::boolean; });
    return keys;
}

template <class Owner>
double key_number(const SceneKey<Owner>& key, const Owner& owner) {
    return key.applies_to(owner) ? number_in(key.value_in_effect(owner)).value_or(no_value) : no_value;
}

// Every key that holds a number or a switch is a word too.
std::span<const WorldWord> world_words();
std::span<const BodyWord> body_words();
std::span<const FunctionWord> function_words();  // the operators too

double world_value(const WorldWord& word, const Instant& instant);
double body_value(const BodyWord& word, BodyId body, const Instant& instant);

}  // namespace carom
