#pragma once

#include <compare>
#include <cstdint>

namespace carom {

// A body's place in its world: file order, then order of adding. It is never reused within a run.
using BodyId = std::uint32_t;
inline constexpr BodyId no_body = 0xffffffff;

// A joint's place in its world, likewise.
using JointId = std::uint32_t;
inline constexpr JointId no_joint = 0xffffffff;

struct BodyPair {
    BodyId a = no_body;
    BodyId b = no_body;

    friend auto operator<=>(const BodyPair&, const BodyPair&) = default;
};

}  // namespace carom
