// The expressions in braces that a lesson's texts may hold, as in "The cart has {cart.mass} kg".
#pragma once

#include "scene/scene.hpp"

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace carom {

// Each is a part of `text`, without its braces.
std::vector<std::string_view> placeholders_in(std::string_view text);

// `replacement` is given the text so far, the expression and the text after it, and gives what stands in for the
// expression and its braces.
using PlaceholderFiller =
    std::function<std::string(std::string_view before, std::string_view expression, std::string_view after)>;
std::string with_placeholders_replaced(std::string_view text, const PlaceholderFiller& replacement);

// All the texts that may hold placeholders.
std::vector<std::string*> lesson_texts(std::string& description, Lesson& lesson);

}  // namespace carom
