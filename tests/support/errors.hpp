// For tests of what the user is told.
#pragma once

#include "text/errors.hpp"

#include <gtest/gtest.h>

#include <initializer_list>
#include <string>
#include <string_view>

namespace carom {

template <class Work>
std::string input_error_of(const Work& work) {
    try {
        work();
    } catch (const InputError& error) {
        return error.what();
    }
    return "no error";
}

inline testing::AssertionResult mentions(const std::string& text, std::initializer_list<std::string_view> parts) {
    for (const std::string_view part : parts) {
        if (text.find(part) == std::string::npos)
            return testing::AssertionFailure() << "no " << part << " in: " << text;
    }
    return testing::AssertionSuccess();
}

}  // namespace carom
