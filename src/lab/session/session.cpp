#include "session/session.hpp"

#include "scene/expression/part_words.hpp"
#include "scene/names.hpp"
#include "scene/parts.hpp"

#include <utility>

namespace carom {
namespace {

// How the memory allowed for history is shared out, in sixteenths. docs/time.md gives the same in megabytes.
constexpr std::size_t run_share = 11;
constexpr std::size_t ghost_share = 2;
constexpr std::size_t undo_share = 2;
constexpr std::size_t commands_share = 1;

std::size_t bytes_for(std::size_t share, const SessionOptions& options) {
    return options.history_bytes / (run_share + ghost_share + undo_share + commands_share) * share;
}

}  // namespace

Session::Session(Scene scene, const SessionOptions& options)
    : options_(options),
      playback_(playback_of(std::move(scene))),
      record_(playback_),
      transport_(playback_, *this),
      editor_(playback_, transport_, ids_, bytes_for(undo_share, options)),
      what_if_(playback_, transport_, editor_, bytes_for(ghost_share, options)) {}

Session::~Session() = default;

Playback Session::playback_of(Scene scene) {
    StableIds ids = ids_.next(scene.bodies.size());
    return {new_run(std::move(scene), std::move(ids)), options_.threads, bytes_for(run_share, options_),
            options_.steps};
}

void Session::load(Scene scene) {
    playback_ = playback_of(std::move(scene));
    transport_.reset();
    editor_.reset();
    what_if_.reset();
}

void Session::update(double real_seconds) {
    if (transport_.seeking()) {
        transport_.continue_seek();
    } else if (transport_.playing() && !editor_.has_waiting_changes()) {
        if (real_seconds > 0) transport_.play_on(real_seconds, true);
    } else if (transport_.playing() && playback_.is_stepping()) {
        transport_.play_on(real_seconds, false);  // the changes get their turn before any further step
    } else if (what_if_.ghost_is_behind()) {
        what_if_.move_ghost(seek_slice);
    }
    editor_.make_waiting_changes();
    limit_commands();
    what_if_.predict();
}

void Session::stop_long_step() {
    if (!step_is_long()) return;
    transport_.pause();
    what_if_.stop_ghost();
}

// Undo may refer to the commands that go, so it starts afresh.
void Session::limit_commands() {
    const CommandLog& commands = playback_.run().commands;
    if (transport_.seeking() || commands.bytes() <= bytes_for(commands_share, options_) || commands.size() <= 1) return;
    playback_.drop_oldest_commands();
    editor_.forget_undo();
    transport_.note_run_changed();
}

bool Session::needs_update() const { return transport_.playing() || is_catching_up() || what_if_.prediction_is_due(); }

bool Session::is_catching_up() const {
    return transport_.seeking() || what_if_.ghost_is_behind() || editor_.has_waiting_changes();
}

void Session::finish() {
    do {
        what_if_.wait_for_predictions();
        if (what_if_.ghost_is_behind()) what_if_.move_ghost(infinity);
        update(0);
    } while (is_catching_up() || what_if_.prediction_is_due());
}

Scene Session::scene_at_moment() const {
    Scene now = scene();
    now.settings = settings();
    std::vector<BodyDef> bodies;
    std::vector<NameChange> renamed;
    std::vector<BodyId> new_ids(world().body_count(), no_body);
    for (BodyId id = 0; id < world().body_count(); ++id) {
        if (!exists(id)) continue;
        new_ids[id] = static_cast<BodyId>(bodies.size());
        bodies.push_back(body(id));
        const std::string& name = bodies.back().label.name;
        if (id < scene().bodies.size() && name != scene().bodies[id].label.name)
            renamed.push_back({scene().bodies[id].label.name, name});
    }
    // The parts of the start keep their places in the run's lists.
    const std::vector<NamedPart> old_names = named_parts(scene().mechanism);
    auto old = old_names.begin();
    for (const NamedPart& part : named_parts(world().mechanism())) {
        if (old == old_names.end() || old->sort != part.sort) continue;
        if (old->name != part.name) renamed.push_back({std::string(old->name), std::string(part.name), true});
        ++old;
    }
    rename_in_lesson(now, renamed);
    now.bodies = std::move(bodies);
    now.mechanism = parts_from_moment(world(), states(), time());
    renumber_bodies(now.mechanism, new_ids);
    return now;
}

std::optional<PartDef> Session::part(std::string_view name) const {
    const std::optional<FoundPart> found = find_part(world(), name);
    return found ? std::optional(as_it_stands(*found, world(), states())) : std::nullopt;
}

std::optional<BodyHit> Session::pick(const Ray& ray) const {
    if (!playback_.inside_step()) return world().pick(ray);
    const std::span<const BodyModel> models = world().models();
    const std::span<const BodyState> shown = states();
    std::optional<BodyHit> nearest;
    for (BodyId id = 0; id < shown.size(); ++id) {
        const Shape& shape = models[id].shape;
        const double off_ray = length_squared(across(shown[id].position - ray.origin, ray.direction));
        if ((!shape.is_plane() && off_ray > square(shape.outer_radius())) || !exists(id)) continue;
        const auto hit = cast_ray(ray, place(shape, shown[id]));
        if (hit && (!nearest || hit->distance < nearest->hit.distance)) nearest = BodyHit{id, *hit};
    }
    return nearest;
}

std::uint64_t Session::revision() const {
    return transport_.revision() + editor_.edit_revision() + what_if_.revision();  // each only ever grows
}

BodyId Session::find(StableId id) const {
    const BodyId found = playback_.stable_ids().find(id);
    return exists(found) ? found : no_body;
}

void Session::watch(BodyId id) {
    if (id == playback_.watched()) return;
    playback_.watch(id);
    what_if_.watched_body_changed();
}

std::size_t Session::history_bytes() const {
    return playback_.run().bytes() + what_if_.ghost_bytes() + editor_.undo_bytes();
}

}  // namespace carom
