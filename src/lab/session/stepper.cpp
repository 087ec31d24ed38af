#include "session/stepper.hpp"

#include "core/assert.hpp"
#include "session/recorder.hpp"
#include "study/scene_run.hpp"

#include <algorithm>
#include <utility>

namespace carom {
namespace {

// A step shorter than this is shown in the frame that asked for it, so a drag gets no later for the other thread.
constexpr double step_patience = 0.025;  // s

// Once it is late, frames go on at their own rate. The short wait keeps a caller that only polls from spinning.
constexpr std::chrono::milliseconds late_patience(2);

}  // namespace

Stepper::Worker::~Worker() {
    signals->abandoned = true;
    job.abandon();
}

StrideRecord Stepper::take_steps(World& world, Measurer measurer, const Stride& stride, const StepOptions& options,
                                 Signals& signals) {
    StrideRecord record{std::move(measurer)};
    const auto started = WallClock::now();
    try {
        do {
            record.begin = {world.step_count(), world.time(), world.impact_count()};
            record.from.assign(world.states().begin(), world.states().end());
            if (options.before_step) options.before_step(world, signals.abandoned);
            if (!world.step(recording_for(world), &signals.abandoned, stride.outside_law.get())) break;
            throw_if_broken_down(world);
            record.measurer.observe(world);
            collect_impacts(world, record.impacts);
            if (sample_is_due(world)) record.samples.push_back(sample_of(world, stride.watched));

            const auto now = WallClock::now();
            signals.step_began.store(now, std::memory_order_relaxed);
            record.wall_seconds = std::chrono::duration<double>(now - started).count();
        } while (!signals.abandoned && record.wall_seconds < stride.wall_seconds &&
                 world.step_count() < stride.until.step && world.time() < stride.until.time - same_instant &&
                 world.impact_count() < stride.until.impact);
    } catch (const std::exception& error) {
        record.failure = StepFailure{record.begin.step, error.what()};
    }
    return record;
}

std::optional<StrideRecord> Stepper::begin(World& world, const Measurer& measurer, const Stride& stride) {
    CAROM_ASSERT(!is_late());
    if (!options_.in_background || !jobs_have_threads()) {
        Signals signals;
        return take_steps(world, measurer, stride, options_, signals);
    }
    const std::shared_ptr<const Snapshot> before = world.snapshot();
    auto worker = std::make_unique<Worker>();
    worker->job.start(
        [taken = std::move(world), measurer, stride, options = options_, signals = worker->signals]() mutable {
            StrideRecord record = take_steps(taken, measurer, stride, options, *signals);
            return Outcome{std::move(taken), std::move(record)};
        });
    const std::chrono::duration<double> patience(std::max(0.0, stride.wall_seconds) + step_patience);
    if (worker->job.is_done(std::chrono::ceil<std::chrono::milliseconds>(patience))) {
        Outcome outcome = worker->job.take();
        world = std::move(outcome.world);
        return std::move(outcome.record);
    }
    if (spare_) {
        world = *std::exchange(spare_, std::nullopt);
        world.restore(*before);
    } else {
        world = World(*before, threads_);
    }
    late_ = std::move(worker);
    return std::nullopt;
}

std::optional<StrideRecord> Stepper::collect(World& world) {
    CAROM_ASSERT(is_late());
    if (!late_->job.is_done(late_patience)) return std::nullopt;
    Outcome outcome = late_->job.take();
    late_.reset();
    spare_ = std::exchange(world, std::move(outcome.world));
    return std::move(outcome.record);
}

bool Stepper::is_long() const { return is_late() && seconds_since(late_->signals->step_began) >= options_.long_after; }

}  // namespace carom
