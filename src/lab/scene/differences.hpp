// The keys in which two runs differ, in words for people.
#pragma once

#include "core/ids.hpp"
#include "scene/scene.hpp"

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>
#include "scene/secrets.hpp"

namespace carom {

class World;

struct Difference {
    std::string name;  // with its body and its unit, such as "ball: mass, kg"
    std::string then;  // the two values, with enough digits to tell them apart
    std::string now;
};

struct ComparedRun {
    const World& world;               // for the settings and the bodies as they are made at present
    std::span<const BodyDef> starts;  // by id, for how each body began; it may be short or empty
};

// The settings first, then the bodies, and at most `most` in all. Empty only if every key has the same value.
// Hidden keys are left out. `id_then` gives, for a body of `now`, its id in `then`, or no_body. Deleting a body can
// renumber the rest.
std::vector<Difference> differences(const ComparedRun& then, const ComparedRun& now,
                                    const std::function<BodyId(BodyId)>& id_then, std::size_t most,
                                    const Secrets& secrets = {});

}  // namespace carom
