#include "session/command.hpp"

#include "scene/parts.hpp"

namespace carom {
namespace {

bool has_its_bodies(const Part& part, const World& world) {
    if (const auto* joint = std::get_if<Joint>(&part))
        return world.exists(joint->model.a) && (joint->model.b == no_body || world.exists(joint->model.b));
    if (const auto* force = std::get_if<AppliedForce>(&part)) return world.exists(force->own.body);
    return world.exists(std::get<Burst>(part).a) && world.exists(std::get<Burst>(part).b);
}

void apply_to_body(const BodyChange& change, World& world) {
    if (change.id == no_body) {
        world.add_body(change.body);
        for (const Part& part : change.parts) {
            if (has_its_bodies(part, world)) world.add_part(part);
        }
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
    if (change.fields & (BodyChange::naming | BodyChange::model)) {
        world.set_body(change.id, body);
    } else {
        world.set_state(change.id, body.state);
    }
}

void apply_to_part(const PartChange& change, World& world) {
    if (change.part && !has_its_bodies(*change.part, world)) return;
    std::optional<FoundPart> old = change.name.empty() ? std::nullopt : find_part(world, change.name);
    if (old && change.part && old->part.index() == change.part->index())
        return world.set_part(old->index, *change.part);
    if (old) {
        std::visit([](auto& part) { part.exists = false; }, old->part);
        world.set_part(old->index, old->part);
    }
    if (change.part) world.add_part(*change.part);
}

}  // namespace

std::uint8_t changed_fields(const BodyDef& a, const BodyDef& b) {
    std::uint8_t fields = 0;
    if (a.label != b.label) fields |= BodyChange::naming;
    if (a.model != b.model) fields |= BodyChange::model;
    if (a.state.position != b.state.position || a.state.orientation != b.state.orientation) fields |= BodyChange::pose;
    if (a.state.velocity != b.state.velocity) fields |= BodyChange::velocity;
    if (a.state.angular_velocity != b.state.angular_velocity) fields |= BodyChange::spin;
    return fields;
}

BodyDef with_fields(BodyDef body, std::uint8_t fields, const BodyDef& source) {
    if (fields & BodyChange::naming) body.label = source.label;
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
    } else if (const auto* part = std::get_if<PartChanges>(&change)) {
        apply_to_part(**part, world);
    } else {
        for (const BodyChange& one : *std::get<BodyChanges>(change)) apply_to_body(one, world);
    }
}

std::optional<Change> merged_change(const Change& earlier, const Change& later) {
    if (earlier.index() != later.index()) return {};
    if (const auto* part = std::get_if<PartChanges>(&later)) {
        const PartChange& first = *std::get<PartChanges>(earlier);
        const bool is_same_part = first.part && name_of(*first.part) == first.name && first.name == (*part)->name;
        return is_same_part ? std::optional(later) : std::nullopt;
    }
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
    if (std::holds_alternative<PartChanges>(command.change)) return sizeof(Command) + sizeof(PartChange);
    const auto* changes = std::get_if<BodyChanges>(&command.change);
    if (changes == nullptr || (*changes)->empty()) return sizeof(Command);
    return sizeof(Command) + (*changes)->size() * sizeof(BodyChange) + (*changes)->back().parts.size() * sizeof(Part);
}

}  // namespace carom
