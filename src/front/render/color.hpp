#pragma once

#include <cstdint>

namespace carom {

// sRGB, with an opacity that is not multiplied in.
struct Color {
    std::uint8_t r = 0;
    std::uint8_t g = 0;
    std::uint8_t b = 0;
    std::uint8_t a = 255;

    friend bool operator==(const Color&, const Color&) = default;
};

constexpr Color rgb(std::uint32_t hex) {
    return {static_cast<std::uint8_t>(hex >> 16), static_cast<std::uint8_t>(hex >> 8), static_cast<std::uint8_t>(hex)};
}

constexpr std::uint32_t hex_of(Color color) {
    return std::uint32_t{color.r} << 16 | std::uint32_t{color.g} << 8 | std::uint32_t{color.b};
}

// The colour with its opacity multiplied by a share from 0 to 1.
Color faded(Color color, double share);

Color mixed(Color from, Color to, double share);

}  // namespace carom
