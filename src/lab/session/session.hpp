// One open scene and its run: a start plus commands that each carry their step. The interface never touches a body.
//
// The session shows the run at the cursor. The rest is the work of four classes, each of which uses only those before
// it: RecordView reads the past, Transport moves the cursor, RunEditor changes and undoes, and WhatIf compares.
#pragma once

#include "session/record_view.hpp"
#include "session/run_editor.hpp"
#include "session/transport.hpp"
#include "session/what_if.hpp"

namespace carom {

struct SessionOptions {
    int threads = 1;
    std::size_t history_bytes = std::size_t{400} << 20;  // of everything kept, the ghost's and undo's share included
    StepOptions steps;
};

// The four classes last as long as the session. References, spans and pointers to data last until its next change.
class Session : private Transport::Listener {
public:
    explicit Session(Scene scene = {}, const SessionOptions& options = {});
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    virtual ~Session();

    // Starts afresh at time 0, with no history, undo or ghost. Whether it plays, and its speed, stay.
    void load(Scene scene);

    // Call once a frame with the wall time since the last call. It returns soon however heavy the scene is.
    void update(double real_seconds);
    bool needs_update() const;  // false: nothing is going on, so the caller may sleep until there is input
    void finish();              // waits for any seek and prediction, however long: not for the window

    // Of the run or of its ghost. To stop it pauses at the state shown, and leaves no trace of the step.
    bool step_is_long() const { return playback_.step_is_long() || what_if_.ghost_step_is_long(); }
    void stop_long_step();
    bool steps_in_background() const { return options_.steps.in_background; }

    const RecordView& record() const { return record_; }
    Transport& transport() { return transport_; }
    const Transport& transport() const { return transport_; }
    RunEditor& editor() { return editor_; }
    const RunEditor& editor() const { return editor_; }
    WhatIf& what_if() { return what_if_; }
    const WhatIf& what_if() const { return what_if_; }

    // Scenes. Their camera and switches are those of the loaded file.
    const Scene& scene() const { return *playback_.run().start; }      // the start of this run
    Scene scene_at_start() const { return editor_.scene_at_start(); }  // what a restart would give
    Scene scene_at_moment() const;                                     // as shown, without removed bodies

    // The run at the cursor. Draw states(), not the world's: inside a step the world is already at the step's end.
    double time() const { return playback_.time(); }
    const World& world() const { return playback_.world(); }
    const StepProfile& profile() const { return playback_.profile(); }  // of the last step; world() may not have it
    const Measurer& measurer() const { return playback_.measurer(); }   // of the lesson readouts; pass it world()
    const Settings& settings() const { return editor_.settings(); }
    const std::shared_ptr<OutsideLaw>& outside_law() const { return playback_.run().outside_law; }
    std::span<const BodyState> states() const { return playback_.states(); }
    BodyDef body(BodyId id) const { return playback_.body(id); }
    std::optional<PartDef> part(std::string_view name) const;  // a joint, force or burst, in world axes as it is shown
    bool exists(BodyId id) const { return playback_.exists(id); }  // false for any id that is out of range, too
    std::optional<BodyHit> pick(const Ray& ray) const;
    std::uint64_t revision() const;  // changes whenever anything to be drawn does

    StableId stable_id(BodyId id) const { return playback_.stable_ids().of(id); }
    BodyId find(StableId id) const;  // no_body unless that body exists at the cursor

    void watch(BodyId id);  // makes sure of a path and plots for this body, however large the scene
    std::size_t history_bytes() const;

private:
    void before_jump() override { editor_.end_gestures(); }
    void cursor_moved(double wall_seconds) override { what_if_.move_ghost(wall_seconds); }
    void began_playing() override { what_if_.predict(); }

    Playback playback_of(Scene scene);
    void limit_commands();
    bool is_catching_up() const;

    SessionOptions options_;
    StableIdSource ids_;
    Playback playback_;
    RecordView record_;
    Transport transport_;
    RunEditor editor_;
    WhatIf what_if_;
};

}  // namespace carom
