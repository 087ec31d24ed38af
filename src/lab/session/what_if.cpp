#include "session/what_if.hpp"

#include <algorithm>
#include <utility>

namespace carom {
namespace {

// A copy of a larger world would take much memory, and get only a few steps ahead.
constexpr std::size_t most_predicted_bodies = 20'000;

constexpr double longest_predicted_run = 60;  // s; as far as a search for the next impact looks

}  // namespace

WhatIf::WhatIf(const Playback& playback, const Transport& transport, RunEditor& editor, std::size_t most_ghost_bytes)
    : playback_(playback), transport_(transport), editor_(editor), most_ghost_bytes_(most_ghost_bytes) {}

void WhatIf::reset() {
    outside_law_.reset();
    clear_ghost();
    predictor_.clear();
}

void WhatIf::set_prediction_seconds(double seconds) {
    seconds = seconds > 0 ? std::min(seconds, longest_predicted_run) : 0;
    if (seconds == prediction_seconds_) return;
    prediction_seconds_ = seconds;
    ++own_inputs_;
    predict();
}

bool WhatIf::wants_prediction() const {
    return !transport_.playing() && !transport_.seeking() && prediction_seconds_ > 0 &&
           playback_.world().body_count() <= most_predicted_bodies;
}

bool WhatIf::prediction_is_due() const {
    return wants_prediction() &&
           (!predictor_.is_current(input_revision()) || (ghost_ && !ghost_predictor_.is_current(input_revision())));
}

void WhatIf::predict() {
    if (!wants_prediction()) {
        predictor_.clear();
        ghost_predictor_.clear();
        return;
    }
    if (predictor_.update(playback_, prediction_seconds_, input_revision())) ++own_outputs_;
    if (ghost_ && !ghost_behind_ && ghost_predictor_.update(*ghost_, prediction_seconds_, input_revision()))
        ++own_outputs_;
}

void WhatIf::wait_for_predictions() const {
    predictor_.wait();
    ghost_predictor_.wait();
}

void WhatIf::pin_ghost() {
    editor_.release_hand();
    show_ghost(playback_.run(), "Pinned run", editor_.action_count());
}

void WhatIf::set_ghost(Scene scene, std::string label) {
    StableIds ids = StableIdSource().next(scene.bodies.size());  // never compared with the run's
    show_ghost(new_run(std::move(scene), std::move(ids)), std::move(label), {});
}

void WhatIf::show_ghost(RecordedRun run, std::string label, std::optional<std::uint64_t> pinned_at) {
    ghost_predictor_.clear();
    ghost_.emplace(std::move(run), playback_.threads(), most_ghost_bytes_, playback_.step_options());
    ghost_label_ = std::move(label);
    pinned_at_ = pinned_at;
    followed_to_.reset();
    move_ghost(seek_slice);
}

void WhatIf::clear_ghost() {
    ghost_.reset();
    followed_to_.reset();
    ghost_behind_ = false;
    ghost_predictor_.clear();
    ++own_outputs_;
}

void WhatIf::follow_run() {
    const RecordedRun& run = playback_.run();
    const bool is_new_law = std::exchange(outside_law_, run.outside_law) != run.outside_law;
    if (!run.outside_law && followed_to_) clear_ghost();
    if (!run.outside_law || !(is_new_law || followed_to_)) return;

    const auto first_step = [](const RecordedRun& of) { return of.origin ? of.origin->at.step : 0; };
    if (!followed_to_ || ghost_->run().start != run.start || first_step(ghost_->run()) != first_step(run)) {
        ghost_predictor_.clear();
        ghost_.emplace(run_under(run, nullptr), playback_.threads(), most_ghost_bytes_, playback_.step_options());
        ghost_label_ = "Carom's law";
        pinned_at_.reset();
    } else if (followed_to_ != editor_.edit_revision()) {
        ghost_->copy_commands(run.commands);
    }
    followed_to_ = editor_.edit_revision();
}

void WhatIf::move_ghost(double wall_seconds) {
    follow_run();
    if (!ghost_) return;
    const SeekGoal wanted{.time = playback_.time()};
    ghost_->watch(ghost_body(playback_.watched()));
    ghost_->head_for(wanted);
    ghost_behind_ = !ghost_->advance(wanted, wall_seconds);
    ++own_inputs_;
}

void WhatIf::stop_ghost() {
    if (ghost_) ghost_->abandon_steps();
    ghost_behind_ = false;
}

void WhatIf::watched_body_changed() {
    if (ghost_) ghost_->watch(ghost_body(playback_.watched()));
    ++own_inputs_;
}

BodyId WhatIf::ghost_body(BodyId id) const {
    if (!ghost_) return no_body;
    return pinned_at_ ? ghost_->stable_ids().find(playback_.stable_ids().of(id)) : id;
}

std::optional<Ghost> WhatIf::ghost() const {
    if (!ghost_) return {};
    return Ghost{ghost_label_, &ghost_->world(), ghost_->states(), ghost_->run().start.get()};
}

std::vector<BodyPath> WhatIf::ghost_trails(double seconds) const {
    return ghost_ ? trails_of(*ghost_, seconds) : std::vector<BodyPath>();
}

std::span<const Sample> WhatIf::ghost_samples() const {
    return ghost_ ? ghost_->run().history.samples() : std::span<const Sample>();
}

// Changing a value in the past, or restarting, drops throws that a fair comparison needs. The ghost still has them.
const RecordedRun& WhatIf::run_to_replay() const {
    const bool ghost_has_latest_throws = ghost_ && pinned_at_ == editor_.action_count() &&
                                         ghost_->run().start->bodies.size() == playback_.run().start->bodies.size();
    return ghost_has_latest_throws ? ghost_->run() : playback_.run();
}

void WhatIf::replay() {
    editor_.replay([this]() -> const RecordedRun& { return run_to_replay(); });
}

}  // namespace carom
