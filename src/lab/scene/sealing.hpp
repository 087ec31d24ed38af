// Scrambles the text of a students' copy, so that it cannot be read or changed in an editor. The way back is in this
// very program, so it deters and does not secure.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace carom {

std::string sealed_text(std::string_view plain);  // in hexadecimal digits

// Nothing if the text was changed or cut short. Spaces and line breaks in it are passed over.
std::optional<std::string> unsealed_text(std::string_view sealed);

}  // namespace carom
