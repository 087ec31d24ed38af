// Reads one member of a scene file into its place. The reader and --set share these, so they cannot disagree.
#pragma once

#include "scene/keys.hpp"
#include "scene/limits.hpp"
#include "text/json.hpp"

#include <span>

namespace carom {

// The place of the member's key among `keys`, after other names for it (restitution, colour); none for a comment.
std::optional<std::size_t> key_of(const Json& member, std::span<const std::string_view> keys);

// The members of an object with their keys, in the order of `keys` and not of the file, so that a body's shape is
// known before its radius. Refuses a key that is given under two names.
template <class Key, std::size_t Count, class Use>
void for_each_member(const Json& object, const std::array<std::string_view, Count>& keys, const Use& use) {
    std::array<std::optional<Json>, Count> members;
    for (const Json member : object.expect_object()) {
        const auto key = key_of(member, keys);
        if (!key) continue;
        if (members[*key]) member.fail("duplicate key: this is \"" + std::string(keys[*key]) + "\" again");
        members[*key] = member;
    }
    for (std::size_t i = 0; i < Count; ++i) {
        if (const std::optional<Json>& member = members[i]) use(static_cast<Key>(i), *member);
    }
}

double number_within(const Json& value, const Range& range);

void read_scene_member(Scene& scene, SceneKey key, const Json& value);  // all but version and bodies
void read_body_member(BodyDef& body, BodyKey key, const Json& value);   // all but repeat

}  // namespace carom
