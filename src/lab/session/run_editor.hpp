// Every change to a scene or its run, each as one step of undo, and whether any of them is unsaved.
#pragma once

#include "session/transport.hpp"
#include "session/undo.hpp"

#include <functional>
#include <string_view>
#include <utility>
#include "scene/limits.hpp"

namespace carom {

class UniqueNames;

// What a change applies to.
enum class Target : std::uint8_t {
    start,   // the scene as it is saved; the run restarts and pauses at time 0
    moment,  // the run, from the cursor on; whatever was recorded after the cursor is dropped
};

struct BodyEdit {
    BodyId id = no_body;          // no_body adds a body; so does, to the start, the id of one that is not in it
    std::optional<BodyDef> body;  // nothing removes it
};

class RunEditor {
public:
    RunEditor(Playback& playback, Transport& transport, StableIdSource& ids, std::size_t most_undo_bytes);

    // Each change is named in the undo list by `label`. While a gesture is held, changes with the same label are one
    // step together: hold it for as long as a mouse button is down or a widget is active.
    void hold_gesture(bool held);
    void as_one_step(const std::function<void()>& changes);  // the same for changes that are made together
    void cancel_gesture();                                   // takes back what the held gesture has done
    void set_settings(const Settings& settings, std::string_view label = "Change settings",
                      Target target = Target::moment);
    // Returns the ids of the added bodies. Removing bodies from the start renumbers those after them: see StableId.
    std::vector<BodyId> edit_bodies(std::span<const BodyEdit> edits, Target target, std::string_view label);
    // Adds bodies together with parts, whose names are made afresh. In `parts`, the ids of the new bodies follow on
    // from those of the world that is shown. Returns the ids that they got.
    std::vector<BodyId> add_bodies(std::vector<BodyDef> bodies, MechanismDef parts, Target target,
                                   std::string_view label);
    // Places a body or aims its throw. The predicted paths follow.
    void set_state(BodyId id, const BodyState& state, Target target, std::string_view label);
    // Replaces the joint, force or burst called `name`, or adds one if there is none. Nothing removes it. Its points
    // are in world axes: as the bodies stand at the start, or for the moment as they are shown. Returns its name, which
    // is made up if it has none; or nothing if it was refused (see take_refusal).
    std::string edit_part(const std::string& name, std::optional<PartDef> part, Target target, std::string_view label);
    // Gives the start all the parts of `source`, and the lesson and the lab, which name them.
    void set_parts(const Scene& source, std::string_view label);
    void cut_joint(const std::string& name);  // at the cursor's time; a restart mends it
    // Takes the name, the description, the lesson and the lab. If the readouts are others, the run starts again.
    void set_text(const Scene& written);
    // Call each frame of a drag while playing. From the grab to the release is one step of undo.
    void move_hand(const Hand& hand);
    void release_hand(const std::optional<Vec3>& throw_velocity = {});

    // Both go to time 0, and keep the settings and each body's mass, size and material. A restart drops throws and
    // other edits of the moment. In a replay they happen again: those of the run that `source` gives once any seek has
    // ended.
    void restart();
    void replay(const std::function<const RecordedRun&()>& source);

    // Goes through the whole run again, with the same throws, under this law or none. The law stays through restarts
    // and edits. It is told masses and coefficients, so a lab that hides anything refuses it.
    void set_outside_law(std::shared_ptr<OutsideLaw> law, std::string_view label);

    // A students' copy refuses any change to what it locks, and a faulty joint is refused. This gives the last
    // refusal, once.
    Problem take_refusal() { return std::exchange(refusal_, {}); }

    void undo() { swap_sides(undo_.done, undo_.undone); }
    void redo() { swap_sides(undo_.undone, undo_.done); }
    std::string undo_label() const;  // empty if there is nothing to undo
    std::string redo_label() const;

