#include "fit/residuals.hpp"

#include "core/portable.hpp"
#include "session/step_motion.hpp"
#include "study/scene_run.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace carom {
namespace {

// Of the angles that are whole turns apart, the one that goes on from the last three, of which one may be a stray. So
// a wrong spin gives a residual that grows steadily, and not one that wraps and makes false hollows.
double turn_after(std::span<const double> earlier, double angle) {
    double usual = 0;
    if (earlier.size() >= 3) {
        const std::span<const double> last = earlier.last(3);
        usual = std::clamp(last[2], std::min(last[0], last[1]), std::max(last[0], last[1]));
    }
    return usual + std::remainder(angle - usual, 2 * std::numbers::pi);
}

// Points fall between the ends of steps, so each is compared with the state inside its step.
class TrackSampler {
public:
    TrackSampler(const Track& track, double until)
        : track_(track), until_(until), next_(track.series.size()), residuals_(point_count(track)) {}

    void observe(const World& world) {
        const double last = std::min(world.time(), until_);
        if (world.step_count() > 0 && next_time() <= last) {
            impacts_.clear();
            for (const ImpactRecord& record : world.impacts()) impacts_.push_back({impacts_.size() + 1, record});
            const StepMotion motion{begin_, world.time(), before_, world.states(), impacts_};
            while (next_time() <= last) compare_at(motion, next_time());
        }
        begin_ = world.time();
        before_.assign(world.states().begin(), world.states().end());
    }

    Numbers take() { return std::move(residuals_); }

private:
    double time_of(std::size_t series) const {
        const Numbers& times = track_.series[series].times;
        if (next_[series] < times.size()) return times[next_[series]];
        return infinity;
    }

    double next_time() const {
        double earliest = infinity;
        for (std::size_t s = 0; s < next_.size(); ++s) earliest = std::min(earliest, time_of(s));
        return earliest;
    }

    void compare_at(const StepMotion& motion, double time) {
        const auto passed = std::ranges::count_if(impacts_, [&](const auto& one) { return one.record.time <= time; });
        states_inside(motion, time, static_cast<std::uint64_t>(passed), states_);
        for (std::size_t s = 0, first = 0; s < next_.size(); first += track_.series[s++].times.size()) {
            if (time_of(s) != time) continue;
            const Series& series = track_.series[s];
            const BodyState& state = states_[series.body];
            const double measured = series.values[next_[s]];
            const auto earlier = std::span(residuals_).subspan(first, next_[s]);
            residuals_[first + next_[s]++] = series.is_angle()
                                                 ? turn_after(earlier, measured - angle_about_z(state.orientation))
                                                 : measured - state.position[series.axis()];
        }
    }

    const Track& track_;
    double until_;
    std::vector<std::size_t> next_;  // point of each series
    Numbers residuals_;
    double begin_ = 0;
    std::vector<BodyState> before_;
    std::vector<BodyState> states_;
    std::vector<NumberedImpact> impacts_;
};

}  // namespace

Numbers track_residuals(const Scene& scene, const Track& track, double until, const FitStop& stop) {
    until = std::min(until, track.duration());
    TrackSampler sampler(track, until);
    const RunOptions options{
        .steps = steps_in(until, scene.settings) + 1,
        .record_impacts = true,
        .observers = {[&](const World& world) { sampler.observe(world); }},
        .should_stop = [&](const World&) { return is_raised(stop.abandon) || (stop.is_asked && stop.is_asked()); },
        .abandon = stop.abandon};
    if (run_scene(scene.settings, scene.bodies, scene.mechanism, options).stopped_early) throw FitStopped();
    return sampler.take();
}

double position_rms(const Track& track, const Numbers& residuals, const std::vector<bool>& strays) {
    Numbers misses;
    std::size_t i = 0;
    for (const Series& series : track.series) {
        for (const std::size_t end = i + series.times.size(); i < end; ++i) {
            if (!series.is_angle() && (strays.empty() || !strays[i])) misses.push_back(residuals[i]);
        }
    }
    return misses.empty() ? 0 : std::sqrt(sum_of_squares(misses) / static_cast<double>(misses.size()));
}

std::size_t point_count(const Track& track) {
    std::size_t count = 0;
    for (const Series& series : track.series) count += series.times.size();
    return count;
}

double angle_about_z(const Quat& orientation) { return 2 * portable::atan2(orientation.z, orientation.w); }

}  // namespace carom
