// The changes that the editor offers: to settings, bodies and text, by the hand, and restarts.
#include "scene/names.hpp"
#include "scene/parts.hpp"
#include "session/run_editor.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include "scene/lab.hpp"
#include "session/lasting_edits.hpp"

namespace carom {
namespace {

BodyChanges shared_changes(std::vector<BodyChange> changes) {
    return std::make_shared<const std::vector<BodyChange>>(std::move(changes));
}

// Only its own e, f or mu differs, which counts as moving a slider.
bool differs_in_surface_alone(BodyDef a, const BodyDef& b) {
    a.model.surface = b.model.surface;
    return a == b;
}

// Returns the ids of the added bodies, which go last. Removed bodies are taken out of `stable_ids` too.
std::vector<BodyId> edit_scene(Scene& scene, std::vector<StableId>& stable_ids, std::span<const BodyEdit> edits) {
    const std::size_t old_count = scene.bodies.size();
    std::vector<bool> removed(old_count);
    std::vector<BodyDef> added;
    std::vector<NameChange> renamed;
    const std::vector<BodyDef> before = scene.mechanism.empty() ? std::vector<BodyDef>() : scene.bodies;
    for (const BodyEdit& edit : edits) {
        if (edit.id >= old_count) {
            if (edit.body) added.push_back(*edit.body);
        } else if (edit.body) {
            BodyDef& body = scene.bodies[edit.id];
            if (body.label.name != edit.body->label.name) renamed.push_back({body.label.name, edit.body->label.name});
            body = *edit.body;
        } else {
            removed[edit.id] = true;
        }
    }
    rename_in_lesson(scene, renamed);
    carry_parts(scene.mechanism, before, scene.bodies);
    std::vector<BodyId> new_ids(old_count, no_body);
    std::vector<BodyDef> bodies;
    bodies.reserve(old_count + added.size());
    for (std::size_t id = 0; id < old_count; ++id) {
        if (removed[id]) continue;
        new_ids[id] = static_cast<BodyId>(bodies.size());
        stable_ids[bodies.size()] = stable_ids[id];
        bodies.push_back(std::move(scene.bodies[id]));
    }
    stable_ids.resize(bodies.size());
    renumber_bodies(scene.mechanism, new_ids);
    std::vector<BodyId> ids;
    for (BodyDef& body : added) {
        ids.push_back(static_cast<BodyId>(bodies.size()));
        bodies.push_back(std::move(body));
    }
    scene.bodies = std::move(bodies);
    return ids;
}

}  // namespace

void RunEditor::set_settings(const Settings& settings, std::string_view label, Target target) {
    if (is_refused(locked_change(Secrets(*playback_.run().start), this->settings(), settings))) return;
    if (must_wait(label)) {
        make_later(label, [=, this, name = std::string(label)] { set_settings(settings, name, target); });
        waiting_settings_ = settings;
        return;
    }
    if (settings == this->settings() && (target == Target::moment || settings == playback_.run().start->settings))
        return;
    const bool nothing_done_yet = transport_.at_start() && playback_.run().commands.count_before(1) == 0;
    if (target == Target::moment && (transport_.playing() || !nothing_done_yet)) {
        if (!transport_.playing()) release_hand();
        add_command(label, gesture_, settings, false);
        return;
    }
    Scene start = scene_at_start();
    start.settings = settings;
    transport_.halt();
    replace_run(label, run_from(std::move(start)));
    marks_.moment = 0;
    if (target == Target::start) marks_.start = fresh_number();
}

RunEditor::WaitingEdit RunEditor::waiting_edit(const BodyEdit& edit, Target target) const {
    const bool joins_start = target == Target::start && edit.id >= playback_.run().start->bodies.size();
    WaitingEdit waiting{joins_start ? StableId::none : playback_.stable_ids().of(edit.id), BodyChange::whole,
                        edit.body};
    if (target == Target::moment && edit.body && playback_.exists(edit.id))
        waiting.fields = changed_fields(playback_.body(edit.id), *edit.body);
    return waiting;
}

void RunEditor::make_edits(std::span<const WaitingEdit> waiting, Target target, std::string_view label) {
    std::vector<BodyEdit> edits;
    for (const WaitingEdit& one : waiting) {
        BodyEdit edit{playback_.stable_ids().find(one.body), one.wanted};
        if (one.body != StableId::none && edit.id == no_body) continue;  // it has gone meanwhile
        if (one.fields != BodyChange::whole) {
            if (!playback_.exists(edit.id) || !one.wanted) continue;
            edit.body = with_fields(playback_.body(edit.id), one.fields, *one.wanted);
        }
        edits.push_back(std::move(edit));
    }
    edit_bodies(edits, target, label);
}

std::vector<BodyId> RunEditor::edit_bodies(std::span<const BodyEdit> edits, Target target, std::string_view label) {
    // Taken before must_wait(), which may make earlier changes that renumber the bodies.
    std::vector<WaitingEdit> later;
    const bool others_wait = !waiting_.empty();
    if (others_wait || transport_.seeking() || playback_.is_stepping()) {
        for (const BodyEdit& edit : edits) later.push_back(waiting_edit(edit, target));
    }
    if (must_wait(label) || others_wait) {
        make_later(label, [this, target, later, name = std::string(label)] { make_edits(later, target, name); });
        return {};
    }
    if (is_refused(locked_edit(edits, target))) return {};
    return target == Target::start ? edit_start(edits, label) : edit_moment(edits, label);
}

Problem RunEditor::locked_edit(std::span<const BodyEdit> edits, Target target) const {
    const Secrets secrets(*playback_.run().start);
    if (!secrets.is_students_copy()) return std::nullopt;
    const Scene start = scene_at_start();
    for (const BodyEdit& edit : edits) {
        if (!edit.body || !playback_.exists(edit.id)) return std::string(fixed_bodies_message);
        const BodyDef from = target == Target::start ? start.bodies[edit.id] : playback_.body(edit.id);
        if (Problem problem = locked_change(secrets, edit.id, from, *edit.body)) return problem;
    }
    return std::nullopt;
}

bool RunEditor::is_refused(Problem problem) {
    if (!problem) return false;
    refusal_ = std::move(problem);
    return true;
}

std::vector<BodyId> RunEditor::edit_start(std::span<const BodyEdit> edits, std::string_view label,
                                          const MechanismDef& added_parts) {
    Scene start = scene_at_start();
    std::vector<StableId> stable_ids = playback_.run().start_ids.all();
    std::vector<BodyId> added = edit_scene(start, stable_ids, edits);
    const auto append = [](auto& list, const auto& more) { list.insert(list.end(), more.begin(), more.end()); };
    append(start.mechanism.joints, added_parts.joints);
    append(start.mechanism.forces, added_parts.forces);
    append(start.mechanism.bursts, added_parts.bursts);
    if (start == *playback_.run().start) return added;
    for (const BodyEdit& edit : edits) {
        if (edit.id < playback_.run().start->bodies.size() || !edit.body) continue;
        // A body that was added to the running moment is still the same body when it joins the start.
        const StableId newest = stable_ids.empty() ? StableId::none : stable_ids.back();
        stable_ids.push_back(ids_.keep_if_after(playback_.stable_ids().of(edit.id), newest));
    }
    release_hand();
    transport_.halt();
    replace_run(label, new_run(std::move(start), StableIds(std::move(stable_ids))));
    marks_ = {.start = fresh_number()};
    return added;
}

std::vector<BodyId> RunEditor::edit_moment(std::span<const BodyEdit> edits, std::string_view label,
                                           std::vector<Part> added_parts) {
    std::vector<BodyId> added;
    std::vector<BodyChange> changes;
    bool moves_bodies = false;
    bool changes_moment = false;  // in a way that a restart drops
    bool changes_make = false;
    for (const BodyEdit& edit : edits) {
        BodyChange change = edit.body ? BodyChange{edit.id, BodyChange::whole, *edit.body} : BodyChange{edit.id};
        if (edit.id == no_body && edit.body) {
            change.stable_id = ids_.next();
            added.push_back(static_cast<BodyId>(playback_.world().body_count() + added.size()));
        } else if (playback_.exists(edit.id) && edit.body) {
            change.fields = changed_fields(playback_.body(edit.id), *edit.body);
            if (change.fields == 0) continue;
        } else if (edit.id >= playback_.world().body_count() || (!playback_.exists(edit.id) && !edit.body)) {
            continue;
        }
        moves_bodies = moves_bodies || (change.fields & BodyChange::state) != 0;
        const bool is_of_start =
            edit.body && edit.id < playback_.run().start->bodies.size() && playback_.exists(edit.id);
        const BodyDef old = is_of_start ? playback_.body(edit.id) : BodyDef();
        const BodyDef kept = with_make_of(old, change.body.model, change.body.label);
        changes_moment = changes_moment || !is_of_start || kept != change.body;
        changes_make = changes_make || (is_of_start && !differs_in_surface_alone(old, kept));
        changes.push_back(std::move(change));
    }
    if (changes.empty()) return added;
    changes.back().parts = std::move(added_parts);
    if (!transport_.playing()) release_hand();
    add_command(label, gesture_, shared_changes(std::move(changes)), moves_bodies);
    if (changes_make) marks_.start = fresh_number();
    if (changes_moment) {
        marks_.moment = fresh_number();
        ++action_count_;
    }
    return added;
}

void RunEditor::set_state(BodyId id, const BodyState& state, Target target, std::string_view label) {
    const StableId body = playback_.stable_ids().of(id);
    if (must_wait(label)) {
        make_later(label, [=, this, name = std::string(label)] {
            set_state(playback_.stable_ids().find(body), state, target, name);
        });
        return;
    }
    id = playback_.stable_ids().find(body);
    if (!playback_.exists(id)) return;
    BodyEdit edit{id, playback_.body(id)};
    if (target == Target::start && id < playback_.run().start->bodies.size())
        edit.body = with_make_of(playback_.run().start->bodies[id], edit.body->model, edit.body->label);
    edit.body->state = state;
    const std::uint64_t mark = marks_.moment;
    edit_bodies({&edit, 1}, target, label);
    if (target == Target::moment) marks_.moment = mark;
}

void RunEditor::set_text(const Scene& written) {
    const Scene& old = *playback_.run().start;
    const auto with_text = [&](Scene scene) {
        scene.name = written.name;
        scene.description = written.description;
        scene.lesson = written.lesson;
        scene.lab = written.lab;
        return scene;
    };
    auto start = std::make_shared<Scene>(with_text(old));
    if (*start == old || is_refused(old.lab.is_students_copy ? Problem(lock_message("the text")) : Problem())) return;
    constexpr std::string_view label = "Edit text";
    if (written.lesson.readouts != old.lesson.readouts) {
        // A readout must have watched the run from its start.
        if (must_wait(label)) return make_later(label, [this, written] { set_text(written); });
        replace_run(label, run_from(with_text(scene_at_start())));
        marks_ = {.start = fresh_number()};
        return;
    }
    if (!entry_to_join(label, gesture_)) {
        begin_entry(label, gesture_).other = playback_.run().start;
        undo_.trim(most_undo_bytes_);
    }
    playback_.set_start(std::move(start));
    marks_.start = fresh_number();
    ++edit_revision_;
}

void RunEditor::move_hand(const Hand& hand) {
    if (transport_.seeking() || !playback_.exists(hand.body)) return;
    const Scene& start = *playback_.run().start;
    for (const std::string_view key : {"position", "velocity"}) {
        if (!Secrets(start).locks(key, hand.body)) continue;
        refusal_ = lock_message(key, start.bodies[hand.body].label.name);
        return;
    }
    waiting_hand_.reset();
    if (hand_gesture_ != 0 && playback_.is_stepping()) {
        waiting_hand_ = hand;
        return;
    }
    if (hand_gesture_ == 0) hand_gesture_ = fresh_number();
    held_body_ = hand.body;
    ++action_count_;
    add_command(throw_label, hand_gesture_, hand, false);
}

void RunEditor::release_hand(const std::optional<Vec3>& throw_velocity) {
    if (hand_gesture_ == 0) return;
    waiting_hand_.reset();
    const std::uint64_t gesture = std::exchange(hand_gesture_, 0);
    add_command(throw_label, gesture, std::optional<Hand>(), false);
    if (!throw_velocity) return;
    BodyChange thrown{held_body_, BodyChange::velocity};
    thrown.body.state.velocity = *throw_velocity;
    add_command(throw_label, gesture, shared_changes({thrown}), true);
}

void RunEditor::restart() {
    if (must_wait("Restart")) return make_later("Restart", [this] { restart(); });
    release_hand();
    if (playback_.run().commands.size() == 0 && !playback_.run().origin) {
        playback_.forget_after({});
        transport_.rewind();
        return;
    }
    replace_run("Restart", run_from(scene_at_start()));
    marks_.moment = 0;
}

void RunEditor::replay(const std::function<const RecordedRun&()>& source) {
    if (must_wait("Replay")) return make_later("Replay", [this, source] { replay(source); });
    release_hand();
    const RecordedRun& run = source();
    if (run.origin || run.commands.size() == 0) {
        restart();
        return;
    }
    RecordedRun again = run_from(scene_at_start());
    const Scene& start = *again.start;
    StableId newest = start.bodies.empty() ? StableId::none : again.start_ids.all().back();
    for (Command command : run.commands.all()) {
        if (std::holds_alternative<Settings>(command.change)) continue;
        if (const auto* changes = std::get_if<BodyChanges>(&command.change)) {
            std::vector<BodyChange> edits = **changes;
            for (BodyChange& change : edits) {
                // A ghost's additions may be older than bodies of the start, and stable ids must ascend.
                if (change.id == no_body) newest = change.stable_id = ids_.keep_if_after(change.stable_id, newest);
                if (change.id >= start.bodies.size()) continue;
                change.body = with_make_of(change.body, start.bodies[change.id].model, start.bodies[change.id].label);
            }
            command.change = shared_changes(std::move(edits));
        }
        if (const auto* change = std::get_if<PartChanges>(&command.change); change && (*change)->part) {
            const std::optional<FoundPart> own = find_part(playback_.world(), name_of(*(*change)->part));
            if (own && own->part.index() == (*change)->part->index()) {
                command.change = std::make_shared<const PartChange>(
                    PartChange{(*change)->name, with_numbers_of(*(*change)->part, own->part)});
            }
        }
        command.step = static_cast<std::uint64_t>(std::llround(command.time / start.settings.time_step));
        command.time = static_cast<double>(command.step) * start.settings.time_step;
        again.commands.push(std::move(command));
    }
    replace_run("Replay", std::move(again));
}

}  // namespace carom
