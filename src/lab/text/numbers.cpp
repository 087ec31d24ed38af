#include "text/numbers.hpp"

#include "text/read_double.hpp"
#include "text/words.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace carom {
namespace {

// Of a number that a double cannot hold: whether it is too large, rather than too small.
bool overflows(std::string_view digits) {
    const std::size_t e = std::min(digits.find_first_of("eE"), digits.size());
    const std::string_view mantissa = digits.substr(0, e);
    const auto point = static_cast<double>(std::min(mantissa.find('.'), e));
    const auto first_digit = static_cast<double>(mantissa.find_first_of("123456789"));
    const double exponent = e < digits.size() ? parse_number(digits.substr(e + 1)).value_or(0) : 0;
    return point - first_digit + exponent > 0;
}

}  // namespace

void append_exact(std::string& out, double value) {
    std::array<char, 32> buffer{};
    out.append(buffer.data(), fmt::format_to(buffer.data(), FMT_COMPILE("{}"), value));
}

std::string exact_text(double value) {
    std::string text;
    append_exact(text, value);
    return text;
}

std::string rounded_text(double value, int digits) { return value == 0 ? "0" : fmt::format("{:.{}g}", value, digits); }

std::optional<double> parse_number(std::string_view text) {
    text = trim_spaces(text);
    double sign = 1;
    for (const std::string_view mark : {"+", "-", "\u2212"}) {
        if (!text.starts_with(mark)) continue;
        sign = mark == "+" ? 1 : -1;
        text.remove_prefix(mark.size());
        break;
    }
    if (text.empty() || text.front() == '-') return std::nullopt;

    double value = 0;
    const auto [stop, error] = read_double(text, value);
    if (stop != text.data() + text.size()) return std::nullopt;
    if (error == std::errc::result_out_of_range) value = overflows(text) ? std::numeric_limits<double>::infinity() : 0;
    return std::copysign(value, sign);
}

}  // namespace carom
