#include "session/paths.hpp"

#include "session/recorder.hpp"

#include <algorithm>

namespace carom {
namespace {

constexpr double point_interval = 1.0 / 130;  // s of the run; a small time step needs no more points than this
constexpr std::size_t most_path_points = 4000;
constexpr std::size_t most_impact_points = 24;

// Limits in seconds of wall time. A prediction is stale once the run has changed under it. It still gets a moment to
// go on, because a drag changes the run in every frame and would otherwise never show any paths.
constexpr double longest_prediction = 3;
constexpr double longest_hopeless_prediction = 0.5;  // one that would not finish within the longest
constexpr double longest_stale_prediction = 0.03;
constexpr double longest_stale_step = 0.25;  // after this, a stale prediction is broken off inside its step
constexpr std::chrono::milliseconds time_to_break_off(20);  // the paths so far are lost if it needs longer

void extend(BodyPath& path, const Vec3& point) {
    if (path.points.empty() || path.points.back() != point) path.points.push_back(point);
}

void add_corners(std::vector<BodyPath>& paths, const ImpactRecord& record) {
    if (!record.exact) return;
    for_each_impact_body(record, [&](const ImpactBody& body) {
        const auto path = std::ranges::lower_bound(paths, body.id, {}, &BodyPath::body);
        if (path != paths.end() && path->body == body.id && path->points.size() < most_path_points)
            extend(*path, body.before.position);
    });
}

void add_positions(std::vector<BodyPath>& paths, std::span<const BodyState> states) {
    for (BodyPath& path : paths) extend(path, states[path.body].position);
}

void add_impact(Prediction& prediction, const ImpactRecord& record) {
    add_corners(prediction.paths, record);
    if (prediction.impact_points.size() < most_impact_points) prediction.impact_points.push_back(record.point);
}

std::vector<BodyPath> empty_paths(const Playback& playback) {
    std::vector<BodyPath> paths;
    for (const BodyId id : followed_bodies(playback.world(), playback.watched())) paths.push_back({id});
    return paths;
}

void drop_still_bodies(std::vector<BodyPath>& paths) {
    std::erase_if(paths, [](const BodyPath& path) { return path.points.size() < 2; });
}

struct PredictionJob {
    std::shared_ptr<const Snapshot> snapshot;
    std::vector<Command> commands;
    Prediction so_far;  // to the end of the cursor's step
    double begin = 0;
    double end = 0;
    std::shared_ptr<OutsideLaw> outside_law;
};

PredictionJob prediction_job(const Playback& playback, double seconds) {
    PredictionJob job{playback.world().snapshot(), {}, {empty_paths(playback)}, playback.time()};
    job.end = job.begin + seconds;
    job.outside_law = playback.run().outside_law;
    for (const Command& command : playback.commands_ahead()) {
        if (command.time > job.end) break;
        job.commands.push_back(command);
    }
    add_positions(job.so_far.paths, playback.states());
    for (const NumberedImpact& impact : playback.latest_impacts()) {
        if (impact.number > playback.impacts_passed()) add_impact(job.so_far, impact.record);
    }
    add_positions(job.so_far.paths, playback.world().states());
    return job;
}

Prediction predict(PredictionJob job, const PredictionSignals& signals) {
    const auto started = WallClock::now();
    World world(*job.snapshot);
    Prediction& prediction = job.so_far;
    auto command = job.commands.begin();
    for (double last_point = world.time(); world.time() < job.end - same_instant;) {
        share_the_thread();
        for (; command != job.commands.end() && command->step <= world.step_count(); ++command)
            apply_change(command->change, world);
        if (signals.abandoned ||
            !world.step({.most_approximate_impacts = 0}, &signals.abandoned, job.outside_law.get()) ||
            world.breakdown()) {
            drop_still_bodies(prediction.paths);
            return std::move(prediction);
        }
        prediction.seconds = world.time() - job.begin;
        for (const ImpactRecord& record : world.impacts()) add_impact(prediction, record);
        if (world.time() >= last_point + point_interval) {
            add_positions(prediction.paths, world.states());
            last_point = world.time();
        }
        const double spent = seconds_since(started);
        const bool is_hopeless = spent * (job.end - job.begin) > longest_prediction * (world.time() - job.begin);
        if ((signals.stale && spent > longest_stale_prediction) || (is_hopeless && spent > longest_hopeless_prediction))
            break;
    }
    add_positions(prediction.paths, world.states());
    drop_still_bodies(prediction.paths);
    prediction.seconds = world.time() - job.begin;
    return std::move(prediction);
}

}  // namespace

std::vector<BodyPath> trails_of(const Playback& playback, double seconds) {
    std::vector<BodyPath> paths = empty_paths(playback);
    const auto impacts = impacts_up_to(playback.latest_impacts(), playback.impacts_passed());
    double last_point = playback.time() - seconds;
    auto impact = std::ranges::find_if(impacts, [&](const NumberedImpact& i) { return i.record.time > last_point; });
    const auto add_samples = [&](std::span<const Sample> samples, double until) {
        auto sample = std::ranges::lower_bound(samples, last_point, {}, &Sample::time);
        for (; sample != samples.end() && sample->time < until; ++sample) {
            if (sample->time < last_point) continue;
            for (; impact != impacts.end() && impact->record.time < sample->time; ++impact)
                add_corners(paths, impact->record);
            for (BodyPath& path : paths) {
                if (const BodyMotion* motion = sample->find(path.body)) extend(path, motion->position);
            }
            last_point = sample->time + point_interval;
        }
    };
    const std::span<const Sample> latest = playback.latest_samples();
    add_samples(playback.run().history.samples(),
                latest.empty() ? playback.time() : std::min(playback.time(), latest[0].time));
    add_samples(latest, playback.time());
    for (; impact != impacts.end(); ++impact) add_corners(paths, impact->record);
    add_positions(paths, playback.states());
    drop_still_bodies(paths);
    return paths;
}

bool Predictor::update(const Playback& playback, double seconds, std::uint64_t revision) {
    bool arrived = false;
    if (working_.is_pending()) {
        if (working_revision_ != revision) signals_->stale = true;
        const bool is_stale = signals_->stale;
        if (!working_.is_done()) {
            if (seconds_since(working_since_) < (is_stale ? longest_stale_step : longest_prediction)) return false;
            signals_->abandoned = true;
        }
        arrived = true;
        prediction_ = working_.is_done(time_to_break_off) ? working_.take() : Prediction{};
        working_.abandon();
        if (!is_stale) shown_revision_ = working_revision_;
    }
    if (!is_current(revision)) {
        working_revision_ = revision;
        working_since_ = WallClock::now();
        signals_ = std::make_shared<PredictionSignals>();
        working_.start([signals = signals_, job = prediction_job(playback, seconds)]() mutable {
            return predict(std::move(job), *signals);
        });
    }
    return arrived;
}

void Predictor::clear() {
    if (signals_) signals_->abandoned = true;
    working_.abandon();
    shown_revision_ = working_revision_ = 0;
    prediction_ = {};
}

}  // namespace carom
