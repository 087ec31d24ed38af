#pragma once

#include <charconv>
#include <string_view>

#ifndef __cpp_lib_to_chars
#include <fast_float/fast_float.h>
#endif

namespace carom {

// std::from_chars, or its equal where the standard library cannot read a double, as the browser's cannot.
inline auto read_double(std::string_view text, double& value) {
#ifdef __cpp_lib_to_chars
    using std::from_chars;
#else
    using fast_float::from_chars;
#endif
    return from_chars(text.data(), text.data() + text.size(), value);
}

}  // namespace carom
