#include "session/command.hpp"

namespace carom {
namespace {

void apply_to_body(const BodyChange& change, World& world) {
    if (change.id == no_body) {
        world.add_body(change.body);
        return;
    }
    if (change.id >= world.body_count()) return;
    if (!world.exists(change.id)) {
        if (change.parts == BodyChange::whole) world.set_body(change.id, change.body);
        return;
    }
    if (change.parts == 0) {
        world.remove_body(change.id);
        return;
    }
    BodyDef body = world.body(change.id);
    const BodyState& wanted = change.body.state;
    if (change.parts & BodyChange::label) body.label = change.body.label;
    if (change.parts & BodyChange::model) body.model = change.body.model;
    if (change.parts & BodyChange::pose) {
        body.state.position = wanted.position;
        body.state.orientation = wanted.orientation;
    }
    if (change.parts & BodyChange::velocity) body.state.velocity = wanted.velocity;
    if (change.parts & BodyChange::spin) body.state.angular_velocity = wanted.angular_velocity;
    if (change.parts & (BodyChange::label | BodyChange::model)) {
        world.set_body(change.id, body);
    } else {
        world.set_state(change.id, body.state);
    }
}

}  // namespace

std::uint8_t changed_parts(const BodyDef& a, const BodyDef& b) {
    std::uint8_t parts = 0;
    if (a.label != b.label) parts |= BodyChange::label;
    if (a.model != b.model) parts |= BodyChange::model;
    if (a.state.position != b.state.position || a.state.orientation != b.state.orientation) parts |= BodyChange::pose;
    if (a.state.velocity != b.state.velocity) parts |= BodyChange::velocity;
    if (a.state.angular_velocity != b.state.angular_velocity) parts |= BodyChange::spin;
    return parts;
}

void apply_change(const Change& change, World& world) {
    if (const auto* settings = std::get_if<Settings>(&change)) {
        world.set_settings(*settings);
    } else if (const auto* hand = std::get_if<std::optional<Hand>>(&change)) {
        world.set_hand(hand->has_value() && world.exists((*hand)->body) ? *hand : std::nullopt);
    } else {
        for (const BodyChange& one : *std::get<BodyChanges>(change)) apply_to_body(one, world);
    }
}

std::optional<Change> merged_change(const Change& earlier, const Change& later) {
    if (earlier.index() != later.index()) return {};
    if (!std::holds_alternative<BodyChanges>(later)) return later;

    const std::vector<BodyChange>& first = *std::get<BodyChanges>(earlier);
    std::vector<BodyChange> both = *std::get<BodyChanges>(later);
    if (first.size() != both.size()) return {};
    for (std::size_t i = 0; i < both.size(); ++i) {
        if (both[i].id == no_body || both[i].id != first[i].id || both[i].parts == 0 || first[i].parts == 0) return {};
        both[i].parts |= first[i].parts;
    }
    return std::make_shared<const std::vector<BodyChange>>(std::move(both));
}

std::size_t command_bytes(const Command& command) {
    const auto* changes = std::get_if<BodyChanges>(&command.change);
    return sizeof(Command) + (changes ? (*changes)->size() * sizeof(BodyChange) : 0);
}

}  // namespace carom
