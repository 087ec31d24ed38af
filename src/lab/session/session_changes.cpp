// Commands, edits of the start, and undo.
#include "scene/names.hpp"
#include "session/session_parts.hpp"

#include <algorithm>
#include <utility>

namespace carom {
namespace {

constexpr std::string_view throw_label = "Throw";

bool is_hand(const Command& command) { return std::holds_alternative<std::optional<Hand>>(command.change); }

BodyChanges shared_changes(std::vector<BodyChange> changes) {
    return std::make_shared<const std::vector<BodyChange>>(std::move(changes));
}

// Only its own e, f or mu differs, which counts as moving a slider.
bool differs_in_surface_alone(BodyDef a, const BodyDef& b) {
    a.model.surface = b.model.surface;
    return a == b;
}

// Returns the ids of the added bodies.
std::vector<BodyId> edit_scene(Scene& scene, std::span<const BodyEdit> edits) {
    const std::size_t old_count = scene.bodies.size();
    std::vector<bool> removed(old_count);
    std::vector<BodyDef> added;
    for (const BodyEdit& edit : edits) {
        if (edit.id >= old_count) {
            if (edit.body) added.push_back(*edit.body);
        } else if (edit.body) {
            BodyDef& body = scene.bodies[edit.id];
            if (body.label.name != edit.body->label.name)
                rename_in_lesson(scene.lesson, body.label.name, edit.body->label.name);
            body = *edit.body;
        } else {
            removed[edit.id] = true;
        }
    }
    std::vector<BodyDef> bodies;
    bodies.reserve(old_count + added.size());
    for (std::size_t id = 0; id < old_count; ++id) {
        if (!removed[id]) bodies.push_back(std::move(scene.bodies[id]));
    }
    std::vector<BodyId> ids;
    for (BodyDef& body : added) {
        ids.push_back(static_cast<BodyId>(bodies.size()));
        bodies.push_back(std::move(body));
    }
    scene.bodies = std::move(bodies);
    return ids;
}

}  // namespace

RecordedRun new_run(Scene start) { return {std::make_shared<const Scene>(std::move(start))}; }

bool Session::Parts::must_wait(std::string_view label, std::function<void()> make) {
    if (!goal && waiting.empty()) return false;
    if (!waiting.empty() && gesture != 0 && waiting.back().gesture == gesture && waiting.back().label == label)
        waiting.pop_back();
    waiting.push_back({std::string(label), gesture, std::move(make)});
    return true;
}

UndoEntry* Session::Parts::entry_to_join(std::string_view label, std::uint64_t of_gesture) {
    if (of_gesture == 0 || undo.done.empty()) return nullptr;
    UndoEntry& last = undo.done.back();
    return last.gesture == of_gesture && last.label == label ? &last : nullptr;
}

UndoEntry& Session::Parts::begin_entry(std::string_view label, std::uint64_t of_gesture) {
    undo.undone.clear();
    undo.done.push_back({std::string(label), of_gesture, goal && !search ? *goal : playback.here(), marks});
    return undo.done.back();
}

// While playing, a command waits for the end of the present step. While paused inside a step it goes to the step's
// beginning, so that an impact under the cursor happens again with the new values.
void Session::Parts::command(std::string_view label, std::uint64_t of_gesture, Change change, bool moves_bodies) {
    const bool at_end = playing || label == throw_label;
    const bool is_edit = std::holds_alternative<BodyChanges>(change);
    const RunPoint at = at_end ? playback.step_end() : playback.step_begin();
    const SeekGoal afterwards = moves_bodies || (at_end && is_edit) ? SeekGoal{.step = at.step} : playback.here();
    const CommandLog& commands = playback.run().commands;
    RunBranch cut{at, commands.count_before(at.step + 1)};

    const UndoEntry* entry = entry_to_join(label, of_gesture);
    const RunBranch* joined = entry ? std::get_if<RunBranch>(&entry->other) : nullptr;
    if (joined && (joined->fork.step > at.step || joined->shared_commands > cut.shared_commands)) joined = nullptr;
    if (joined && cut.shared_commands > joined->shared_commands) {
        // Replacing a command that has been applied means going back to before it, which must be quick.
        const Command& last = commands.all()[cut.shared_commands - 1];
        const Keyframe* keyframe = playback.run().history.keyframe_before({.step = at.step});
        const bool is_quick = (at_end && playback.inside_step()) ||
                              (!at_end && (at.step == 0 || (keyframe && keyframe->at.step == at.step)));
        if (auto merged = last.step == at.step && is_quick ? merged_change(last.change, change) : std::nullopt) {
            change = std::move(*merged);
            --cut.shared_commands;
        }
    }
    UndoEntry* begun = joined ? nullptr : &begin_entry(label, of_gesture);
    playback.exchange(cut);
    if (!playing) playback.want_keyframe_at(at.step);

    // Cutting through a recorded throw must not leave the body in a hand that nobody moves.
    if (std::ranges::any_of(cut.commands.all(), is_hand) && !(joined && label == throw_label))
        playback.push({at.step, at.time, std::optional<Hand>()});
    playback.push({at.step, at.time, std::move(change)});
    if (begun) {
        begun->other = std::move(cut);
        undo.trim(undo_bytes());
    }
    ++edit_revision;
    go_to(afterwards);
}

void Session::Parts::replace_run(std::string_view label, Scene start, CommandLog commands) {
    let_go();
    search.reset();
    const bool renumbered = start.bodies.size() < playback.world().body_count();
    RecordedRun run = new_run(std::move(start));
    run.commands = std::move(commands);
    const UndoEntry* entry = entry_to_join(label, gesture);
    UndoEntry* begun =
        entry && std::holds_alternative<RecordedRun>(entry->other) ? nullptr : &begin_entry(label, gesture);
    playback.exchange(run);
    if (begun) {
        begun->other = std::move(run);
        undo.trim(undo_bytes());
    }
    if (renumbered) ++id_revision;
    ++edit_revision;
    clock = 0;
    go_to({.step = 0});
}

void Session::Parts::swap_sides(std::deque<UndoEntry>& from, std::deque<UndoEntry>& to) {
    let_go();
    if (from.empty()) return;
    waiting.clear();
    waiting_settings.reset();
    UndoEntry entry = std::move(from.back());
    from.pop_back();
    entry.gesture = 0;
    std::swap(entry.marks, marks);
    const SeekGoal present = search ? search->from : goal.value_or(playback.here());
    SeekGoal wanted = std::exchange(entry.cursor, present);
    if (auto* branch = std::get_if<RunBranch>(&entry.other)) {
        playback.exchange(*branch);
    } else if (auto* run = std::get_if<RecordedRun>(&entry.other)) {
        if (run->start->bodies.size() != playback.run().start->bodies.size()) ++id_revision;
        playback.exchange(*run);
    } else {
        auto& text = std::get<std::shared_ptr<const Scene>>(entry.other);
        playback.set_start(std::exchange(text, playback.run().start));
        wanted = present;
    }
    to.push_back(std::move(entry));
    undo.trim(undo_bytes());
    ++edit_revision;
    travel(wanted);
}

void Session::Parts::let_go(const std::optional<Vec3>& throw_velocity) {
    if (hand_gesture == 0) return;
    const std::uint64_t of_gesture = std::exchange(hand_gesture, 0);
    command(throw_label, of_gesture, std::optional<Hand>(), false);
    if (!throw_velocity) return;
    BodyChange thrown{held_body, BodyChange::velocity};
    thrown.body.state.velocity = *throw_velocity;
    command(throw_label, of_gesture, shared_changes({thrown}), true);
}

void Session::hold_gesture(bool held) {
    if (held != (parts_->gesture != 0)) parts_->gesture = held ? parts_->fresh_number() : 0;
}

void Session::cancel_gesture() {
    Parts& parts = *parts_;
    const std::uint64_t gesture = parts.hand_gesture != 0 ? parts.hand_gesture : parts.gesture;
    if (gesture == 0) return;
    std::erase_if(parts.waiting, [&](const WaitingChange& change) { return change.gesture == gesture; });
    if (parts.waiting.empty()) parts.waiting_settings.reset();
    while (!parts.undo.done.empty() && parts.undo.done.back().gesture == gesture) {
        undo();
        parts.undo.undone.clear();
    }
}

void Session::set_settings(const Settings& settings, std::string_view label, Target target) {
    Parts& parts = *parts_;
    if (parts.must_wait(label, [=, this, name = std::string(label)] { set_settings(settings, name, target); })) {
        parts.waiting_settings = settings;
        return;
    }
    if (settings == this->settings() && (target == Target::moment || settings == scene().settings)) return;
    const bool nothing_done_yet = at_start() && parts.playback.run().commands.count_before(1) == 0;
    if (target == Target::moment && (playing() || !nothing_done_yet)) {
        if (!playing()) parts.let_go();
        parts.command(label, parts.gesture, settings, false);
        return;
    }
    Scene start = scene_at_start();
    start.settings = settings;
    parts.playing = false;
    parts.replace_run(label, std::move(start));
    parts.marks.moment = 0;
    if (target == Target::start) parts.marks.start = parts.fresh_number();
}

std::vector<BodyId> Session::edit_bodies(std::span<const BodyEdit> edits, Target target, std::string_view label) {
    Parts& parts = *parts_;
    if (seeking() || !parts.waiting.empty()) {
        parts.must_wait(label, [this, target, later = std::vector(edits.begin(), edits.end()),
                                name = std::string(label)] { edit_bodies(later, target, name); });
        return {};
    }
    std::vector<BodyId> added;
    if (target == Target::start) {
        Scene start = scene_at_start();
        added = edit_scene(start, edits);
        if (start == scene()) return added;
        const bool removes = std::ranges::any_of(edits, [](const BodyEdit& edit) { return !edit.body; });
        parts.let_go();
        parts.playing = false;
        parts.replace_run(label, std::move(start));
        parts.marks = {.start = parts.fresh_number()};
        if (removes) ++parts.id_revision;
        return added;
    }
    std::vector<BodyChange> changes;
    bool moves_bodies = false;
    bool is_work = false;
    for (const BodyEdit& edit : edits) {
        BodyChange change = edit.body ? BodyChange{edit.id, BodyChange::whole, *edit.body} : BodyChange{edit.id};
        if (edit.id == no_body && edit.body) {
            added.push_back(static_cast<BodyId>(world().body_count() + added.size()));
        } else if (exists(edit.id) && edit.body) {
            change.parts = changed_parts(body(edit.id), *edit.body);
            if (change.parts == 0) continue;
        } else if (edit.id >= world().body_count() || (!exists(edit.id) && !edit.body)) {
            continue;
        }
        moves_bodies = moves_bodies || (change.parts & BodyChange::state) != 0;
        is_work = is_work || change.parts != BodyChange::model || !differs_in_surface_alone(body(edit.id), change.body);
        changes.push_back(std::move(change));
    }
    if (changes.empty()) return added;
    if (!playing()) parts.let_go();
    parts.command(label, parts.gesture, shared_changes(std::move(changes)), moves_bodies);
    if (is_work) {
        parts.marks.moment = parts.fresh_number();
        parts.ghost_throws_are_latest = false;
    }
    return added;
}

void Session::set_state(BodyId id, const BodyState& state, Target target, std::string_view label) {
    Parts& parts = *parts_;
    if (parts.must_wait(label, [=, this, name = std::string(label)] { set_state(id, state, target, name); })) return;
    if (!exists(id)) return;
    BodyEdit edit{id, body(id)};
    if (target == Target::start && id < scene().bodies.size()) {
        edit.body = scene().bodies[id];
        edit.body->model.surface = world().models()[id].surface;
    }
    edit.body->state = state;
    const std::uint64_t mark = parts.marks.moment;
    edit_bodies({&edit, 1}, target, label);
    if (target == Target::moment) parts.marks.moment = mark;
}

void Session::set_text(const std::string& name, const std::string& description) {
    Parts& parts = *parts_;
    if (name == scene().name && description == scene().description) return;
    constexpr std::string_view label = "Edit text";
    if (!parts.entry_to_join(label, parts.gesture)) {
        parts.begin_entry(label, parts.gesture).other = parts.playback.run().start;
        parts.undo.trim(parts.undo_bytes());
    }
    auto start = std::make_shared<Scene>(scene());
    start->name = name;
    start->description = description;
    parts.playback.set_start(std::move(start));
    parts.marks.start = parts.fresh_number();
    ++parts.revision;
    ++parts.edit_revision;
}

void Session::move_hand(const Hand& hand) {
    Parts& parts = *parts_;
    if (seeking() || !exists(hand.body)) return;
    if (parts.hand_gesture == 0) parts.hand_gesture = parts.fresh_number();
    parts.held_body = hand.body;
    parts.ghost_throws_are_latest = false;
    parts.command(throw_label, parts.hand_gesture, hand, false);
}

void Session::release_hand(const std::optional<Vec3>& throw_velocity) { parts_->let_go(throw_velocity); }

void Session::restart() {
    Parts& parts = *parts_;
    if (parts.must_wait("Restart", [this] { restart(); })) return;
    parts.let_go();
    if (parts.playback.run().commands.size() == 0 && !parts.playback.run().origin) {
        parts.playback.forget_after({});
        parts.clock = 0;
        parts.go_to({.step = 0});
        return;
    }
    parts.replace_run("Restart", scene_at_start());
    parts.marks.moment = 0;
}

void Session::replay() {
    Parts& parts = *parts_;
    if (parts.must_wait("Replay", [this] { replay(); })) return;
    parts.let_go();

    // Changing a value in the past, or restarting, drops throws that a fair comparison needs. The ghost still has them.
    const bool follows_ghost = parts.ghost && parts.ghost_throws_are_latest &&
                               parts.ghost->run().start->bodies.size() == scene().bodies.size();
    const RecordedRun& run = follows_ghost ? parts.ghost->run() : parts.playback.run();
    if (run.origin || run.commands.size() == 0) {
        restart();
        return;
    }
    Scene start = scene_at_start();
    CommandLog commands;
    for (Command command : run.commands.all()) {
        if (std::holds_alternative<Settings>(command.change)) continue;
        if (const auto* changes = std::get_if<BodyChanges>(&command.change)) {
            std::vector<BodyChange> again = **changes;
            for (BodyChange& change : again) {
                if (change.id < start.bodies.size()) change.body.model.surface = start.bodies[change.id].model.surface;
            }
            command.change = shared_changes(std::move(again));
        }
        command.step = static_cast<std::uint64_t>(std::llround(command.time / start.settings.time_step));
        command.time = static_cast<double>(command.step) * start.settings.time_step;
        commands.push(std::move(command));
    }
    parts.replace_run("Replay", std::move(start), std::move(commands));
}

void Session::undo() { parts_->swap_sides(parts_->undo.done, parts_->undo.undone); }
void Session::redo() { parts_->swap_sides(parts_->undo.undone, parts_->undo.done); }
std::string Session::undo_label() const { return parts_->undo.done.empty() ? "" : parts_->undo.done.back().label; }
std::string Session::redo_label() const { return parts_->undo.undone.empty() ? "" : parts_->undo.undone.back().label; }

bool Session::unsaved() const {
    const EditMarks& now = parts_->marks;
    return now.start != parts_->saved_marks.start || (now.moment != 0 && now.moment != parts_->saved_marks.moment);
}

bool Session::moment_edited() const { return parts_->marks.moment != 0; }
std::uint64_t Session::edit_revision() const { return parts_->edit_revision; }
bool Session::sliders_moved() const { return settings() != parts_->saved_settings; }

void Session::mark_saved() {
    parts_->saved_marks = parts_->marks;
    parts_->saved_settings = settings();
}

void Session::mark_unsaved() { parts_->saved_marks.start = parts_->fresh_number(); }

}  // namespace carom
