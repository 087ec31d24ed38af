#include "core/assert.hpp"

#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace carom {

#ifdef CAROM_ALWAYS_ASSERT
const bool assertions_are_on = true;
#else
const bool assertions_are_on = [] {
    const char* const choice = std::getenv("CAROM_ASSERTS");
    return choice != nullptr && std::string_view(choice) == "1";
}();
#endif

void assertion_failed(const char* condition, const char* file, int line) {
    std::fprintf(stderr, "Carom has a fault: at %s:%d, this should hold and does not: %s\n", file, line, condition);
    std::abort();
}

}  // namespace carom
