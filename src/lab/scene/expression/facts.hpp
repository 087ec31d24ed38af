// What can be told of an expression without running the scene.
#pragma once

#include "scene/limits.hpp"
#include "scene/secrets.hpp"

#include <string_view>

namespace carom {

struct ExpressionFacts {
    Problem problem;            // why it cannot be worked out
    bool needs_run = false;     // it watches for something that happens after the start
    bool reads_hidden = false;  // it uses a hidden key, or a quantity that gives one away
};

ExpressionFacts facts_of(std::string_view expression, const Scene& scene, const Secrets& secrets);

}  // namespace carom
