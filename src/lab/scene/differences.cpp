#include "scene/differences.hpp"

#include "scene/expression/part_words.hpp"
#include "scene/mechanism_keys.hpp"
#include "scene/parts.hpp"
#include "text/numbers.hpp"
#include "world/world.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

namespace carom {
namespace {

std::string value_for_people(const KeyValue& value, int digits) {
    const auto rounded = [&](double number) { return rounded_text(number + 0.0, digits); };  // adding 0 turns −0 into 0
    if (const auto* is_on = std::get_if<bool>(&value)) return *is_on ? "on" : "off";
    if (const auto* number = std::get_if<double>(&value)) return *number == unlimited ? "unlimited" : rounded(*number);
    if (const auto* v = std::get_if<Vec3>(&value))
        return fmt::format("{}, {}, {}", rounded(v->x), rounded(v->y), rounded(v->z));
    if (const auto* q = std::get_if<Quat>(&value))
        return fmt::format("{}, {}, {}, {}", rounded(q->w), rounded(q->x), rounded(q->y), rounded(q->z));
    if (const auto* text = std::get_if<std::string_view>(&value)) return std::string(*text);
    if (const auto* color = std::get_if<std::uint32_t>(&value)) return fmt::format("#{:06x}", *color);
    return "not set";
}

Difference difference_in(const KeyInfo& key, const std::string& prefix, const KeyValue& then, const KeyValue& now) {
    constexpr int fewest_digits = 3;
    constexpr int most_digits = std::numeric_limits<double>::max_digits10;  // these tell any two numbers apart
    // The list is plain text, so a symbol with a subscript gives way to the key's name.
    const bool has_plain_symbol = !key.symbol.empty() && key.symbol.find('_') == std::string_view::npos;
    std::string name(has_plain_symbol ? key.symbol : key.name);
    std::ranges::replace(name, '_', ' ');
    Difference difference{prefix + name + (key.range.unit.empty() ? "" : ", ") + std::string(key.range.unit)};
    for (int digits = fewest_digits; digits <= most_digits && difference.then == difference.now; ++digits) {
        difference.then = value_for_people(then, digits);
        difference.now = value_for_people(now, digits);
    }
    return difference;
}

// A key that applies to only one of the two, such as a radius, is left out: the shape is listed in its place.
template <class Owner>
void add_differences(std::vector<Difference>& found, const KeyTable<Owner>& table, const std::string& prefix,
                     const Owner& then, const Owner& now, const auto& is_hidden) {
    for (const SceneKey<Owner>* key : table.leaves()) {
        if (key->applies_to(then) && key->applies_to(now) && key->get(then) != key->get(now) &&
            !is_hidden(key->info.name))
            found.push_back(difference_in(key->info, prefix, key->get(then), key->get(now)));
    }
}

bool has_body(const World& world, BodyId id) { return id < world.body_count() && world.exists(id); }

void add_body_differences(std::vector<Difference>& found, const ComparedRun& then, BodyId a, const ComparedRun& now,
                          BodyId b, const Secrets& secrets) {
    // The present states are results, which are meant to differ. The starting states are what was chosen.
    const bool knows_starts = a < then.starts.size() && b < now.starts.size();
    if (then.world.models()[a] == now.world.models()[b] && then.world.labels()[a] == now.world.labels()[b] &&
        (!knows_starts || then.starts[a].state == now.starts[b].state))
        return;
    const auto as_chosen = [&](const ComparedRun& run, BodyId id) {
        return BodyDef{run.world.labels()[id], run.world.models()[id],
                       knows_starts ? run.starts[id].state : BodyState()};
    };
    add_differences(found, body_keys(), now.world.labels()[b].name + ": ", as_chosen(then, a), as_chosen(now, b),
                    [&](std::string_view key) { return secrets.hides(key, b); });
}

// A part is compared as it was given, with its points in its bodies' axes, which do not change as it runs.
void add_part_differences(std::vector<Difference>& found, const World& then, const World& now, const Secrets& secrets) {
    const auto given = [](const Joint& joint) {
        JointDef def{joint.name,         joint.model,        joint.anchors.on_a,
                     joint.anchors.on_b, joint.anchors.on_a, joint.anchors.axis};
        def.model.length = joint.anchors.length;
        return def;
    };
    for (const NamedPart& part : named_parts(now.mechanism())) {
        const std::optional<FoundPart> old = find_part(then, part.name);
        const std::optional<FoundPart> present = find_part(now, part.name);
        const std::string prefix = std::string(part.name) + ": ";
        const auto is_hidden = [&](std::string_view key) { return secrets.hides_in_part(key, part.name); };
        if (!present || present->index != part.index) continue;
        if (!old || old->part.index() != present->part.index()) {
            found.push_back({std::string(part.name), "absent", "present"});
        } else if (const auto* joint = std::get_if<Joint>(&present->part)) {
            add_differences(found, joint_keys(), prefix, given(std::get<Joint>(old->part)), given(*joint), is_hidden);
        } else if (const auto* force = std::get_if<AppliedForce>(&present->part)) {
            add_differences(found, force_keys(), prefix, std::get<AppliedForce>(old->part).own, force->own, is_hidden);
        } else {
            add_differences(found, burst_keys(), prefix, std::get<Burst>(old->part), std::get<Burst>(present->part),
                            is_hidden);
        }
    }
    for (const NamedPart& part : named_parts(then.mechanism())) {
        if (find_part(then, part.name) && !find_part(now, part.name))
            found.push_back({std::string(part.name), "present", "absent"});
    }
}

}  // namespace

std::vector<Difference> differences(const ComparedRun& then, const ComparedRun& now,
                                    const std::function<BodyId(BodyId)>& id_then, std::size_t most,
                                    const Secrets& secrets) {
    std::vector<Difference> found;
    add_differences(found, setting_keys(), "", then.world.settings(), now.world.settings(),
                    [&](std::string_view key) { return secrets.hides(key); });
    std::vector<bool> is_matched(then.world.body_count());
    for (BodyId id = 0; id < now.world.body_count() && found.size() < most; ++id) {
        if (!now.world.exists(id)) continue;
        if (const BodyId old_id = id_then(id); has_body(then.world, old_id)) {
            is_matched[old_id] = true;
            add_body_differences(found, then, old_id, now, id, secrets);
        } else {
            found.push_back({now.world.labels()[id].name, "absent", "present"});
        }
    }
    for (BodyId id = 0; id < is_matched.size() && found.size() < most; ++id) {
        if (!is_matched[id] && then.world.exists(id))
            found.push_back({then.world.labels()[id].name, "present", "absent"});
    }
    if (then.world.mechanism() != now.world.mechanism()) add_part_differences(found, then.world, now.world, secrets);
    found.resize(std::min(found.size(), most));
    return found;
}

}  // namespace carom
