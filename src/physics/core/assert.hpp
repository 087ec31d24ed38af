// Assertions state what the code relies on. They are for faults of the program: bad input gets an error instead.
//
// They are checked in sanitizer builds, and wherever the environment has CAROM_ASSERTS=1, as it has for the tests. So
// the tests run the very program that people get. One that is off costs a branch: keep them out of the innermost loops.
#pragma once

namespace carom {

extern const bool assertions_are_on;

// Prints the condition and its place, and aborts.
[[noreturn, gnu::cold]] void assertion_failed(const char* condition, const char* file, int line);

}  // namespace carom

#define CAROM_ASSERT(...)                                              \
    (::carom::assertions_are_on && !static_cast<bool>(__VA_ARGS__)     \
         ? ::carom::assertion_failed(#__VA_ARGS__, __FILE__, __LINE__) \
         : void())
