#pragma once

#include <string>
#include <string_view>

namespace carom {

// A text field that wraps its lines, and grows with them from `least_lines`. True if the text changed.
bool wrapped_field(std::string_view name, std::string& text, int least_lines = 1);

}  // namespace carom
