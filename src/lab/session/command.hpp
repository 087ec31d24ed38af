// What the user did to a running scene. The same start and the same commands give the same bits.
#pragma once

#include "session/stable_ids.hpp"
#include "world/world.hpp"

#include <variant>

namespace carom {

// One body added, removed or set. Of a body that exists only the chosen fields are set, so the rest moves on unchanged.
struct BodyChange {
    enum Field : std::uint8_t {
        naming = 1,  // its label
        model = 2,
        pose = 4,
        velocity = 8,
        spin = 16,
        state = pose | velocity | spin,
        whole = naming | model | state,
    };

    BodyId id = no_body;      // no_body adds
    std::uint8_t fields = 0;  // none removes
    BodyDef body;
    StableId stable_id = StableId::none;  // of an added body
    std::vector<Part> parts;              // added right after it
};

using BodyChanges = std::shared_ptr<const std::vector<BodyChange>>;

// The joint, force or burst of this name is replaced, or one is added if there is none.
struct PartChange {
    std::string name;
    std::optional<Part> part;  // nothing removes it
};

using PartChanges = std::shared_ptr<const PartChange>;
using Change = std::variant<Settings, std::optional<Hand>, BodyChanges, PartChanges>;

struct Command {
    std::uint64_t step = 0;  // it applies once this many steps have been taken
    double time = 0;
    Change change;

    friend bool operator==(const Command&, const Command&) = default;
};

// The fields in which two bodies differ.
std::uint8_t changed_fields(const BodyDef& a, const BodyDef& b);

// `body`, with those fields taken from `source`.
BodyDef with_fields(BodyDef body, std::uint8_t fields, const BodyDef& source);

void apply_change(const Change& change, World& world);

// One change that does the work of both, as when a drag goes on while time stands still. Nothing if there is none.
std::optional<Change> merged_change(const Change& earlier, const Change& later);

std::size_t command_bytes(const Command& command);

}  // namespace carom
