// The changes that the editor offers to joints, forces and bursts.
#include "scene/expression/part_words.hpp"
#include "scene/lab.hpp"
#include "scene/mechanism_keys.hpp"
#include "scene/parts.hpp"
#include "session/lasting_edits.hpp"
#include "session/run_editor.hpp"
#include "text/words.hpp"

#include <algorithm>
#include <numeric>

namespace carom {
namespace {

// If only its numbers differ from those that it was shown with, a part stays fixed to its bodies just as it was.
Part fixed_part(const PartDef& def, const std::optional<FoundPart>& old, const World& world,
                std::span<const BodyState> states) {
    if (const auto* force = std::get_if<ForceDef>(&def)) return fixed_to_body(*force, states[force->body]);
    const auto* wanted = std::get_if<JointDef>(&def);
    if (wanted == nullptr) return std::get<Burst>(def);
    Joint joint = fixed_to_bodies(*wanted, joined_states(wanted->model, states));
    const Joint* before = old ? std::get_if<Joint>(&old->part) : nullptr;
    if (before == nullptr) return joint;
    const JointDef shown = std::get<JointDef>(as_it_stands(*old, world, states));
    const JointModel& model = wanted->model;
    if (shown.at_a != wanted->at_a || shown.at_b != wanted->at_b || shown.at != wanted->at ||
        shown.axis != wanted->axis || shown.model.kind != model.kind || shown.model.a != model.a ||
        shown.model.b != model.b || shown.model.wound != model.wound || shown.model.from != model.from ||
        shown.model.on_touch != model.on_touch)
        return joint;
    const double length = joint.anchors.length;
    joint.anchors = before->anchors;
    joint.has_point = before->has_point;
    if (shown.model.length == model.length) {
        joint.model.length = before->model.length;
    } else {
        joint.anchors.length = length;
    }
    return joint;
}

// Whether a restart will keep the whole of the change.
bool is_lasting(const Part& before, const Part& after) {
    return before.index() == after.index() && with_numbers_of(before, after) == after;
}

}  // namespace

std::string RunEditor::edit_part(const std::string& name, std::optional<PartDef> part, Target target,
                                 std::string_view label) {
    if (const Scene& start = *playback_.run().start; start.lab.is_students_copy) {
        const std::optional<FoundPart> shown = find_part(playback_.world(), name);
        std::optional<PartDef> from = find_part(scene_at_start().mechanism, name);
        if (target == Target::moment && shown) from = as_it_stands(*shown, playback_.world(), playback_.states());
        if (is_refused(locked_change(Secrets(start), from, part))) return {};
    }
    if (part && name_of(*part).empty()) {
        const std::string own = name.empty() ? names_in_use().make(usual_name(*part)) : name;
        std::visit([&](auto& def) { def.name = own; }, *part);
    }
    std::string made = part ? name_of(*part) : std::string();
    if (target == Target::start) return edit_part_of_start(name, part, label) ? made : std::string();

    // The part is fixed to its bodies as they are shown now, even if the change has to wait.
    const World& world = playback_.world();
    const std::optional<FoundPart> old = name.empty() ? std::nullopt : find_part(world, name);
    auto change = std::make_shared<PartChange>(PartChange{name});
    if (part) {
        std::vector<BodyDef> bodies(world.body_count());
        const auto [a, b] = bodies_of(*part);
        for (const BodyId id : {a, b}) {
            if (playback_.exists(id)) bodies[id] = playback_.body(id);
            if (id != no_body && is_refused(playback_.exists(id) ? Problem() : "there is no such body")) return {};
        }
        if (made != name && find_part(world, made)) {
            refusal_ = "another joint, force or burst is called " + in_quotes(made);
            return {};
        }
        if (is_refused(problem_with(*part, bodies))) return {};
        change->part = fixed_part(*part, old, world, playback_.states());
    }
    if (old ? change->part == old->part : !part) return made;
    change_part_of_moment(change, old && part && is_lasting(old->part, *change->part), label);
    return made;
}

std::vector<BodyId> RunEditor::add_bodies(std::vector<BodyDef> bodies, MechanismDef parts, Target target,
                                          std::string_view label) {
    const StableIds shown = playback_.stable_ids();  // before must_wait(), which may make changes that renumber them
    if (!must_wait(label)) return add_among(shown, bodies, std::move(parts), target, label);
    make_later(label, [this, shown, target, bodies = std::move(bodies), parts = std::move(parts),
                       text = std::string(label)] { add_among(shown, bodies, parts, target, text); });
    return {};
}

std::vector<BodyId> RunEditor::add_among(const StableIds& shown, const std::vector<BodyDef>& bodies, MechanismDef parts,
                                         Target target, std::string_view label) {
    std::vector<BodyEdit> edits;
    edits.reserve(bodies.size());
    for (const BodyDef& body : bodies) edits.push_back({no_body, body});
    if (is_refused(locked_edit(edits, target))) return {};
    if (parts.empty()) return target == Target::start ? edit_start(edits, label) : edit_moment(edits, label);

    const std::size_t count =
        target == Target::start ? playback_.run().start->bodies.size() : playback_.states().size();
    std::vector<BodyId> new_ids(shown.all().size() + bodies.size());
    for (std::size_t old = 0; old < shown.all().size(); ++old) {
        const BodyId id = playback_.stable_ids().find(shown.all()[old]);
        new_ids[old] = id < count ? id : no_body;
    }
    std::iota(new_ids.end() - std::ssize(bodies), new_ids.end(), static_cast<BodyId>(count));
    renumber_bodies(parts, new_ids);
    UniqueNames names = names_in_use();
    for (const BodyDef& body : bodies) names.claim(body.label.name);
    for (JointDef& joint : parts.joints) joint.name = names.make(joint.name);
    for (ForceDef& force : parts.forces) force.name = names.make(force.name);
    for (Burst& burst : parts.bursts) burst.name = names.make(burst.name);
    if (target == Target::start) return edit_start(edits, label, parts);

    std::vector<BodyState> states(playback_.states().begin(), playback_.states().end());
    for (const BodyDef& body : bodies) states.push_back(body.state);
    std::vector<Part> fixed;
    for (const PartDef& part : all_parts(parts)) fixed.push_back(fixed_part(part, {}, playback_.world(), states));
    return edit_moment(edits, label, std::move(fixed));
}

void RunEditor::set_parts(const Scene& source, std::string_view label) {
    if (must_wait(label)) return make_later(label, [=, this, text = std::string(label)] { set_parts(source, text); });
    Scene start = scene_at_start();
    if (start.mechanism == source.mechanism) return;
    if (is_refused(start.lab.is_students_copy ? Problem(lock_message("the mechanism")) : Problem())) return;
    for (const PartDef& part : all_parts(source.mechanism)) {
        if (is_refused(problem_with(part, start.bodies))) return;
    }
    start.mechanism = source.mechanism;
    start.description = source.description;
    start.lesson = source.lesson;
    start.lab = source.lab;
    name_parts(start);
    release_hand();
    transport_.halt();
    replace_run(label, run_from(std::move(start)));
    marks_ = {.start = fresh_number()};
}

void RunEditor::cut_joint(const std::string& name) {
    if (playback_.run().start->lab.is_students_copy) {
        refusal_ = lock_message("the mechanism");
        return;
    }
    const std::optional<FoundPart> found = find_part(playback_.world(), name);
    const Joint* joint = found ? std::get_if<Joint>(&found->part) : nullptr;
    if (joint == nullptr || joint->model.until.value_or(infinity) <= playback_.time()) return;
    Joint cut = *joint;
    cut.model.until = playback_.time();
    const std::uint64_t mark = marks_.moment;  // as with a throw, there is nothing to save
    change_part_of_moment(std::make_shared<const PartChange>(PartChange{name, cut}), false, "Cut " + name);
    marks_.moment = mark;
}

UniqueNames RunEditor::names_in_use() const {
    UniqueNames names = part_names(playback_.run().start->mechanism);
    for (const BodyLabel& label : playback_.world().labels()) names.claim(label.name);
    for (const NamedPart& part : named_parts(playback_.world().mechanism())) names.claim(std::string(part.name));
    return names;
}

bool RunEditor::edit_part_of_start(const std::string& name, const std::optional<PartDef>& part,
                                   std::string_view label) {
    if (must_wait(label)) {
        make_later(label, [=, this, text = std::string(label)] { edit_part_of_start(name, part, text); });
        return true;
    }
    Scene start = scene_at_start();
    if ((part && is_refused(problem_with(*part, start.bodies))) || is_refused(put_part(start, name, part)))
        return false;
    if (start == *playback_.run().start) return true;
    release_hand();
    transport_.halt();
    replace_run(label, run_from(std::move(start)));
    marks_ = {.start = fresh_number()};
    return true;
}

void RunEditor::change_part_of_moment(const PartChanges& change, bool lasts, std::string_view label) {
    if (must_wait(label))
        return make_later(label, [=, this, text = std::string(label)] { change_part_of_moment(change, lasts, text); });
    if (!transport_.playing()) release_hand();
    add_command(label, gesture_, change, false);
    if (lasts) {
        marks_.start = fresh_number();
    } else {
        marks_.moment = fresh_number();
        ++action_count_;
    }
}

}  // namespace carom
