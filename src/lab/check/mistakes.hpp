// The mistakes that people make in impulse code, and the ways in which each is written.
#pragma once

#include "check/engine_model.hpp"

#include <functional>
#include <span>

namespace carom {

enum class Mistake : std::uint8_t {
    cross_order,
    friction_sign,
    friction_uncapped,
    tangent_mass,
    square_cone,
    body_inertia,
    no_angular_term,
    missing_one_plus_e,
    lever_arm,
    spin_not_applied,
    one_sided,
    zero_slip,
    mu_as_share,
    static_mass,
    other_inertia,
    inertia_order,
};

inline constexpr std::size_t mistake_count = 16;

struct MistakeText {
    std::string_view name;
    std::string_view what;
    std::string_view formula;  // the corrected one
};

const MistakeText& text_of(Mistake mistake);

struct MistakeVariant {
    Mistake mistake;
    std::string where;  // empty for the plain form
    std::function<void(Faults&)> make;
    bool is_common = false;  // worth trying with a second mistake, as a plain form always is
};

// The forms of one mistake stand together. A NaN needs no model, so zero-slip has none.
std::span<const MistakeVariant> mistake_variants();

}  // namespace carom
