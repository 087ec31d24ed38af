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
        if (change.fields == BodyChange::whole) world.set_body(change.id, change.body);
        return;
    }
    if (change.fields == 0) {
        world.remove_body(change.id);
        return;
    }
    const BodyDef body = with_fields(world.body(change.id), change.fields, change.body);
    if (change.fields & (BodyChange::label | BodyChange::model)) {
        world.set_body(change.id, body);
    } else {
        world.set_state(change.id, body.state);
    }
}

}  // namespace

std::uint8_t changed_fields(const BodyDef& a, const BodyDef& b) {
    std::uint8_t fields = 0;
    if (a.label != b.label) fields |= BodyChange::label;
    if (a.model != b.model) fields |= BodyChange::model;
    if (a.state.position != b.state.position || a.state.orientation != b.state.orientation) fields |= BodyChange::pose;
    if (a.state.velocity != b.state.velocity) fields |= BodyChange::velocity;
    if (a.state.angular_velocity != b.state.angular_velocity) fields |= BodyChange::spin;
    return fields;
}

BodyDef with_fields(BodyDef body, std::uint8_t fields, const BodyDef& source) {
    if (fields & BodyChange::label) body.label = source.label;
    if (fields & BodyChange::model) body.model = source.model;
    if (fields & BodyChange::pose) {
        body.state.position = source.state.position;
        body.state.orientation = source.state.orientation;
    }
    if (fields & BodyChange::velocity) body.state.velocity = source.state.velocity;
    if (fields & BodyChange::spin) body.state.angular_velocity = source.state.angular_velocity;
    return body;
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
        if (both[i].id == no_body || both[i].id != first[i].id || both[i].fields == 0 || first[i].fields == 0)
            return {};
        both[i].fields |= first[i].fields;
    }
    return std::make_shared<const std::vector<BodyChange>>(std::move(both));
}

std::size_t command_bytes(const Command& command) {
    const auto* changes = std::get_if<BodyChanges>(&command.change);
    return sizeof(Command) + (changes ? (*changes)->size() * sizeof(BodyChange) : 0);
}

}  // namespace carom
