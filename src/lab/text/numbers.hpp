// Numbers as text, the same in every locale.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace carom {

// The shortest text that reads back as the same bits.
std::string exact_text(double value);
void append_exact(std::string& out, double value);

// For people: at most `digits` significant digits, and no trailing zeros.
std::string rounded_text(double value, int digits = 6);

// Takes spaces around it, a leading +, and the minus sign U+2212. Gives infinities and NaN as they are, so that the
// caller can name them; a number too large for a double is infinite.
std::optional<double> parse_number(std::string_view text);

}  // namespace carom
