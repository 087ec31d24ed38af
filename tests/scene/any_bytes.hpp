#pragma once

#include <string>
#include <string_view>

namespace carom {

// Whatever the bytes, the reader must either refuse them with a message, or give a valid scene that survives saving.
// What follows a line of %% is taken as an override. Gives what went wrong, or nothing.
std::string fault_on_reading(std::string_view bytes);

}  // namespace carom
