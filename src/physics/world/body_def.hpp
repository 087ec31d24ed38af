#pragma once

#include "dynamics/body.hpp"

#include <cstdint>
#include <optional>
#include <string>

namespace carom {

// What the physics carries along for people.
struct BodyLabel {
    std::string name;
    std::optional<std::uint32_t> color;  // 0xrrggbb; from the palette unless set

    friend bool operator==(const BodyLabel&, const BodyLabel&) = default;
};

struct BodyDef {
    BodyLabel label;
    BodyModel model;
    BodyState state;

    friend bool operator==(const BodyDef&, const BodyDef&) = default;
};

}  // namespace carom
