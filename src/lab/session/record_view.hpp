// Reads what has been recorded of a run: its impacts, paths, plots and the user's actions.
#pragma once

#include "session/playback.hpp"

namespace carom {

class RecordView {
public:
    explicit RecordView(const Playback& playback) : playback_(playback) {}

    // Impacts, in order. A long run keeps only some of its old ones, and a large scene the strongest of each step.
    std::span<const NumberedImpact> impacts() const;                       // of the whole recorded run
    std::span<const NumberedImpact> recent_impacts(double seconds) const;  // up to the cursor
    const NumberedImpact* impact(std::uint64_t number) const;              // null if it is not kept
    std::uint64_t impacts_passed() const;                                  // the number of the last before the cursor
    std::optional<std::uint64_t> impact_at_cursor() const;                 // set while stopped on one

    // A large scene has paths and plots for only a few bodies, always among them that of Session::watch().
    std::vector<BodyPath> trails(double seconds) const;
    std::span<const Sample> samples() const;
    std::vector<ActionMark> action_marks() const;

private:
    const Playback& playback_;
};

}  // namespace carom
