// One open scene and its run: a start plus commands that each carry their step. The interface never touches a body.
// It asks the session, which keeps the history that rewind, undo and what-if all come from.
#pragma once

#include "scene/readouts.hpp"
#include "scene/scene.hpp"
#include "session/views.hpp"

#include <string_view>

namespace carom {

// What a change applies to.
enum class Target : std::uint8_t {
    start,   // the scene as it is saved; the run restarts and pauses at time 0
    moment,  // the run, from the cursor on; whatever was recorded after the cursor is dropped
};

struct BodyEdit {
    BodyId id = no_body;          // no_body adds a body
    std::optional<BodyDef> body;  // nothing removes it
};

struct SessionOptions {
    int threads = 1;
    std::size_t history_bytes = std::size_t{400} << 20;  // of everything kept, the ghost's and undo's share included
};

inline constexpr double slowest_speed = 0.01;
inline constexpr double fastest_speed = 8;

// References, spans and pointers that it returns last until its next non-const call.
class Session {
public:
    explicit Session(Scene scene = {}, const SessionOptions& options = {});
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    ~Session();

    // Starts afresh at time 0, with no history, undo or ghost. Whether it plays, and its speed, stay.
    void load(Scene scene);

    // Call once a frame with the wall time since the last call. It returns soon however heavy the scene is.
    void update(double real_seconds);
    bool needs_update() const;  // false: nothing is going on, so the caller may sleep until there is input
    void finish();              // waits for any seek and prediction

    // Time. A new session is paused. Seeking and stepping pause; a long seek goes on through update().
    void play();
    void pause();
    bool playing() const;
    void set_speed(double speed);
    double speed() const;
    void set_pause_on_impact(bool on);
    bool pause_on_impact() const;
    void step_forward();
    void step_back();
    void seek(double time);  // within the recorded run
    void seek_impact(std::uint64_t number);
    void next_impact();  // to its very instant, with its impulse just applied
    void previous_impact();
    void restart();  // drops throws and edits of the moment; keeps the settings and the bodies' own e, f and mu
    void replay();   // likewise, but throws and edits happen again

    double time() const;        // of the cursor, which may be inside a step
    double begin_time() const;  // 0, unless the oldest history had to go
    double end_time() const;    // how far the run has been recorded
    bool at_start() const;
    bool seeking() const;
    std::optional<double> slowed_to() const;  // the speed really reached, while the scene is too heavy for speed()
    std::string status() const;               // a few words on a long seek, a slow scene or a failed search; or empty

    // Changes. Each is one step of undo, named by `label`. While a gesture is held, changes with the same label are
    // one step together: hold it for as long as a mouse button is down or a widget is active.
    void hold_gesture(bool held);
    void cancel_gesture();  // takes back what the held gesture has done
    void set_settings(const Settings& settings, std::string_view label = "Change settings",
                      Target target = Target::moment);
    // Returns the ids of the added bodies. Removing bodies from the start renumbers those after them.
    std::vector<BodyId> edit_bodies(std::span<const BodyEdit> edits, Target target, std::string_view label);
    // Places a body or aims its throw. The predicted paths follow.
    void set_state(BodyId id, const BodyState& state, Target target, std::string_view label);
    void set_text(const std::string& name, const std::string& description);
    // Call each frame of a drag while playing. From the grab to the release is one step of undo.
    void move_hand(const Hand& hand);
    void release_hand(const std::optional<Vec3>& throw_velocity = {});

    void undo();
    void redo();
    std::string undo_label() const;  // empty if there is nothing to undo
    std::string redo_label() const;

    bool unsaved() const;        // bodies, text or the start's settings were edited; throws and sliders do not count
    bool sliders_moved() const;  // the settings differ from those last loaded or saved
    bool moment_edited() const;  // bodies of the running moment were; again, throws and sliders do not count
    std::uint64_t edit_revision() const;  // changes with every change and undo, but not as time runs
    void mark_saved();
    void mark_unsaved();

    // Scenes. Their camera and switches are those of the loaded file.
    const Scene& scene() const;     // the start of this run
    Scene scene_at_start() const;   // what restart() would give
    Scene scene_at_moment() const;  // as shown, without removed bodies

    // The run at the cursor. Draw states(), not the world's: inside a step the world is already at the step's end.
    const World& world() const;
    const Measurer& measurer() const;  // of the lesson readouts; pass it world()
    const Settings& settings() const;
    std::span<const BodyState> states() const;
    BodyDef body(BodyId id) const;
    bool exists(BodyId id) const;  // false for any id that is out of range, too
    std::optional<BodyHit> pick(const Ray& ray) const;
    std::uint64_t revision() const;     // changes whenever anything to be drawn does
    std::uint64_t id_revision() const;  // changes whenever ids may have come to mean other bodies

    // Impacts, in order. A long run keeps only some of its old ones, and a large scene the strongest of each step.
    std::span<const NumberedImpact> impacts() const;                       // of the whole recorded run
    std::span<const NumberedImpact> recent_impacts(double seconds) const;  // up to the cursor
    const NumberedImpact* impact(std::uint64_t number) const;              // null if it is not kept
    std::uint64_t impacts_passed() const;                                  // the number of the last before the cursor
    std::optional<std::uint64_t> impact_at_cursor() const;                 // set while stopped on one

    // Paths and plots. A large scene has paths for only a few bodies, always among them the watched one.
    void watch(BodyId id);
    std::vector<BodyPath> trails(double seconds) const;
    std::span<const Sample> samples() const;
    std::vector<ActionMark> action_marks() const;

    // What-if. Paths are predicted while paused, on another thread, and are empty while playing.
    void set_prediction_seconds(double seconds);  // 0 turns it off
    double prediction_seconds() const;
    const Prediction& prediction() const;

    void pin_ghost();  // of this run, with all that is recorded of it
    void set_ghost(Scene scene, std::string label);
    void clear_ghost();
    std::optional<Ghost> ghost() const;
    std::vector<BodyPath> ghost_trails(double seconds) const;
    const Prediction& ghost_prediction() const;
    std::span<const Sample> ghost_samples() const;

    std::size_t history_bytes() const;

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace carom
