// The values of the selected joint, force or burst. Its controls come from its table of keys.
#include "edit/rounding.hpp"
#include "mechanics/forces.hpp"
#include "scene/mechanism_keys.hpp"
#include "scene/parts.hpp"
#include "text/numbers.hpp"
#include "text/words.hpp"
#include "ui/editor/editor_widgets.hpp"
#include "ui/editor/edits.hpp"
#include "ui/editor/part_panels.hpp"
#include "ui/editor/part_wording.hpp"
#include "ui/key_fields.hpp"
#include "ui/shell/action_list.hpp"

#include <utility>

namespace carom {
namespace {

// What a point that is not given comes to.
Vec3 usual_point(const Session& session, const PartDef& part, std::string_view key) {
    const BodyPair bodies = bodies_of(part);
    const BodyId id = key == "at_b" ? bodies.b : bodies.a;
    return session.exists(id) ? session.states()[id].position : Vec3(0);
}

// Draws those of the named keys that the part has.
void draw_part_keys(Workspace& workspace, const PartDef& part, std::initializer_list<std::string_view> names) {
    const auto draw = [&](auto def, std::string_view name) {
        const auto* key = keys_of(def).find(name);
        if (key == nullptr || !key->applies_to(def)) return;
        const Secrets secrets(workspace.session.scene());
        if (secrets.hides_in_part(name, def.name)) return;
        KeyInfo info = key->info;
        KeyValue value = key->value_in_effect(def);
        if (info.is_vector()) {
            const Vec3* given = std::get_if<Vec3>(&value);
            value = denoised(given ? *given : usual_point(workspace.session, part, name), 1e-3);
        }
        if (name == "until") {
            value = number_in(value).value_or(unlimited);
            info.range.most = unlimited;
        }
        double* number = std::get_if<double>(&value);
        if (!(number ? column_field(field_of(info), *number).changed : key_field(info, value))) return;
        key->set(def, number && *number == unlimited ? KeyValue() : value);
        put_selected_part(workspace, def, change_label(info));
    };
    for (const std::string_view name : names) std::visit([&](const auto& def) { draw(def, name); }, part);
}

void draw_timing(Workspace& workspace, const PartDef& part) {
    const auto* joint = std::get_if<JointDef>(&part);
    bool on_touch = joint != nullptr && joint->model.on_touch;
    if (joint != nullptr && joint->model.b != no_body &&
        checkbox("Begins on touch", on_touch, "It is made when the two bodies first touch, as with clay or Velcro.")) {
        JointDef changed = *joint;
        changed.model.on_touch = on_touch;
        changed.model.from = 0;
        put_selected_part(workspace, changed, "Change when it begins");
    }
    if (!on_touch) draw_part_keys(workspace, part, {"from"});
    draw_part_keys(workspace, part, {"until", "time"});
}

// The tension of a joint that has one, and else the size of its force. Nothing in a scene too large to try a step of.
std::optional<double> force_before_first_step(const World& world, JointId id) {
    const JointModel& model = world.mechanism().joints[id].model;
    const std::unique_ptr<World> ahead = an_instant_later(world);
    if (!ahead) return std::nullopt;
    const JointLoad& load = ahead->joint_states()[id].load;
    const std::vector<JointForce> on_a = free_body_from_now(world, model.a).joints;
    const auto own = std::ranges::find(on_a, id, &JointForce::joint);
    if (own != on_a.end() && own->force == Vec3(0)) return 0;
    return has_ends(model.kind) ? load.tension : glm::length(load.force_a);
}

std::string joined_names(const Session& session, const PartDef& part) {
    const BodyPair bodies = bodies_of(part);
    const auto name = [&](BodyId id) { return in_quotes(session.world().labels()[id].name); };
    if (std::holds_alternative<ForceDef>(part)) return " on " + name(bodies.a);
    return " from " + name(bodies.a) + " (a) to " + (bodies.b == no_body ? "the world" : name(bodies.b)) + " (b)";
}

}  // namespace

// As with a body, the name changes when its field is left.
void PartFields::draw_name(const PartDef& part) {
    if (!is_naming_) name_ = shown_;
    lead_with_label("Name");
    const bool was_naming = std::exchange(is_naming_, text_field("Name", name_).is_active);
    if (!was_naming || is_naming_ || name_ == shown_ || trim_spaces(name_).empty()) return;
    PartDef renamed = part;
    std::visit([&](auto& def) { def.name = trim_spaces(name_); }, renamed);
    put_selected_part(workspace_, renamed, "Rename");
}

void PartFields::draw_sliders(const PartDef& part) {
    const PartDef as_shown = workspace_.session.part(shown_).value_or(part);
    const Secrets secrets(workspace_.session.scene());
    for (const Tunable& tunable : tunables_of(part)) {
        std::optional<double> value = tunable.value(as_shown);
        if (!value) continue;
        if (secrets.hides_in_part(tunable.key->name, shown_) ||
            (tunable.key->name == "length" && secrets.hides(Derived::position))) {
            hidden_field({}, tunable.label());
            continue;
        }
        const KeySlider track = tracks_.try_emplace(tunable.path, tunable.usual_track(*value)).first->second;
        const Range range = tunable.range();
        const std::string title = tunable.label();
        const SliderSpec spec{.number = {title, range.unit, tunable.key->help, range.least, range.most},
                              .from = tunable.key->name == "length" ? track.step : track.from,
                              .to = track.to,
                              .step = tunable.key->slider ? track.step : track.step / 10};
        ImGui::BeginDisabled(secrets.locks_in_part(tunable.key->name, shown_));
        const bool is_changed = slider(spec, *value).changed;
        ImGui::EndDisabled();
        if (!is_changed) continue;
        PartDef changed = part;
        tunable.set(changed, *value, directions_[tunable.path]);
        put_selected_part(workspace_, changed, "Change " + tunable.path);
    }
}

void PartFields::draw_state(const PartDef& part) {
    Session& session = workspace_.session;
    const std::optional<FoundPart> found = find_part(session.world(), shown_);
    const auto* joint = std::get_if<JointDef>(&part);
    if (joint == nullptr || !found) return;
    const JointState& state = session.world().joint_states()[found->index];
    if (state.strained) {
        callout(
            "It cannot hold, as other joints or contacts contradict it. Change its length or its ends, or delete one "
            "of them.",
            ui_colors().warning);
    }
    if (Secrets(session.scene()).hides(Derived::force)) return;
    const bool has_tension = has_ends(joint->model.kind);
    std::optional<double> force = has_tension ? state.load.tension : glm::length(state.load.force_a);
    if (session.transport().at_start()) {
        if (std::exchange(revision_, session.revision()) != session.revision())
            first_force_ = force_before_first_step(session.world(), static_cast<JointId>(found->index));
        force = first_force_;
    }
    lead_with_label(has_tension ? "Tension" : "Its force");
    label(state.phase == JointPhase::cut       ? "cut"
          : state.phase == JointPhase::waiting ? "not yet made"
          : !force                             ? "–"
                                               : rounded_text(denoised(Vec3(*force), 1e-3).x, 4) + " N",
          ui_color(Quantity::joint_force), Font::bold);
}

void PartFields::draw(const PartDef& part) {
    Session& session = workspace_.session;
    if (shown_ != name_of(part)) {
        shown_ = name_of(part);
        tracks_.clear();
        revision_.reset();
        is_naming_ = false;
    }
    const bool is_locked = session.scene().lab.is_students_copy;
    paragraph(std::string(wording_of(part).title) + joined_names(session, part), 0, Font::bold);
    // The Physics panel has sliders of the same names.
    ImGui::PushID(shown_.c_str());
    ImGui::BeginDisabled(is_locked);
    draw_name(part);
    ImGui::EndDisabled();
    draw_sliders(part);
    ImGui::BeginDisabled(is_locked);
    draw_part_keys(workspace_, part, {"wound", "push_only", "turns"});
    if (bodies_of(part).b != no_body) draw_part_keys(workspace_, part, {"collide"});
    ImGui::EndDisabled();
    draw_state(part);
    const bool is_joint = std::holds_alternative<JointDef>(part);
    const float width = shared_width(is_joint ? 3 : 1);
    if (is_joint) {
        if (button("Working", "See its force worked out", width)) show_panel(workspace_, "Impacts");
        ImGui::SameLine();
        ImGui::BeginDisabled(!can_cut(session, shown_));
        if (button("Cut", with_keys("Cut it at this moment of the run ({Cut the joint}). A restart mends it."), width))
            session.editor().cut_joint(shown_);
        ImGui::EndDisabled();
        ImGui::SameLine();
    }
    ImGui::BeginDisabled(is_locked);
    const bool deletes = button("Remove", with_keys("Take it out of the scene ({Delete})"), width);
    // Its points would give away where its bodies are, or how long it is.
    const Secrets secrets(session.scene());
    const bool has_place = !std::holds_alternative<Burst>(part) &&
                           kind_of(part) != static_cast<std::size_t>(JointKind::weld) &&
                           !secrets.hides(Derived::position) && !secrets.hides_in_part("length", shown_);
    if (has_place && section("Where")) {
        draw_axis_letters();
        ImGui::PushID("where");  // apart from the sliders of the same names
        draw_part_keys(workspace_, part, {"force", "torque", "at_a", "at_b", "over_a", "over_b", "at", "axis"});
        ImGui::PopID();
    }
    if (section("When")) draw_timing(workspace_, part);
    ImGui::EndDisabled();
    ImGui::PopID();
    if (deletes) delete_selected(workspace_);
}

}  // namespace carom
