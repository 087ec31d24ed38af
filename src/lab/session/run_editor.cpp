// How the editor changes a run, and takes a change back. The changes themselves are in run_changes.cpp.
#include "session/run_editor.hpp"

#include <algorithm>
#include <utility>
#include "scene/parts.hpp"
#include "scene/secrets.hpp"
#include "session/lasting_edits.hpp"

namespace carom {
namespace {

bool is_hand(const Command& command) { return std::holds_alternative<std::optional<Hand>>(command.change); }

}  // namespace

RunEditor::RunEditor(Playback& playback, Transport& transport, StableIdSource& ids, std::size_t most_undo_bytes)
    : playback_(playback),
      transport_(transport),
      ids_(ids),
      most_undo_bytes_(most_undo_bytes),
      saved_settings_(playback.world().settings()) {}

void RunEditor::reset() {
    undo_ = {};
    gesture_ = hand_gesture_ = 0;
    held_body_ = no_body;
    waiting_.clear();
    waiting_settings_.reset();
    waiting_hand_.reset();
    marks_ = saved_marks_ = {};
    saved_settings_ = playback_.world().settings();
    ++edit_revision_;
}

// What a held button does after this is a new step of undo.
void RunEditor::end_gestures() {
    release_hand();
    if (gesture_ != 0) gesture_ = fresh_number();
}

// A slider must show its new value at once, though the command may still be waiting for the end of the step.
const Settings& RunEditor::settings() const {
    if (waiting_settings_) return *waiting_settings_;
    const Settings* latest = &playback_.world().settings();
    for (const Command& command : playback_.commands_ahead()) {
        if (command.step > playback_.world().step_count()) break;
        if (const auto* waiting = std::get_if<Settings>(&command.change)) latest = waiting;
    }
    return *latest;
}

Scene RunEditor::scene_at_start() const {
    Scene start = *playback_.run().start;
    start.settings = settings();
    std::vector<PlacedShape> supports;
    std::vector<std::pair<BodyId, Shape>> resized;
    for (BodyId id = 0; id < start.bodies.size(); ++id) {
        BodyDef& body = start.bodies[id];
        const Shape old_shape = body.model.shape;
        if (playback_.exists(id))
            body = with_make_of(std::move(body), playback_.world().models()[id], playback_.world().labels()[id]);
        if (!body.model.moves()) supports.push_back(place(body.model.shape, body.state));
        if (body.model.moves() && body.model.shape != old_shape) resized.emplace_back(id, old_shape);
    }
    for (const auto& [id, old_shape] : resized) keep_lying(start.bodies[id], old_shape, supports);
    keep_numbers(start.mechanism, playback_.run().start->bodies, playback_.world().mechanism());
    carry_parts(start.mechanism, playback_.run().start->bodies, start.bodies);
    return start;
}

RecordedRun RunEditor::run_from(Scene start) const { return new_run(std::move(start), playback_.run().start_ids); }

// Each is made as if nothing were waiting and its own gesture were still held. Any of them may start another seek.
void RunEditor::make_waiting_changes() {
    if (!waiting_.empty() && playback_.step_is_long() &&
        (!transport_.seeking() || waiting_.back().asked_at == playback_.world().step_count()))
        transport_.end_seek();
    if (waiting_hand_ && !playback_.is_stepping()) {
        const Hand hand = *std::exchange(waiting_hand_, {});
        if (transport_.playing()) move_hand(hand);
    }
    while (!waiting_.empty() && !transport_.seeking() && !playback_.is_stepping()) {
        const WaitingChange change = std::move(waiting_.front());
        waiting_.pop_front();
        std::deque<WaitingChange> later = std::exchange(waiting_, {});
        const std::uint64_t present_gesture = std::exchange(gesture_, change.gesture);
        const std::optional<Settings> settings = std::exchange(waiting_settings_, {});
        change.make();
        gesture_ = present_gesture;
        waiting_ = std::move(later);
        if (!waiting_.empty()) waiting_settings_ = settings;
    }
}

bool RunEditor::must_wait(std::string_view label) {
    if (playback_.step_is_long()) {
        transport_.end_seek();
        make_waiting_changes();
    }
    // A change abandons the step under way. A drag would do so in every frame, and the run would stand still.
    const bool drag_goes_on = playback_.is_stepping() && entry_to_join(label, gesture_);
    return transport_.seeking() || !waiting_.empty() || drag_goes_on;
}

void RunEditor::make_later(std::string_view label, std::function<void()> make) {
    // Each change of a drag does the work of the one before. Changes that are made together are all needed.
    if (!waiting_.empty() && gesture_ != 0 && !is_one_step_ && waiting_.back().gesture == gesture_ &&
        waiting_.back().label == label)
        waiting_.pop_back();
    waiting_.push_back({std::string(label), gesture_, std::move(make), playback_.world().step_count()});
}

UndoEntry* RunEditor::entry_to_join(std::string_view label, std::uint64_t gesture) {
    if (gesture == 0 || undo_.done.empty()) return nullptr;
    UndoEntry& last = undo_.done.back();
    return last.gesture == gesture && last.label == label ? &last : nullptr;
}

UndoEntry& RunEditor::begin_entry(std::string_view label, std::uint64_t gesture) {
    undo_.undone.clear();
    undo_.done.push_back({std::string(label), gesture, transport_.destination(), marks_});
    return undo_.done.back();
}

// While playing, a command waits for the end of the present step. While paused inside a step it goes to the step's
// beginning, so that an impact under the cursor happens again with the new values.
void RunEditor::add_command(std::string_view label, std::uint64_t gesture, Change change, bool moves_bodies) {
    const bool at_end = transport_.playing() || label == throw_label;
    const bool is_edit = std::holds_alternative<BodyChanges>(change) || std::holds_alternative<PartChanges>(change);
    const RunPoint at = at_end ? playback_.step_end() : playback_.step_begin();
    const SeekGoal afterwards = moves_bodies || (at_end && is_edit) ? SeekGoal{.step = at.step} : playback_.here();
    const CommandLog& commands = playback_.run().commands;
    RunBranch cut{at, commands.count_before(at.step + 1)};

    const UndoEntry* entry = entry_to_join(label, gesture);
    const RunBranch* joined = entry ? std::get_if<RunBranch>(&entry->other) : nullptr;
    // A gesture can only go on in its entry from the place where that began, or later.
    if (joined && (joined->fork.step > at.step || joined->shared_commands > cut.shared_commands)) joined = nullptr;
    if (joined && cut.shared_commands > joined->shared_commands) {
        // A drag gives a command in every frame, so those of one step are merged. If the earlier one has been applied,
        // that means going back to before it, which is done only where it is quick.
        const Command& last = commands.all()[cut.shared_commands - 1];
        const Keyframe* keyframe = playback_.run().history.keyframe_before({.step = at.step});
        const bool is_quick = (at_end && playback_.inside_step()) ||
                              (!at_end && (at.step == 0 || (keyframe && keyframe->at.step == at.step)));
        if (auto merged = last.step == at.step && is_quick ? merged_change(last.change, change) : std::nullopt) {
            change = std::move(*merged);
            --cut.shared_commands;
        }
    }
    UndoEntry* begun = joined ? nullptr : &begin_entry(label, gesture);
    playback_.exchange(cut);
    if (!transport_.playing()) playback_.want_keyframe_at(at.step);

    // Cutting through a recorded throw must not leave the body in a hand that nobody moves.
    if (std::ranges::any_of(cut.commands.all(), is_hand) && !(joined && label == throw_label))
        playback_.push({at.step, at.time, std::optional<Hand>()});
    playback_.push({at.step, at.time, std::move(change)});
    if (begun) {
        begun->other = std::move(cut);
        undo_.trim(most_undo_bytes_);
    }
    ++edit_revision_;
    transport_.go_to(afterwards);
}

void RunEditor::set_outside_law(std::shared_ptr<OutsideLaw> law, std::string_view label) {
    if (law && Secrets(*playback_.run().start).hides_anything()) {
        refusal_ = "This lab hides values, so no other law can be used in it.";
        return;
    }
    release_hand();
    // If the last such replay is still under way, it knows how far the run went.
    const double sought = transport_.destination().time;
    const double end = std::max(transport_.end_time(), std::isfinite(sought) ? sought : 0);
    const bool has_nothing_to_undo = undo_.done.empty() && !playback_.run().outside_law;
    exchange_run(label, run_under(playback_.run(), std::move(law)));
    if (has_nothing_to_undo && end == 0) forget_undo();
    transport_.go_to({.time = end});
}

void RunEditor::replace_run(std::string_view label, RecordedRun run) {
    if (!Secrets(*run.start).hides_anything()) run.outside_law = playback_.run().outside_law;
    exchange_run(label, std::move(run));
}

void RunEditor::exchange_run(std::string_view label, RecordedRun run) {
    release_hand();
    transport_.drop_search();
    const UndoEntry* entry = entry_to_join(label, gesture_);
    UndoEntry* begun =
        entry && std::holds_alternative<RecordedRun>(entry->other) ? nullptr : &begin_entry(label, gesture_);
    playback_.exchange(run);
    if (begun) {
        begun->other = std::move(run);
        undo_.trim(most_undo_bytes_);
    }
    ++edit_revision_;
    transport_.rewind();
}

void RunEditor::swap_sides(std::deque<UndoEntry>& from, std::deque<UndoEntry>& to) {
    release_hand();
    if (from.empty()) return;
    waiting_.clear();
    waiting_settings_.reset();
    UndoEntry entry = std::move(from.back());
    from.pop_back();
    entry.gesture = 0;
    std::swap(entry.marks, marks_);
    const SeekGoal present = transport_.search_origin().value_or(transport_.destination());
    SeekGoal wanted = std::exchange(entry.cursor, present);
    if (auto* branch = std::get_if<RunBranch>(&entry.other)) {
        playback_.exchange(*branch);
    } else if (auto* run = std::get_if<RecordedRun>(&entry.other)) {
        playback_.exchange(*run);
    } else {
        auto& text = std::get<std::shared_ptr<const Scene>>(entry.other);
        playback_.set_start(std::exchange(text, playback_.run().start));
        wanted = present;
    }
    to.push_back(std::move(entry));
    undo_.trim(most_undo_bytes_);
    ++edit_revision_;
    transport_.jump_to(wanted);
}

void RunEditor::hold_gesture(bool held) {
    if (held != (gesture_ != 0)) gesture_ = held ? fresh_number() : 0;
}

void RunEditor::as_one_step(const std::function<void()>& changes) {
    const bool was_held = gesture_ != 0;
    hold_gesture(true);
    is_one_step_ = true;
    changes();
    is_one_step_ = false;
    hold_gesture(was_held);
}

void RunEditor::cancel_gesture() {
    const std::uint64_t cancelled = hand_gesture_ != 0 ? hand_gesture_ : gesture_;
    if (cancelled == 0) return;
    std::erase_if(waiting_, [&](const WaitingChange& change) { return change.gesture == cancelled; });
    if (waiting_.empty()) waiting_settings_.reset();
    while (!undo_.done.empty() && undo_.done.back().gesture == cancelled) {
        undo();
        undo_.undone.clear();
    }
}

std::string RunEditor::undo_label() const { return undo_.done.empty() ? "" : undo_.done.back().label; }

std::string RunEditor::redo_label() const { return undo_.undone.empty() ? "" : undo_.undone.back().label; }

bool RunEditor::unsaved() const {
    const EditMarks& now = marks_;
    return now.start != saved_marks_.start || (now.moment != 0 && now.moment != saved_marks_.moment);
}

void RunEditor::mark_saved() {
    saved_marks_ = marks_;
    saved_settings_ = settings();
}

}  // namespace carom