    bool unsaved() const;  // bodies, text or the start's settings were edited; throws and sliders do not count
    bool sliders_moved() const { return settings() != saved_settings_; }  // since the last load or save
    bool moment_edited() const { return marks_.moment != 0; }             // again, throws and sliders do not count
    std::uint64_t edit_revision() const { return edit_revision_; }  // grows with each change and undo, not with time
    std::uint64_t action_count() const { return action_count_; }    // grows with each throw and edit of the moment
    void mark_saved();
    void mark_unsaved() { saved_marks_.start = fresh_number(); }

private:
    friend class Session;

    // A change that was asked for while a seek or a step was under way.
    struct WaitingChange {
        std::string label;
        std::uint64_t gesture = 0;
        std::function<void()> make;
        std::uint64_t asked_at = 0;  // the step that was shown
    };

    void reset();  // for a new scene
    void end_gestures();
    const Settings& settings() const;
    Scene scene_at_start() const;

    // An edit that waits. By the time it is made, its body may have another id, and may have moved on.
    struct WaitingEdit {
        StableId body = StableId::none;  // none adds
        std::uint8_t fields = 0;         // those that the edit sets
        std::optional<BodyDef> wanted;
    };

    // Whether a change has to wait for a seek or a step. A change to the state just before a long step
    // abandons that step, and the seek ends there.
    bool must_wait(std::string_view label);
    void make_later(std::string_view label, std::function<void()> make);
    void make_waiting_changes();
    bool has_waiting_changes() const { return !waiting_.empty() || waiting_hand_; }
    WaitingEdit waiting_edit(const BodyEdit& edit, Target target) const;
    void make_edits(std::span<const WaitingEdit> waiting, Target target, std::string_view label);

    Problem locked_edit(std::span<const BodyEdit> edits, Target target) const;
    bool is_refused(Problem problem);

    std::vector<BodyId> edit_start(std::span<const BodyEdit> edits, std::string_view label,
                                   const MechanismDef& added_parts = {});
    std::vector<BodyId> edit_moment(std::span<const BodyEdit> edits, std::string_view label,
                                    std::vector<Part> added_parts = {});
    std::vector<BodyId> add_among(const StableIds& shown, const std::vector<BodyDef>& bodies, MechanismDef parts,
                                  Target target, std::string_view label);

    UniqueNames names_in_use() const;
    bool edit_part_of_start(const std::string& name, const std::optional<PartDef>& part, std::string_view label);
    void change_part_of_moment(const PartChanges& change, bool lasts, std::string_view label);

    // The two ways to change a run. Each keeps what it replaces for undo.
    void add_command(std::string_view label, std::uint64_t gesture, Change change, bool moves_bodies);
    void replace_run(std::string_view label, RecordedRun run);  // which takes over the outside law
    void exchange_run(std::string_view label, RecordedRun run);
    RecordedRun run_from(Scene start) const;  // whose bodies are those of the present start

    UndoEntry* entry_to_join(std::string_view label, std::uint64_t gesture);
    UndoEntry& begin_entry(std::string_view label, std::uint64_t gesture);
    void swap_sides(std::deque<UndoEntry>& from, std::deque<UndoEntry>& to);
    void forget_undo() { undo_ = {}; }
    std::size_t undo_bytes() const { return undo_.bytes(); }
    std::uint64_t fresh_number() { return ++last_number_; }

    static constexpr std::string_view throw_label = "Throw";

    Playback& playback_;
    Transport& transport_;
    StableIdSource& ids_;
    std::size_t most_undo_bytes_;

    UndoLists undo_;
    std::uint64_t last_number_ = 0;   // of a gesture or an edit mark
    std::uint64_t gesture_ = 0;       // 0 while none is held
    std::uint64_t hand_gesture_ = 0;  // 0 while the hand is empty
    bool is_one_step_ = false;        // within as_one_step()
    BodyId held_body_ = no_body;
    std::deque<WaitingChange> waiting_;
    std::optional<Settings> waiting_settings_;
    std::optional<Hand> waiting_hand_;  // its latest place, while a step is under way
    Problem refusal_;
    EditMarks marks_;
    EditMarks saved_marks_;
    Settings saved_settings_;
    std::uint64_t edit_revision_ = 1;
    std::uint64_t action_count_ = 0;
};

}  // namespace carom
