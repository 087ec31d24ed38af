#include "scene/names.hpp"

#include "text/errors.hpp"
#include "text/words.hpp"

#include <algorithm>
#include <vector>

namespace carom {

UniqueNames::UniqueNames(std::span<const BodyDef> bodies) {
    for (const BodyDef& body : bodies) claim(body.label.name);
}

UniqueNames::UniqueNames(std::span<const BodyLabel> labels) {
    for (const BodyLabel& label : labels) claim(label.name);
}

bool UniqueNames::claim(const std::string& name) { return taken_.insert(name).second; }

std::string UniqueNames::make(const std::string& wanted) {
    if (claim(wanted)) return wanted;
    const std::string stem = wanted.substr(0, wanted.find_last_not_of("0123456789") + 1);
    std::size_t& number = last_number_.try_emplace(stem, 1).first->second;
    while (true) {
        std::string name = stem + std::to_string(++number);
        if (claim(name)) return name;
    }
}

std::size_t index_of_name(std::span<const std::string_view> names, std::string_view name) {
    const auto exact = std::find(names.begin(), names.end(), name);
    if (exact != names.end()) return exact - names.begin();
    const auto alike = [&](std::string_view other) { return same_word(name, other); };
    if (std::count_if(names.begin(), names.end(), alike) != 1)
        throw InputError(unknown_word_message("body", name, names));
    return std::find_if(names.begin(), names.end(), alike) - names.begin();
}

std::size_t body_named(std::span<const BodyDef> bodies, std::string_view name) {
    std::vector<std::string_view> names;
    names.reserve(bodies.size());
    for (const BodyDef& body : bodies) names.emplace_back(body.label.name);
    return index_of_name(names, name);
}

}  // namespace carom
