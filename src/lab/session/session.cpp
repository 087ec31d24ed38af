// Loading, the ghost, and what a session shows.
#include "scene/names.hpp"
#include "session/session_parts.hpp"

#include <algorithm>

namespace carom {

Session::Parts::Parts(Scene scene, const SessionOptions& chosen)
    : options(chosen),
      playback(new_run(std::move(scene)), options.threads, run_bytes()),
      saved_settings(playback.world().settings()) {}

Session::Session(Scene scene, const SessionOptions& options)
    : parts_(std::make_unique<Parts>(std::move(scene), options)) {}

Session::~Session() = default;

void Session::load(Scene scene) {
    const Parts& old = *parts_;
    auto fresh = std::make_unique<Parts>(std::move(scene), old.options);
    fresh->playing = fresh->just_started = old.playing;
    fresh->speed = old.speed;
    fresh->pause_on_impact = old.pause_on_impact;
    fresh->prediction_seconds = old.prediction_seconds;
    fresh->last_number = old.last_number;
    fresh->revision = old.revision + 1;
    fresh->id_revision = old.id_revision + 1;
    fresh->edit_revision = old.edit_revision + 1;
    parts_ = std::move(fresh);
}

const Scene& Session::scene() const { return *parts_->playback.run().start; }

Scene Session::scene_at_start() const {
    Scene start = scene();
    start.settings = settings();
    for (BodyId id = 0; id < start.bodies.size(); ++id) {
        if (exists(id)) start.bodies[id].model.surface = world().models()[id].surface;
    }
    return start;
}

Scene Session::scene_at_moment() const {
    Scene now = scene();
    now.settings = settings();
    now.bodies.clear();
    for (BodyId id = 0; id < world().body_count(); ++id) {
        if (!exists(id)) continue;
        now.bodies.push_back(body(id));
        const std::string& name = now.bodies.back().label.name;
        if (id < scene().bodies.size() && name != scene().bodies[id].label.name)
            rename_in_lesson(now.lesson, scene().bodies[id].label.name, name);
    }
    return now;
}

const World& Session::world() const { return parts_->playback.world(); }
const Measurer& Session::measurer() const { return parts_->playback.measurer(); }

// A slider must show its new value at once, though the command may still be waiting for the end of the step.
const Settings& Session::settings() const {
    if (parts_->waiting_settings) return *parts_->waiting_settings;
    const Settings* latest = &world().settings();
    for (const Command& command : parts_->playback.commands_ahead()) {
        if (command.step > world().step_count()) break;
        if (const auto* waiting = std::get_if<Settings>(&command.change)) latest = waiting;
    }
    return *latest;
}

std::span<const BodyState> Session::states() const { return parts_->playback.states(); }
BodyDef Session::body(BodyId id) const { return {world().labels()[id], world().models()[id], states()[id]}; }
bool Session::exists(BodyId id) const { return id < world().body_count() && world().exists(id); }

std::optional<BodyHit> Session::pick(const Ray& ray) const {
    if (!parts_->playback.inside_step()) return world().pick(ray);
    const std::span<const BodyModel> models = world().models();
    const std::span<const BodyState> shown = states();
    std::optional<BodyHit> nearest;
    for (BodyId id = 0; id < shown.size(); ++id) {
        const Shape& shape = models[id].shape;
        const double off_ray = length_squared(across(shown[id].position - ray.origin, ray.direction));
        if ((shape.kind != ShapeKind::plane && off_ray > length_squared(shape.half)) || !exists(id)) continue;
        const auto hit = cast_ray(ray, place(shape, shown[id]));
        if (hit && (!nearest || hit->distance < nearest->hit.distance)) nearest = BodyHit{id, *hit};
    }
    return nearest;
}

std::uint64_t Session::revision() const { return parts_->revision; }
std::uint64_t Session::id_revision() const { return parts_->id_revision; }

std::span<const NumberedImpact> Session::impacts() const { return parts_->playback.run().history.impacts(); }

std::span<const NumberedImpact> Session::recent_impacts(double seconds) const {
    const auto passed = impacts_up_to(parts_->playback.latest_impacts(), impacts_passed());
    const auto is_old = [&](const NumberedImpact& impact) { return impact.record.time < time() - seconds; };
    return {std::ranges::partition_point(passed, is_old), passed.end()};
}

const NumberedImpact* Session::impact(std::uint64_t number) const {
    const NumberedImpact* latest = find_impact(parts_->playback.latest_impacts(), number);
    return latest ? latest : find_impact(impacts(), number);
}

std::uint64_t Session::impacts_passed() const { return parts_->playback.impacts_passed(); }

std::optional<std::uint64_t> Session::impact_at_cursor() const {
    return parts_->playback.on_impact() ? std::optional(impacts_passed()) : std::nullopt;
}

void Session::watch(BodyId id) {
    if (id == parts_->playback.watched()) return;
    parts_->playback.watch(id);
    if (parts_->ghost) parts_->ghost->watch(id);
    parts_->touch();
}

std::vector<BodyPath> Session::trails(double seconds) const { return trails_of(parts_->playback, seconds); }
std::span<const Sample> Session::samples() const { return parts_->playback.run().history.samples(); }

std::vector<ActionMark> Session::action_marks() const {
    constexpr double longest_gap = 0.3;  // s; commands closer than this are one action
    std::vector<ActionMark> marks;
    bool holding = false;
    for (const Command& command : parts_->playback.run().commands.all()) {
        const auto* hand = std::get_if<std::optional<Hand>>(&command.change);
        ActionKind kind = hand ? ActionKind::hand : ActionKind::edit;
        if (std::holds_alternative<Settings>(command.change)) kind = ActionKind::settings;
        ActionMark* last = marks.empty() ? nullptr : &marks.back();
        const bool is_release = last && last->kind == ActionKind::hand && last->end == command.time;
        if (kind == ActionKind::edit && is_release) continue;
        if (last && last->kind == kind && ((hand && holding) || command.time - last->end < longest_gap)) {
            last->end = command.time;
        } else {
            marks.push_back({kind, command.time, command.time});
        }
        if (hand) holding = hand->has_value();
    }
    return marks;
}

void Session::set_prediction_seconds(double seconds) {
    constexpr double longest = 60;
    seconds = seconds > 0 ? std::min(seconds, longest) : 0;
    if (seconds == parts_->prediction_seconds) return;
    parts_->prediction_seconds = seconds;
    parts_->touch();
    parts_->predict();
}

double Session::prediction_seconds() const { return parts_->prediction_seconds; }
const Prediction& Session::prediction() const { return parts_->predictor.prediction(); }

void Session::pin_ghost() {
    parts_->let_go();
    parts_->show_ghost(parts_->playback.run(), "Pinned run");
    parts_->ghost_throws_are_latest = true;
}

void Session::set_ghost(Scene scene, std::string label) {
    parts_->show_ghost(new_run(std::move(scene)), std::move(label));
}

void Session::Parts::show_ghost(RecordedRun run, std::string label) {
    constexpr double wall_seconds = 0.05;
    ghost_predictor.clear();
    ghost.emplace(std::move(run), options.threads, ghost_bytes());
    ghost->watch(playback.watched());
    ghost_label = std::move(label);
    ghost_throws_are_latest = false;
    move_ghost(wall_seconds);
}

void Session::clear_ghost() {
    parts_->ghost.reset();
    parts_->ghost_behind = false;
    parts_->ghost_predictor.clear();
    ++parts_->revision;
}

std::optional<Ghost> Session::ghost() const {
    const std::optional<Playback>& ghost = parts_->ghost;
    if (!ghost) return {};
    return Ghost{parts_->ghost_label, &ghost->world(), ghost->states()};
}

std::vector<BodyPath> Session::ghost_trails(double seconds) const {
    const std::optional<Playback>& ghost = parts_->ghost;
    return ghost ? trails_of(*ghost, seconds) : std::vector<BodyPath>();
}

const Prediction& Session::ghost_prediction() const { return parts_->ghost_predictor.prediction(); }

std::span<const Sample> Session::ghost_samples() const {
    const std::optional<Playback>& ghost = parts_->ghost;
    return ghost ? ghost->run().history.samples() : std::span<const Sample>();
}

std::size_t Session::history_bytes() const {
    const auto bytes_of_run = [](const RecordedRun& run) { return run.commands.bytes() + run.history.bytes(); };
    const std::optional<Playback>& ghost = parts_->ghost;
    return bytes_of_run(parts_->playback.run()) + (ghost ? bytes_of_run(ghost->run()) : 0) + parts_->undo.bytes();
}

}  // namespace carom
