#include "ui/tracks/track_desk.hpp"

#include "fit/setup.hpp"
#include "fit/survey.hpp"
#include "platform/environment.hpp"
#include "scene/secrets.hpp"
#include "scene/tunable.hpp"
#include "session/session.hpp"
#include "study/scene_run.hpp"
#include "text/errors.hpp"

#include <algorithm>

namespace carom {
namespace {

constexpr double waiting_frame = 0.05;  // s between frames while a job runs

template <class Result, class Watch>
void give_up(Job<Result>& job, const std::shared_ptr<Watch>& watch) {
    if (watch) watch->stop = true;
    job.abandon();
}

}  // namespace

TrackDesk::TrackDesk(Workspace& workspace, const std::filesystem::path& file)
    : workspace_(workspace), file_(file), sheet_(read_sheet(file)) {
    follow_scene();
}

TrackDesk::~TrackDesk() {
    give_up(comparison_, comparison_watch_);
    stop_fit();
}

void TrackDesk::update() {
    if (revision_ != workspace_.session.editor().edit_revision()) follow_scene();
    // The panels were drawn before this, so even a job that has just ended needs another frame.
    if (fit_.is_pending()) request_frame(workspace_, waiting_frame);
    if (comparison_.is_pending() || !is_compared_) request_frame(workspace_);
    if (comparison_.is_done()) residuals_ = comparison_.take();
    if (!is_compared_ && !comparison_.is_pending()) compare();
    if (fit_.is_done()) take_result();
}

void TrackDesk::scene_opened() {
    bodies_.clear();
    follow_scene();
}

void TrackDesk::follow_scene() {
    revision_ = workspace_.session.editor().edit_revision();
    is_compared_ = false;
    const Scene& scene = workspace_.session.scene();
    std::vector<std::pair<std::string, bool>> bodies;
    bodies.reserve(scene.bodies.size());
    for (const BodyDef& body : scene.bodies) bodies.emplace_back(body.label.name, body.model.moves());
    if (bodies == bodies_ && !bodies.empty()) return;
    for (auto& [column, use] : answers_.columns) {
        if (use.body >= bodies_.size()) continue;
        const auto same = std::ranges::find(bodies, bodies_[use.body]);
        use.body = same == bodies.end() ? no_body : static_cast<BodyId>(same - bodies.begin());
    }
    bodies_ = std::move(bodies);
    std::erase_if(free_, [&](const std::string& key) { return !find_tunable(scene, key); });
    read_again();
}

void TrackDesk::read_again() {
    stop_fit();
    give_up(comparison_, comparison_watch_);
    result_.reset();
    residuals_.clear();
    is_compared_ = false;
    track_ = {};
    problem_.clear();
    const Scene& scene = workspace_.session.scene();
    try {
        reading_ = read_track(sheet_, scene, answers_);
        if (!reading_.question) {
            FitSetup setup = start_from_track(scene, reading_.track);
            track_ = std::move(setup.track);
            first_bodies_ = std::move(setup.scene.bodies);
        }
    } catch (const InputError& error) {
        problem_ = error.what();
        reading_.question.reset();
    }
    // The preview must still offer every column.
    for (std::size_t i = reading_.uses.size(); i < sheet_.columns.size(); ++i)
        reading_.uses.push_back({sheet_.columns[i].heading.role});
    for (const auto& [column, use] : answers_.columns) {
        if (!problem_.empty()) reading_.uses[column] = use;
    }
    request_frame(workspace_);
}

void TrackDesk::answer(TrackAnswers answers) {
    answers_ = std::move(answers);
    read_again();
    if (wanted_offer_) choose_offer(*wanted_offer_);
}

void TrackDesk::choose_offer(OfferKind kind) {
    wanted_offer_.reset();
    offer_question_.reset();
    try {
        offer_ = make_offer(kind, sheet_, answers_);
    } catch (const InputError& error) {
        return tell_error(workspace_, "That scene does not suit this track", error.what());
    }
    if (!offer_->question) return request_open(workspace_, offer_path());
    wanted_offer_ = kind;
    offer_question_ = offer_->question;
}

void TrackDesk::open_offer() {
    if (!offer_) return;
    answers_ = offer_->answers;
    free_ = offer_->free;
    open_scene(workspace_, offer_->scene);
    workspace_.session.transport().play();
}

void TrackDesk::compare() {
    is_compared_ = true;
    starts_elsewhere_ = false;
    Scene scene = workspace_.session.scene_at_start();
    if (!is_matched() || Secrets(scene).hides(Derived::position) || !is_short_enough_to_fit(scene, track_)) return;
    constexpr double noticed = 0.05;  // of the whole motion, at once or within a second
    const double span = series_sizes(track_).front().span;
    for (const Series& series : track_.series) {
        const BodyState& own = scene.bodies[series.body].state;
        const BodyState& wanted = first_bodies_[series.body].state;
        const double apart = glm::length(own.position - wanted.position) + glm::length(own.velocity - wanted.velocity);
        starts_elsewhere_ |= apart > noticed * (span + glm::length(wanted.velocity)) && !scene.lab.is_students_copy;
    }
    comparison_watch_ = std::make_shared<Watch>();
    comparison_.start([start = std::move(scene), track = track_, watch = comparison_watch_] {
        try {
            return track_residuals(start, track, infinity, {.abandon = &watch->stop});
        } catch (const BreakdownError&) {
            return Numbers();  // the run itself says so
        }
    });
}

void TrackDesk::change_start(const Scene& start, std::string_view label) {
    RunEditor& editor = workspace_.session.editor();
    std::vector<BodyEdit> edits;
    for (BodyId id = 0; id < start.bodies.size(); ++id) edits.push_back({id, start.bodies[id]});
    // One gesture, so that both are one step of undo.
    editor.hold_gesture(false);
    editor.hold_gesture(true);
    editor.set_settings(start.settings, label, Target::start);
    editor.edit_bodies(edits, Target::start, label);
    editor.hold_gesture(false);
    workspace_.session.transport().play();
}

void TrackDesk::start_at_track() {
    change_start(start_from_track(workspace_.session.scene_at_start(), reading_.track).scene,
                 "Start where the track does");
}

void TrackDesk::start_fit() {
    stop_fit();
    result_.reset();
    problem_.clear();
    fit_watch_ = std::make_shared<Watch>();
    fit_.start([scene = workspace_.session.scene_at_start(), track = reading_.track, free = free_, watch = fit_watch_] {
        const auto show = [&](int runs, int expected) { watch->share = static_cast<double>(runs) / expected; };
        return fit_track(scene, track, {free, processor_count(), {.abandon = &watch->stop}, show});
    });
}

void TrackDesk::stop_fit() { give_up(fit_, fit_watch_); }

void TrackDesk::take_result() {
    try {
        result_ = fit_.take();
    } catch (const InputError& error) {
        return tell_error(workspace_, "Cannot fit", error.cause());
    }
    request_frame(workspace_);
    result_revision_ = revision_;
    first_bodies_ = result_->scene.bodies;
    if (track_ == result_->track) return;
    give_up(comparison_, comparison_watch_);
    residuals_.clear();
    is_compared_ = false;
    track_ = result_->track;
}

bool TrackDesk::is_applied() const {
    const Scene& scene = workspace_.session.scene();
    return result_ && workspace_.session.settings() == result_->scene.settings && scene.bodies == result_->scene.bodies;
}

void TrackDesk::apply_result() {
    if (!result_) return;
    change_start(result_->scene, apply_fit_label);
    result_revision_ = workspace_.session.editor().edit_revision();
}

}  // namespace carom
