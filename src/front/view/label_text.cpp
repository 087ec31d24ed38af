#include "view/label_text.hpp"

#include "text/numbers.hpp"

#include <algorithm>
#include <array>

namespace carom {

std::string label_number(double value, int digits) {
    constexpr int longest_whole_number = 6;  // digits
    constexpr std::array<std::string_view, 10> raised{"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    const double rounded = parse_number(rounded_text(tie_breaker * std::abs(value), digits)).value_or(0);
    std::string text = rounded_text(rounded, std::max(digits, longest_whole_number));
    if (const std::size_t e = text.find('e'); e != std::string::npos) {
        const std::string power = text.substr(text.find_first_not_of("e+-0", e));
        text = text.substr(0, e) + (rounded < 1 ? "×10⁻" : "×10");
        for (const char digit : power) text += raised.at(digit - '0');
    }
    return value < 0 ? "−" + text : text;
}

std::string label_length(double metres, int digits) {
    if (metres >= 1000) return label_number(metres / 1000, digits) + " km";
    if (metres >= 0.1 || metres == 0) return label_number(metres, digits) + " m";
    return metres >= 0.01 ? label_number(metres * 100, digits) + " cm" : label_number(metres * 1000, digits) + " mm";
}

double without_noise(double value, double scale) {
    constexpr double noise_share = 1e-7;  // the solver's iterations stop at about this share of their terms
    return std::abs(value) <= noise_share * scale ? 0 : value;
}

Vec3 without_noise(const Vec3& value, double scale) {
    return {without_noise(value.x, scale), without_noise(value.y, scale), without_noise(value.z, scale)};
}

std::string label_name(std::string_view name) {
    constexpr int most_letters = 20;
    std::string text;
    int count = 0;
    for (const char byte : name) {
        const bool starts_letter = (static_cast<unsigned char>(byte) & 0xc0U) != 0x80;
        if (starts_letter && ++count > most_letters) return text + "…";
        text += byte == '\n' ? ' ' : byte;
        if (byte == '_') text += byte;
    }
    return text;
}

}  // namespace carom
