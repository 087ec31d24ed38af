// What is remembered of a run. All of it could be made again from the start and the commands, so it may thin out.
#pragma once

#include "scene/readouts.hpp"
#include "session/stable_ids.hpp"
#include "session/views.hpp"

namespace carom {

// The boundary between two steps.
struct RunPoint {
    std::uint64_t step = 0;
    double time = 0;
    std::uint64_t impacts = 0;
};

// A place to restart from. The commands of its step have not been applied yet.
struct Keyframe {
    RunPoint at;
    std::shared_ptr<const Snapshot> snapshot;
    Measurer measurer;
    StableIds stable_ids;
    double work = 0;  // seconds that it took to get here from the keyframe before
};

// Where to stop: at whichever of the three comes first.
struct SeekGoal {
    std::uint64_t step = UINT64_MAX;
    double time = infinity;
    std::uint64_t impact = UINT64_MAX;
};

class History {
public:
    void add(Keyframe keyframe);
    void add(const NumberedImpact& impact);
    void add(const Sample& sample);
    void reach(const RunPoint& point);

    // Takes away what comes after a point, and gives it back later.
    History split_after(const RunPoint& point);
    void append(History later);
    void drop_before(const RunPoint& point);

    void set_most_bytes(std::size_t bytes);
    std::size_t bytes() const;

    const RunPoint& end() const { return end_; }
    const Keyframe* keyframe_before(const SeekGoal& goal) const;  // the latest from which the goal can be reached
    std::span<const Keyframe> keyframes() const { return keyframes_; }
    std::span<const NumberedImpact> impacts() const { return impacts_; }
    std::span<const Sample> samples() const { return samples_; }

private:
    void recount();
    void thin(std::uint64_t present_step);
    void thin_keyframes(std::uint64_t present_step);

    std::size_t most_bytes_ = 0;
    RunPoint begin_;
    RunPoint end_;
    std::vector<Keyframe> keyframes_;
    std::vector<NumberedImpact> impacts_;
    std::vector<Sample> samples_;
    std::size_t keyframe_bytes_ = 0;
    std::size_t impact_bytes_ = 0;
    std::size_t sample_bytes_ = 0;
};

// Of impacts in order, those numbered up to `number`; and the one with that number, or null.
std::span<const NumberedImpact> impacts_up_to(std::span<const NumberedImpact> impacts, std::uint64_t number);
const NumberedImpact* find_impact(std::span<const NumberedImpact> impacts, std::uint64_t number);

}  // namespace carom
